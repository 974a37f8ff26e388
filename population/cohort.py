"""The Mesa model's bookkeeping for the learners of one kind."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from population.agents import LearnerAgent, Speaker, Upbringing
from population.engines.judge import judge_of
from population.engines.reach import Reach
from population.engines.search.traps import Traps
from population.learners.binding import Rule
from population.outcomes import Outcomes, checkpoints, empty_tally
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
        self.rule = Rule(group.learner, run.domain)
        reach, self.judge = Reach(self.rule), judge_of(run, self.rule)
        self.traps = Traps(run, reach, self.judge) if find_traps else None
        upbringing = Upbringing(
            self.rule, self.judge.instance(), run.seed, not reach.answers_freely
        )
        numbers = np.arange(group.members.start, group.members.stop)
        target_numbers, starts = run.pairs(numbers, group.learner.has_start)
        children = zip(group.members, starts.tolist(), target_numbers.tolist(), strict=True)
        self.agents = [born(upbringing, *each) for each in children]
        self.listening = self.agents
        self.converged = self.trapped = 0
        self._holding: list[int] = []
        self._marks = set(checkpoints(run.max_inputs).tolist() if run.per_parameter else ())
        self._tallies: list[list[int]] = []
        self._retired: list[int] = empty_tally(len(run.domain.parameters)).tolist()

    def count(self, age: int) -> None:
        """After a round of sentences: look for traps, retire those that are done, and count."""
        if self.run.counting.retires:
            if (
                age
                and self.traps
                and self.traps.searching
                and age == self.traps.next_check(age - 1)
            ):
                self._search(self.traps, age)
            leaving = [a for a in self.listening if a.status_code != UNFINISHED or a.removed]
            if leaving := [agent for agent in leaving if self._may_leave(agent)]:
                codes = [agent.status_code for agent in leaving]
                self.converged += codes.count(CONVERGED)
                self.trapped += codes.count(TRAPPED)
                self._retired = self._added(self._retired, leaving if self._marks else ())
                staying = (a for a in self.listening if a.status_code == UNFINISHED)
                self.listening = [agent for agent in staying if not agent.removed]
        else:
            codes = [agent.status_code for agent in self.agents]
            self.converged = codes.count(CONVERGED)
            self.trapped = codes.count(TRAPPED) if age == self.run.max_inputs else 0
            self._holding.append(self.converged)
        if age in self._marks:
            self._tallies.append(self._added(self._retired, self.listening))

    def _search(self, traps: Traps, age: int) -> None:
        learning = [a for a in self.listening if a.status_code == UNFINISHED and not a.removed]
        minds, targets = [a.mind for a in learning], [a.target_number for a in learning]
        for place in traps.among(minds, targets, age):
            learning[place].status_code = TRAPPED

    def _may_leave(self, agent: LearnerAgent) -> bool:
        """No proof holds for an agent that was given other speech, or options of its own."""
        if agent.status_code == TRAPPED and not self.group.learner.stops:
            own_options = not self.rule.shared.keys().isdisjoint(vars(agent.mind))
            speech = getattr(agent.speaker.speak, "__func__", None) is Speaker.speak and (
                agent.speaker.repertoire is self.run.speech.heard(0, agent.target_number)
            )
            if own_options or not speech:
                agent.status_code = UNFINISHED
        return agent.status_code != UNFINISHED or agent.removed

    def _added(self, tally: list[int], agents: Iterable[LearnerAgent]) -> list[int]:
        tally = tally.copy()
        for agent in agents:
            agent.judge.tally(agent.observed(), agent.target_number, tally, 0)
        return tally

    def outcomes(self, finished: bool) -> Outcomes:
        def column(name: str, dtype: type) -> Any:
            return np.array([getattr(agent, name) for agent in self.agents], dtype=dtype)

        outcomes = Outcomes(
            column("status_code", np.uint8), column("inputs", np.int32), column("grammar", np.int64)
        )
        if self._holding:
            outcomes.first_arrival = column("first_arrival", np.int32)
            outcomes.holding = np.array(self._holding)
        if self._marks:
            # Once all have retired, the next point is known without waiting for it.
            last = [self._added(self._retired, self.listening)] * finished
            outcomes.tallies = np.array(self._tallies + last, dtype=object)
            outcomes.weighted = self.rule.weighted
        return outcomes
