"""What all plots share: colours, axes, and the care that keeps users' text as it is."""

import textwrap
from collections.abc import Hashable, Sequence
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import EngFormatter, FuncFormatter, NullFormatter, PercentFormatter

from population.plots.layout import figure_of, is_narrow, is_ours, make_room

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe & Ito's palette, which stays distinct under colour blindness."""
DASHES = ("solid", (0, (5, 1.5)), (0, (1, 1.2)), (0, (6, 1.5, 1, 1.5)), (0, (3, 3)))
MARKERS = "osD^vP<>Xph*"
GREY = "#555555"
HEAT = "cividis"


def plain(text: object) -> str:
    """Text that Matplotlib will not read as mathematics, or drop from a legend."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def line_styles(count: int, families: Sequence[Hashable] | None = None) -> list[dict[str, Any]]:
    """A colour, dash and marker for each line, so that lines differ in grey too.

    Lines of one family share a colour.
    """
    order = list(dict.fromkeys(families or range(count)))
    return [
        {
            "color": COLOURS[order.index(family) % len(COLOURS)],
            "linestyle": DASHES[line % len(DASHES)],
            "marker": MARKERS[line % len(MARKERS)],
        }
        for line, family in enumerate(families or range(count))
    ]


def _letters(ax: Axes, size: str) -> int:
    """About how many letters fit across our figure, or across the user's axes."""
    inches = figure_of(ax).get_figwidth() * (0.97 if is_ours(ax) else ax.get_position().width)
    return max(int(inches * 72 / (0.58 * _points(size))), 24)


def _points(size: str) -> float:
    return FontProperties(size=size).get_size_in_points()


def titled(ax: Axes, title: str) -> Axes:
    """Name what one plot shows."""
    if is_narrow(ax):
        return headed(ax, title)
    ax.set_title(plain(shortened(title, 70)), loc="left", fontsize="medium")
    return ax


def headed(ax: Axes, title: str) -> Axes:
    """Put a title over the whole figure, above any that it has."""
    if title and is_ours(ax):
        figure, text = figure_of(ax), plain(shortened(title, _letters(ax, "medium")))
        both = f"{text}\n{figure.get_suptitle()}".strip("\n")
        figure.suptitle(both, x=0.01, ha="left", fontsize="medium")
        make_room(ax, 1.3 * _points("medium") * (text.count("\n") + 1))
    elif title:
        ax.set_title(plain(shortened(title, 70)), loc="left", fontsize="medium")
    return ax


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
        ax.xaxis.get_major_locator().set_params(integer=True, nbins=6)  # type: ignore[call-arg]
    # With many digits, neighbouring labels would touch.
    in_full = FuncFormatter(lambda value, _: f"{value:,.0f}")
    ax.xaxis.set_major_formatter(
        in_full if high < (50_000 if log or is_narrow(ax) else 500_000) else EngFormatter(sep="")
    )
    ax.set_xlim(low, high)


def share_by_count(ax: Axes, log: bool, end: float, what: str, unit: str = "Sentences") -> None:
    """The axes of a share against the input count."""
    count_axis(ax, log, 0, end)
    tidy(ax)
    ax.set(xlabel=f"{unit} heard" + " (log scale)" * log, ylabel=what, ylim=(-0.015, 1.05))
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def open_end(ax: Axes, place: tuple[float, float], points: tuple[int, int], colour: str) -> None:
    """An arrow, so many points long, for an interval that has no end."""
    arrow = {"arrowstyle": "<-", "color": colour, "shrinkB": 3}
    ax.annotate("", place, points, textcoords="offset points", arrowprops=arrow)


def footnote(ax: Axes, text: str) -> None:
    """Small print at the foot of our figure, or under the label of the user's axes."""
    text = plain(textwrap.fill(text, _letters(ax, "x-small")))
    if is_ours(ax):
        figure_of(ax).supxlabel(text, x=0.01, ha="left", fontsize="x-small", color=GREY)
        make_room(ax, 1.2 * _points("x-small") * text.count("\n"))
        return
    ax.annotate(
        text,
        (0, 0),
        xycoords=("axes fraction", ax.xaxis.label),
        xytext=(0, -6),
        textcoords="offset points",
        va="top",
        fontsize="x-small",
        color=GREY,
    )


def legend_beside(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> None:
    """A legend to the right of the plot or, in one column of a journal, above it."""
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "fontsize": "small"}
    if is_narrow(ax):
        labels = [shortened(label.replace("\n", " "), 42) for label in labels]
        across = max(min(44 // (max(map(len, labels), default=0) + 7), 3), 1)
        place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "fontsize": "x-small"}
        place |= {"ncols": across, "columnspacing": 1}
        rows = sum(label.count("\n") + 1 for label in labels) / across + bool(title)
        make_room(ax, 1.6 * _points("x-small") * rows)
    ax.legend(
        handles,
        [plain(label) for label in labels],
        title=title or None,
        borderaxespad=0,
        frameon=False,
        title_fontsize=place["fontsize"],
        alignment="left",
        handlelength=3,
        **place,
    )


def shortened(text: str, width: int = 40, lines: int = 3) -> str:
    """A label wrapped so that it cannot squeeze the axes away."""
    return textwrap.fill(text, width, max_lines=lines, placeholder="…", break_on_hyphens=False)
