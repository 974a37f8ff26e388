"""A preview of an input distribution."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from population.plots import layout, style

if TYPE_CHECKING:
    import pandas as pd

MAX_BARS = 40


def plot_input(table: "pd.DataFrame", title: str, ax: Axes | None = None) -> Axes:
    """One bar for each of the likeliest sentences, from a `sentence, probability` table."""
    shown, rest = table[:MAX_BARS], table[MAX_BARS:]
    ax = ax or layout.new_axes(7, 1.5 + 0.2 * len(shown))
    rows = range(len(shown))
    bars = ax.barh(rows, shown["probability"], color=style.COLOURS[0])
    ax.bar_label(bars, fmt=lambda share: f"{share * 100:.3g}%", padding=2, fontsize="x-small")
    ax.set_yticks(rows, [style.plain(sentence) for sentence in shown["sentence"]], fontsize="small")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="Share of the input", ylim=(len(shown) - 0.4, -0.6))
    ax.margins(x=0.12)
    style.titled(ax, title)
    style.tidy(ax, "x")
    if len(rest):
        style.footnote(
            ax, f"{len(rest):,} rarer sentences make up {rest['probability'].sum():.1%}."
        )
    return ax
