"""The Mesa model, which defines what every engine computes."""

from typing import Any

import numpy as np
from mesa import Agent, DataCollector, Model

from domain import InputError
from population.agents import ChangingSpeaker, Community, LearnerAgent, NoiseSpeaker, Speaker
from population.cohort import Cohort
from population.engines.outcomes import checkpoints
from population.results.curve import Curve, Score
from population.results.result import Result
from population.results.simulated import SimulatedResult
from population.run import LearnerLike, Mix, Run
from population.speech.plan import Period

BYTES_PER_AGENT = 1200


class ReleasableModel(Model):
    def release(self) -> None:
        """Let a model that is no longer needed be freed. Mesa 3.3 would keep it for ever."""
        getattr(Agent, "_ids", {}).pop(self, None)


class PopulationModel(ReleasableModel):
    """A population of learners. At each step, every one of them hears a sentence of its own.

    It takes the options of `Run`, with Mesa's `rng` for the seed. To use your own agents, subclass
    it and set `speaker_class` or `learner_class`. `model_reporters` and `agent_reporters` are added
    to the `DataCollector`.
    """

    speaker_class: type[Speaker] = Speaker
    learner_class: type[LearnerAgent] = LearnerAgent

    def __init__(
        self,
        learner: LearnerLike | Mix | Run,
        domain: Any = "sn16",
        *,
        rng: int | None = None,
        model_reporters: dict[str, Any] | None = None,
        agent_reporters: dict[str, Any] | None = None,
        **options: Any,
    ) -> None:
        if rng is not None and options.setdefault("seed", rng) != rng:
            raise InputError("Give the seed once: as rng or as seed.")
        run = learner if isinstance(learner, Run) else Run(learner, domain, **options)
        run.require_memory(BYTES_PER_AGENT)
        super().__init__(rng=run.seed)
        self.run = run
        self.domain = run.domain
        self.inputs = 0
        """The number of sentences that a learner who is still listening has heard."""
        self._voices: dict[int, Speaker] = {}
        self.speakers = [self._speaker_for(audience) for audience in range(len(run.targets))]
        """Whom the learners of each target listen to."""
        self.cohorts = [Cohort(self, run, group, self._as_defined()) for group in run.groups]
        self.learners = [agent for cohort in self.cohorts for agent in cohort.agents]
        self._marks = set(checkpoints(run.max_inputs).tolist()) if run.per_parameter else set()
        reporters = {
            name: name
            for name in ("inputs", "converged", "trapped", "unfinished", "fraction_converged")
        }
        self.datacollector = DataCollector(reporters | (model_reporters or {}), agent_reporters)
        self._count()

    def step(self) -> None:
        """Every learner that is still listening hears one sentence."""
        if not self.running:
            return
        for cohort in self.cohorts:
            for learner in cohort.listening:
                learner.step()
        self.inputs += 1
        self._count()

    def _count(self) -> None:
        for cohort in self.cohorts:
            cohort.count(self.inputs)
            if self.inputs in self._marks:
                cohort.read_parameters()
        self.converged = sum(cohort.converged for cohort in self.cohorts)
        self.trapped = sum(cohort.trapped for cohort in self.cohorts)
        self.unfinished = self.run.size - self.converged - self.trapped
        # Of all learners: how many will be set aside is not known until the end.
        self.fraction_converged = self.converged / self.run.size
        listening = any(cohort.listening for cohort in self.cohorts)
        self.running = listening and self.inputs < self.run.max_inputs
        self.datacollector.collect(self)

    def score(self, percentile: float = 0.99, confidence: float = 0.95) -> Score:
        """The score, read off the `DataCollector`'s curve. It is provisional until the end."""
        collected = self.datacollector.model_vars
        inputs, converged, trapped = (
            np.array(collected[name]) for name in ("inputs", "converged", "trapped")
        )
        set_aside = sum(c.trapped for c in self.cohorts if not c.group.learner.counts_failures)
        curve = Curve(inputs, converged, trapped, converged, self.run.size, set_aside, self.running)
        return curve.score(percentile, confidence)

    def result(self) -> Result:
        """Everything so far, as `simulate` would give it."""
        parts = [(cohort.group, cohort.outcomes(not self.running)) for cohort in self.cohorts]
        return SimulatedResult(self.run, parts, "mesa", provisional=self.running)

    def _speaker_for(self, audience: int) -> Any:
        periods = self.run.speech.periods
        speakers = [self._speakers_in(period, audience) for period in periods]
        if len(speakers) == 1:
            return speakers[0]
        return ChangingSpeaker(self, speakers, [period.after for period in periods])

    def _speakers_in(self, period: Period, audience: int) -> Any:
        members = []
        for (source, _), row in zip(period.voices, period.rows[audience].tolist(), strict=True):
            if row not in self._voices:
                repertoire = self.run.speech.lists[row]
                if source == "noise":
                    self._voices[row] = NoiseSpeaker(self, None, repertoire)
                else:
                    grammar = self.run.targets[audience] if source == "target" else source
                    self._voices[row] = self.speaker_class(self, int(grammar), repertoire)
            members.append(self._voices[row])
        return members[0] if len(members) == 1 else Community(self, members, period.cuts.tolist())

    def _as_defined(self) -> bool:
        """Whether the agents behave as a proof of a trap assumes."""
        return (
            self.speaker_class.speak is Speaker.speak
            and self.learner_class.step is LearnerAgent.step
            and self.learner_class.listen is LearnerAgent.listen
        )
