"""Language change: each generation learns from the one before (Niyogi & Berwick)."""

from population.generations.evolving import evolve
from population.generations.history import History
from population.generations.lineage import Lineage

__all__ = ["History", "Lineage", "evolve"]
