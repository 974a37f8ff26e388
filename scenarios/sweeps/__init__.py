"""A grid of runs over any of a scenario's options."""
