"""Scores side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from population.labels import footnote, percent
from population.plots import style

if TYPE_CHECKING:
    from population.results.result import Result


def plot_scores(
    results: "Sequence[Result]",
    ax: Axes | None = None,
    *,
    published: Sequence[float | None] | None = None,
    published_label: str = "published",
) -> Axes:
    """Each 99% score with its interval and its shares, and any `published` figure beside it.

    An arrowhead marks a score that is more than the cap.
    """
    ax = ax or style.new_axes(8.5, 1.9 + 0.28 * len(results))
    ours, theirs = style.COLOURS[:2]
    drawn = [figure for figure in published or () if figure]
    for row, result in enumerate(results):
        score, shares = result.score(), result.shares
        place = score.cap if score.value is None else score.value
        if place is not None:
            ax.plot(place, row, ">" if score.value is None else "o", color=ours, clip_on=False)
            low, high = score.low or place, score.high or place
            ax.hlines(row, low, high, color=ours, linewidth=2)
            drawn += [low, high]
        text = f"{score.text}   ({percent(shares.trapped)} trapped"
        text += f", {percent(shares.unfinished)} unfinished)" if shares.unfinished else ")"
        ax.annotate(
            text, (1.02, row), xycoords=("axes fraction", "data"), va="center", size="small"
        )
    if published:
        ring = {
            "marker": "D",
            "linestyle": "",
            "color": theirs,
            "fillstyle": "none",
            "markersize": 8,
        }
        (marks,) = ax.plot([p or float("nan") for p in published], range(len(results)), **ring)  # type: ignore[arg-type]
        handles = [Line2D([], [], marker="o", color=ours), marks]
        labels = ["simulated", style.plain(published_label)]
        ax.legend(handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)
    least, most = min(drawn, default=0), max([1, *drawn])
    log = least > 0 and most > 20 * least
    style.count_axis(ax, log, least / 1.5 if log else 0, most * (1.5 if log else 1.08))
    style.tidy(ax, "both")
    ax.set_yticks(range(len(results)), [style.plain(style.shortened(r.label)) for r in results])
    ax.set(xlabel="99% score (sentences), with its 95% interval", ylim=(len(results) - 0.5, -0.5))
    style.footnote(ax, footnote([result.about for result in results]))
    return ax
