"""Users' files: finding one by the name that was typed, and reading each just once."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from domain.inputs.errors import InputError

MAX_BYTES = 1_000_000_000
_OPENING = {"open", "sqlite3.connect"}
_SYSTEM = {("proc",), ("sys",), ("etc",), ("usr",)}
_OURS = tuple(
    str(Path(__file__).parents[2] / n) + os.sep for n in ("domain", "population", "scenarios")
)
_LIBRARIES = (
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    "<frozen",
)


def is_users(file: str) -> bool:
    """Whether a file of Python is neither triggerlab's nor a library's."""
    return not (file.startswith(_OURS + _LIBRARIES) or f"{os.sep}site-packages{os.sep}" in file)


def typed_path(text: str | Path) -> Path:
    """A path as people type it, with `~`, and with Windows' backslashes on any system."""
    path = Path(text).expanduser()
    return path if os.path.lexists(path) else Path(str(text).replace("\\", "/")).expanduser()


def looks_like_a_path(text: str, home: Path = Path()) -> bool:
    """Whether text that is no built-in name is meant as a file's, or is a misspelling."""
    bare = text.partition("=")[0]
    return os.path.isfile(home / text) or "/" in bare or "\\" in bare or bool(Path(bare).suffix)  # noqa: PTH113


class Sources:
    """The files behind some numbers, as they were when they were first read.

    `opened` has those that users' own code opened or imported, each with the file of that code.
    What that code has `written` itself, such as a log, is no source.
    `made` has what was made from them, so that no script runs twice.
    """

    def __init__(self) -> None:
        self.files: dict[Path, bytes] = {}
        self.opened: dict[Path, Path] = {}
        self.written: set[Path] = set()
        self.made: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"made": {}}

    def note(self, path: Path, reader: Path) -> None:
        """Users' code is about to read this file."""
        with suppress(OSError):
            if path not in self.written and path.is_file() and path.stat().st_size <= MAX_BYTES:
                self.opened.setdefault(path, reader)
                if self.files.setdefault(path, content := path.read_bytes()) != content:
                    raise InputError(f"{path} has changed while in use. Start again.")


_active: ContextVar[Sources | None] = ContextVar("sources", default=None)


def sources_in_use() -> Sources | None:
    return _active.get()


@contextmanager
def read_once(sources: Sources | None = None) -> Iterator[Sources]:
    """Within this, every file is as it was when first read. An inner use joins an outer one."""
    _watch_what_users_open()
    token = _active.set(sources := sources or _active.get() or Sources())
    try:
        yield sources
    finally:
        _active.reset(token)


def full(path: str | Path) -> Path:
    """The one name that a file has in `Sources`."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """All of a user's file."""
    files = sources.files if (sources := _active.get()) else {}
    try:
        known = files.get(full(path))
        if (size := path.stat().st_size if known is None else len(known)) > limit:
            raise InputError(f"{path} has {size:,} bytes; the limit is {limit:,}.")
        return files.setdefault(full(path), path.read_bytes()) if known is None else known
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@cache
def _watch_what_users_open() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _OPENING and (sources := _active.get()) and not isinstance(arguments[0], int):
        path = full(os.fsdecode(arguments[0]))
        writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        frame: FrameType | None = sys._getframe(1)
        while frame and not frame.f_code.co_filename.startswith(_OURS):
            if is_users(reader := frame.f_code.co_filename) and writing:
                sources.written.add(path)
                sources.opened.pop(path, None)
                return
            if is_users(reader):
                # What a library reads for itself, say its fonts, is no source of numbers.
                data = is_users(str(path)) and path.suffix != ".pyc"
                if data and (path.is_relative_to(full(reader).parent) or not _is_the_systems(path)):
                    sources.note(path, full(reader))
                return
            frame = frame.f_back


def _is_the_systems(path: Path) -> bool:
    return path.parts[1:2] in _SYSTEM or any(part.startswith(".") for part in path.parts)
