"""Standard output and error that lose no results to a closed pipe, nor meaning to a code page."""

import codecs
import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

IN_ASCII = str.maketrans(
    {
        "→": "->",
        "⇒": "=>",
        "≥": ">=",
        "≤": "<=",
        "−": "-",
        "–": "-",
        "—": "--",
        "…": "...",
        "×": "x",
    }
    | {"“": '"', "”": '"', "‘": "'", "’": "'", "─": "-", "│": "|", "├": "|", "└": "`", "±": "+/-"}
)


class _Stream:
    """Once nobody reads it any more, what is written to it is dropped and the work goes on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._code_page = codecs.lookup(stream.encoding or "utf-8").name

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        spelt = text
        if not self._code_page.startswith("utf"):
            spelt = text.translate(IN_ASCII)
        with self._while_read():
            self._stream.write(spelt)
        return len(text)

    def flush(self) -> None:
        with self._while_read():
            self._stream.flush()

    @contextmanager
    def _while_read(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in (
                errno.EPIPE,
                errno.EINVAL,
            ):  # The second is Windows' word for it.
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


@contextmanager
def safe_streams() -> Iterator[None]:
    before = sys.stdout, sys.stderr
    for stream in before:
        # A ? would mean "unset", so a letter that the code page lacks is given by its number.
        with suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.stdout, sys.stderr = map(_Stream, before)
    try:
        yield
    finally:
        sys.stdout.flush()
        sys.stdout, sys.stderr = before
