"""The Mesa model of generations, in which the learners become the next speakers."""

from typing import Any

import numpy as np
from mesa import DataCollector
from numpy.typing import NDArray

from population.agents import Community, LearnerAgent, Speaker, Upbringing
from population.cohort import Cohort
from population.generations.lineage import Lineage, census_of
from population.learners import UNSET
from population.mesa_base import MesaModel, with_seed
from population.model import BYTES_PER_AGENT


class GenerationsModel(MesaModel):
    """At each step a generation grows up, and replaces the adults that it learnt from.

    It takes the options of `Lineage`, with Mesa's `rng` for the seed. `grammars` has each adult's
    grammar, in the order of the graph's nodes, and the `DataCollector` has their `census`.
    """

    def __init__(
        self, learner: Any, domain: Any = None, *, rng: Any = None, **options: Any
    ) -> None:
        lineage = Lineage.of(learner, domain, **with_seed(rng, options))
        super().__init__(rng=lineage.seed)
        self.lineage = lineage
        self.generation = 0
        self.datacollector = DataCollector({"generation": "generation", "census": "census"})
        self._take_over(self.lineage.founders())

    def _take_over(self, grammars: NDArray[np.int64]) -> None:
        self.grammars = grammars
        self.census = census_of(grammars)
        self.running = self.generation < self.lineage.generations
        self.collect()

    def step(self) -> None:
        if not self.running:
            return
        self.generation += 1
        run = self.lineage.childhood(self.generation, self.census)
        run.require_memory(2 * BYTES_PER_AGENT)
        (period,) = run.speech.periods
        repertoires = {
            voice.source: run.speech.lists[row]
            for voice, row in zip(period.voices, period.rows[0], strict=True)
        }
        adults = [
            None if grammar == UNSET else Speaker(self, grammar, repertoires[grammar])
            for grammar in self.grammars.tolist()
        ]
        heard = self._communities(adults)

        def born(upbringing: Upbringing, number: int, start: int, _: int) -> LearnerAgent:
            return LearnerAgent(self, upbringing, number, start, 0, heard[number])

        children = [a for g in run.groups for a in Cohort(run, g, born, find_traps=False).agents]
        for child in children:
            for _ in range(run.max_inputs if child.speaker else 0):
                child.step()
        grown = np.array([child.judge.if_legal(child.mind.adult_grammar()) for child in children])
        self.remove_all_agents()
        self._take_over(grown)

    def _communities(self, adults: list[Speaker | None]) -> list[Community | None]:
        """Whom each child hears. A child with no speaker near it hears nothing."""

        def community(members: list[Speaker | None]) -> Community | None:
            speakers = sorted(filter(None, members), key=lambda speaker: speaker.grammar or 0)
            if not speakers:
                return None
            return Community(self, speakers, [1 / len(speakers)] * len(speakers))

        graph = self.lineage.graph
        if graph is None:
            return [community(adults)] * len(adults)
        at = dict(zip(graph, adults, strict=True))
        return [community([at[n] for n in dict.fromkeys((node, *graph[node]))]) for node in graph]
