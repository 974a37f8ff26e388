"""A sweep's table as lines or, for one learner over two axes, as a heat map."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from population.labels import About, footnote, percent, setting_note, success_note, whose_share
from population.plots import layout, style
from population.plots.heat import KEY, heat_map
from population.plots.scores import OPEN_ENDS
from population.plots.weights import HOW_THEY_USE, USE

if TYPE_CHECKING:
    import pandas as pd

MAX_NAMED = 20


def plot_sweep(
    table: "pd.DataFrame", axes: Sequence[str], abouts: Sequence[About], ax: Axes | None = None
) -> Axes:
    """The 99% score over the first of `axes`, and below it the trapped and unfinished shares.

    The column `line` has each row's learner, without the options that are swept, and `least`
    the least that a score can be which was not reached.
    """
    note, what = footnote(abouts), f"99% score (sentences),\namong {whose_share(abouts)}"
    lost = table["score99_lost"].notna()
    plain_grid = table["line"].nunique() == 1 and not table.duplicated([*axes, "line"]).any()
    if len(axes) == 2 and plain_grid and not lost.any():
        ax = ax or layout.new_axes(8.4, 5.2)
        grid, trapped = (
            table.pivot(index=axes[1], columns=axes[0], values=name)
            for name in ("score99", "trapped")
        )
        heat_map(ax, grid, "score99", trapped, whose=whose_share(abouts))
        most = table["unfinished"].max()
        style.footnote(ax, f"{note} {KEY}" + f" Up to {percent(most)} are unfinished." * bool(most))
        return style.titled(ax, table["line"].iloc[0])
    table = table.assign(lost=lost)
    ax, below = layout.split(ax or layout.new_axes(9, 5.6), heights=(3, 1))
    below.sharex(ax)
    ax.tick_params(labelbottom=False)
    style.tidy(below)
    for rows, look in _lines(ax, below, table, axes):
        _draw(ax, below, rows, look)
    keys = [
        Line2D([], [], color=style.GREY, marker="o", fillstyle=fill) for fill in ("full", "none")
    ]
    style.legend_beside(below, keys, ["trapped", "unfinished"])
    if _spans_decades(table["score99"].astype(float).fillna(table["least"]).dropna()):
        ax.set_yscale("log")
        _plain_log_labels(ax.yaxis)
    else:
        ax.set_ylim(bottom=0)
    ax.set_ylabel(what)
    below.set_ylabel("Of all")
    below.set_ylim(0, max(table[["trapped", "unfinished"]].max().max() * 1.15, 0.05))
    below.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    unbounded = table["score99_high"].isna() & (table["outcome"] != "never")
    note += " Bars are 95% intervals." + OPEN_ENDS * bool(unbounded.any())
    if (table["score99"].isna() & table["least"].isna()).any():
        note += " Where there is no mark, the curve does not reach 99%."
    style.footnote(below, note + " A cross marks a score that is later lost." * bool(lost.any()))
    return ax


def plot_use_over(
    table: "pd.DataFrame", axes: Sequence[str], abouts: Sequence[About], ax: Axes | None = None
) -> Axes:
    """How often the learners use a successful grammar in the end, over the first of `axes`."""
    ax = ax or layout.new_axes(8.5, 4.2)
    for rows, look in _lines(ax, ax, table, axes):
        ax.plot(rows["x"], rows["use"], **look, clip_on=False)
    ax.set(ylabel=USE, ylim=(0, 1.03))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    style.footnote(ax, f"{setting_note(abouts)} {success_note(abouts)} {HOW_THEY_USE}")
    return ax


def _lines(
    ax: Axes, lowest: Axes, table: "pd.DataFrame", axes: Sequence[str]
) -> Iterator[tuple["pd.DataFrame", dict[str, Any]]]:
    """Each line's rows, with their places `x`, and its look. Then the legend and axis are made."""
    across = axes[0] if axes else "line"
    numeric = table[across].dtype.kind in "iuf"
    categories = list(dict.fromkeys(table[across]))
    table = table.assign(x=table[across] if numeric else table[across].map(categories.index))
    lines = list(table.groupby(["line", *axes[1:]], sort=False))
    handles, labels = [], []
    shifts = np.linspace(-0.4, 0.4, len(lines) + 2)[1:-1] * (not numeric and bool(axes))
    for (key, rows), look, shift in zip(lines, style.line_styles(len(lines)), shifts, strict=True):
        look |= {"markersize": 5 if len(rows) < 40 else 2} | ({} if numeric else {"linestyle": ""})
        yield rows.assign(x=rows["x"] + shift).sort_values("x"), look
        handles.append(Line2D([], [], **look))
        named = (f"{axis}={value}" for axis, value in zip(axes[1:], key[1:], strict=True))
        labels.append(style.shortened(", ".join([key[0], *named])))
    if len(labels) > MAX_NAMED:
        handles[MAX_NAMED:] = [Line2D([], [], linestyle="")]
        labels[MAX_NAMED:] = [f"and {len(labels) - MAX_NAMED} more"]
    style.legend_beside(ax, handles, labels)
    style.tidy(ax)
    lowest.set_xlabel(style.plain(across if axes else "learner"))
    if not numeric:
        lowest.set_xticks(range(len(categories)), [style.plain(each) for each in categories])
        crowded = sum(len(str(each)) for each in categories) > (30 if layout.columns() == 1 else 50)
        lowest.tick_params(axis="x", labelrotation=90 * crowded)
    elif _spans_decades(table["x"]):
        lowest.set_xscale("log")
        _plain_log_labels(lowest.xaxis)


def _draw(ax: Axes, below: Axes, rows: "pd.DataFrame", look: dict[str, Any]) -> None:
    score, low, high = (
        rows[name].to_numpy(dtype=float, na_value=np.nan)
        for name in ("score99", "score99_low", "score99_high")
    )
    colour, lost = look["color"], rows["lost"].to_numpy()
    ax.plot(rows["x"], score, **look)
    ax.vlines(rows["x"], low, np.where(np.isnan(high), score, high), color=colour, alpha=0.6)
    ax.plot(rows["x"][lost], score[lost], "x", color="black", markersize=9)
    hollow: dict[str, Any] = look | {"linestyle": "", "fillstyle": "none"}
    ax.plot(rows["x"], rows["least"], **hollow)
    open_at = np.where(np.isnan(high), np.fmax(score, rows["least"]), np.nan)
    for place in zip(rows["x"], open_at, strict=True):
        if not np.isnan(place[1]):
            style.open_end(ax, place, (0, 13), colour)
    below.plot(rows["x"], rows["trapped"], **look, linewidth=1, clip_on=False)
    if rows["unfinished"].any():
        below.plot(rows["x"], rows["unfinished"], **look, linewidth=0.5, fillstyle="none")


def _spans_decades(values: "pd.Series") -> bool:
    return bool(values.min() > 0 and values.max() >= 30 * values.min())


def _plain_log_labels(axis: Any) -> None:
    low, high = axis.get_data_interval()
    axis.set_major_locator(LogLocator(subs=(1, 3) if high < 1000 * low else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
