"""Doing jobs in this process, in others on this machine, or on a Dask cluster."""

from population.executors.pools import Workers, workers
from population.executors.remote import Job, Progress

__all__ = ["Job", "Progress", "Workers", "workers"]
