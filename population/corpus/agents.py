"""A speaker who speaks a corpus, and a learner who listens until it is sure about V2."""

import numpy as np
from mesa import Agent, Model

from domain.corpus import Corpus, V2Analysis
from domain.corpus.core import Ids
from domain.corpus.verdict import Value
from population.randomness import SENTENCE_STREAM, stream


class CorpusSpeaker(Agent):
    """An adult who says the utterances of a corpus, each as often as it is there."""

    def __init__(self, model: Model, corpus: Corpus) -> None:
        super().__init__(model)
        self.corpus = corpus

    def speak(self, listener: "CorpusLearner", count: int) -> Ids:
        """So many utterances, drawn for this listener alone, as their numbers in the corpus."""
        random = np.random.default_rng([listener.sentence_stream, listener.inputs])
        return random.integers(len(self.corpus), size=count, dtype=np.int32)


class CorpusLearner(Agent):
    """A child who knows the seed verbs and pronouns, and finds all else in what it has heard.

    `verdict` is its setting of the V2 parameter. Once that is set, it stops listening.
    """

    def __init__(
        self, model: Model, analysis: V2Analysis, speaker: CorpusSpeaker, seed: int, number: int
    ) -> None:
        super().__init__(model)
        self.speaker = speaker
        self.number = number
        self.sentence_stream = stream(seed, number, SENTENCE_STREAM)
        self.heard: Ids = np.zeros(0, np.int32)
        self.verdict: Value = "undecided"
        self._evidence_in = analysis.evidence_in

    @property
    def inputs(self) -> int:
        return len(self.heard)

    def step(self) -> None:
        self.listen(self.speaker.speak(self, self.model.inputs - self.inputs))

    def listen(self, utterances: Ids) -> None:
        """Take stock of all that has been heard, and set the parameter if that is enough."""
        self.heard = np.append(self.heard, utterances)
        self.verdict = self._evidence_in(self.speaker.corpus[self.heard]).settled()
