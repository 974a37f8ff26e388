"""Plots for papers. Each takes an optional `ax` and returns the axes that it drew on."""

from population.plots.curves import plot_curves, plot_parameters
from population.plots.heat import plot_pairs
from population.plots.scores import plot_scores

__all__ = ["plot_curves", "plot_pairs", "plot_parameters", "plot_scores"]
