"""The Mesa model's bookkeeping for the learners of one kind."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from population.agents import LearnerAgent
from population.engines import programs
from population.engines.binding import CannotFollow, save_state
from population.engines.judging import judged
from population.engines.outcomes import Outcomes, empty_tally
from population.engines.traps import Traps
from population.run import Group, Run
from population.success import CONVERGED, TRAPPED, UNFINISHED


class Cohort:
    """One group's agents, with counters that are kept up to date so that reporters cost nothing."""

    def __init__(self, model: Any, run: Run, group: Group, find_traps: bool) -> None:
        self.run = run
        self.group = group
        self.binding = judged(run, group.learner)
        self.traps = Traps(run, self.binding, programs.interpreted, find_traps)
        audiences, starts = run.pairs(np.arange(group.members.start, group.members.stop))
        self.agents: list[LearnerAgent] = [
            model.learner_class(
                model, self.binding, run.seed, number, start, audience, model.speakers[audience]
            )
            for number, start, audience in zip(
                group.members, starts.tolist(), audiences.tolist(), strict=True
            )
        ]
        self.listening = self.agents
        self.converged = self.trapped = 0
        self.holding: list[int] = []
        self._tallies: list[list[int]] = []
        self._retired: list[int] = empty_tally(len(run.domain.parameters)).tolist()

    def count(self, age: int) -> None:
        """After a round of sentences: look for traps, retire those that are done, and count."""
        if not self.run.steady:
            codes = [agent.code for agent in self.agents]
            self.converged = codes.count(CONVERGED)
            self.trapped = codes.count(TRAPPED) if age == self.run.max_inputs else 0
            self.holding.append(self.converged)
            return
        if age and self.traps.searching and age == self.traps.next_check(age - 1):
            with suppress(CannotFollow):
                self._search(age)
        if done := [agent.code for agent in self.listening if agent.code != UNFINISHED]:
            self.converged += done.count(CONVERGED)
            self.trapped += done.count(TRAPPED)
            if self.run.per_parameter:
                leaving = (agent for agent in self.listening if agent.code != UNFINISHED)
                self._retired = self._added(self._retired, leaving)
            self.listening = [agent for agent in self.listening if agent.code == UNFINISHED]

    def _search(self, age: int) -> None:
        learning = [agent for agent in self.listening if agent.code == UNFINISHED]
        suspects = np.zeros((len(learning), self.binding.rule_width + 1), dtype=np.int64)
        for row, agent in zip(suspects, learning, strict=True):
            row[0] = agent.audience
            save_state(agent.mind, row, 1)
        for agent, proved in zip(learning, self.traps.proved(suspects, age), strict=True):
            if proved:
                agent.code = TRAPPED

    def read_parameters(self) -> None:
        """Add a point to the per-parameter curves."""
        self._tallies.append(self._tally())

    def _tally(self) -> list[int]:
        return self._added(self._retired, self.listening)

    def _added(self, tally: list[int], agents: Iterable[LearnerAgent]) -> list[int]:
        tally = tally.copy()
        for agent in agents:
            agent.mind._add_to(tally, 0, agent.audience)
        return tally

    def outcomes(self, finished: bool) -> Outcomes:
        def column(name: str, dtype: type) -> Any:
            return np.array([getattr(agent, name) for agent in self.agents], dtype=dtype)

        outcomes = Outcomes(
            column("code", np.uint8), column("inputs", np.int32), column("grammar", np.int64)
        )
        if not self.run.steady:
            outcomes.first_arrival = column("first_arrival", np.int32)
            outcomes.holding = np.array(self.holding)
        if self.run.per_parameter:
            # Once all have retired, the next point is known without waiting for it.
            outcomes.tallies = np.array(self._tallies + [self._tally()] * finished)
            outcomes.weighted = self.binding.weighted
        return outcomes
