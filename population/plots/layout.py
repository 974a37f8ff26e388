"""Figures and their panels, for the screen or at the size of a journal's columns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from weakref import WeakSet

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from domain import InputError

COLUMN_INCHES = {1: 3.4, 2: 7.0}
_HEIGHTS = {1: 0.68, 2: 0.82}
_IN_PRINT = {"font.size": 9, "axes.labelsize": 8, "xtick.labelsize": 7.5, "ytick.labelsize": 7.5}

_off_screen = ContextVar("off_screen", default=False)
_columns: ContextVar[int | None] = ContextVar("columns", default=None)
_ours: WeakSet[Figure] = WeakSet()


@contextmanager
def off_screen() -> Iterator[None]:
    """Within this, new figures are only for saving: pyplot is neither imported nor told."""
    token = _off_screen.set(True)
    try:
        yield
    finally:
        _off_screen.reset(token)


@contextmanager
def print_size(columns: int | None) -> Iterator[None]:
    """Figures that are made and saved within this are 1 or 2 columns wide, with type to match."""
    if columns not in (None, *COLUMN_INCHES):
        raise InputError(f"A figure is 1 or 2 columns wide, not {columns!r}.")
    token = _columns.set(columns or _columns.get())
    try:
        with matplotlib.rc_context(_IN_PRINT if columns else {}):  # type: ignore[arg-type]
            yield
    finally:
        _columns.reset(token)


def columns() -> int | None:
    """The journal columns that a new figure fills, or None if it is for the screen."""
    return _columns.get()


def new_figure(width: float, height: float) -> Figure:
    """A figure that a notebook or `plt.show()` displays, unless it is `off_screen`.

    The size is that for the screen.
    """
    if wide := columns():
        width, height = COLUMN_INCHES[wide], height * _HEIGHTS[wide]
    if _off_screen.get():
        figure = Figure(figsize=(width, height), layout="constrained")
    else:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(width, height), layout="constrained")
    _ours.add(figure)
    return figure


def new_axes(width: float, height: float) -> Axes:
    return new_figure(width, height).add_subplot()


def figure_of(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def is_ours(ax: Axes) -> bool:
    """Whether the figure was made for this plot, which may then write in its margins."""
    return figure_of(ax) in _ours


def is_narrow(ax: Axes) -> bool:
    """Whether there is no room for anything beside the plot."""
    return is_ours(ax) and figure_of(ax).get_figwidth() <= COLUMN_INCHES[1]


def make_room(ax: Axes, points: float) -> None:
    """Make our own figure so much taller, so that text takes nothing from the plot."""
    if is_ours(ax):
        figure = figure_of(ax)
        figure.set_figheight(figure.get_figheight() + points / 72)


def split(
    ax: Axes, heights: Sequence[float] = (1,), widths: Sequence[float] = (1,), count: int = 0
) -> list[Axes]:
    """Divide the place of `ax` into a grid of panels, or its first `count`. The first is `ax`."""
    figure, place, shape = ax.figure, ax.get_subplotspec(), (len(heights), len(widths))
    if place is None:
        left, bottom, right, top = ax.get_position().extents
        place = figure.add_gridspec(1, 1, left=left, bottom=bottom, right=right, top=top)[0]
    grid = place.subgridspec(*shape, height_ratios=heights, width_ratios=widths)
    ax.set_subplotspec(grid[0])
    return [ax, *(figure.add_subplot(grid[n]) for n in range(1, count or shape[0] * shape[1]))]
