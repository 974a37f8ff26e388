"""What other readings of the 2002 paper would give: the table in docs/conventions.md.

Run it as `python -m benchmarks.readings`. Every figure is exact.
"""

import logging
from collections.abc import Iterator
from typing import Any

from domain import Parse, load_domain
from domain.choices import steps
from population import simulate
from population.learners import (
    EDBG,
    LAC,
    MC,
    RC,
    SO,
    SSTL,
    WSTL,
    TLANoSVC,
    conflicts,
    in_either,
    treelets_from,
)
from population.learners.primitives import Treelets

SN16 = load_domain("sn16")
NULL = 3
WORDS = tuple((*sentence.split(), ".") for sentence in SN16.sentences)
PARSES = [
    (words, tree, Parse.of(tree.all_treelets(), 4))
    for sentence, words in enumerate(WORDS)
    for tree in SN16.trees(sentence)
]
ANALYSES = tuple(
    (words, tuple(steps(tree)), treelets_from(values, used))
    for words, tree, (used, values) in PARSES
)


class AnyGrammar:
    def other_grammar(self: Any, grammar: int) -> int:
        return self.random_grammar()


class OnlyParsesThatFit:
    def parses_of(self: Any, sentence: int) -> list[int]:
        return [
            parse
            for parse in SSTL.parses_of(self, sentence)
            if not conflicts(self.treelets_of(parse), self.adopted_treelets())
        ]


class EveryAlternativeCounts:
    def fits_adopted(self, alternative: int) -> bool:
        return True


class NullLapses:
    def adopt(self: Any, treelets: Treelets) -> None:
        SO.adopt(self, in_either(treelets, self.treelet(NULL, self.has_treelet(treelets, NULL, 1))))


class NullByChance:
    def adopt(self: Any, treelets: Treelets) -> None:
        null = self.has_treelet(treelets, NULL, 1) or self.choose(2)
        SO.adopt(self, in_either(treelets, self.treelet(NULL, null)))


class TiesByChance:
    def pick(self: Any, point: int) -> int:
        least = min(map(self.cost, self.alternatives(point)))
        tied = [each for each in self.alternatives(point) if self.cost(each) == least]
        return tied[self.choose(len(tied))]


class TiesToOne:
    def alternatives(self: Any, point: int) -> range:
        return MC.alternatives(self, point)[::-1]


class NoBacktracking:
    """Chooses among all steps that fit the words so far, and learns nothing after a dead end."""

    def learn(self: Any, sentence: int) -> None:
        live = ANALYSES
        for place, word in enumerate(WORDS[sentence]):
            live = [each for each in live if each[0][place] == word]
            if isinstance(self, WSTL):
                live = [e for e in live if not conflicts(e[2], self.adopted_treelets())]
            ways = sorted({each[1][place] for each in live})
            if not ways or (isinstance(self, WSTL) and len(ways) > 1):
                return
            if isinstance(self, RC):
                step = ways[self.choose(len(ways))]
            else:
                step = min(ways, key=lambda s: s.movements if isinstance(self, MC) else s.distance)
            live = [each for each in live if each[1][place] == step]
        self.adopt(live[0][2])


READINGS: list[tuple[str, type | None, tuple[type, ...], dict[str, str]]] = [
    ("ours", None, (EDBG, TLANoSVC, SSTL, WSTL, SO, RC, MC, LAC), {}),
    ("a new guess may be the old grammar", AnyGrammar, (EDBG, TLANoSVC), {}),
    ("a superset is a success", None, (EDBG, TLANoSVC), {"success": "superset"}),
    ("adopted treelets rule out parses", OnlyParsesThatFit, (SSTL,), {}),
    ("adopted treelets remove no choice", EveryAlternativeCounts, (WSTL,), {}),
    ("+Null lapses when a new tree does not use it", NullLapses, (SO, RC, MC, LAC), {}),
    ("Null is guessed when a tree does not need it", NullByChance, (SO, RC, MC, LAC), {}),
    ("ties go by chance", TiesByChance, (MC, LAC), {}),
    ("remaining ties go to the value 1", TiesToOne, (MC, LAC), {}),
    ("ties ignore the adopted treelets", EveryAlternativeCounts, (MC, LAC), {}),
    ("the parser never backs out", NoBacktracking, (WSTL, RC, MC, LAC), {}),
]


def rows() -> Iterator[str]:
    for reading, mixin, learners, options in READINGS:
        cells = []
        for base in learners:
            kind = type(base.__name__, (mixin, base), {}) if mixin else base
            result = simulate(kind, engine="exact", **options)
            figures = f"{result.score().text} / {result.mean} / {result.shares.trapped:.0%}"
            cells.append(f"{base.title} {figures}")
        yield f"| {reading} | {'; '.join(cells)} |"


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    print("| reading | 99% score / mean / trapped |\n| --- | --- |", *rows(), sep="\n")
