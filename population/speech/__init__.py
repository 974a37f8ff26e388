"""What learners hear: input distributions, and how the input changes with age."""

from population.speech.catalog import load_input
from population.speech.distributions import (
    Distribution,
    Feature,
    Function,
    Length,
    Trigger,
    Uniform,
    Zipf,
)
from population.speech.explicit import Weights
from population.speech.plan import Stage

__all__ = [
    "Distribution",
    "Feature",
    "Function",
    "Length",
    "Stage",
    "Trigger",
    "Uniform",
    "Weights",
    "Zipf",
    "load_input",
]
