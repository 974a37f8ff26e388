"""A learner bound to a domain: its state laid out, its options and tables filled in.

An engine adds its own part by mixing a class in, and then runs the whole as Python or compiled.
"""

import struct
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cached_property
from numbers import Number
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from domain import Domain, InputError
from domain.options import declared
from population.learners import Learner
from population.learners.declarations import State, Table


class CannotFollow(Exception):  # noqa: N818
    """A rule's branches cannot all be followed. The message goes after "its chain"."""


class Field(NamedTuple):
    """A piece of state. It takes the columns from `column` on; `length` is None for a number."""

    name: str
    initial: int | float | bool
    column: int
    length: int | None

    @property
    def width(self) -> int:
        return 1 if self.length is None else self.length


class Binding:
    """A learner's class, with the values that all its children share.

    `constants` are compiled in, so that a change to one compiles anew. `shared` are options and
    tables, which are passed at run time.
    """

    def __init__(
        self,
        learner: Learner,
        cls: type[Learner],
        constants: Mapping[str, int],
        shared: Mapping[str, Any],
    ) -> None:
        self.learner = learner
        self.cls = cls
        self.constants = dict(constants)
        self.shared = dict(shared)
        self.fields = {field.name: field for field in self._lay_out()}
        self.constants["_rule_width"] = self.fields["_position"].column
        self.width = sum(field.width for field in self.fields.values())
        scratch = sum(state.scratch for state in declared(cls, State).values())
        self.constants["_kept_words"] = self.width - scratch

    @classmethod
    def of(cls, learner: Learner, domain: Domain) -> "Binding":
        kind = type(learner)
        if kind.listen is Learner.listen:
            raise InputError(f"{kind.__name__} needs a listen(self, sentence) method.")
        constants = {
            "parameters": len(domain.parameters),
            "grammars": domain.size,
            "_tabulated": domain.tabulated,
            "_all_legal": domain.size == 1 << len(domain.parameters),
            "_row_bytes": domain.table.shape[1] if domain.tabulated else 0,
        }
        tables = {
            name: np.ascontiguousarray(table.compute(learner, domain))
            for name, table in declared(kind, Table).items()
        }
        return cls(learner, kind, constants, vars(learner) | tables)

    def mixed(self, mixin: type, constants: Mapping[str, int], **shared: Any) -> "Binding":
        """This learner with an engine's class mixed in."""
        cls = type(self.cls.__name__, (mixin, self.cls), {})
        return Binding(self.learner, cls, self.constants | dict(constants), self.shared | shared)

    def _lay_out(self) -> Iterator[Field]:
        """The rule's own state first, then the position of its random stream, then the engine's."""
        own = declared(type(self.learner), State)
        states = declared(self.cls, State)
        order = sorted(
            states, key=lambda name: (name not in own, name == "_position", states[name].scratch)
        )
        column = 0
        for name in order:
            length = states[name].length
            if isinstance(length, str):
                length = (self.constants | self.shared)[length]
            field = Field(name, states[name].initial, column, length)
            column += field.width
            yield field

    @property
    def rule_width(self) -> int:
        """The number of 64-bit words in the rule's own state."""
        return self.constants["_rule_width"]

    @cached_property
    def rule_fields(self) -> list[Field]:
        return [field for field in self.fields.values() if field.column < self.rule_width]

    @property
    def continuous(self) -> bool:
        """Whether the rule keeps fractions, and so has no end of states."""
        return any(isinstance(field.initial, float) for field in self.rule_fields)

    @property
    def weighted(self) -> bool:
        """Whether the rule has `weights`, one fraction for each parameter."""
        field = self.fields.get("weights")
        parameters = self.constants["parameters"]
        return field is not None and field.length == parameters and isinstance(field.initial, float)

    @cached_property
    def hidden_state(self) -> list[str]:
        """What the learner's own `__init__` made that can change in place, such as a list."""
        options = self.learner.options()
        return [
            name
            for name, value in vars(self.learner).items()
            if name not in options
            and not isinstance(value, Number | str | tuple | FunctionType | None)
        ]

    def initial_words(self) -> np.ndarray:
        """All state as it is before `begin`, one 64-bit word per column."""
        words = np.zeros(self.width, dtype=np.int64)
        for _, initial, column, length in self.fields.values():
            typed = words.view(np.float64) if isinstance(initial, float) else words
            typed[column : column + (1 if length is None else length)] = initial
        return words

    def child(self, **changes: Any) -> Any:
        """A learner in plain Python, before `begin`, with any changes to the shared values."""
        child: Any = object.__new__(self._python_class)
        for name, initial, _, length in self.fields.values():
            setattr(child, name, initial if length is None else [initial] * length)
        for name in self.hidden_state:
            setattr(child, name, deepcopy(self.shared[name]))
        for name, value in changes.items():
            setattr(child, name, _for_python(value))
        return child

    @cached_property
    def _python_class(self) -> type:
        shared = {name: _for_python(value) for name, value in self.shared.items()}
        codes = [
            f"{field.width}{'d' if isinstance(field.initial, float) else 'q'}"
            for field in self.rule_fields
        ]
        layout = {"_rule_fields": self.rule_fields, "_packing": struct.Struct("".join(codes))}
        names = {"name": self.learner.name, "title": self.learner.title}
        return type(self.cls.__name__, (self.cls,), self.constants | shared | layout | names)


def _for_python(value: Any) -> Any:
    """A memoryview gives Python numbers where an array would give NumPy's, which wrap around."""
    return value.data if isinstance(value, np.ndarray) and value.ndim == 1 else value


def save_state(child: Any, words: Any, at: int) -> None:
    """Write the rule's state into `words`, from `at` on. The compiled engine has a twin."""
    values = []
    for name, _, _, length in child._rule_fields:
        if length is None:
            values.append(getattr(child, name))
        else:
            values += getattr(child, name)
    try:
        child._packing.pack_into(words, 8 * at, *values)
    except struct.error:
        raise CannotFollow("has state of another type than it declares") from None


def load_state(child: Any, words: Any, at: int) -> None:
    """Give the rule the state in `words`, from `at` on. The compiled engine has a twin."""
    values = child._packing.unpack_from(words, 8 * at)
    for name, _, column, length in child._rule_fields:
        setattr(child, name, values[column] if length is None else list(values[column:][:length]))
