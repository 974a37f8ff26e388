"""Which of two populations is ahead, and by how much."""

from population.comparison.differences import Comparison, Standing, common_cap, compare, difference

__all__ = ["Comparison", "Standing", "common_cap", "compare", "difference"]
