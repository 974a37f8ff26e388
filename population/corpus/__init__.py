"""A population that sets the V2 parameter from a corpus."""

from population.corpus.agents import CorpusLearner, CorpusSpeaker
from population.corpus.model import CorpusModel

__all__ = ["CorpusLearner", "CorpusModel", "CorpusSpeaker"]
