"""How all the learners ended, as one bar for each population."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from population.labels import percent
from population.plots import style

if TYPE_CHECKING:
    from population.results.result import Result

LOOKS: dict[str, dict[str, Any]] = {
    "converged": {"facecolor": "#8A8A8A"},
    "unfinished": {"facecolor": "white"},
    "trapped": {"facecolor": "#DDDDDD", "hatch": "//////"},
}
OUTLINE: dict[str, Any] = {"edgecolor": "#333333", "linewidth": 0.5}
LETTERS = 32
ROOM_FOR_A_FIGURE = 0.2
BAR, GAP, LINE = 1.0, 0.45, 1.05
"""Heights, in lines of text."""
INCHES_A_LINE = 0.17


def caption(result: "Result", percentile: float, beside_a_bar: bool = True) -> str:
    """The learner and its score, with the shares that are too small to be written in the bar."""
    score, shares = result.score(percentile), result.shares._asdict()
    notes = ["exact"] * (result.size is None)
    notes += ["of all"] * (result.about.counts_failures and result.about.among != "all")
    label = style.shortened(result.label, 2 * LETTERS).replace("\n", " ")
    text = (
        label
        + (f" ({', '.join(notes)})" if notes else "")
        + ": "
        + score.text.replace("not ", "not\xa0")
    )
    small = (name for name in LOOKS if 0 < shares[name] < ROOM_FOR_A_FIGURE)
    small = small if beside_a_bar else (name for name in ["trapped"] if shares[name])
    parts = [text + " so far" * score.provisional, *(f"{percent(shares[n])}\xa0{n}" for n in small)]
    return style.shortened(", ".join(parts), LETTERS, 6)


def lines_of(results: Sequence["Result"], percentile: float) -> float:
    """The height of the bars with their captions."""
    return sum(BAR + GAP + LINE * (caption(r, percentile).count("\n") + 1) for r in results)


def draw_fates(
    ax: Axes,
    results: Sequence["Result"],
    looks: Sequence[dict[str, Any]],
    percentile: float,
    least_lines: float = 0,
    key: bool = True,
) -> None:
    """Each bar stands under a sample of its curve's line, so the panel is the legend too."""
    top = 0.0
    for result, look in zip(results, looks, strict=True):
        text, left = caption(result, percentile), 0.0
        sample: dict[str, Any] = {"markevery": [1], "markeredgecolor": "white", **look}
        ax.plot([0, 0.075, 0.15], [top + LINE / 2] * 3, **sample, clip_on=False)
        ax.text(0.175, top + 0.1, style.plain(text), va="top", size="small", in_layout=False)
        top += LINE * (text.count("\n") + 1)
        for name, fill in LOOKS.items():
            share, own = getattr(result.shares, name), name == "converged"
            fill = fill | {"facecolor": look["color"]} if own else fill
            ax.barh(top, share, BAR, left, align="edge", **fill, **OUTLINE, clip_on=False)
            if share >= ROOM_FOR_A_FIGURE:
                backing = {"facecolor": "white", "linewidth": 0, "pad": 0.4}
                words = percent(share) + f" {name}" * (share >= 0.55)
                middle = left + share / 2, top + 0.56 * BAR
                ax.text(*middle, words, ha="center", va="center", size="x-small", bbox=backing)
            left += share
        top += BAR + GAP
    ax.set(xlim=(0, 1), ylim=(max(top, least_lines), 0), yticks=[], xticks=[])
    ax.spines[:].set_visible(False)
    if key:
        _draw_key(ax, top)


def heading(percentile: float) -> str:
    return f"{percentile * 100:g}% score, and the fate of all learners"


def _draw_key(ax: Axes, height: float) -> None:
    ax.legend(
        [Patch(**fill, **OUTLINE) for fill in LOOKS.values()],
        list(LOOKS),
        loc="upper left",
        bbox_to_anchor=(0, height),
        bbox_transform=ax.transData,
        ncols=3,
        frameon=False,
        fontsize="x-small",
        borderpad=0,
        borderaxespad=0,
        columnspacing=0.8,
        handlelength=1.2,
        handletextpad=0.4,
    )
