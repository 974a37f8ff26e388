"""The Mesa model's bookkeeping for the learners of one kind."""

from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from typing import Any

import numpy as np

from population.agents import LearnerAgent, Speaker, Upbringing
from population.engines.judge import judge_of
from population.engines.reach import Reach
from population.engines.search.traps import Traps
from population.outcomes import Outcomes, checkpoint_from, tally_width
from population.run import Group, Run
from population.success import CONVERGED, TRAPPED, UNFINISHED


class Cohort:
    """One group's agents, with counters that are kept up to date so that reporters cost nothing.

    `born` makes an agent from its upbringing, its number, its start and the number of its target.
    """

    def __init__(
        self, run: Run, group: Group, born: Callable[..., LearnerAgent], find_traps: bool
    ) -> None:
        self.run, self.group = run, group
        self.rule = run.rule(group.learner)
        reach, self.judge = Reach(self.rule), judge_of(run, self.rule)
        self.traps = Traps(run, reach, self.judge) if find_traps else None
        upbringing = Upbringing(
            self.rule,
            self.judge.instance(),
            run.seed,
            not reach.answers_freely,
            not reach.speaks_freely,
        )
        numbers = np.array(group.members)
        target_numbers, starts = run.pairs(numbers, group.learner.has_start)
        children = zip(group.members, starts.tolist(), target_numbers.tolist(), strict=True)
        self.agents = [born(upbringing, *each) for each in children]
        self.listening = self.agents
        self.converged = self.trapped = 0
        self._holding: list[int] = []
        self._retires = run.counting.retires(group.learner)
        self._marks = set(run.marks(group.learner).tolist())
        self._age = 0
        self._tallies: dict[int, list[int]] = {}
        self._doubles: list[LearnerAgent] = []
        """For per-parameter curves, copies of the trapped, who would go on setting parameters."""
        self._retired = [0] * tally_width(run)

    def count(self, age: int) -> None:
        """After a round of sentences: look for traps, retire those that are done, and count."""
        self._hear_on(age)
        if self._retires:
            if age and self.traps and age == self.traps.next_check(age - 1):
                for agent in self.newly_trapped():
                    agent.status_code = TRAPPED
            leaving = [a for a in self.listening if a.status_code != UNFINISHED or a.removed]
            if leaving := [agent for agent in leaving if self._may_leave(agent)]:
                codes = [agent.status_code for agent in leaving]
                self.converged += codes.count(CONVERGED)
                self.trapped += codes.count(TRAPPED)
                self._tally_for_good(leaving if self._marks else [])
                staying = (a for a in self.listening if a.status_code == UNFINISHED)
                self.listening = [agent for agent in staying if not agent.removed]
        else:
            codes = [agent.status_code for agent in self.agents]
            self.converged = codes.count(CONVERGED)
            self._holding.append(self.converged)
        if age in self._marks:
            self._tallies[age] = self._tally()

    def finish(self, until: int = 0) -> None:
        """Once nobody listens any more, the tallies end at the next checkpoint, or at `until`."""
        end = max(checkpoint_from(self._age, self.run.max_inputs), until)
        for mark in sorted(each for each in self._marks if self._age < each <= end):
            self._hear_on(mark)
            self._tallies[mark] = self._tally()

    def _hear_on(self, age: int) -> None:
        for double in self._doubles:
            for _ in range(age - self._age):
                double.step()
        self._age = age

    def _tally_for_good(self, leaving: list[LearnerAgent]) -> None:
        moving = self.run.per_parameter and self.rule.moves_when_trapped
        for agent in leaving:
            if moving and agent.status_code == TRAPPED:
                self._doubles.append(double := copy(agent))
                double.mind = deepcopy(agent.mind)
        resting = (each for each in leaving if not (moving and each.status_code == TRAPPED))
        self._retired = self._added(self._retired, resting)

    def _tally(self) -> list[int]:
        return self._added(self._retired, self.listening + self._doubles)

    def newly_trapped(self) -> list[LearnerAgent]:
        """Those still listening that would be found trapped if the run ended here."""
        if not (self.traps and self.traps.searching):
            return []
        learning = [a for a in self.listening if a.status_code == UNFINISHED and not a.removed]
        minds, targets = [a.mind for a in learning], [a.target_number for a in learning]
        found = (learning[place] for place in self.traps.among(minds, targets, self._age))
        return [agent for agent in found if self._as_proofs_assume(agent)]

    def _as_proofs_assume(self, agent: LearnerAgent) -> bool:
        """No proof holds for an agent that was given other speech, or options of its own."""
        return (
            self.rule.shared.keys().isdisjoint(vars(agent.mind))
            and getattr(agent.speaker.speak, "__func__", None) is Speaker.speak
            and agent.speaker.repertoire is self.run.speech.heard(0, agent.target_number)
        )

    def _may_leave(self, agent: LearnerAgent) -> bool:
        proved = agent.status_code == TRAPPED and not self.group.learner.stops
        if proved and not self._as_proofs_assume(agent):
            agent.status_code = UNFINISHED
        return agent.status_code != UNFINISHED or agent.removed

    def _added(self, tally: list[int], agents: Iterable[LearnerAgent]) -> list[int]:
        tally, draws = tally.copy(), self.run.tallies_use(self.group.learner)
        for agent in agents:
            used = agent.grammar_to_use() if draws else agent.answer
            agent.judge.tally(agent.observed(), agent.target_number, used, tally, 0)
        return tally

    def outcomes(self) -> Outcomes:
        """How its learners stand, just as if the cap were here."""

        def column(name: str, dtype: type) -> Any:
            return np.array([getattr(agent, name) for agent in self.agents], dtype=dtype)

        outcomes = Outcomes(
            column("status_code", np.uint8), column("inputs", np.int32), column("grammar", np.int64)
        )
        found = [agent.number for agent in self.newly_trapped()]
        outcomes.status[np.searchsorted(self.group.members, found) if found else []] = TRAPPED
        if self._holding:
            outcomes.first_arrival = column("first_arrival", np.int32)
            outcomes.holding = np.array(self._holding)
        if self._marks:
            tallies = self._tallies | {self._age: self._tallies.get(self._age) or self._tally()}
            outcomes.marks = np.array(list(tallies))
            outcomes.tallies = np.array(list(tallies.values()), dtype=object)
            outcomes.weighted = self.rule.weighted
        return outcomes
