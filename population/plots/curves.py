"""Population curves: the share that holds the target by input count, and its tail."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullFormatter
from numpy.typing import NDArray

from population.labels import footnote, whose_share
from population.plots import fates, layout, style
from population.together import Results, counted_one_way

if TYPE_CHECKING:
    from population.results.curve import Curve
    from population.results.result import Result

MAX_POINTS = 1200
CROWD = 6
DEEPEST = 1e-4
"""The share at which the tail's axis ends."""
Looks = Sequence[dict[str, Any]]


def plot_curves(
    results: Results,
    ax: Axes | None = None,
    *,
    percentile: float = 0.99,
    log: bool | None = None,
    families: Sequence[Hashable] | None = None,
    note: bool = True,
    among: str | None = None,
) -> Axes:
    """The curves with their 95% bands and their scores, and beside them how all learners ended.

    The axis is logarithmic where the scores differ widely, unless `log` says otherwise. Results
    with equal `families` entries share a colour. `note` prints the setting and the success rule.
    `among="all"` keeps the trapped learners in the denominator.
    """
    results = counted_one_way(results, among)
    lines = fates.lines_of(results, percentile)
    inches = lines * fates.INCHES_A_LINE
    ax = ax or layout.new_axes(9, 3.8 if layout.columns() == 1 else max(4.0, inches + 0.8))
    looks = style.line_styles(len(results), families)
    if layout.is_narrow(ax):
        layout.make_room(ax, 72 * (0.85 * inches + 0.3))
        _, beside = layout.split(ax, heights=(2.1, 0.85 * inches))
    else:
        _, beside = layout.split(ax, widths=(1.6, 1) if layout.is_ours(ax) else (1.3, 1))
        lines = max(lines, 19)
    _draw_curves(ax, results, looks, percentile, log)
    fates.draw_fates(beside, results, looks, percentile, lines)
    beside.set_title(fates.heading(percentile), loc="left", size="small")
    if note:
        style.footnote(ax, footnote([result.about for result in results]))
    return ax


