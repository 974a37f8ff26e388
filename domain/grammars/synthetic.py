"""Artificial domains, in which size, expression and ambiguity can each be turned up alone.

Parameter `i` orders a head `Hi` and its complement `Ci`. A sentence frame has phrases for some of
the parameters, and gives every grammar one sentence. In an ambiguous phrase both words are spelt
`Xi`, so that either order gives the same string, and the sentence has a tree for each.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.core import Domain
from domain.inputs.errors import InputError
from domain.parameters import Parses, Treelet, numbered_parameters, values_of
from domain.trees import Tree, phrase, word

MAX_TREES = 1 << 18


class Frame(NamedTuple):
    """The parameters that a frame expresses, and those of them that its words give away."""

    label: str
    expressed: list[int]
    clear: list[int]

    @property
    def ambiguous(self) -> list[int]:
        return [parameter for parameter in self.expressed if parameter not in self.clear]

    def phrase(self, parameter: int, value: int) -> Tree:
        number = parameter + 1
        letters = "HC" if parameter in self.clear else "XX"
        words = (word(f"{letter}{number}") for letter in letters)
        return phrase(f"P{number}", *words, order=Treelet(parameter, value), mirror=bool(value))

    def sentences(self) -> list[str]:
        """One for each setting of the clear parameters, in the order of binary numbers."""
        phrases = [
            dict.fromkeys(self.phrase(parameter, value).sentence() for value in (0, 1))
            for parameter in self.expressed
        ]
        return [" ".join(words) for words in product([self.label], *phrases)]

    def trees(self, sentence: int) -> list[Tree]:
        """The trees of the frame's sentence with this number."""
        given = dict(zip(self.clear, values_of(sentence, len(self.clear)), strict=True))
        phrases = [
            [self.phrase(each, value) for value in (0, 1) if given.get(each, value) == value]
            for each in self.expressed
        ]
        return [phrase("S", word(self.label), *chosen) for chosen in product(*phrases)]


def synthetic_domain(
    name: str, parameters: int, expressed: int, ambiguity: float, frames: int, seed: int
) -> Domain:
    """The domain that the `synthetic` recipe describes."""
    if expressed > parameters:
        raise InputError(
            f"synthetic: expressed must be at most parameters, {parameters}, not {expressed}."
        )
    if frames << expressed > MAX_TREES:
        raise InputError(
            f"synthetic: {frames:,} frames with expressed={expressed} make {frames << expressed:,} "
            f"trees; the limit is {MAX_TREES:,}. Lower frames or expressed."
        )
    if (clear := round(frames * expressed * (1 - ambiguity))) < parameters:
        needed = ceil(round(parameters / expressed / (1 - ambiguity), 6))
        raise InputError(
            f"synthetic: {frames} frames leave some parameter with no unambiguous sentence. "
            f"Give frames={needed} or more, or less ambiguity."
        )
    dealt = _deal(parameters, expressed, frames, clear, np.random.default_rng(seed))
    sentences = [sentence for frame in dealt for sentence in frame.sentences()]
    firsts = np.cumsum([0, *(1 << len(frame.clear) for frame in dealt)]).tolist()
    trees = partial(_trees, dealt, firsts)
    return Domain(
        name, numbered_parameters(parameters), sentences, _parses(dealt, parameters), trees=trees
    )


def _deal(
    parameters: int, expressed: int, frames: int, clear: int, rng: np.random.Generator
) -> list[Frame]:
    """Frames in which all parameters are expressed, and are clear, as nearly equally as can be."""
    uses = np.zeros(parameters)
    chosen = np.empty((frames, expressed), dtype=np.int64)
    for row in chosen:
        row[:] = np.sort(np.argsort(uses + rng.random(parameters))[:expressed])
        uses[row] += 1
    # Every parameter gets one clear phrase before any gets a second, and so on.
    turn = rng.random(chosen.shape)
    for parameter in range(parameters):
        turn[chosen == parameter] += rng.permutation(int(uses[parameter]))
    is_clear = turn <= np.sort(turn, axis=None)[clear - 1]
    return [
        Frame(f"F{number}", row.tolist(), row[shown].tolist())
        for number, (row, shown) in enumerate(zip(chosen, is_clear, strict=True), start=1)
    ]


def _parses(frames: Sequence[Frame], parameters: int) -> Parses:
    def settings(some: list[int]) -> NDArray[np.int64]:
        grammars = np.zeros(1, dtype=np.int64)
        for parameter in some:
            grammars = np.add.outer(grammars, [0, 1 << parameters - 1 - parameter]).ravel()
        return grammars

    values = [np.add.outer(settings(frame.clear), settings(frame.ambiguous)) for frame in frames]
    counts = np.concatenate([np.full(*each.shape) for each in values])
    used = np.concatenate([np.full(each.size, each[-1, -1]) for each in values])
    return Parses(np.append(0, np.cumsum(counts)), used, np.concatenate(values, axis=None))


def _trees(frames: Sequence[Frame], firsts: Sequence[int], sentence: int) -> list[Tree]:
    frame = bisect_right(firsts, sentence) - 1
    return frames[frame].trees(sentence - firsts[frame])
