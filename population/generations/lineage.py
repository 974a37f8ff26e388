"""The setting of a run over generations, checked once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError, load_domain
from domain.core import GrammarLike
from domain.options import Option
from population.generations.networks import load_network
from population.learners import UNSET
from population.randomness import stream
from population.run import DEFAULT_SIZE, Grammars, LearnerLike, Mix, Run, new_seed
from population.speech import load_input
from population.speech.catalog import InputLike
from population.speech.distributions import Distribution, Product
from population.speech.plan import speaker_shares

MAX_GENERATIONS = 100_000
MAX_NODES = 1_000_000

Census = dict[int, float]
"""The share of a generation that has each grammar. `UNSET` is for those without a whole one."""


class _ForAnyGrammar(Product):
    """An input whose sentences need not be in the languages that happen to be alive."""

    def check(self, domain: Domain, target: int, languages: Any) -> None:
        pass


class Lineage:
    """Generations of learners. Each child hears `sentences` sentences, each from a random adult.

    first: the grammar of generation 0, or a mapping from grammars to their shares.
    graph: a NetworkX graph or the name of one. Each generation has one member at each node, and a
        child hears only the adults at its own node and its neighbours.
    The other options are those of `Run`.
    """

    def __init__(
        self,
        learner: LearnerLike | Mix,
        domain: str | Domain = "sn16",
        *,
        first: GrammarLike | Mapping[GrammarLike, float],
        generations: int = 30,
        sentences: int = 128,
        size: int | None = None,
        start: Grammars = None,
        input: InputLike = "uniform",
        graph: Any = None,
        seed: int | None = None,
    ) -> None:
        self.domain = load_domain(domain)
        self.generations: int = Option(1, at_least=1, at_most=MAX_GENERATIONS).check(
            "generations", generations
        )
        self.sentences: int = Option(1, at_least=1).check("sentences", sentences)
        self.seed: int = Option(0, at_least=0).check("seed", new_seed() if seed is None else seed)
        shares = speaker_shares(self.domain, first if isinstance(first, Mapping) else {first: 1})
        if abs((total := sum(shares.values())) - 1) > 1e-6:
            raise InputError(f"The shares of the first generation add up to {total:g}, not 1.")
        self.first: Census = {g: share / total for g, share in sorted(shares.items()) if share}
        self.input: Distribution = _ForAnyGrammar(load_input(input))
        if graph is not None and not isinstance(graph, str):
            if size not in (None, len(graph)):
                raise InputError(f"The graph has {len(graph):,} nodes, but the size is {size:,}.")
            size = len(graph)
        most = MAX_NODES if graph is not None else None
        size = DEFAULT_SIZE if size is None else size
        self.size: int = Option(1, at_least=1, at_most=most).check("size", size)
        self.graph = load_network(graph, self.size, self.seed) if isinstance(graph, str) else graph
        self._learner, self._start = learner, start
        self.learners = [group.learner for group in self.childhood(1, self.first).groups]

    def childhood(self, generation: int, adults: Census) -> Run:
        """The run in which a generation learns from the adults before it."""
        speaking = {grammar: share for grammar, share in adults.items() if grammar != UNSET}
        if not (total := sum(speaking.values())):
            raise InputError(
                f"Nobody in generation {generation - 1} has a whole grammar to speak. "
                "Give the children more sentences."
            )
        run = Run(
            self._learner,
            self.domain,
            start=self._start,
            size=self.size,
            input=self.input,
            speakers={grammar: share / total for grammar, share in sorted(speaking.items())},
            max_inputs=self.sentences,
            seed=stream(self.seed, generation, 0) >> 2,
        )
        run.grows_up = True
        return run

    def founders(self) -> NDArray[np.int64]:
        """The grammars of a finite generation 0, in the order of the graph's nodes."""
        ends = np.rint(np.cumsum(list(self.first.values())) * self.size).astype(np.int64)
        grammars = np.repeat(list(self.first), np.diff(ends, prepend=0))
        return np.random.default_rng(self.seed).permutation(grammars)


def census_of(grammars: NDArray[np.int64]) -> Census:
    distinct, counts = np.unique(grammars, return_counts=True)
    return dict(zip(distinct.tolist(), (counts / len(grammars)).tolist(), strict=True))
