"""The agents of the Mesa model: speakers speak, and learners listen."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from mesa import Agent, Model

from population.engines.binding import Binding
from population.learners import UNSET
from population.randomness import (
    LEARNER_STREAM,
    SENTENCE_STREAM,
    SPEAKER_STREAM,
    draw,
    following,
    high,
    stream,
)
from population.speech.sampling import Weighted, item_at, slot_of
from population.success import CONVERGED, UNFINISHED, Status


class Speaker(Agent):
    """An adult, who says the sentences of a grammar, each with its probability."""

    def __init__(self, model: Model, grammar: int | None, repertoire: Weighted) -> None:
        super().__init__(model)
        self.grammar = grammar
        self.repertoire = repertoire
        self._cut, self._items = repertoire.slots

    def speak(self, listener: "LearnerAgent") -> int:
        """A sentence, drawn for this listener alone, as its index in the domain's sentences."""
        bits = draw(following(listener.sentence_stream, listener.inputs))
        return item_at(slot_of(bits, 0, len(self._cut)), bits, self._cut, self._items)


class NoiseSpeaker(Speaker):
    """Says sentences from outside the target's language. It has no grammar."""


class Community(Agent):
    """Several speakers, of whom one is drawn for each sentence.

    `cuts` are the running totals of their shares, out of 2**32.
    """

    def __init__(self, model: Model, speakers: Sequence[Any], cuts: Sequence[int]) -> None:
        super().__init__(model)
        self.speakers = speakers
        self._cuts = cuts

    def speak(self, listener: "LearnerAgent") -> int:
        lot = high(draw(following(listener.speaker_stream, listener.inputs)))
        sentence: int = self.speakers[bisect_right(self._cuts, lot)].speak(listener)
        return sentence


class ChangingSpeaker(Agent):
    """Hands over from one speaker to the next as the listener grows older."""

    def __init__(self, model: Model, speakers: Sequence[Any], ages: Sequence[int]) -> None:
        super().__init__(model)
        self.speakers = speakers
        self.ages = ages

    def speak(self, listener: "LearnerAgent") -> int:
        sentence: int = self.speakers[bisect_right(self.ages, listener.inputs) - 1].speak(listener)
        return sentence


class LearnerAgent(Agent):
    """A child. `mind` runs the learning rule and holds its state, such as `mind.weights`.

    `number` is its place in the population, and `inputs` the number of sentences it has heard.
    """

    def __init__(
        self,
        model: Model,
        binding: Binding,
        seed: int,
        number: int,
        start: int,
        audience: int,
        speaker: Any,
    ) -> None:
        super().__init__(model)
        self.number = number
        self.start = start if binding.learner.has_start else UNSET
        self.audience = audience
        self.speaker = speaker
        self.inputs = 0
        self.first_arrival = -1
        self.sentence_stream = stream(seed, number, SENTENCE_STREAM)
        self.speaker_stream = stream(seed, number, SPEAKER_STREAM)
        self.mind = binding.child()
        self.mind.grammar = start
        self.mind._position = stream(seed, number, LEARNER_STREAM)
        self.mind.begin()
        self.code = UNFINISHED
        """The status as a plain number."""
        self._answer = UNSET
        self._judge(self.mind._answer())

    def step(self) -> None:
        self.listen(self.speaker.speak(self))

    def listen(self, sentence: int) -> None:
        self.mind.listen(sentence)
        self.inputs += 1
        if (answer := self.mind._answer()) != self._answer:
            self._judge(answer)

    def _judge(self, answer: int) -> None:
        self._answer = answer
        self.code = self.mind._verdict(self.audience, answer)
        if self.code == CONVERGED and self.first_arrival < 0:
            self.first_arrival = self.inputs

    @property
    def status(self) -> Status:
        return Status(self.code)

    @property
    def target(self) -> int:
        return int(self.mind._targets[self.audience])

    @property
    def grammar(self) -> int:
        """The grammar that the learner holds, or `UNSET`."""
        return int(self.mind._if_legal(self.mind.hypothesis()))
