"""A grid of runs over any of a scenario's options."""

from scenarios.sweeps.running import sweep

__all__ = ["sweep"]
