"""What all plots share: colours, axes, and the care that keeps users' text as it is."""

import textwrap
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, NullFormatter

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe & Ito's palette, which stays distinct under colour blindness."""
DASHES = ("solid", (0, (5, 1.5)), (0, (1, 1.2)), (0, (6, 1.5, 1, 1.5)), (0, (3, 3)))
MARKERS = "osD^v"
GREY = "#555555"
HEAT = "cividis"


def plain(text: object) -> str:
    """Text that Matplotlib will not read as mathematics, or drop from a legend."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def line_styles(count: int, families: Sequence[Hashable] | None = None) -> list[dict[str, Any]]:
    """A colour, dash and marker for each line. Lines of one family share a colour."""
    families = families or [line % len(COLOURS) for line in range(count)]
    order = list(dict.fromkeys(families))
    styles = []
    for line, family in enumerate(families):
        member = families[:line].count(family) % len(DASHES)
        colour = COLOURS[order.index(family) % len(COLOURS)]
        styles.append({"color": colour, "linestyle": DASHES[member], "marker": MARKERS[member]})
    return styles


_off_screen = ContextVar("off_screen", default=False)


@contextmanager
def off_screen() -> Iterator[None]:
    """Within this, new figures are only for saving: pyplot is neither imported nor told."""
    token = _off_screen.set(True)
    try:
        yield
    finally:
        _off_screen.reset(token)


def new_figure(width: float, height: float) -> Figure:
    """A figure that a notebook or `plt.show()` displays, unless it is `off_screen`."""
    if _off_screen.get():
        return Figure(figsize=(width, height), layout="constrained")
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width, height), layout="constrained")


def new_axes(width: float, height: float) -> Axes:
    return new_figure(width, height).add_subplot()


def titled(ax: Axes, title: str) -> Axes:
    ax.set_title(plain(shortened(title, 70)), loc="left", fontsize="medium")
    return ax


def figure_of(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def tidy(ax: Axes, grid: Literal["x", "y", "both"] = "y") -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis=grid, color="#E6E6E6", linewidth=0.6)
    ax.set_axisbelow(True)


def count_axis(ax: Axes, log: bool, low: float, high: float) -> None:
    """The horizontal axis of input counts. A log axis from 0 is linear up to 1."""
    if log:
        if low > 0:
            ax.set_xscale("log")
        else:
            ax.set_xscale("symlog", linthresh=1, linscale=0.3, subs=range(2, 10))
        ax.xaxis.set_minor_formatter(NullFormatter())
    else:
        ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    # Past six digits, neighbouring labels would touch.
    in_full = FuncFormatter(lambda value, _: f"{value:,.0f}")
    ax.xaxis.set_major_formatter(in_full if high < 500_000 else EngFormatter(sep=""))
    ax.set_xlim(low, high)


def footnote(ax: Axes, text: str) -> None:
    """Small print under the axis label, wrapped to the width of the axes."""
    inches = figure_of(ax).get_figwidth() * ax.get_position().width
    ax.annotate(
        plain(textwrap.fill(text, max(int(inches * 14), 40))),
        (0, 0),
        xycoords=("axes fraction", ax.xaxis.label),
        xytext=(0, -6),
        textcoords="offset points",
        va="top",
        fontsize="x-small",
        color=GREY,
    )


def legend_beside(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> None:
    ax.legend(
        handles,
        [plain(label) for label in labels],
        title=title or None,
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        borderaxespad=0,
        frameon=False,
        fontsize="small",
        title_fontsize="small",
        alignment="left",
        handlelength=3,
    )


def shortened(text: str, width: int = 40) -> str:
    """A label wrapped so that it cannot squeeze the axes away."""
    return textwrap.fill(text, width, max_lines=3, placeholder="…")
