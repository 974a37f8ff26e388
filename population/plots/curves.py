"""Population curves: the fraction converged, or with each parameter right, by input count."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from population.labels import footnote, percent, setting_note
from population.plots import style

if TYPE_CHECKING:
    from population.results.result import Result

MAX_POINTS = 1200
CROWD = 6


def plot_curves(
    results: "Result | Sequence[Result]",
    ax: Axes | None = None,
    *,
    percentile: float = 0.99,
    log: bool | None = None,
    families: Sequence[Hashable] | None = None,
    note: bool = True,
) -> Axes:
    """The curves with their 95% bands, the 99% line, and each score marked on it.

    The axis is logarithmic where the scores differ widely, unless `log` says otherwise. Results
    with equal `families` entries share a colour. `note` prints the setting and the success rule.
    """
    results = list(results) if isinstance(results, Iterable) else [results]
    ax = ax or style.new_axes(9, max(4.6, 0.23 * len(results) + 1.5))
    scores = [result.score(percentile) for result in results]
    reach = [_reach(result, score.value) for result, score in zip(results, scores, strict=True)]
    if log is None:
        halves = [
            result.score(0.5).value or far for result, far in zip(results, reach, strict=True)
        ]
        log = max(reach) > 15 * min(reach) or max(reach) > 60 * max(min(halves), 1)
    end = max(reach) * (1.3 if log else 1.02)
    handles, labels = [], []
    styles = style.line_styles(len(results), families)
    tiers = {colour: n for n, colour in enumerate(dict.fromkeys(s["color"] for s in styles))}
    for result, score, look in zip(results, scores, styles, strict=True):
        counts, colour = result.counts, look["color"]
        rows = _rows_to_draw(counts.inputs, end, log)
        inputs, fraction = counts.inputs[rows].astype(np.float64), counts.fraction[rows]
        if result.about.counting.retires and not (result.shares.unfinished or counts.provisional):
            rows, inputs = np.append(rows, rows[-1]), np.append(inputs, max(end, inputs[-1]))
            fraction = counts.fraction[rows]
        ax.plot(inputs, fraction, color=colour, linestyle=look["linestyle"], linewidth=1.6)
        low, high = counts.band()
        ax.fill_between(inputs, low[rows], high[rows], color=colour, alpha=0.18, linewidth=0)
        if score.value is not None:
            # Among many curves, marks on the line would hide one another, so they stand above it.
            height = percentile if len(results) <= CROWD else 1.035 + 0.032 * tiers[colour]
            ax.plot(score.value, height, **look, markeredgecolor="white", zorder=4, clip_on=False)
            foot = 0 if len(results) <= CROWD else percentile
            ax.vlines(score.value, foot, height, color=colour, linewidth=0.6, alpha=0.6)
        if len(results) <= 3 and result.shares.trapped:
            trapped = counts.trapped[rows] / counts.size
            ax.step(
                inputs, trapped, where="post", color=colour, linewidth=1, linestyle=style.DASHES[2]
            )
        handles.append(Line2D([], [], **look, markeredgecolor="white"))
        shares = result.shares
        exact = " (exact)" * (result.size is None)
        label = f"{style.shortened(result.label, 28)}{exact}: {score.text}"
        label += " so far" * score.provisional
        label += (",\n" if len(label) > 28 else ", ") + f"{percent(shares.trapped)} trapped"
        if shares.unfinished >= 0.0005:
            label += f",\n{percent(shares.unfinished)} unfinished"
        labels.append(label)
    if len(results) <= 3 and any(result.shares.trapped for result in results):
        handles.append(Line2D([], [], color=style.GREY, linewidth=1, linestyle=style.DASHES[2]))
        labels.append("share of all learners trapped")
    name = f"{percentile * 100:g}%"
    ax.axhline(percentile, color=style.GREY, linewidth=0.8, linestyle=(0, (4, 3)), zorder=1)
    ax.annotate(
        name, (0.005, percentile), xycoords=("axes fraction", "data"), va="bottom", fontsize="small"
    )
    _frame(ax, log, end, "Learners converged", results[0].unit)
    if len(results) > CROWD:
        ax.set(ylim=(0, 1.04 + 0.032 * len(tiers)), yticks=np.linspace(0, 1, 6))
        ax.spines["left"].set_bounds(0, 1)
    style.legend_beside(ax, handles, labels, f"Learner: {name} score")
    if note:
        style.footnote(ax, footnote([result.about for result in results]))
    return ax


def plot_parameters(result: "Result", ax: Axes | None = None, *, weights: bool = False) -> Axes:
    """The share of learners that has each parameter right or, with `weights`, its mean weight."""
    curves = result.parameter_curves
    ax = ax or style.new_axes(8, 4.4)
    by_name = dict(iter(curves.groupby("parameter", sort=False)))
    column = "mean_weight" if weights else "right"
    lines = [
        ax.plot(rows["inputs"], rows[column], **look, markersize=0, linewidth=1.6)[0]
        for rows, look in zip(by_name.values(), style.line_styles(len(by_name)), strict=True)
    ]
    end = max(int(curves["inputs"].max()), 1)
    _frame(
        ax, end > 100, end, "Mean weight of the value 1" if weights else "Learners with it right"
    )
    style.legend_beside(ax, lines, list(by_name), "Parameter")
    style.titled(ax, result.label)
    style.footnote(ax, f"{setting_note([result.about])} All learners count, the trapped ones too.")
    return ax


def _frame(ax: Axes, log: bool, end: float, what: str, unit: str = "Sentences") -> None:
    style.count_axis(ax, log, 0, end)
    style.tidy(ax)
    ax.set(xlabel=f"{unit} heard", ylabel=what, ylim=(0, 1.05))
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def _reach(result: "Result", score: int | None) -> float:
    """How far along the axis a curve has something to show."""
    last = max(int(result.counts.inputs[-1]), 1)
    if (
        score is None
        or score == 0
        or not result.about.counting.retires
        or result.counts.provisional
    ):
        return last
    return max(score * 1.25, 5)


def _rows_to_draw(inputs: NDArray[np.int64], end: float, log: bool) -> NDArray[np.int64]:
    """As many rows as a picture can show, evenly spread along the axis."""
    count = min(int(inputs.searchsorted(end)) + 1, len(inputs))
    if count <= MAX_POINTS:
        return np.arange(count)
    wanted = np.geomspace(1, end, MAX_POINTS) if log else np.linspace(0, end, MAX_POINTS)
    return np.unique([0, *(inputs.searchsorted(wanted, "right") - 1), count - 1])
