"""How the pronouns of a corpus group."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from scipy.cluster.hierarchy import dendrogram, leaves_list

from domain.corpus import CliticAnalysis
from domain.corpus.clitics import OFFSETS
from population.plots import layout, style


def plot_profiles(analysis: CliticAnalysis, ax: Axes | None = None) -> Axes:
    """A heat map of the entropy around each pronoun, in the order of the dendrogram."""
    ax = ax or layout.new_axes(6, _height(analysis))
    order, names = _leaves(analysis)
    columns = [f"{offset:+}".replace("-", "−") for offset in OFFSETS]
    _heat(ax, analysis.profiles[order], names, columns, "Entropy (bits)", None)
    ax.axvline(2.5, color="white", linewidth=3)
    ax.set_xlabel("Position from the pronoun")
    return style.titled(ax, f"Entropy profiles in {analysis.corpus.name}")


def plot_correlations(analysis: CliticAnalysis, ax: Axes | None = None) -> Axes:
    """A heat map of the correlations between the profiles."""
    ax = ax or layout.new_axes(1.4 * _height(analysis) + 0.5, _height(analysis))
    order, names = _leaves(analysis)
    _heat(ax, analysis.correlations[np.ix_(order, order)], names, names, "Pearson's r", (-1, 1))
    ax.tick_params("x", labelrotation=90 if len(names) > 10 else 0)
    return style.titled(ax, f"Likeness of profiles in {analysis.corpus.name}")


def plot_dendrogram(analysis: CliticAnalysis, ax: Axes | None = None) -> Axes:
    """The clusters, with each pronoun's reading by stickiness."""
    ax = ax or layout.new_axes(6, _height(analysis))
    labels = [style.plain(f"{word} ({each.reading})") for word, each in analysis.stickiness.items()]
    look = {"link_color_func": lambda _: style.COLOURS[0], "leaf_font_size": 10}
    dendrogram(analysis.tree, labels=labels, orientation="right", ax=ax, **look)
    ax.invert_yaxis()
    ax.set_xlabel("1 − r (average linkage)")
    style.tidy(ax, "x")
    return style.titled(ax, f"Clusters of pronouns in {analysis.corpus.name}")


def _height(analysis: CliticAnalysis) -> float:
    return 1.5 + 0.38 * len(analysis.pronouns)


def _leaves(analysis: CliticAnalysis) -> tuple[list[int], list[str]]:
    order = leaves_list(analysis.tree).tolist()
    return order, [style.plain(analysis.pronouns[row]) for row in order]


def _heat(
    ax: Axes,
    values: NDArray[np.float64],
    rows: list[str],
    columns: list[str],
    label: str,
    limits: tuple[float, float] | None,
) -> None:
    image = ax.imshow(values, cmap=style.HEAT, aspect="auto", clim=limits)
    low, high = image.get_clim()
    for (row, column), value in np.ndenumerate(values):
        colour = "black" if value > low + 0.55 * (high - low) else "white"
        ax.text(column, row, f"{value:.2f}", ha="center", va="center", color=colour, size="small")
    ax.set_xticks(range(len(columns)), columns)
    ax.set_yticks(range(len(rows)), rows)
    layout.figure_of(ax).colorbar(image, ax=ax, label=label)
