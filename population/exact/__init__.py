"""The exact engine: the population curve of a finite-state learner, from its Markov chain."""

from population.exact.chain import Chain
from population.exact.flow import exact_result

__all__ = ["Chain", "exact_result"]
