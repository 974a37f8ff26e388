"""One tab's populations, stepped side by side."""

import io
import zipfile
from collections import Counter, deque
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, RLock
from time import perf_counter, sleep
from typing import NamedTuple

import numpy as np

from domain import InputError
from domain.inputs.files import read_once
from population.engines.judge import verdicts_of
from population.learners.binding import Rule
from population.model import PopulationModel
from population.results.result import Result
from population.run import Run
from population.success import TRAPPED
from population.trace import Follower, Step
from population.trace.recording import Record
from scenarios.report import RunReport
from scenarios.running import Scenario

MAX_STATE = 4_000_000
"""The most numbers that the learners of one tab may remember between them."""
FRAME = 0.1
"""The least time from one step to the next, in seconds. Half of it may go on further sentences."""
RECENT = 3

PACES = {
    "speeding up": lambda heard: max(heard // 20, 1),
    "one at a time": lambda heard: 1,
    "fastest": lambda heard: 1_000_000,
}
"""The sentences that a step takes, given the number so far. No result depends on it."""

_drawing = Lock()  # Matplotlib is not safe across threads.


class Spread(NamedTuple):
    """How many of a population hold each grammar, how many of those are trapped, and the traps."""

    holding: Counter[int]
    trapped: Counter[int]
    traps: set[int]


class Classroom:
    """One `PopulationModel` for each learner of a scenario. Mesa's controller takes it for a model.

    Steps come from the thread that plays, and other calls from the page's, so all take the lock.
    """

    def __init__(self, shown: Scenario) -> None:
        self.shown = shown  # Mesa 3.5 takes any `scenario` for one of its own class.
        with read_once() as self._sources:
            self.runs = [run.sealed() for run in shown.runs()]
        _refuse_too_much_state(self.runs)
        self.models = [PopulationModel(run) for run in self.runs]
        for model in self.models:
            model.release()
        self.worth_following = [
            next((agent.number for agent in model.cohorts[0].listening), 0) for model in self.models
        ]
        """For each population, its first learner that is not born converged or trapped."""
        self.pace = next(iter(PACES))
        self._lock = RLock()
        self._closed = False
        self._stepped = 0.0
        self._results: dict[tuple[int, int], Result] = {}
        self._follower: Follower | None = None
        self._recent: deque[tuple[Record, int]] = deque(maxlen=RECENT)

    @property
    def running(self) -> bool:
        return not self._closed and any(model.running for model in self.models)

    @property
    def inputs(self) -> int:
        return int(max(model.inputs for model in self.models))

    def step(self) -> None:
        """Every learner hears a sentence or, as the pace allows, several."""
        # Were the pause left to Mesa's controller, a reset during it would be followed by a step.
        sleep(max(self._stepped + FRAME - perf_counter(), 0.002))
        with self._lock:
            self._stepped = perf_counter()
            for _ in range(PACES[self.pace](self.inputs)):
                for model in self.models:
                    model.step()
                if not self.running or perf_counter() > self._stepped + FRAME / 2:
                    break

    def close(self) -> None:
        """End any playing, which would otherwise go on with nobody watching."""
        self._closed = True

    def results(self) -> list[Result]:
        with self._lock:
            keys = [(number, model.inputs) for number, model in enumerate(self.models)]
            self._results = {
                key: self._results.get(key) or self.models[key[0]].result() for key in keys
            }
            return list(self._results.values())

    def spreads(self) -> list[Spread]:
        with self._lock:
            return [_spread(model) for model in self.models]

    def follow(self, population: int, number: int) -> tuple[Follower, list[Step]]:
        """One learner, brought level with its population, and its last few sentences."""
        run = self.runs[population]
        if not 0 <= number < run.size:
            raise InputError(f"The learners are numbered from 0 to {run.size - 1:,}.")
        with self._lock:
            follower = self._follower
            if follower is None or follower.run is not run or follower.number != number:
                follower = self._follower = Follower(run, number)
                self._recent.clear()
            while follower.listening and follower.agent.inputs < self.models[population].inputs:
                self._recent.append((follower.hear(), follower.agent.inputs))
            return follower, [follower.step(*each) for each in self._recent]

    def archive(self) -> bytes:
        """A zipped results folder. Before the end, its scenario stops where the page stands."""
        with self._lock:
            results, scenario = self.results(), self.shown
            if self.inputs and any(model.running for model in self.models):
                scenario = scenario.replace(max_inputs=self.inputs)
        packed = io.BytesIO()
        with TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w") as archive:
            with _drawing, read_once(self._sources):
                RunReport(scenario, results).save(folder)
            for file in sorted(Path(folder).rglob("*")):
                archive.write(file, file.relative_to(folder), zipfile.ZIP_DEFLATED)
        return packed.getvalue()


def _spread(model: PopulationModel) -> Spread:
    grammars = [agent.grammar for agent in model.learners]
    (cohort,) = model.cohorts
    found = [agent for agent in model.learners if agent.status_code == TRAPPED]
    trapped = Counter(agent.grammar for agent in found + cohort.newly_trapped())
    traps = set()
    if len(model.run.targets) == 1:
        traps = set(trapped)
        # For a learner that stops, the verdicts call every wrong grammar a trap.
        if not cohort.group.learner.stops:
            traps |= set((np.flatnonzero(verdicts_of(cohort.judge)[0] == TRAPPED) - 1).tolist())
    return Spread(Counter(grammars), trapped, traps)


def _refuse_too_much_state(runs: list[Run]) -> None:
    width = sum(Rule(run.groups[0].learner, run.domain).width + 1 for run in runs)
    if width * runs[0].size > MAX_STATE:
        raise InputError(
            f"These learners remember too much on {runs[0].domain.name} for a size of "
            f"{runs[0].size:,}. The app has room for {MAX_STATE // width:,}."
        )
