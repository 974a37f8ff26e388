"""What makes a domain easy or hard to learn: equivalences, subsets, ambiguity and smoothness."""

from dataclasses import asdict
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.analysis.ambiguity import AMBIGUOUS, IRRELEVANT, irrelevance_strings
from domain.core import Domain
from domain.licensing import unpacked

Rows = list[dict[str, Any]]

MAX_LISTED_PAIRS = 1_000_000
"""Past so many subset pairs, they are counted but not listed."""
MAX_COMPARED = 4096
"""Smoothness compares every pair of grammars, in a sample of this size if there are more."""


class Smoothness(NamedTuple):
    """How language overlap falls with grammar distance.

    Distance is the number of parameters on which two grammars differ. Overlap is the number of
    sentences that both license over the number that either does. `correlation` is Pearson's, over
    all pairs of the `grammars` compared, and is None if either never varies.
    """

    by_distance: Rows
    correlation: float | None
    grammars: int


class Survey:
    """Reports on a domain whose grammars can be gone through. Each table is a list of rows.

    Those about parameters are empty in a domain whose grammars are only named.
    """

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.sizes = domain.language_sizes[domain.grammars]
        """The size of each legal grammar's language."""

    @cached_property
    def equivalence_classes(self) -> list[NDArray[np.int64]]:
        """For each distinct language, its grammars."""
        kinds, grammars = self.domain.kinds, self.domain.grammars
        # Two different sets of kinds have the same sum of random numbers about once in 2^64.
        keys = np.random.default_rng(0).integers(-(2**63), 2**63, len(kinds.rows))
        classes: dict[int, list[int]] = {}
        for grammar, key in zip(
            grammars.tolist(), kinds.totals(keys)[grammars].tolist(), strict=True
        ):
            classes.setdefault(key, []).append(grammar)
        return [np.array(each, dtype=np.int64) for each in classes.values()]

    @cached_property
    def _inclusion(self) -> tuple[NDArray[np.int64], NDArray[np.int64], list[tuple[int, int]]]:
        """For each string of bits, its proper supersets and subsets, counted; and the pairs."""
        sizes, largest = self.domain.language_sizes, self.sizes.max()
        above, below = np.zeros((2, len(sizes)), dtype=np.int64)
        pairs: list[tuple[int, int]] = []
        total = 0
        for members in self.equivalence_classes:
            if (size := sizes[members[0]]) < largest:
                supersets = self.domain.supersets(members[0])
                proper = supersets[sizes[supersets] > size]
                above[members] = len(proper)
                below[proper] += len(members)
                if (total := total + len(members) * len(proper)) <= MAX_LISTED_PAIRS:
                    pairs += product(members.tolist(), proper.tolist())
        return above, below, sorted(pairs) if total <= MAX_LISTED_PAIRS else []

    @property
    def subset_pairs(self) -> int:
        """The number of pairs of grammars in which one language is a proper subset of the other."""
        return int(self._inclusion[0].sum())

    @cached_property
    def subsets(self) -> Rows:
        """Those pairs, unless there are more than `MAX_LISTED_PAIRS`."""
        label = self.domain.label
        return [{"subset": label(a), "superset": label(b)} for a, b in self._inclusion[2]]

    @cached_property
    def grammars_per_sentence(self) -> NDArray[np.int64]:
        """For each sentence, the number of grammars that license it."""
        kinds = self.domain.kinds
        return np.asarray(np.bitwise_count(kinds.rows).sum(axis=1, dtype=np.int64)[kinds.kind_of])

    @cached_property
    def languages(self) -> Rows:
        """Each grammar, with the first that has the same language and counts of its relatives."""
        domain = self.domain
        above, below, _ = self._inclusion
        alone = domain.kinds.kind_of[self.grammars_per_sentence == 1]
        own = domain.kinds.totals(np.bincount(alone, minlength=len(domain.kinds.rows)))
        class_of = {g: members for members in self.equivalence_classes for g in members.tolist()}
        return [
            about_grammar(domain, grammar)
            | {
                "size": size,
                "own_sentences": int(own[grammar]),
                "same_as": domain.label(int(class_of[grammar][0])),
                "equivalents": len(class_of[grammar]) - 1,
                "supersets": int(above[grammar]),
                "subsets": int(below[grammar]),
            }
            for grammar, size in zip(domain.grammars.tolist(), self.sizes.tolist(), strict=True)
        ]

    @cached_property
    def _strings(self) -> list[str]:
        return irrelevance_strings(self.domain)

    @cached_property
    def _marks(self) -> NDArray[np.str_]:
        """The irrelevance strings, as sentences against parameters."""
        return np.array(self._strings).view("U1").reshape(len(self._strings), -1)

    @cached_property
    def sentences(self) -> Rows:
        """How ambiguous each sentence is."""
        domain = self.domain
        columns: dict[str, Any] = {
            "sentence": domain.sentences,
            "grammars": self.grammars_per_sentence.tolist(),
        }
        if domain.parametric:
            columns |= {
                "parses": np.diff(domain.parses.start).tolist(),
                "ambiguous_parameters": [each.count(AMBIGUOUS) for each in self._strings],
                "irrelevance": self._strings,
            }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    @cached_property
    def parameters(self) -> Rows:
        """For each parameter, how many sentences have each mark."""
        if not self.domain.parametric:
            return []
        marks = {
            "triggers_0": "0",
            "triggers_1": "1",
            "ambiguous": AMBIGUOUS,
            "irrelevant": IRRELEVANT,
        }
        return [
            asdict(parameter) | {key: int((column == mark).sum()) for key, mark in marks.items()}
            for parameter, column in zip(self.domain.parameters, self._marks.T, strict=True)
        ]

    @cached_property
    def triggers(self) -> Rows:
        """For each value, its unambiguous triggers and how many of its grammars license one."""
        domain, rows = self.domain, []
        for position, parameter in enumerate(domain.parameters if domain.parametric else ()):
            values = domain.grammars >> len(domain.parameters) - 1 - position & 1
            for value, name in enumerate(parameter.values):
                found = np.flatnonzero(self._marks[:, position] == str(value))
                licensing = domain.kinds.rows[np.unique(domain.kinds.kind_of[found])]
                shortest = found[np.argsort(domain.lengths[found], kind="stable")[:1]]
                rows.append(
                    {
                        "parameter": parameter.name,
                        "value": name,
                        "sentences": len(found),
                        "grammars": int((values == value).sum()),
                        "grammars_with_trigger": int(
                            np.bitwise_count(np.bitwise_or.reduce(licensing)).sum()
                        ),
                        "example": domain.sentences[shortest[0]] if len(found) else "",
                    }
                )
        return rows

    @cached_property
    def smoothness(self) -> Smoothness:
        """How language overlap falls with grammar distance."""
        grammars = self.domain.grammars
        if not self.domain.parametric:
            return Smoothness([], None, 0)
        if len(grammars) > MAX_COMPARED:
            grammars = np.random.default_rng(0).choice(grammars, MAX_COMPARED, replace=False)
        later = ~np.tri(len(grammars), dtype=np.bool_)
        both = self._shared(grammars)[later]
        sizes = self.domain.language_sizes[grammars].astype(np.float32)
        overlap = np.divide(both, np.add.outer(sizes, sizes)[later] - both, dtype=np.float64)
        distance = np.bitwise_count(np.bitwise_xor.outer(grammars, grammars, dtype=np.int32))[later]
        rows = []
        for each in np.flatnonzero(np.bincount(distance)).tolist():
            at = overlap[distance == each]
            low, high = np.quantile(at, [0.1, 0.9]).tolist()
            rows.append(
                {
                    "distance": each,
                    "pairs": len(at),
                    "mean_overlap": float(at.mean()),
                    "overlap_10th": low,
                    "overlap_90th": high,
                }
            )
        if len(rows) < 2 or np.ptp(overlap) == 0:
            return Smoothness(rows, None, len(grammars))
        # From the means by distance, since np.corrcoef would copy millions of pairs.
        apart, pairs, means = (
            [row[key] for row in rows] for key in ("distance", "pairs", "mean_overlap")
        )
        covariance = np.cov(apart, means, aweights=pairs, ddof=0)
        correlation = covariance[0, 1] / np.sqrt(covariance[0, 0] * overlap.var())
        return Smoothness(rows, float(correlation), len(grammars))

    def _shared(self, grammars: NDArray[np.int64]) -> NDArray[np.float32]:
        """For each two grammars, the sentences that both license. float32 is exact up to 2^24."""
        kinds = self.domain.kinds
        shared = np.zeros((len(grammars), len(grammars)), dtype=np.float32)
        counts = kinds.counts.astype(np.float32)
        for block in kinds.blocks():
            licensed = unpacked(kinds.rows[block])[:, grammars].astype(np.float32)
            shared += (licensed.T * counts[block]) @ licensed
        return shared


def about_grammar(domain: Domain, grammar: int) -> dict[str, Any]:
    """A grammar in each of its spellings."""
    return {
        "grammar": domain.label(grammar),
        "id": grammar,
        "name": domain.name_of(grammar),
        "values": domain.describe(grammar),
    }
