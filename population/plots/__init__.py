"""Plots for papers. Each takes an optional `ax` and returns the axes that it drew on."""

from population.plots.curves import plot_curves, plot_families, plot_tail
from population.plots.heat import plot_pairs
from population.plots.layout import print_size
from population.plots.scores import plot_scores
from population.plots.weights import plot_parameters, plot_use

__all__ = [
    "plot_curves",
    "plot_families",
    "plot_pairs",
    "plot_parameters",
    "plot_scores",
    "plot_tail",
    "plot_use",
    "print_size",
]
