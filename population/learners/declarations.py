"""How a learner declares what it remembers, and what it looks up."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from domain import Domain, InputError

T = TypeVar("T", int, float, bool)


class _NoChildError(InputError, AttributeError):
    pass


class Declared:
    """Something that children have, and that the learner which describes them has not."""

    def __set_name__(self, owner: type, name: str) -> None:
        vars(self)["name"] = name

    def __get__(self, learner: object, owner: type) -> Any:
        return self if learner is None else self.refuse(learner)

    def refuse(self, learner: object) -> NoReturn:
        raise _NoChildError(
            f"{learner!r} describes a whole population, so it has no {vars(self)['name']}. "
            f"{learner!r}.child() makes one child to try by hand."
        )


@dataclass(frozen=True)
class State(Declared):
    """A number, or a list of numbers, that each child has for itself.

    `length` is a list's length, or the name of the attribute that gives it.
    """

    initial: int | float | bool
    length: int | str | None = None
    scratch: bool = False
    """Whether it is an engine's working space, which need not move with the child."""


def _state(initial: object, length: str | None = None) -> Any:
    initial = initial.item() if isinstance(initial, np.generic) else initial
    if not isinstance(initial, int | float) or (isinstance(initial, int) and abs(initial) >> 63):
        raise InputError(f"State starts as a number of up to 64 bits or a truth, not {initial!r}.")
    return State(initial, length)


def state(initial: T) -> T:
    """Declare one number that each child remembers. Its type is that of `initial`."""
    return cast(T, _state(initial))


def per_parameter(initial: T) -> list[T]:
    """Declare a list with one number for each parameter."""
    return cast(list[T], _state(initial, "parameters"))


def per_grammar(initial: T) -> list[T]:
    """Declare a list with one number for each legal grammar, in the order of `nth_grammar`."""
    return cast(list[T], _state(initial, "grammars"))


@dataclass(frozen=True)
class Table(Declared):
    """An array that all children of a kind share, computed once from the domain."""

    compute: Callable[[Any, Domain], ArrayLike]


def table(compute: Callable[[Any, Domain], ArrayLike]) -> Any:
    """Decorate a method `(self, domain) -> array`. Rules then read `self.name[row, column]`."""
    return Table(compute)


def as_table(name: str, values: ArrayLike) -> NDArray[Any]:
    """What a table's method gave, as a read-only array of a type that every engine has."""
    try:
        array = np.asarray(values, order="C")
    except ValueError:
        raise InputError(f"The rows of the table {name} are not all of one length.") from None
    if array.ndim == 0 or array.dtype.kind not in "biufU":
        raise InputError(f"The table {name} has to be an array of numbers, or of text.")
    if array.dtype.kind == "f":
        array = array.astype(np.float64, copy=False)
    array = array.astype(array.dtype.newbyteorder("="), copy=False).view()
    array.flags.writeable = False
    return array


def python_items(array: NDArray[Any]) -> Any:
    """An array as a sequence that gives Python's own numbers. NumPy's would wrap around."""
    if array.ndim > 1:
        return ManyDimensions(array)
    return tuple(array.tolist()) if array.dtype.kind == "U" else array.data


class ManyDimensions:
    """A table of more than one dimension, read as `table[row][column]` or `table[row, column]`."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: int | tuple[int, ...]) -> Any:
        places = tuple(map(operator.index, index if isinstance(index, tuple) else (index,)))
        found = self._array[places]
        return python_items(found) if found.ndim else found.item()
