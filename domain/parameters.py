"""Parameters, and the partial grammars that parses are made of.

A grammar is an integer with one bit per parameter. The first parameter is the most significant
bit, so the integer written in binary is the grammar as linguists write it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Parameter:
    """A binary point of variation.

    `values` names the values 0 and 1. `default` is the value that a structural learner holds
    until a sentence needs the other one; most parameters have none.
    """

    name: str
    values: tuple[str, str] = ("0", "1")
    default: int | None = None


def numbered_parameters(count: int) -> list[Parameter]:
    """`P1`, `P2` and so on, for parameters that were given no names."""
    return [named_parameter(f"P{number}") for number in range(1, count + 1)]


def named_parameter(name: str, default: int | None = None) -> Parameter:
    """A parameter whose values are `-name` and `+name`."""
    return Parameter(name, (f"-{name}", f"+{name}"), default)


class Treelet(NamedTuple):
    """One value of one parameter, as a piece of tree structure uses it."""

    parameter: int
    value: int


class Parse(NamedTuple):
    """A partial grammar: which parameters a tree uses, and their values, each as grammar bits."""

    used: int
    values: int

    @classmethod
    def of(cls, treelets: Iterable[Treelet], parameters: int) -> "Parse":
        """The partial grammar made of `treelets`, in a domain with so many parameters."""
        used = values = 0
        for parameter, value in treelets:
            used |= 1 << (parameters - 1 - parameter)
            values |= value << (parameters - 1 - parameter)
        return cls(used, values)

    def describe(self, parameters: Sequence[Parameter]) -> list[str]:
        """The names of the values that this parse uses."""
        count = len(parameters)
        return [
            parameter.values[value]
            for parameter, used, value in zip(
                parameters, values_of(self.used, count), values_of(self.values, count), strict=True
            )
            if used
        ]


class Parses(NamedTuple):
    """All parses as arrays. Sentence `s` has the rows from `start[s]` up to `start[s + 1]`."""

    start: NDArray[np.int64]
    used: NDArray[np.int64]
    values: NDArray[np.int64]

    @classmethod
    def of(cls, by_sentence: Iterable[Iterable[Parse]]) -> "Parses":
        """The arrays for each sentence's distinct parses."""
        distinct = [sorted(set(parses)) for parses in by_sentence]
        flat = np.array([parse for parses in distinct for parse in parses], dtype=np.int64)
        start = np.cumsum([0, *map(len, distinct)], dtype=np.int64)
        return cls(start, *flat.T.copy())


def values_of(grammar: int, parameters: int) -> tuple[int, ...]:
    """A grammar's values, in parameter order."""
    return tuple(grammar >> shift & 1 for shift in reversed(range(parameters)))
