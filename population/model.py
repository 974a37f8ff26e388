"""The Mesa model, which defines what every engine computes."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from population.agents import (
    ChangingSpeaker,
    Community,
    LearnerAgent,
    NoiseSpeaker,
    Speaker,
    Upbringing,
)
from population.cohort import Cohort
from population.mesa_base import LearnerCollector, MesaModel, with_seed
from population.results.figures import Score
from population.results.result import Result
from population.results.simulated import simulated_result
from population.run import LearnerLike, Mix, Run
from population.speech.plan import Period

BYTES_PER_AGENT = 1200
REPORTED = ("inputs", "converged", "trapped", "unfinished", "fraction_converged")


class _Collector(LearnerCollector):
    """When a trap is found says nothing of when the learner fell into it. So every row has all the
    learners that are known to be trapped, as a result's curve does."""

    def __init__(self, model: "PopulationModel", *reporters: Any) -> None:
        super().__init__(*reporters)
        self.model = model

    def restate_traps(self) -> None:
        if self.model_reporters["trapped"] == "_trapped":
            columns, trapped = self.model_vars, self.model.trapped
            columns["trapped"] = [trapped] * len(columns["trapped"])
            columns["unfinished"] = [
                self.model.run.size - trapped - n for n in columns["converged"]
            ]

    def get_model_vars_dataframe(self) -> Any:
        self.restate_traps()
        return super().get_model_vars_dataframe()


class PopulationModel(MesaModel):
    """A population of learners. At each step, every one of them hears a sentence of its own.

    It takes the options of `Run`, and Mesa's `rng` for the seed. To use your own agents, subclass
    it and set `speaker_class` or `learner_class`. `model_reporters` and `agent_reporters` are added
    to the `DataCollector`; the second run on the learners only.
    """

    datacollector: _Collector
    speaker_class: type[Speaker] = Speaker
    learner_class: type[LearnerAgent] = LearnerAgent

    def __init__(
        self,
        learner: LearnerLike | Mix | Run,
        domain: Any = None,
        *,
        rng: Any = None,
        model_reporters: dict[str, Any] | None = None,
        agent_reporters: dict[str, Any] | None = None,
        **options: Any,
    ) -> None:
        run = Run.of(learner, domain, **with_seed(rng, options))
        run.require_memory(BYTES_PER_AGENT)
        super().__init__(rng=run.seed)
        self.run = run
        self.domain = run.domain
        self.inputs = 0
        """The number of sentences that a learner who is still listening has heard."""
        self.speakers: dict[int, Any] = {}
        """Whom the learners listen to, by the number of their target."""
        self._voices: dict[int, Speaker] = {}
        self.cohorts = [Cohort(run, group, self._learner, self._as_defined) for group in run.groups]
        reporters = {name: name for name in REPORTED}
        reporters |= {"trapped": "_trapped", "unfinished": "_unfinished"}
        self.datacollector = _Collector(self, reporters | (model_reporters or {}), agent_reporters)
        self._count()

    def step(self) -> None:
        """Every learner that is still listening hears one sentence."""
        if self.running:
            for cohort in self.cohorts:
                for learner in cohort.listening:
                    if not learner.removed:
                        learner.step()
            self.inputs += 1
            self._count()

    @cached_property
    def learners(self) -> list[LearnerAgent]:
        """The learners that have not been removed, in the order of their numbers."""
        return [agent for cohort in self.cohorts for agent in cohort.agents if not agent.removed]

    @property
    def trapped(self) -> int:
        """The learners that are known to be trapped by now."""
        later = (len(cohort.newly_trapped()) for cohort in self.cohorts if self.running)
        return self._trapped + sum(later)

    @property
    def unfinished(self) -> int:
        return self.run.size - self.converged - self.trapped

    def score(self, percentile: float = 0.99, confidence: float = 0.95) -> Score:
        """The score, read off the curve so far. It is provisional until the end."""
        return self.result().score(percentile, confidence)

    def result(self) -> Result:
        """Everything so far, as `simulate` would give it with the cap at this count."""
        parts = [(cohort.group, cohort.outcomes()) for cohort in self.cohorts]
        return simulated_result(self.run, parts, "mesa", provisional=self.running)

    def _count(self) -> None:
        for cohort in self.cohorts:
            cohort.count(self.inputs)
        self.converged = sum(cohort.converged for cohort in self.cohorts)
        self._trapped = sum(cohort.trapped for cohort in self.cohorts)
        self._unfinished = self.run.size - self.converged - self._trapped
        # Of all learners: how many will be set aside is not known until the end.
        self.fraction_converged = self.converged / self.run.size
        listening = any(cohort.listening for cohort in self.cohorts)
        self.running = listening and self.inputs < self.run.max_inputs
        self.collect()
        if not self.running:
            for cohort in self.cohorts:
                cohort.finish()
            self.datacollector.restate_traps()

    def _learner(
        self, upbringing: Upbringing, number: int, start: int, target: int
    ) -> LearnerAgent:
        if target not in self.speakers:
            periods = self.run.speech.periods
            each = [self._community(period, target) for period in periods]
            ages = [period.after for period in periods]
            self.speakers[target] = ChangingSpeaker(self, each, ages) if each[1:] else each[0]
        return self.learner_class(self, upbringing, number, start, target, self.speakers[target])

    def _community(self, period: Period, target_number: int) -> Any:
        members = []
        for (source, _), row in zip(
            period.voices, period.rows[target_number].tolist(), strict=True
        ):
            if row not in self._voices:
                repertoire = self.run.speech.lists[row]
                if source == "noise":
                    self._voices[row] = NoiseSpeaker(self, None, repertoire)
                else:
                    grammar = self.run.targets[target_number] if source == "target" else source
                    self._voices[row] = self.speaker_class(self, int(grammar), repertoire)
            members.append(self._voices[row])
        return Community(self, members, period.shares) if members[1:] else members[0]

    @property
    def _as_defined(self) -> bool:
        """Whether the agents speak and listen as a proof of a trap assumes."""
        return (
            self.speaker_class.speak is Speaker.speak
            and self.learner_class.step is LearnerAgent.step
            and self.learner_class.listen is LearnerAgent.listen
        )


def run_on_mesa(run: Run, progress: Callable[[float], None]) -> PopulationModel:
    """The model at its end. `progress` is told of each further fraction of the work."""
    model, done = PopulationModel(run), 0.0
    try:
        while model.running:
            model.step()
            listening = sum(len(cohort.listening) for cohort in model.cohorts) / run.size
            before, done = done, 1 - listening * (1 - model.inputs / run.max_inputs)
            progress(done - before)
        return model
    finally:
        model.release()
