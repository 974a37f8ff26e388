"""Scores side by side."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from population.labels import footnote, percent, whose_share
from population.plots import layout, style
from population.together import Results, counted_one_way

OPEN_ENDS = (
    " An arrow is one with no upper end. A score not reached has a hollow mark at its lower end."
)


def plot_scores(
    results: Results,
    ax: Axes | None = None,
    *,
    published: Sequence[float | None] | None = None,
    published_label: str = "published",
    among: str | None = None,
) -> Axes:
    """Each 99% score with its interval and its shares, and any `published` figure beside it.

    A ring marks the least that a score can be, where it was not reached.
    """
    results = counted_one_way(results, among)
    ax = ax or layout.new_axes(8.5, 1.5 + (0.46 if layout.columns() == 1 else 0.28) * len(results))
    narrow, abouts = layout.is_narrow(ax), [result.about for result in results]
    ours, theirs = style.COLOURS[:2]
    drawn = [figure for figure in published or () if figure]
    for row, result in enumerate(results):
        score, shares = result.score(), result.shares
        bound = score.least if result.about.format > 1 else score.low
        place = bound if score.value is None else score.value
        if place is not None:
            fill: Any = "none" if score.value is None else "full"
            ax.plot(place, row, "o", color=ours, fillstyle=fill, clip_on=False)
            low, high = score.low or place, score.high or place
            ax.hlines(row, low, high, color=ours, linewidth=2)
            drawn += [low, high]
            if score.high is None:
                style.open_end(ax, (place, row), (14, 0), ours)
        ends = [f"{percent(shares.trapped)} trapped"]
        ends += [f"{percent(shares.unfinished)} unfinished"] * bool(shares.unfinished)
        text = "\n".join([score.text, *ends]) if narrow else f"{score.text}   ({', '.join(ends)})"
        size = "x-small" if narrow else "small"
        beside: dict[str, Any] = {
            "xycoords": ("axes fraction", "data"),
            "textcoords": "offset points",
        }
        ax.annotate(text, (1, row), (14, 0), **beside, va="center", size=size)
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
        above: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "frameon": False}
        ax.legend(handles, labels, ncols=1 if narrow else 2, fontsize="small", **above)
    least, most = min(drawn, default=0), max([1, *drawn])
    log = least > 0 and most > 20 * least
    style.count_axis(ax, log, least / 1.5 if log else 0, most * (1.5 if log else 1.08))
    style.tidy(ax, "both")
    labels = [style.shortened(each.label, 14 if narrow else 40) for each in results]
    ax.set_yticks(range(len(results)), list(map(style.plain, labels)))
    what = f"99% score (sentences),\namong {whose_share(abouts)}"
    ax.set(xlabel=what, ylim=(len(results) - 0.5, -0.5))
    scores = [each.score() for each in results]
    unbounded = any(each.high is None and each.outcome != "never" for each in scores)
    style.footnote(ax, f"{footnote(abouts)} Bars are 95% intervals.{OPEN_ENDS * unbounded}")
    return ax
