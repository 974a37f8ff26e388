"""The entropy of the word beside a verb: Kapur & Clark's test for V2."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.corpus.core import FIRST_WORD, Corpus, Ids
from domain.corpus.estimates import MIN_CASES, Answer

Floats = NDArray[np.float64]

BLOCKS = 20
"""Errors come from leaving out each of so many stretches of the text in turn (the jackknife)."""
T_95 = 2.093
"""Student's t for a 95% interval from that many blocks."""


class Bits(NamedTuple):
    """An entropy or a difference of two, with its standard error."""

    value: float
    error: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - T_95 * self.error, self.value + T_95 * self.error


class Sides(NamedTuple):
    """The entropy on each side of the verbs. The paper expects more on the left under V2."""

    left: Bits
    right: Bits
    difference: Bits

    def left_higher(self, margin: float) -> Answer:
        value, error = self.difference
        return value > 0 if abs(value) > margin * error + 1e-9 else None


class EntropyTest(NamedTuple):
    """The test by two estimators. Both are None where too few verbs have a word on one side.

    `literal` is the paper's H(word | verb) from the observed frequencies. `corrected` is the
    unweighted mean over verbs of Chao & Shen's (2003) estimate, which allows for unseen words.
    """

    literal: Sides | None
    corrected: Sides | None


def entropy(counts: NDArray[np.number]) -> float:
    """In bits, of the distribution that is proportional to these counts."""
    shares = counts[counts > 0] / counts.sum()
    return float(shares @ np.log2(1 / shares))


def entropy_test(corpus: Corpus, verbs: Ids) -> EntropyTest:
    places = corpus.places(verbs)
    verb = np.sort(verbs).searchsorted(corpus.tokens[places])
    block = corpus.utterance_at(places) * BLOCKS // max(len(corpus), 1)
    sides = []
    for offset in (-1, 1):
        word = corpus.neighbours(places, offset)
        seen = word >= FIRST_WORD
        if seen.sum() < MIN_CASES:
            return EntropyTest(None, None)
        pairs, pair = np.unique(verb[seen] * len(corpus.words) + word[seen], return_inverse=True)
        # Row 0 is the whole text, and each other row lacks one block.
        cells = (block[seen] + 1) * len(pairs) + pair
        left_out = np.bincount(cells, minlength=(BLOCKS + 1) * len(pairs)).reshape(BLOCKS + 1, -1)
        sides.append(_by_verb(left_out.sum(0) - left_out, pairs // len(corpus.words), len(verbs)))
    cases, observed, corrected = np.stack(sides, axis=1)
    both_sides = np.broadcast_to((cases > 0).all(0), cases.shape)
    return EntropyTest(_sides(observed, cases), _sides(corrected, both_sides))


def _by_verb(counts: Ids, verb: Ids, verbs: int) -> Floats:
    """For each row of counts and each verb: its cases, and both estimates of its entropy."""
    heard, firsts, owner = np.unique(verb, return_index=True, return_inverse=True)

    def total(terms: NDArray[np.number | np.bool_]) -> Floats:
        return np.add.reduceat(terms, firsts, axis=1, dtype=np.float64)

    cases = total(counts)
    n = np.maximum(cases, 1)
    coverage = 1 - np.minimum(total(counts == 1), n - 1) / n
    # A word that a row lacks is given the share 1, at which its term is 0.
    observed = np.where(counts > 0, counts / n[:, owner], 1)
    shrunk = np.where(counts > 0, observed * coverage[:, owner], 1)
    chance_seen = 1 - (1 - shrunk) ** n[:, owner]
    found = np.zeros((3, len(counts), verbs))
    found[:, :, heard] = (
        cases,
        total(-observed * np.log2(observed)),
        total(-shrunk * np.log2(shrunk) / chance_seen),
    )
    return found


def _sides(entropies: Floats, weights: NDArray[np.number | np.bool_]) -> Sides | None:
    totals = weights.sum(axis=2)
    if not totals.all():
        return None
    left, right = (entropies * weights).sum(axis=2) / totals
    return Sides(
        *(
            Bits(float(rows[0]), float(np.sqrt((BLOCKS - 1) * rows[1:].var())))
            for rows in (left, right, left - right)
        )
    )
