"""The Mesa model of a population that hears a corpus."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from domain import InputError
from domain.corpus import V2Analysis
from domain.corpus.v2 import looks
from domain.inputs.options import Option
from population.corpus.agents import CorpusLearner, CorpusSpeaker
from population.labels import About
from population.mesa_base import LearnerCollector, MesaModel, with_seed
from population.results.curve import Curve
from population.results.result import Result
from population.run import new_seed
from population.settings import checked

DEFAULT_SIZE = 400
"""Just enough learners to bound the 99th percentile."""
DEFAULT_CAP = 20_000
MAX_HEARD = 200_000_000
"""Size times cap: every learner remembers which utterances it has heard."""
TARGET = Option("v2", choices=("v2", "not-v2"))


class CorpusModel(MesaModel):
    """Learners who each hear a sample of their own, drawn with replacement, and apply the V2 test.

    A step takes them to their next look at the evidence. `target` is the right setting, `"v2"` or
    `"not-v2"`, and by default the verdict on the whole corpus. Learners never see it. One that
    stops on the other setting is trapped, and stays in the denominator.
    """

    speaker_class: type[CorpusSpeaker] = CorpusSpeaker
    learner_class: type[CorpusLearner] = CorpusLearner

    def __init__(
        self,
        analysis: V2Analysis,
        target: str | None = None,
        *,
        size: int = DEFAULT_SIZE,
        max_inputs: int = DEFAULT_CAP,
        rng: Any = None,
        seed: int | None = None,
        model_reporters: dict[str, Any] | None = None,
        agent_reporters: dict[str, Any] | None = None,
    ) -> None:
        if target is None and analysis.verdict == "undecided":
            raise InputError(
                f"The verdict on all of {analysis.corpus.name} is undecided. "
                "Say which setting is right: --target v2 or --target not-v2."
            )
        self.analysis = analysis
        self.target: str = TARGET.check("target", analysis.verdict if target is None else target)
        self.size: int = Option(1, at_least=1, at_most=100_000).check("size", size)
        cap = Option(1, at_least=1, at_most=min(MAX_HEARD // self.size, 2_000_000))
        self.max_inputs: int = cap.check(f"For {self.size:,} learners, max_inputs", max_inputs)
        seed = with_seed(rng, {"seed": seed})["seed"]
        seed = checked("seed", new_seed() if seed is None else seed)
        super().__init__(rng=seed)
        self.run_seed: int = seed
        self.inputs = 0
        """The number of utterances that a learner who is still listening has heard."""
        self._looks = iter(list(looks(self.max_inputs)))  # A generator could not be pickled.
        self.speaker = self.speaker_class(self, analysis.corpus)
        self.learners = [
            self.learner_class(self, analysis, self.speaker, seed, number)
            for number in range(self.size)
        ]
        reporters = {name: name for name in ("inputs", "converged", "trapped", "unfinished")}
        self.datacollector = LearnerCollector(reporters | (model_reporters or {}), agent_reporters)
        self._count()

    def step(self) -> None:
        """Every learner who is still listening hears more, and takes stock."""
        if self.running:
            self.inputs = next(self._looks)
            for learner in self.listening:
                if learner in self.agents:
                    learner.step()
            self._count()

    def _count(self) -> None:
        self.listening = [each for each in self.learners if each.verdict == "undecided"]
        self.unfinished = len(self.listening)
        self.converged = sum(each.verdict == self.target for each in self.learners)
        self.trapped = self.size - self.converged - self.unfinished
        self.running = bool(self.listening) and self.inputs < self.max_inputs
        self.collect()

    def result(self) -> Result:
        """The usual curve and score, counted in utterances. It is provisional until the end."""
        collected = self.datacollector.model_vars
        inputs, right = np.array(collected["inputs"]), np.array(collected["converged"])
        about = About(
            learner="corpus-v2",
            label="V2 learner",
            domain=self.analysis.corpus.name,
            target=self.target,
            start="unset",
            input="utterances drawn with replacement",
            success="the V2 parameter set right",
            max_inputs=self.max_inputs,
            seed=self.run_seed,
            engine="mesa",
            steady=True,
            counts_failures=True,
        )
        counts = Curve.of(inputs, right, None, self.size, self.trapped, provisional=self.running)
        statuses = {self.target: "converged", "undecided": "unfinished"}
        rows = [
            (each.number, each.verdict, statuses.get(each.verdict, "trapped"), each.inputs)
            for each in self.learners
        ]
        learners = pd.DataFrame(rows, columns=["learner", "verdict", "status", "inputs"])
        arrival = learners["inputs"].astype("Int64").where(learners["status"] == "converged")
        table = partial(learners.assign, first_arrival=arrival)
        return Result(
            about, counts, sum(row[-1] for row in rows), {"learners": table}, unit="Utterances"
        )
