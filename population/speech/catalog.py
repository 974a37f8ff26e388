"""An input distribution from whatever the user gave."""

from collections.abc import Callable, Mapping
from pathlib import Path

from domain.inputs.errors import InputError, unknown
from domain.inputs.files import looks_like_a_path
from domain.inputs.options import split_options
from domain.inputs.scripts import load_from_script, short_name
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
from population.speech.explicit import Weights

InputLike = str | Path | Distribution | Mapping[str, float] | Callable[[str], float]

NAMED_INPUTS: dict[str, type[Distribution]] = {
    kind.name: kind for kind in (Uniform, Length, Zipf, Feature, Trigger)
}


def load_input(given: InputLike) -> Distribution:
    """A distribution from weights, a function of the sentence, or text.

    Text is a name with options, a weights file, `file.py:function`, or several joined by `*`.
    """
    if isinstance(given, Distribution):
        return given
    if isinstance(given, Mapping | Path):
        return Weights(given)
    if callable(given):
        return Function(given)
    if "*" in given:
        return Product(*(load_input(part.strip()) for part in given.split("*")))
    if ".py:" in given:
        function, _ = load_from_script(given)
        if not callable(function):
            raise InputError(f"{given} is not a function of the sentence.")
        return Function(function, short_name(given))
    name = given.partition(":")[0].strip().lower()
    if name in NAMED_INPUTS:
        return NAMED_INPUTS[name](**split_options(given)[1])
    if looks_like_a_path(given):
        return Weights(given)
    raise unknown("input", name, NAMED_INPUTS)
