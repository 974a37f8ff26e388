"""A sweep's table as lines or, for one learner over two axes, as a heat map."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from population.plots import style
from population.plots.heat import KEY, heat_map

if TYPE_CHECKING:
    import pandas as pd

MAX_NAMED = 20


def plot_sweep(
    table: "pd.DataFrame",
    axes: Sequence[str],
    title: str = "",
    note: str = "",
    ax: Axes | None = None,
) -> Axes:
    """The 99% score over the first of `axes`, and below it the trapped and unfinished shares.

    The column `line` has each row's learner, without the options that are swept.
    """
    table = table.copy()
    if len(axes) == 2 and table["line"].nunique() == 1 and not table.duplicated(list(axes)).any():
        ax = ax or style.new_axes(8.4, 5.6)
        grid, trapped = (
            table.pivot(index=axes[1], columns=axes[0], values=name)
            for name in ("score99", "trapped")
        )
        heat_map(ax, grid, "score99", trapped)
        style.footnote(ax, f"{note} {KEY} Up to {table['unfinished'].max():.1%} are unfinished.")
        return style.titled(ax, title or table["line"].iloc[0])
    ax = ax or style.new_axes(9, 6)
    below = _split(ax)
    across = axes[0] if axes else "line"
    numeric = table[across].dtype.kind in "iuf"
    categories = list(dict.fromkeys(table[across]))
    table["x"] = table[across] if numeric else table[across].map(categories.index)
    lines = list(table.groupby(["line", *axes[1:]], sort=False))
    handles, labels = [], []
    shifts = np.linspace(-0.4, 0.4, len(lines) + 2)[1:-1] * (not numeric and bool(axes))
    for (key, rows), look, shift in zip(lines, style.line_styles(len(lines)), shifts, strict=True):
        rows = rows.assign(x=rows["x"] + shift)
        _draw(ax, below, rows.sort_values("x"), look if numeric else look | {"linestyle": ""})
        handles.append(Line2D([], [], **look))
        named = (f"{axis}={value}" for axis, value in zip(axes[1:], key[1:], strict=True))
        labels.append(style.shortened(", ".join([key[0], *named])))
    if len(labels) > MAX_NAMED:
        handles[MAX_NAMED:] = [Line2D([], [], linestyle="")]
        labels[MAX_NAMED:] = [f"and {len(labels) - MAX_NAMED} more"]
    style.legend_beside(ax, handles, labels)
    keys = [
        Line2D([], [], color=style.GREY, marker="o", fillstyle=fill) for fill in ("full", "none")
    ]
    style.legend_beside(below, keys, ["trapped", "unfinished"])
    if not numeric:
        below.set_xticks(range(len(categories)), [style.plain(each) for each in categories])
        below.tick_params(axis="x", labelrotation=90 * (sum(len(str(c)) for c in categories) > 50))
    elif _spans_decades(table["x"]):
        below.set_xscale("log")
        _plain_log_labels(below.xaxis)
    if _spans_decades(table["score99"].fillna(table["max_inputs"])):
        ax.set_yscale("log")
        _plain_log_labels(ax.yaxis)
    else:
        ax.set_ylim(bottom=0)
    ax.set_ylabel("99% score (sentences)")
    below.set(xlabel=style.plain(across if axes else "learner"), ylabel="Share")
    below.set_ylim(0, max(table[["trapped", "unfinished"]].max().max() * 1.15, 0.05))
    below.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    capped = " A caret marks a score above the cap." if _capped(table).any() else ""
    style.footnote(below, f"{note} Bars are 95% intervals.{capped}")
    return style.titled(ax, title)


def _split(ax: Axes) -> Axes:
    """Make room under `ax` for a lower panel."""
    place = ax.get_subplotspec()
    assert place is not None
    halves = place.subgridspec(2, 1, height_ratios=(3, 1))
    ax.set_subplotspec(halves[0])
    ax.tick_params(labelbottom=False)
    below = style.figure_of(ax).add_subplot(halves[1], sharex=ax)
    for each in (ax, below):
        style.tidy(each)
    return below


def _draw(ax: Axes, below: Axes, rows: "pd.DataFrame", look: dict[str, Any]) -> None:
    look = look | {"markersize": 5 if len(rows) < 40 else 2}
    score, low, high = (
        rows[name].to_numpy(dtype=float, na_value=np.nan)
        for name in ("score99", "score99_low", "score99_high")
    )
    ax.plot(rows["x"], score, **look)
    ax.vlines(rows["x"], low, np.where(np.isnan(high), score, high), color=look["color"], alpha=0.6)
    capped = rows[_capped(rows)]
    ax.plot(capped["x"], capped["max_inputs"], marker=6, linestyle="", color=look["color"])
    below.plot(rows["x"], rows["trapped"], **look, linewidth=1, clip_on=False)
    if rows["unfinished"].any():
        below.plot(rows["x"], rows["unfinished"], **look, linewidth=0.5, fillstyle="none")


def _capped(rows: "pd.DataFrame") -> "pd.Series":
    return rows["score99"].isna() & (rows["unfinished"] > 0)


def _spans_decades(values: "pd.Series") -> bool:
    return bool(values.min() > 0 and values.max() >= 30 * values.min())


def _plain_log_labels(axis: Any) -> None:
    low, high = axis.get_data_interval()
    axis.set_major_locator(LogLocator(subs=(1, 3) if high < 1000 * low else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
