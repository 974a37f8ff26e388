"""An input distribution from whatever the user gave."""

from collections.abc import Callable

from domain.errors import unknown
from domain.options import split_options
from population.speech.distributions import (
    Distribution,
    Feature,
    Function,
    Length,
    Product,
    Trigger,
    Uniform,
    Zipf,
)

InputLike = str | Distribution | Callable[[str], float]

NAMED_INPUTS: dict[str, type[Distribution]] = {
    kind.name: kind for kind in (Uniform, Length, Zipf, Feature, Trigger)
}


def load_input(given: InputLike) -> Distribution:
    """A distribution from `length:base=0.5`, several such joined by `*`, or a function."""
    if isinstance(given, Distribution):
        return given
    if callable(given):
        return Function(given)
    if "*" in given:
        return Product(*(load_input(part) for part in given.split("*")))
    name, options = split_options(given)
    if name.lower() not in NAMED_INPUTS:
        raise unknown("input", name, NAMED_INPUTS)
    return NAMED_INPUTS[name.lower()](**options)
