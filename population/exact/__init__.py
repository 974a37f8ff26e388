"""The exact engine: the population curve of a finite-state learner, from its Markov chain."""

from population.exact.chain import Chain
from population.exact.result import ExactResult

__all__ = ["Chain", "ExactResult"]
