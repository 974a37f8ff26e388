"""Compiling a bound learner with Numba. No other package imports Numba."""

from population.engines.compiler.kernel import Kernel

__all__ = ["Kernel"]
