"""The setting of a run over generations, checked once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError
from domain.inputs.errors import concerning
from population.generations.networks import load_network
from population.learners import UNSET
from population.randomness import stream
from population.run import Frozen, LearnerLike, Mix, Run
from population.settings import OF_A_LINEAGE, checked
from population.speech import load_input
from population.speech.distributions import Distribution, Product
from population.speech.plan import speaker_shares

MAX_NODES = 1_000_000

Census = dict[int, float]
"""The share of a generation that has each grammar. `UNSET` is for those without a whole one."""


class _ForAnyGrammar(Product):
    """An input whose sentences need not be in the languages that happen to be alive."""

    def check(self, domain: Domain, target: int, languages: Any) -> None:
        pass


class _Childhood(Run):
    grows_up = True


class Lineage(Frozen):
    """Generations of learners. Each child hears `sentences` sentences, each from a random adult.

    first: the grammar of generation 0, or a mapping from grammars to their shares.
    graph: a NetworkX graph or the name of one. Each generation has one member at each node, and a
        child hears only the adults at its own node and its neighbours.
    `generations` is their number. `start`, `size`, `input` and `seed` are as for a `Run`.
    """

    keys = OF_A_LINEAGE
    generations: int
    sentences: int
    first: Census
    input: Distribution
    graph: Any

    def __init__(
        self, learner: LearnerLike | Mix, domain: str | Domain | None = None, **given: Any
    ) -> None:
        graph = given.get("graph")
        if graph is not None and not isinstance(graph, str):
            if (size := given.get("size")) not in (None, len(graph)):
                raise InputError(f"The graph has {len(graph):,} nodes, but the size is {size:,}.")
            given["size"] = len(graph)
        super().__init__(learner, domain, **given)
        with concerning("first"):
            if (first := self.settings["first"]) is None:
                raise InputError("Give the first generation's grammar, as in --first english.")
            shares = speaker_shares(
                self.domain, first if isinstance(first, Mapping) else {first: 1}
            )
            if abs((total := sum(shares.values())) - 1) > 1e-6:
                raise InputError(f"The shares of the first generation add up to {total:g}, not 1.")
        with concerning("input"):
            self._set(input=_ForAnyGrammar(load_input(self.settings["input"])))
        checked("size", self.size, at_most=None if graph is None else MAX_NODES)
        with concerning("graph"):
            self._set(
                graph=load_network(graph, self.size, self.seed) if isinstance(graph, str) else graph
            )
        self._set(generations=self.settings["generations"], sentences=self.settings["sentences"])
        self._set(first={g: share / total for g, share in sorted(shares.items()) if share})
        self.childhood(1, self.first)

    def childhood(self, generation: int, adults: Census) -> Run:
        """The run in which a generation learns from the adults before it."""
        speaking = {grammar: share for grammar, share in adults.items() if grammar != UNSET}
        if not (total := sum(speaking.values())):
            raise InputError(
                f"Nobody in generation {generation - 1} has a whole grammar to speak. "
                "Give the children more sentences."
            )
        return _Childhood(
            self.mix,
            self.domain,
            start=self.settings["start"],
            size=self.size,
            input=self.input,
            speakers={grammar: share / total for grammar, share in sorted(speaking.items())},
            max_inputs=self.sentences,
            seed=stream(self.seed, generation, 0) >> 2,
        )

    def founders(self) -> NDArray[np.int64]:
        """The grammars of a finite generation 0, in the order of the graph's nodes."""
        ends = np.rint(np.cumsum(list(self.first.values())) * self.size).astype(np.int64)
        grammars = np.repeat(list(self.first), np.diff(ends, prepend=0))
        return np.random.default_rng(self.seed).permutation(grammars)


def census_of(grammars: NDArray[np.int64]) -> Census:
    distinct, counts = np.unique(grammars, return_counts=True)
    return dict(zip(distinct.tolist(), (counts / len(grammars)).tolist(), strict=True))
