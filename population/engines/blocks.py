"""Reaching the learners of a block. These exist only compiled: see `compiler.twins`."""

from typing import TypeVar, cast

from population.learners.declarations import State

T = TypeVar("T")


def scratch() -> int:
    """Declare a column whose content lasts for one round."""
    return cast(int, State(0, scratch=True))


def beside(child: T, words: int) -> T:
    """The learner that lies so many words further on."""
    raise NotImplementedError


def words_of(child: object) -> list[int]:
    """All of a learner's columns."""
    raise NotImplementedError


def in_registers(child: T) -> T:
    """A copy of the learner, which LLVM can keep out of memory."""
    raise NotImplementedError


def snapshot(child: object) -> object:
    """The rule's state."""
    raise NotImplementedError


def undo_if(condition: bool, child: object, before: object) -> None:
    """Go back to a snapshot if the condition holds, without a branch."""
    raise NotImplementedError
