"""Reaching an object's words. Compiled code has a twin of each of these, in `lowering`."""

from typing import Any, TypeVar, cast

from population.learners.declarations import State

T = TypeVar("T")


def scratch() -> int:
    """Declare a column whose content lasts for one round."""
    return cast(int, State(0, scratch=True))


def beside(thing: T, words: int) -> T:
    """The object of the same class that lies so many words further on."""
    raise NotImplementedError


def words_of(thing: object) -> list[int]:
    """The columns of an object and of its parts, without the scratch ones."""
    raise NotImplementedError


def snapshot(thing: object) -> object:
    """The content of those columns."""
    raise NotImplementedError


def undo_if(condition: bool, thing: object, before: object) -> None:
    """Go back to a snapshot if the condition holds, without a branch."""
    raise NotImplementedError


def save_state(holder: Any, words: Any, at: int) -> None:
    """Write the state of the `child` that an object holds into `words`, from `at` on."""
    holder.binding.parts["child"].save(holder.child, words, at)


def load_state(holder: Any, words: Any, at: int) -> None:
    """Give the `child` that an object holds the state that `save_state` wrote."""
    holder.binding.parts["child"].load(holder.child, words, at)
