"""The choice points of a left-to-right parse, worked out once per sentence.

The parser builds a tree top-down, one word at a time. To attach a word it closes the constituents
that are complete, opens new ones and passes any silent positions on the way. Where the trees of a
sentence first differ in such a step, the parser has a choice. Only steps that lead to a whole tree
count: a parser that backs out of dead ends has the same choices.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.parameters import Parse, Treelet
from domain.trees import Tree


class ParserStep(NamedTuple):
    """What the parser does to attach one word, or to finish the tree after the last.

    Steps sort by the treelets that they use, which gives the alternatives a fixed order.
    """

    treelets: tuple[Treelet, ...]
    movements: int
    distance: int
    built: tuple[tuple[int, str], ...]


def steps(tree: Tree) -> list[ParserStep]:
    """The steps that build `tree`.

    `movements` counts the landing sites that a step posits. `distance` counts the constituents
    that it closes and opens between the previous word and this one.
    """
    found: list[ParserStep] = []
    treelets: list[Treelet] = []
    built: list[tuple[int, str]] = []
    movements = current = shared = 0
    pending = [(tree, 0)]
    while pending:
        (label, children, word, used, moved), depth = pending.pop()
        if depth <= shared:
            shared = max(depth - 1, 0)
        built.append((depth, label))
        treelets += used
        movements += moved
        if word:
            distance = (current - shared) + (depth - 1 - shared)
            found.append(ParserStep(tuple(treelets), movements, distance, tuple(built)))
            treelets, built, movements = [], [], 0
            current = shared = depth - 1
        for child in children[::-1]:
            pending.append((child, depth + 1))
    found.append(ParserStep(tuple(treelets), movements, 0, tuple(built)))
    return found


class ChoicePoints(NamedTuple):
    """Every sentence's tree of choices, one row per point; sentence `s` begins at point `s`.

    A point has `alternatives` that are the points from `first` on, and all points below it lie
    before `end`. `movements` and `distance` describe the step that leads to it. A point with no
    alternatives is a finished parse, the partial grammar `used`, `values`.
    """

    first: NDArray[np.int64]
    alternatives: NDArray[np.int64]
    end: NDArray[np.int64]
    movements: NDArray[np.int64]
    distance: NDArray[np.int64]
    used: NDArray[np.int64]
    values: NDArray[np.int64]

    def parses(self, sentence: int) -> list[Parse]:
        """The parses in which a sentence's choices can end."""
        points = (sentence, *range(self.first[sentence], self.end[sentence]))
        return [
            Parse(int(self.used[point]), int(self.values[point]))
            for point in points
            if not self.alternatives[point]
        ]


def choice_points(
    trees_by_sentence: Iterable[Iterable[Tree]], sentences: int, parameters: int
) -> ChoicePoints:
    """The choice points of so many sentences, from the trees of each."""
    rows = [[0] * len(ChoicePoints._fields) for _ in range(sentences)]

    def analysed(tree: Tree) -> tuple[list[ParserStep], Parse]:
        taken = steps(tree)
        return taken, Parse.of([each for step in taken for each in step.treelets], parameters)

    def fill(row: list[int], analyses: list[tuple[list[ParserStep], Parse]], position: int) -> None:
        if len({parse for _, parse in analyses}) == 1:
            # Whatever is still open, no treelet depends on it.
            row[-2:] = analyses[0][1]
            return
        while len({taken[position] for taken, _ in analyses}) == 1:
            position += 1
        alternatives = sorted({taken[position] for taken, _ in analyses})
        children = [[0, 0, 0, step.movements, step.distance, 0, 0] for step in alternatives]
        row[:2] = len(rows), len(children)
        rows.extend(children)
        for child, step in zip(children, alternatives, strict=True):
            fill(child, [each for each in analyses if each[0][position] == step], position + 1)
        row[2] = len(rows)

    for sentence, trees in enumerate(trees_by_sentence):
        fill(rows[sentence], [analysed(tree) for tree in trees], 0)
    return ChoicePoints(*np.array(rows, dtype=np.int64).T.copy())
