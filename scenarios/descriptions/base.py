"""What every description can do, and the wording that they share."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType

from domain import InputError
from domain.survey import Rows
from scenarios.storage.figures import check_formats, save_files
from scenarios.storage.tables import csv_bytes, writing_to

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Figures = dict[str, Callable[..., "Axes"]]

MAX_SHOWN = 32
"""The terminal gets so many grammars of a list; `--json` and `--out` get them all."""


class Description:
    """Something to print, to give as JSON, or to save."""

    def document(self) -> dict[str, Any]:
        """Everything, as plain values."""
        raise NotImplementedError

    def parts(self) -> Iterator[RenderableType]:
        """What the terminal shows."""
        raise NotImplementedError

    def tables(self) -> dict[str, Rows]:
        """The tables by file name."""
        raise NotImplementedError

    def figures(self) -> Figures:
        """The figures by file name."""
        return {}

    def save(self, folder: Path, formats: Sequence[str], overwrite: bool = False) -> None:
        """Write the tables that have rows, and the figures."""
        check_formats(formats)
        files = {f"{name}.csv": _csv(rows) for name, rows in self.tables().items() if rows}
        figures = self.figures()
        names = [*files, *(f"{name}.{kind}" for name in figures for kind in formats)]
        with writing_to(folder):
            if not overwrite and (taken := [name for name in names if (folder / name).exists()]):
                raise InputError(
                    f"{folder} already holds {taken[0]}. Choose another folder, or use --overwrite."
                )
        save_files(folder, files, figures, formats)


def _csv(rows: Rows) -> bytes:
    import pandas as pd

    frame = pd.DataFrame(rows)
    if "default" in frame:
        frame["default"] = frame["default"].astype("Int64")
    for column in {"values", "treelets"} & set(frame):
        frame[column] = frame[column].map(" ".join)
    return csv_bytes(frame)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - MAX_SHOWN:,} more" * (len(labels) > MAX_SHOWN)
    return ", ".join(labels[:MAX_SHOWN]) + more or "none"
