"""CoLAG as a `Domain`: worked out from its grammar once, and then read from the cache."""

import gc
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from domain.cache import Arrays, cache_folder, cached, digest_of, with_progress
from domain.choices import ChoicePoints, choice_points
from domain.core import Domain
from domain.grammars.colag.rules import (
    NAMES,
    PARAMETERS,
    Clause,
    clauses,
    forget_constituents,
    legal_grammars,
    tree_of,
)
from domain.parameters import Parses
from domain.trees import Tree

SOURCES = [
    Path(__file__).parent / f"{module}.py"
    for module in ("build", "rules", "../../trees", "../../choices", "../../parameters")
]
"""The files whose code decides what is in the cache."""


def colag_domain() -> Domain:
    """The whole domain. Sentences are in alphabetical order, which gives them CoLAG's own ids."""
    notice = f"Building colag, once. It will be kept in {cache_folder()}."
    return cached("colag", digest_of(SOURCES), _generate, _assemble, notice)


def _generate() -> Arrays:
    # Trees hold no cycles, so searching all of them for some, over and over, is time lost.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _arrays()
    finally:
        # Whatever outlives the build would keep the memory around it from being given back.
        forget_constituents()
        gc.collect()
        if collecting:
            gc.enable()


def _arrays() -> Arrays:
    every = list(clauses())
    found: dict[str, list[tuple[Clause, Tree]]] = defaultdict(list)
    for clause in with_progress(every, len(every), "Building CoLAG's trees"):
        tree = tree_of(clause)
        found[tree.sentence()].append((clause, tree))
    sentences = sorted(found)
    by_sentence = ([tree for _, tree in found[sentence]] for sentence in sentences)
    shown = with_progress(by_sentence, len(sentences), "Parsing CoLAG's sentences")
    points = choice_points(shown, len(sentences), len(PARAMETERS))
    arrays = {
        "sentences": np.frombuffer("\n".join(sentences).encode(), dtype=np.uint8),
        "clauses": np.array([c for each in sentences for c, _ in found[each]], dtype=np.uint8),
        "first_clause": np.cumsum([0, *(len(found[each]) for each in sentences)]),
    }
    parses = Parses.of(points.parses(sentence) for sentence in range(len(sentences)))
    return (
        arrays
        | {f"parses_{name}": each for name, each in parses._asdict().items()}
        | {f"points_{name}": each for name, each in points._asdict().items()}
    )


def _assemble(arrays: Arrays) -> Domain:
    return Domain(
        "colag",
        PARAMETERS,
        arrays["sentences"].tobytes().decode().split("\n"),
        Parses(*(arrays[f"parses_{name}"] for name in Parses._fields)),
        grammars=legal_grammars(),
        names=NAMES,
        trees=partial(_trees, arrays["clauses"], arrays["first_clause"]),
        choices=ChoicePoints(*(arrays[f"points_{name}"] for name in ChoicePoints._fields)),
    )


def _trees(stored: NDArray[np.uint8], first: NDArray[np.int64], sentence: int) -> list[Tree]:
    rows = stored[first[sentence] : first[sentence + 1]].tolist()
    return sorted(tree_of(Clause(*row)) for row in rows)
