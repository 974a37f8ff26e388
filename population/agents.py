"""The agents of the Mesa model: speakers speak, and learners listen."""

from bisect import bisect_right
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from mesa import Agent, Model

from domain import InputError
from population.engines.judge import Judge
from population.learners import UNSET
from population.learners.binding import CHANCE, Rule
from population.outcomes import NEVER
from population.randomness import (
    LEARNER_STREAM,
    SENTENCE_STREAM,
    SPEAKER_STREAM,
    stream,
    use_stream,
)
from population.speech.sampling import Lottery, Weighted
from population.success import CONVERGED, UNFINISHED, Status

_WHOLE = (int, np.integer)


class Speaker(Agent):
    """An adult, who says the sentences of a grammar, each with its probability."""

    def __init__(self, model: Model, grammar: int | None, repertoire: Weighted) -> None:
        super().__init__(model)
        self.grammar = grammar
        self.repertoire = repertoire

    def speak(self, listener: "LearnerAgent") -> int:
        """A sentence, drawn for this listener alone, as its index in the domain's sentences."""
        return self.repertoire.draw(listener.sentence_stream, listener.inputs)


class NoiseSpeaker(Speaker):
    """Says sentences from outside the target's language. It has no grammar."""


class Community(Agent):
    """Several speakers, of whom one is drawn for each sentence."""

    def __init__(self, model: Model, speakers: Sequence[Any], shares: Sequence[float]) -> None:
        super().__init__(model)
        self.speakers = speakers
        self.turns = Lottery(shares)

    def speak(self, listener: "LearnerAgent") -> Any:
        speaker = self.speakers[self.turns.draw(listener.speaker_stream, listener.inputs)]
        return speaker.speak(listener)


class ChangingSpeaker(Agent):
    """Hands over from one speaker to the next as the listener reaches each one's age."""

    def __init__(self, model: Model, speakers: Sequence[Any], ages: Sequence[int]) -> None:
        super().__init__(model)
        self.speakers = speakers
        self.ages = ages

    def speak(self, listener: "LearnerAgent") -> Any:
        return self.speakers[bisect_right(self.ages, listener.inputs) - 1].speak(listener)


class Upbringing(NamedTuple):
    """What the learners of one kind have in common.

    `changed_by_questions` says that asking for a child's hypothesis might change the child, and
    `changed_by_speaking` says the same of asking for a grammar to use.
    """

    rule: Rule
    judge: Judge
    seed: int
    changed_by_questions: bool
    changed_by_speaking: bool


class LearnerAgent(Agent):
    """A child. Its `mind` runs the learning rule, and holds nothing but the rule's own state.

    `number` is its place in the population, and `inputs` the number of sentences it has heard.
    """

    def __init__(
        self,
        model: Model,
        upbringing: Upbringing,
        number: int,
        start: int,
        target_number: int,
        speaker: Any,
    ) -> None:
        super().__init__(model)
        rule, self.judge, seed, self._changed_by_questions, self._changed_by_speaking = upbringing
        self.number = number
        self.start = start if rule.learner.has_start else UNSET
        self.target_number = target_number
        self.speaker = speaker
        self.sentence_stream = stream(seed, number, SENTENCE_STREAM)
        self._seed = seed
        self._speaker_stream: int | None = None
        self.mind = rule.born(start, stream(seed, number, LEARNER_STREAM))
        self.inputs = 0
        self.removed = False
        self.answer, self.status_code, self.first_arrival = UNSET, UNFINISHED, NEVER
        self._be_judged(self.judge.answer(self.mind))

    def step(self) -> None:
        self.listen(self.speaker.speak(self))

    def listen(self, sentence: int) -> None:
        self.mind.listen(sentence)
        self.inputs += 1
        if (answer := self.judge.answer(self.mind)) != self.answer:
            self._be_judged(answer)

    def _be_judged(self, answer: int) -> None:
        if not isinstance(answer, _WHOLE):
            raise InputError(f"A learner holds {answer!r}, which is not a grammar's number.")
        self.answer, self.status_code = answer, self.judge.verdict(self.target_number, answer)
        if self.status_code == CONVERGED and self.first_arrival == NEVER:
            self.first_arrival = self.inputs

    @property
    def speaker_stream(self) -> int:
        """Decides who speaks to it, where there are several speakers."""
        if self._speaker_stream is None:
            self._speaker_stream = stream(self._seed, self.number, SPEAKER_STREAM)
        return self._speaker_stream

    def remove(self) -> None:
        """It hears nothing more, and counts in the results as it stands now."""
        super().remove()
        self.removed = True
        self.model.__dict__.pop("learners", None)

    def observed(self) -> Any:
        """The mind to put questions to, so that looking at a child never changes it."""
        return deepcopy(self.mind) if self._changed_by_questions else self.mind

    def grammar_to_use(self) -> int:
        """A grammar that it would use now. Asking leaves its learning as it is."""
        mind = deepcopy(self.mind) if self._changed_by_speaking else self.mind
        chance = getattr(mind, CHANCE)
        position, chance.position = chance.position, use_stream(self._seed, self.number)
        grammar = mind.adult_grammar()
        chance.position = position
        return int(grammar)

    @property
    def status(self) -> Status:
        return Status(self.status_code)

    @property
    def target(self) -> int:
        return int(self.judge.targets[self.target_number])

    @property
    def grammar(self) -> int:
        """The grammar that the learner holds, or `UNSET`."""
        judged = self._changed_by_questions and self.answer != UNSET
        return int(self.judge.if_legal(self.answer if judged else self.observed().hypothesis()))
