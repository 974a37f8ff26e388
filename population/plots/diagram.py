"""A chain's state diagram."""

from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, Patch

from domain import InputError
from domain.core import GrammarLike
from population.plots import layout, style

if TYPE_CHECKING:
    from population.exact.anatomy import Anatomy

MAX_LABELLED_MOVES = 30
BEND = 0.13
WIDTH, RADIUS = 6.5, 2.6
BOXES: dict[str, dict[str, Any]] = {
    "success": {"facecolor": "#9FDCC6", "linewidth": 2.2},
    "learning": {"facecolor": "#FFFFFF", "linewidth": 0.8},
    "doomed": {"facecolor": "#FBE3B5", "linewidth": 0.8, "linestyle": "--"},
    "closed class": {"facecolor": "#A8508A", "linewidth": 1.2, "linestyle": "--"},
    "local maximum": {"facecolor": "#7A3300", "linewidth": 0.8},
}
"""They differ in grey too."""
DARK = ("closed class", "local maximum")


def plot_chain(anatomy: "Anatomy", target: GrammarLike, ax: Axes | None = None) -> Axes:
    """The states for one target, with success at the bottom and the traps at the top."""
    states, moves = anatomy.of_target(target)
    if len(states) > anatomy.MAX_DRAWN:
        raise InputError(
            f"A diagram shows at most {anatomy.MAX_DRAWN} states; this has {len(states):,}."
        )
    moves = moves[moves["from"] != moves["to"]]
    graph = nx.DiGraph()
    graph.add_nodes_from(states["state"])
    graph.add_weighted_edges_from(moves[["from", "to", "probability"]].itertuples(index=False))
    kinds = dict(zip(states["state"], states["kind"], strict=True))
    places = _in_rows(graph, kinds)
    # Arrows within a row would run through its other states. No chord of a circle does.
    if circle := any(places[source][1] == places[sink][1] for source, sink in graph.edges):
        places = _on_a_circle(list(places))
    rows = max(y for _, y in places.values()) + 1
    ax = ax or layout.new_axes(9, min(2 + 1.15 * rows, 8))
    narrow = layout.is_narrow(ax)
    domain, boxes = anatomy.domain, {}
    names = {domain.label(g): domain.name_of(g) for g in domain.names.values()}
    for state, success in zip(states["state"], states["success"], strict=True):
        name = names.get(state, "")
        lines = [state, *([name] if name and name != state else [])]
        lines += [f"{success:.0%}"] if kinds[state] == "learning" else []
        box = {"boxstyle": "round,pad=0.35", **BOXES[kinds[state]]}
        text = style.plain("\n".join(style.shortened(line, 14) for line in lines))
        size, ink = "x-small" if narrow else "small", "white" if kinds[state] in DARK else "black"
        label = ax.text(*places[state], text, ha="center", va="center", size=size, c=ink, bbox=box)
        boxes[state] = label.get_bbox_patch()
        label.set_zorder(2)
    for source, sink, probability in graph.edges.data("weight"):
        (x, y), (dx, dy) = places[source], np.subtract(places[sink], places[source])
        bend = BEND
        if circle:  # Inward, and further for one of a pair.
            outward = dy * (WIDTH / 2 - x) - dx * (RADIUS - y) < 0
            bend *= (-1 if outward else 1) * (2 if outward and graph.has_edge(sink, source) else 1)
        arrow = FancyArrowPatch(
            places[source],
            places[sink],
            patchA=boxes[source],
            patchB=boxes[sink],
            connectionstyle=f"arc3,rad={bend}",
            arrowstyle="-|>",
            mutation_scale=10,
            linewidth=0.4 + 5 * probability,
            color=style.COLOURS[0] if kinds[sink] in ("success", "learning") else style.COLOURS[1],
            alpha=0.8 if len(moves) <= MAX_LABELLED_MOVES else 0.4,
            zorder=2.5,
            in_layout=False,
        )
        ax.add_artist(arrow)
        if len(moves) <= MAX_LABELLED_MOVES and not narrow:
            along = 0.38
            off = 2 * along * (1 - along) * bend
            spot = x + along * dx + off * dy, y + along * dy - off * dx
            backing = {"facecolor": "white", "linewidth": 0, "pad": 0.6}
            ax.text(
                *spot, f"{probability:.2g}", size="x-small", ha="center", va="center", bbox=backing
            )
    ax.set(xlim=(0, WIDTH), ylim=(-0.45, rows - 0.55), xticks=[], yticks=[])
    ax.set_aspect("auto" if narrow else "equal")
    ax.spines[:].set_visible(False)
    shown = [kind for kind in BOXES if kind in kinds.values()]
    style.legend_beside(ax, [Patch(**BOXES[kind], edgecolor="black") for kind in shown], shown)
    style.footnote(
        ax,
        "An arrow's width is the chance of that move on one sentence; otherwise the learner stays. "
        "A percentage is the chance of ever succeeding from that state.",
    )
    learner, aim = anatomy.learner, anatomy.chain.run.full_name(domain.grammar(target))
    return style.titled(ax, f"{learner} on {domain.name}, target {aim}")


def _in_rows(graph: nx.DiGraph, kinds: dict[str, str]) -> dict[str, tuple[float, float]]:
    """Each row is ordered by where its neighbours below are, which keeps crossings few."""
    goals = [state for state, kind in kinds.items() if kind == "success"]
    layers = list(nx.bfs_layers(graph.reverse(), goals)) if goals else []
    layers += [[s for s in kinds if kinds[s] == "doomed"]]
    layers += [[s for s in kinds if kinds[s] in DARK]]
    rows = [
        part for layer in layers if layer for part in np.array_split(layer, -(-len(layer) // 8))
    ]
    places: dict[str, tuple[float, float]] = {}

    def pull(state: str) -> float:
        placed = [places[other][0] for other in nx.all_neighbors(graph, state) if other in places]
        return float(np.mean(placed)) if placed else 0.0

    for height, row in enumerate(rows):
        for place, state in enumerate(sorted(row.tolist(), key=pull)):
            # Rows are staggered, so that an arrow across one is less likely to hit a state.
            stagger = 0.25 * (-1) ** height * (len(row) < 6 and height > 0)
            places[state] = WIDTH * (place + 0.5) / len(row) + stagger, height
    return places


def _on_a_circle(order: list[str]) -> dict[str, tuple[float, float]]:
    """The first state at the bottom, and the later ones up both sides."""
    ring = order[::2] + order[1::2][::-1]
    angles = np.linspace(0, 2 * np.pi, len(ring), endpoint=False)
    return {
        state: (WIDTH / 2 + RADIUS * np.sin(angle), RADIUS * (1 - np.cos(angle)))
        for state, angle in zip(ring, angles, strict=True)
    }
