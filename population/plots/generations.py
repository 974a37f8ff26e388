"""The grammars' shares over the generations."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from population.plots import layout, style

if TYPE_CHECKING:
    from population.generations import History


def plot_generations(history: "History", ax: Axes | None = None) -> Axes:
    """One line for each grammar that ever has many speakers."""
    shares = history.leaders(14)
    ax = ax or layout.new_axes(8, 4.4)
    lines = [
        ax.plot(shares.index, shares[name], **look, markersize=3 * (len(shares) <= 40))[0]
        for name, look in zip(shares, style.line_styles(shares.shape[1]), strict=True)
    ]
    ax.set(xlabel="Generation", ylabel="Share of the population", ylim=(-0.01, 1.02))
    ax.margins(x=0.01)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    style.tidy(ax)
    style.legend_beside(ax, lines, [style.shortened(name) for name in shares], "Grammar")
    style.footnote(ax, history.note)
    return ax
