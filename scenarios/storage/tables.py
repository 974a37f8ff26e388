"""Writing files whole or not at all, and CSV that a spreadsheet leaves as it is."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from domain import InputError

if TYPE_CHECKING:
    import pandas as pd

PARTIAL = ".partial"
_RISKY = re.compile(
    r"\s*([-=+@'#.\d].*|true|false|n/?a|<na>|null|nan|none|inf(inity)?)\s*",
    re.IGNORECASE | re.DOTALL,
)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Within this, a failure of the disk is an `InputError` that names the folder."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once the writing has succeeded."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def protected(cell: Any) -> Any:
    """Text that a reader could take for a formula, a number or a blank gets an apostrophe first."""
    return f"'{cell}" if isinstance(cell, str) and _RISKY.fullmatch(cell) else cell


def csv_bytes(table: "pd.DataFrame | list[dict[str, Any]]") -> bytes:
    """UTF-8, with a byte order mark where Excel needs one to tell. A list in a row is its words."""
    import pandas as pd

    if isinstance(table, list):
        table = pd.DataFrame(table, dtype=object)
        table = table.map(lambda cell: " ".join(cell) if isinstance(cell, list | tuple) else cell)
    safe = table.rename(columns=protected)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(protected)
    text: str = safe.to_csv(index=False, lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def read_csv(path: Path) -> "pd.DataFrame":
    """A table that `csv_bytes` wrote, with its text as it was."""
    import pandas as pd

    def restored(cell: Any) -> Any:
        return cell.removeprefix("'") if isinstance(cell, str) else cell

    frame = pd.read_csv(path).rename(columns=restored)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map(restored)
    return frame