def plot_families(
    results: Results,
    families: Sequence[str],
    ax: Axes | None = None,
    *,
    tail: bool = False,
    among: str | None = None,
) -> Axes:
    """A small plot of the curves, or of their `tail`, for each of the results' `families`.

    In print, it is always two columns wide.
    """
    results = counted_one_way(results, among)
    groups: dict[str, list[Result]] = {}
    for result, family in zip(results, families, strict=True):
        groups.setdefault(family, []).append(result)
    across = 1 if layout.columns() else 2
    lines = [max(fates.lines_of(members, 0.99), 6) for members in groups.values()]
    heights = [max(lines[row : row + across]) for row in range(0, len(lines), across)]
    inches = sum(heights) * fates.INCHES_A_LINE + 0.7 * len(heights)
    with layout.print_size(layout.columns() and 2):
        ax = ax or layout.new_axes(13, inches * (0.92 if layout.columns() else 1) + 0.3)
    if tail:
        panels = layout.split(ax, [1] * len(heights), [1] * across, len(groups))
    else:
        panels = layout.split(ax, heights, [1.5, 1] * across, 2 * len(groups))
    for number, (family, members) in enumerate(groups.items()):
        looks, panel = style.line_styles(len(members)), panels[number * (1 if tail else 2)]
        if tail:
            _draw_tail(panel, members, looks, 0.99, None)
        else:
            _draw_curves(panel, members, looks, 0.99, None)
            beside = panels[2 * number + 1]
            last = number == len(groups) - 1
            fates.draw_fates(beside, members, looks, 0.99, heights[number // across], key=last)
            beside.set_title(fates.heading(0.99) * (number < across), loc="left", size="small")
        panel.set_title(style.plain(family), loc="left", size="small", weight="bold")
        what = panel.get_ylabel().replace("\n", " ")
        lowest = number >= len(groups) - across or "log" in panel.get_xlabel()
        panel.set(ylabel="", xlabel=panel.get_xlabel() * lowest)
    layout.figure_of(ax).supylabel(what, size="medium")
    style.footnote(ax, footnote([result.about for result in results]) + " The scales differ.")
    return ax


def plot_tail(
    results: Results,
    ax: Axes | None = None,
    *,
    percentile: float = 0.99,
    log: bool | None = None,
    among: str | None = None,
) -> Axes:
    """The share that does not hold the target, on a log axis, where scores can be told apart."""
    results = counted_one_way(results, among)
    ax = ax or layout.new_axes(8.5, 4.2)
    _draw_tail(ax, results, style.line_styles(len(results)), percentile, log)
    style.footnote(ax, footnote([result.about for result in results]))
    return ax


def _draw_curves(
    ax: Axes, results: Sequence["Result"], looks: Looks, percentile: float, log: bool | None
) -> None:
    log, end = extent(results, percentile, log)
    for result, look in _with_anyone_counted(results, looks):
        draw_with_band(ax, points(result.counts, end, log, is_over(result)), look)
        if (score := _mark_score(ax, result, percentile, percentile, look)) is not None:
            faint = 0.6 if len(results) <= CROWD else 0.25
            ax.vlines(score, 0, percentile, color=look["color"], linewidth=0.6, alpha=faint)
    _goal(ax, percentile)
    style.share_by_count(ax, log, end, f"Converged, of {_whose(results)}", results[0].unit)
    ticks = [each for each in (0, 0.25, 0.5, 0.75, 1) if abs(each - percentile) > 0.1]
    ax.set_yticks([*ticks, percentile])
    ax.yaxis.set_major_formatter(FuncFormatter(_as_percent))


def _draw_tail(
    ax: Axes, results: Sequence["Result"], looks: Looks, percentile: float, log: bool | None
) -> None:
    rest = 1 - percentile
    log, end = extent(results, 1 - rest / 5, log)
    smallest = min(1 / each.size if each.size else 0 for each in results)
    floor = min(max(smallest, DEEPEST), max(rest, DEEPEST) / 3)
    for result, look in _with_anyone_counted(results, looks):
        line = points(result.counts, end, log, is_over(result))
        if not result.about.can_leave:  # It ends with its last learner.
            line = [each[: np.count_nonzero(line[1] < 1) + 1] for each in line]
        inputs, *shares = line
        fraction, high, low = (np.maximum(1 - each, floor / 10) for each in shares)
        draw_with_band(ax, [inputs, fraction, low, high], look)
        _mark_score(ax, result, percentile, max(rest, floor), look)
    _goal(ax, rest)
    learning = all(each.about.among != "all" and not each.about.counts_failures for each in results)
    what = "Still learning" if learning else "Not on the target"
    style.share_by_count(ax, log, end, f"{what}, of {_whose(results)}", results[0].unit)
    ax.set_ylim(floor, 1.3)
    ax.set_yscale("log")
    ax.yaxis.set_major_formatter(FuncFormatter(_as_percent))
    ax.yaxis.set_minor_formatter(NullFormatter())
    handles = [Line2D([], [], **look, markeredgecolor="white") for look in looks]
    labels = [fates.caption(each, percentile, beside_a_bar=False) for each in results]
    style.legend_beside(ax, handles, labels, f"{percentile * 100:g}% score")


def _with_anyone_counted(results: Sequence["Result"], looks: Looks) -> list[tuple[Any, Any]]:
    """Where all are trapped and set aside, there is no curve."""
    return [each for each in zip(results, looks, strict=True) if each[0].counts.counted]


def _whose(results: Sequence["Result"]) -> str:
    strict = all(each.about.counts_failures and not each.counts.set_aside for each in results)
    return "all learners" if strict else whose_share([each.about for each in results])


def _as_percent(share: float, _: object) -> str:
    return f"{100 * share:g}%"


def _goal(ax: Axes, share: float) -> None:
    ax.axhline(share, color=style.GREY, linewidth=0.8, linestyle=(0, (4, 3)), zorder=1)


def _mark_score(
    ax: Axes, result: "Result", percentile: float, height: float, look: dict[str, Any]
) -> int | None:
    score = result.score(percentile)
    if score.value is not None:
        ax.plot(score.value, height, **look, markeredgecolor="white", zorder=4, clip_on=False)
    if score.lost is not None:
        ax.plot(score.lost, height, "x", color=look["color"], zorder=4, clip_on=False)
    return score.value


def draw_with_band(ax: Axes, line: Sequence[Any], look: dict[str, Any]) -> None:
    inputs, share, low, high = line
    ax.plot(inputs, share, color=look["color"], linestyle=look["linestyle"], linewidth=1.5)
    ax.fill_between(inputs, low, high, color=look["color"], alpha=0.18, linewidth=0)


def points(counts: "Curve", end: float, log: bool, level_after: bool) -> list[NDArray[np.float64]]:
    """The counts to draw, and at each the curve and the two edges of its band."""
    rows = _rows_to_draw(counts.inputs, end, log)
    inputs = counts.inputs[rows].astype(np.float64)
    if level_after:
        rows, inputs = np.append(rows, rows[-1]), np.append(inputs, max(end, inputs[-1]))
    return [inputs, *(each[rows] for each in (counts.fraction, *counts.band()))]


def is_over(result: "Result") -> bool:
    """Whether the curve would stay level past its last row."""
    return not (result.about.can_leave or result.shares.unfinished)


def extent(results: Sequence["Result"], percentile: float, log: bool | None) -> tuple[bool, float]:
    """Whether the axis of counts is logarithmic, and where it ends."""
    reach = [reach_of(each, percentile) for each in results]
    if log is None:
        halves = [r.score(0.5).value or far for r, far in zip(results, reach, strict=True)]
        log = max(reach) > 15 * min(reach) or max(reach) > 60 * max(min(halves), 1)
    return log, max(reach) * (1.3 if log else 1.02)


def reach_of(result: "Result", percentile: float) -> float:
    """How far along the axis a curve has something to show. Stragglers need not be on it."""
    counts, score = result.counts, result.score(percentile)
    last = max(int(counts.inputs[-1]), 1)
    if (
        result.about.can_leave
        or counts.provisional
        or (score.value is None and not is_over(result))
    ):
        return last
    level = counts.inputs[np.argmax(counts.converged >= percentile * counts.converged[-1])]
    return max(1.25 * (score.value or int(level)), 5)


def _rows_to_draw(inputs: NDArray[np.int64], end: float, log: bool) -> NDArray[np.int64]:
    """As many rows as a picture can show, evenly spread along the axis."""
    count = min(int(inputs.searchsorted(end)) + 1, len(inputs))
    if count <= MAX_POINTS:
        return np.arange(count)
    wanted = np.geomspace(1, end, MAX_POINTS) if log else np.linspace(0, end, MAX_POINTS)
    return np.unique([0, *(inputs.searchsorted(wanted, "right") - 1), count - 1])
