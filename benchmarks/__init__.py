"""Measurements of the project. `python -m benchmarks` runs those of speed."""
