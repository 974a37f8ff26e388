"""The evidence on V2 in a corpus."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from domain.corpus import V2Analysis
from domain.corpus.v2 import WINDOW
from domain.corpus.verdict import MOST, THRESHOLDS
from population.plots import layout, style


def plot_order(analysis: V2Analysis, ax: Axes | None = None) -> Axes:
    """The shares behind the verdict, with 95% intervals, over the ranges that point to V2."""
    ax = ax or layout.new_axes(6, 3.4)
    order, pronouns = analysis.evidence.order, analysis.evidence.pronoun_inversion
    rows = [
        ("verb last", order.final, 0, THRESHOLDS.final),
        ("verb first", order.first, 0, MOST),
        ("subjects inverted", order.inversion, THRESHOLDS.inversion, 1),
        ("pronouns inverted", pronouns, THRESHOLDS.inversion, 1),
    ]
    for row, (_, share, low, high) in enumerate(rows):
        ax.barh(row, high - low, 0.55, low, color=style.COLOURS[2], alpha=0.18, linewidth=0)
        if share.value is not None:
            ax.plot(share.interval(), (row, row), color="black", linewidth=1.2)
            ax.plot(share.value, row, "o", color="black", clip_on=False)
    names = [f"{name}\n{share.hits:,} of {share.cases:,}" for name, share, *_ in rows]
    ax.set_yticks(range(len(rows)), names)
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel="Share (shaded: as under V2)")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    style.tidy(ax, "x")
    return style.titled(ax, "Word order in statements")


def plot_entropy(analysis: V2Analysis, ax: Axes | None = None) -> Axes:
    """The corrected entropy on each side of the verbs as the text grows, with 95% bands."""
    ax = ax or layout.new_axes(6, 3.4)
    history = {heard: sides for heard, sides in analysis.history.items() if sides}
    for side, look in zip(("left", "right"), style.line_styles(2, [0, 1]), strict=True):
        bits = [getattr(sides, side) for sides in history.values()]
        ax.plot(
            list(history), [b.value for b in bits], **look, markersize=3, label=f"{side} of verb"
        )
        low, high = ([max(b.interval[end], 0) for b in bits] for end in (0, 1))
        ax.fill_between(list(history), low, high, color=look["color"], alpha=0.15, linewidth=0)
    if heard := analysis.enough.utterances:
        ax.axvline(heard, color=style.GREY, linestyle=style.DASHES[2], label="enough for a verdict")
    size = len(analysis.corpus)
    style.count_axis(ax, size > 20_000, 100 if size > 20_000 else 0, size)
    ax.set(xlabel="Utterances heard", ylabel="Entropy (bits, Chao–Shen)")
    ax.legend(frameon=False, fontsize="small")
    style.tidy(ax)
    return style.titled(ax, "The paper's test: V2 if the left is higher")


def plot_windows(analysis: V2Analysis, ax: Axes | None = None) -> Axes:
    """Left minus right in each of the paper's windows, by both estimators."""
    ax = ax or layout.new_axes(6, 3.4)
    for shift, name, colour in ((-0.2, "literal", "#999999"), (0.2, "corrected", style.COLOURS[0])):
        found = {n: getattr(test, name) for n, test in enumerate(analysis.windows, 1)}
        bars = {n + shift: sides.difference.value for n, sides in found.items() if sides}
        if bars:
            ax.bar(list(bars), list(bars.values()), 0.4, color=colour, label=name)
    if ax.containers:
        ax.legend(frameon=False, fontsize="small", ncols=2, loc="upper right")
        ax.use_sticky_edges = False
        ax.margins(y=0.2)
    else:
        ax.text(0.5, 0.7, "Too little text", ha="center", transform=ax.transAxes)
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_xticks(range(1, len(analysis.windows) + 1))
    ax.set(xlabel=f"Window of {WINDOW} utterances", ylabel="Left − right (bits)")
    style.tidy(ax)
    return style.titled(ax, "The paper's windows: V2 if above zero")


def v2_figure(analysis: V2Analysis) -> Figure:
    """All three plots, under the verdict."""
    figure = layout.new_figure(13.5, 4)
    for plot, ax in zip(
        (plot_order, plot_entropy, plot_windows), figure.subplots(1, 3), strict=True
    ):
        plot(analysis, ax)
    corpus = analysis.corpus
    title = f"{corpus.name}, {len(corpus):,} utterances: {analysis.verdict}"
    figure.suptitle(style.plain(style.shortened(title, 120)), x=0.01, ha="left")
    return figure
