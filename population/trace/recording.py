"""Watching a rule run: the methods that it calls, and its state before and after."""

import inspect
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

LOOKUPS = frozenset(
    "value flip with_value opposite distance nth_grammar all_parameters is_among with_parameter "
    "how_many parses_of treelets_of treelet has_treelet can_be_legal alternatives adopted_treelets "
    "held_treelets fixed_treelets is_set hypothesis leaning decided log_likelihood "
    "under_test set_parameters".split()
)
"""Methods that only look something up, and are called too often to be worth a record."""

Memory = dict[str, Any]
"""Everything that one child remembers, by attribute."""


@dataclass(slots=True)
class Call:
    """One call of one of the learner's methods, with the calls that it made in turn."""

    name: str
    arguments: tuple[Any, ...]
    result: Any = None
    calls: list["Call"] = field(default_factory=list)


def every_call(calls: list[Call]) -> Iterator[Call]:
    """These calls and all that they made, in order."""
    for call in calls:
        yield call
        yield from every_call(call.calls)


class Record(NamedTuple):
    """What one child did with one sentence."""

    sentence: int
    calls: list[Call]
    before: Memory
    after: Memory


class Recorder:
    """Listens in on a child, whose rule and random draws stay as they are."""

    def __init__(self, mind: Any) -> None:
        self._mind = mind
        self._rule: type = type(mind)
        self._open: list[Call] = []
        self.memory = self._remembered()
        self.last: Record | None = None
        methods = {
            name: self._watched(name, method)
            for name, method in inspect.getmembers(self._rule, inspect.isfunction)
            if not name.startswith("_")
            and name not in LOOKUPS
            and inspect.isfunction(inspect.getattr_static(self._rule, name))
        }
        # `Learner.__init_subclass__` would name the subclass after its class.
        names = {"name": mind.name, "title": mind.title}
        mind.__class__ = type(self._rule.__name__, (self._rule,), methods | names)

    def as_it_was(self, memory: Memory) -> Any:
        """An unwatched copy of the child at some moment, to ask what it held then."""
        child: Any = object.__new__(self._rule)
        vars(child).update({name: copy(value) for name, value in memory.items()})
        return child

    def _remembered(self) -> Memory:
        return {name: copy(value) for name, value in vars(self._mind).items()}

    def _watched(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(method)

        def watched(mind: Any, *arguments: Any, **named: Any) -> Any:
            if not self._open and name != "listen":
                return method(mind, *arguments, **named)
            given = signature.bind(mind, *arguments, **named).args[1:] if named else arguments
            call = Call(name, given)
            if self._open:
                self._open[-1].calls.append(call)
            self._open.append(call)
            try:
                call.result = method(mind, *arguments, **named)
            finally:
                self._open.pop()
            if not self._open:
                before, self.memory = self.memory, self._remembered()
                self.last = Record(given[0], call.calls, before, self.memory)
            return call.result

        return watched
