"""How a learner declares what it remembers, and what it looks up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from domain import Domain

T = TypeVar("T", int, float, bool)


@dataclass(frozen=True)
class State:
    """A number, or a list of numbers, that each learner has for itself.

    `length` is a list's length, or the name of the attribute that gives it.
    """

    initial: int | float | bool
    length: int | str | None = None
    scratch: bool = False
    """Whether it is an engine's working space, which need not move with the learner."""


def state(initial: T) -> T:
    """Declare one number that each learner remembers. Its type is that of `initial`."""
    return cast(T, State(initial))


def per_parameter(initial: T) -> list[T]:
    """Declare a list with one number for each parameter."""
    return cast(list[T], State(initial, "parameters"))


def per_grammar(initial: T) -> list[T]:
    """Declare a list with one number for each legal grammar, in the order of `nth_grammar`."""
    return cast(list[T], State(initial, "grammars"))


@dataclass(frozen=True)
class Table:
    """An array that all learners of a kind share, computed once from the domain."""

    compute: Callable[[Any, Domain], NDArray[Any]]


def table(compute: Callable[[Any, Domain], NDArray[Any]]) -> Any:
    """Decorate a method `(self, domain) -> array`. Rules then read `self.name[index]`."""
    return Table(compute)
