"""Heat maps: any grid of figures, and the one of starts against targets."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import FuncFormatter

from domain import InputError
from domain.inputs.errors import unknown
from population.labels import counting_note, setting_note, whose_share
from population.plots import layout, style

if TYPE_CHECKING:
    import pandas as pd

    from population.results.result import Result

MEASURES = {
    "score99": "99% score",
    "mean": "Mean sentences, of those that converge",
    "converged": "Share converged",
    "trapped": "Share trapped",
    "unfinished": "Share unfinished",
}
SHARES = ("converged", "trapped", "unfinished")
MAX_SIDE = 256
MAX_LABELLED = 32
CORNER: dict[str, Any] = {"fc": "#F0A875", "ec": "#333333", "hatch": "//////", "linewidth": 0.3}
CELL_TEXT: dict[str, Any] = {"ha": "center", "va": "center", "size": "x-small", "in_layout": False}


def plot_pairs(result: "Result", ax: Axes | None = None, *, measure: str = "mean") -> Axes:
    """A start × target heat map. A hatched corner shows the share of the pair that is trapped."""
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)
    pairs = result.by_pair
    if max(pairs["start"].nunique(), pairs["target"].nunique()) > MAX_SIDE:
        raise InputError(f"A heat map shows at most {MAX_SIDE} starts and targets. Name fewer.")
    names = {label: f"{label} {name}" for label, name in result.names.items()}
    grid, trapped, bound = (
        pairs.pivot(index="start", columns="target", values=name).rename(index=names, columns=names)
        for name in (measure, "trapped", "mean_is_lower_bound")
    )
    bounded = measure == "mean" and result.about.format > 1
    ax = ax or layout.new_axes(8.4, 2.6 + 0.3 * min(len(grid), 16))
    heat_map(ax, grid, measure, trapped, bound if bounded else None, whose_share([result.about]))
    style.titled(ax, result.label)
    notes = (
        setting_note([result.about]),
        f"In all, {result.shares}.",
        counting_note([result.about]),
        KEY,
    )
    style.footnote(ax, " ".join(notes))
    return ax


KEY = "A hatched corner shows the share trapped: half the cell is all. Blank cells have no value."


def heat_map(
    ax: Axes,
    grid: "pd.DataFrame",
    measure: str,
    trapped: "pd.DataFrame",
    lower_bound: "pd.DataFrame | None" = None,
    whose: str = "all learners",
) -> None:
    """Draw a grid of one of the `MEASURES`, with the trapped share in each cell's corner."""
    values = grid.to_numpy(dtype=np.float64, na_value=np.nan)
    known = values[np.isfinite(values)]
    share = measure in SHARES
    log = not share and len(known) > 0 and known.min() > 0 and known.max() > 50 * known.min()
    norm = LogNorm() if log else Normalize(0, 1 if share else max(known.max(initial=0), 1))
    colours = colormaps[style.HEAT].with_extremes(bad="white")
    image = ax.imshow(values, cmap=colours, norm=norm, aspect="auto", interpolation="nearest")
    figure = FuncFormatter(lambda value, _: f"{value:.0%}" if share else f"{value:,.0f}")
    label = MEASURES[measure] + f",\namong {whose}" * (measure == "score99")
    layout.figure_of(ax).colorbar(image, ax=ax, label=label, format=figure)
    for axis, labels in ((ax.xaxis, grid.columns), (ax.yaxis, grid.index)):
        every = -(-len(labels) // MAX_LABELLED)
        texts = [style.plain(style.shortened(str(label), 24)) for label in labels[::every]]
        axis.set_ticks(range(0, len(labels), every), texts, fontsize="small")
        axis.set_label_text(style.plain(labels.name))
    if sum(len(str(label)) for label in grid.columns) > (20 if layout.is_narrow(ax) else 50):
        ax.tick_params(axis="x", labelrotation=90)
    if max(values.shape) > MAX_LABELLED:
        return
    corners = np.sqrt(trapped.to_numpy(dtype=np.float64, na_value=0))
    for (row, column), value in np.ndenumerate(values):
        if (side := corners[row, column]) > 0 and measure != "trapped":
            x, y = column + 0.5, row - 0.5
            ax.fill([x, x - side, x], [y, y, y + side], **CORNER)
        if np.isfinite(value) and values.shape[1] <= (8 if layout.is_narrow(ax) else 16):
            text = (
                f"{value:.0%}"
                if share
                else f"{value / 1000:.0f}k"
                if value >= 1e4
                else f"{value:.0f}"
            )
            if lower_bound is not None and lower_bound.iloc[row, column]:
                text = f"{value / 1000 // 1:.0f}k" if value >= 1e4 else f"{value // 1:.0f}"
                text = f"≥{text}"
            ink = "white" if norm(value) < 0.55 else "black"
            ax.text(column, row, text, color=ink, **CELL_TEXT)
    ax.set(xlim=(-0.5, values.shape[1] - 0.5), ylim=(values.shape[0] - 0.5, -0.5))
