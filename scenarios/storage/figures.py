"""Writing figures, alone or with a few other files."""

import logging
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from domain.inputs.errors import InputError, unknown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Drawing = Callable[..., "Axes"]
"""Draws one figure, on the keyword `ax` if it is given."""

log = logging.getLogger("triggerlab")

FORMATS: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
"""Each with the metadata that leaves out the date, so that one figure is always the same file."""


def check_formats(formats: Sequence[str], columns: int | None = None) -> None:
    if columns not in (None, 1, 2):
        raise InputError(f"A figure is 1 or 2 columns wide, not {columns!r}.")
    for each in formats:
        if each not in FORMATS:
            raise unknown("plot format", each, FORMATS)


def save_files(
    folder: Path,
    files: Mapping[str, bytes],
    figures: Mapping[str, Drawing],
    formats: Sequence[str],
) -> None:
    """Write files by name, and figures by the stem of theirs, in each format."""
    with warnings.catch_warnings(record=True) as caught:
        # Matplotlib warns once for each letter of a script that its font lacks.
        warnings.filterwarnings("always", "Glyph ")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        for stem, draw in figures.items():
            _save_figure(draw, folder, stem, formats)
    others = [each for each in caught if not str(each.message).startswith("Glyph ")]
    if len(others) < len(caught) and set(formats) != {"svg"}:
        log.warning("The plots' font lacks some letters. --format svg keeps them as text.")
    for each in others:
        warnings.showwarning(each.message, each.category, each.filename, each.lineno)


def _save_figure(draw: Drawing, folder: Path, stem: str, formats: Sequence[str]) -> None:
    import matplotlib

    from population.plots.layout import figure_of, off_screen

    # Journals ask for TrueType in PDF, and editable text in SVG.
    settings: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": stem}
    with off_screen(), matplotlib.rc_context(settings):
        figure = figure_of(draw())
        for kind in formats:
            figure.savefig(folder / f"{stem}.{kind}", dpi=200, metadata=FORMATS[kind])
            figure.set_layout_engine(None)  # The first layout serves for the other formats.
