"""What lies below convergence: the grammars that learners use, and each parameter on its own."""

from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from domain import InputError
from population.labels import percent, setting_note, success_note
from population.plots import curves, layout, style
from population.together import Results, counted_one_way

if TYPE_CHECKING:
    from population.results.result import Result

USE = "Use of a successful grammar,\nby all learners"
HOW_THEY_USE = "A learner with weights draws a grammar by them; any other uses the one it holds."

WHAT = {
    "mean_weight": "Mean weight of the value 1",
    "set": "Set right",
    "right": "Set or leaning right",
}


def plot_use(results: Results, ax: Axes | None = None, *, log: bool | None = None) -> Axes:
    """How often the learners use a successful grammar, whether or not they have decided on it."""
    results = counted_one_way(results, "all")
    ax = ax or layout.new_axes(8.5, 4.2)
    log, end = curves.extent(results, 0.99, log)
    looks, labels = style.line_styles(len(results)), []
    for result, look in zip(results, looks, strict=True):
        if (usage := result.usage) is None:
            raise InputError(f"{result.label} has no curve of use: it is exact, or from format 1.")
        curves.draw_with_band(ax, curves.points(usage, end, log, curves.is_over(result)), look)
        labels.append(f"{style.shortened(result.label, 30)}: {percent(usage.shares.converged)}")
    style.share_by_count(ax, log, end, USE, results[0].unit)
    handles = [Line2D([], [], **look, markersize=0) for look in looks]
    style.legend_beside(ax, handles, labels, "Use in the end")
    abouts = [each.about for each in results]
    style.footnote(ax, f"{setting_note(abouts)} {success_note(abouts)} {HOW_THEY_USE}")
    return ax


def plot_parameters(result: "Result", ax: Axes | None = None, *, weights: bool = False) -> Axes:
    """The share of learners that has each parameter set right or, with `weights`, its mean weight.

    Where it differs, a thin line has the share that at least leans the right way.
    """
    table = result.parameter_curves
    ax = ax or layout.new_axes(8, 4.2)
    by_name = dict(iter(table.groupby("parameter", sort=False)))
    column = "mean_weight" if weights else "set" if "set" in table else "right"
    leaning = column == "set" and not table["set"].equals(table["right"])
    handles: list[Line2D] = []
    labels = list(by_name)
    for rows, look in zip(by_name.values(), style.line_styles(len(by_name)), strict=True):
        marks: dict[str, Any] = {"markersize": 4, "markevery": (len(handles) % 4, 4)}
        handles += ax.plot(rows["inputs"], rows[column], **look, **marks, linewidth=1.5)
        if leaning:
            ax.plot(rows["inputs"], rows["right"], **look, **marks, linewidth=0.6, fillstyle="none")
    if leaning:
        thin = {"color": style.GREY, "linewidth": 0.6, "marker": "o", "markersize": 4}
        handles.append(Line2D([], [], **thin, fillstyle="none"))  # type: ignore[arg-type]
        labels.append("leans the right way")
    what = "Set right (thick) or leaning right\n(thin)" if leaning else WHAT[column]
    end = max(int(table["inputs"].max()), 1)
    style.share_by_count(ax, end > 100, end, what + ", of all learners" * (not weights))
    style.legend_beside(ax, handles, labels, "Parameter")
    style.titled(ax, result.label)
    style.footnote(ax, f"{setting_note([result.about])} All learners count, the trapped ones too.")
    return ax
