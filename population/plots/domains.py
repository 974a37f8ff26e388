"""Plots of a domain's survey, and of a sentence's trees."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from domain import Tree
from domain.analysis.survey import Survey
from population.plots import layout, style

MAX_BARS = 32
BLUE, ORANGE, SKY = style.COLOURS[0], style.COLOURS[1], style.COLOURS[5]


def _histogram(ax: Axes, values: NDArray[np.int64], label: str, counted: str) -> None:
    """Every bin holds the same number of whole numbers, so that none is tall by accident."""
    width = int(np.ptp(values)) // 80 + 1
    edges = np.arange(values.min(), values.max() + width + 1, width) - 0.5
    ax.hist(values, edges.tolist(), color=BLUE, rwidth=0.9)
    ax.set(xlabel=label, ylabel=counted)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
    style.tidy(ax)


def _rows(ax: Axes, labels: Sequence[str], label: str) -> None:
    """The axes of horizontal bars, the first at the top."""
    texts = [style.plain(style.shortened(each, 30)) for each in labels]
    ax.set_yticks(range(len(labels)), texts, fontsize="small")
    ax.set(xlabel=label, ylim=(len(labels) - 0.4, -0.6))
    style.tidy(ax, "x")


def plot_sizes(survey: Survey, ax: Axes | None = None) -> Axes:
    """The size of each language or, where there are many, how the sizes are spread."""
    domain = survey.domain
    if domain.size > MAX_BARS:
        ax = ax or layout.new_axes(6.4, 3.8)
        _histogram(ax, survey.sizes, "Sentences in the language", "Grammars")
    else:
        ax = ax or layout.new_axes(6.4, 1.4 + 0.22 * domain.size)
        ax.bar_label(ax.barh(range(domain.size), survey.sizes, color=BLUE), padding=2, size="small")
        _rows(ax, [domain.label(g) for g in domain.grammars.tolist()], "Sentences in the language")
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5]))
    return style.titled(ax, f"{domain.name}: language sizes")


def plot_supersets(survey: Survey, ax: Axes | None = None) -> Axes:
    """How many proper supersets the grammars have. Each is a trap for an error-driven learner."""
    ax = ax or layout.new_axes(6.4, 3.8)
    counts = np.array([row["supersets"] for row in survey.languages])
    _histogram(ax, counts, "Grammars whose language is a proper superset", "Grammars")
    style.footnote(
        ax,
        f"{survey.domain.size:,} grammars, {len(survey.equivalence_classes):,} distinct languages, "
        f"{survey.subset_pairs:,} subset pairs.",
    )
    return style.titled(ax, f"{survey.domain.name}: subset relations")


def plot_sentence_ambiguity(survey: Survey, ax: Axes | None = None) -> Axes:
    """How many grammars license each sentence."""
    ax = ax or layout.new_axes(6.4, 3.8)
    licensing, label = survey.grammars_per_sentence, "Grammars that license the sentence"
    if licensing.max() <= MAX_BARS:
        _histogram(ax, licensing, label, "Sentences")
    else:
        # A few sentences are licensed by nearly all grammars, so each bar spans a doubling.
        doublings = np.log2(licensing).astype(np.int64)
        _histogram(ax, doublings, label, "Sentences")
        shown = range(doublings.min(), doublings.max() + 1)
        spans = [f"{1 << n:,}–{(2 << n) - 1:,}" if n else "1" for n in shown]
        ax.set_xticks(shown, spans, rotation=45, ha="right", rotation_mode="anchor", size="small")
    return style.titled(ax, f"{survey.domain.name}: ambiguity of sentences")


def plot_parameter_ambiguity(survey: Survey, ax: Axes | None = None) -> Axes:
    """For each parameter, the sentences that settle it, leave it open or do not bear on it."""
    rows = survey.parameters
    ax = ax or layout.new_axes(7.4, 1.5 + 0.26 * len(rows))
    parts = {
        "triggers_0": ("Trigger for 0", BLUE),
        "triggers_1": ("Trigger for 1", SKY),
        "ambiguous": ("Ambiguous", ORANGE),
        "irrelevant": ("Irrelevant", "#DDDDDD"),
    }
    left, bars = np.zeros(len(rows)), []
    for key, (_, colour) in parts.items():
        shares = np.array([row[key] for row in rows]) / len(survey.domain.sentences)
        bars.append(ax.barh(range(len(rows)), shares, left=left, color=colour))
        left = left + shares
    _rows(ax, [row["name"] for row in rows], "Share of the domain's sentences")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlim(0, 1)
    style.legend_beside(ax, bars, [label for label, _ in parts.values()])
    return style.titled(ax, f"{survey.domain.name}: ambiguity of parameters")


def plot_triggers(survey: Survey, ax: Axes | None = None) -> Axes:
    """For each value, the share of its grammars that license an unambiguous trigger for it."""
    rows = [row for row in survey.triggers if row["grammars"]]
    ax = ax or layout.new_axes(6.4, 1.4 + 0.2 * len(rows))
    shares = [row["grammars_with_trigger"] / row["grammars"] for row in rows]
    bars = ax.barh(range(len(rows)), shares, color=BLUE)
    counts = [f"{row['grammars_with_trigger']:,} of {row['grammars']:,}" for row in rows]
    ax.bar_label(bars, counts, padding=2, fontsize="x-small")
    _rows(ax, [row["value"] for row in rows], "Grammars with the value that have a trigger for it")
    ax.set(xlim=(0, 1.2), xticks=np.linspace(0, 1, 5))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return style.titled(ax, f"{survey.domain.name}: unambiguous triggers")


def plot_smoothness(survey: Survey, ax: Axes | None = None) -> Axes:
    """Language overlap against grammar distance."""
    ax = ax or layout.new_axes(6.4, 4)
    rows, correlation, compared = survey.smoothness
    distance, mean, low, high = (
        [row[key] for row in rows]
        for key in ("distance", "mean_overlap", "overlap_10th", "overlap_90th")
    )
    ax.fill_between(distance, low, high, color=BLUE, alpha=0.15, linewidth=0)
    ax.plot(distance, mean, color=BLUE, marker="o", clip_on=False)
    ax.set(xlabel="Parameters on which two grammars differ", ylabel="Overlap of their languages")
    ax.set(xticks=distance, ylim=(0, 1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    style.tidy(ax)
    sampled = "a sample of " * (compared < survey.domain.size)
    style.footnote(
        ax,
        "Overlap is the sentences in both languages over those in either. Mean and 10th to 90th "
        f"percentile, over all pairs of {sampled}{compared:,} grammars."
        + ("" if correlation is None else f" Correlation {correlation:.2f}."),
    )
    return style.titled(ax, f"{survey.domain.name}: smoothness")


def plot_tree(tree: Tree, title: str = "", ax: Axes | None = None) -> Axes:
    """A tree, with its words in bold and its silent leaves in grey."""
    placed: list[tuple[Tree, float, int]] = []
    branches: list[tuple[float, float, int]] = []
    edge = 0.0

    def place(node: Tree, depth: int) -> float:
        nonlocal edge
        if node.children:
            below = [place(child, depth + 1) for child in node.children]
            x = (below[0] + below[-1]) / 2
            branches.extend((x, each, depth) for each in below)
        else:
            width = max(len(str(node)), 3) + 2
            x, edge = edge + width / 2, edge + width
        placed.append((node, x, depth))
        return x

    place(tree, 0)
    deepest = max(depth for _, _, depth in placed)
    ax = ax or layout.new_axes(max(0.1 * edge + 0.5, 6), 1.2 + 0.5 * deepest)
    for top, bottom, depth in branches:
        ax.plot([top, bottom], [depth + 0.22, depth + 0.78], color=style.GREY, linewidth=0.8)
    for node, x, depth in placed:
        ink = BLUE if node.word else "black" if node.children else "#777777"
        text = style.plain(node.word or node.label)
        weight = "bold" if node.word else "normal"
        ax.text(x, depth, text, ha="center", va="center", color=ink, fontweight=weight)
    ax.set(xlim=(0, edge), ylim=(deepest + 0.4, -0.4))
    ax.set_axis_off()
    return style.titled(ax, title)
