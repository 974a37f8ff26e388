"""A class bound to the values that its instances share, ready to run in Python or compiled.

A learner's rule is bound to a domain. An engine binds a class of its own, which holds the rule as
one of its parts.
"""

import struct
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain import Domain
from domain.inputs.options import attributes_of, option_values
from population.learners.chance import Stream
from population.learners.declarations import State, Table, as_table, python_items

CHANCE = "_Primitives__chance"
"""The part of a child that its random choices come from."""


class WrongState(Exception):  # noqa: N818
    """A child's state is not of the type that its rule declares, or does not fit 64 bits."""


class Field(NamedTuple):
    """A piece of state. It takes the columns from `column` on; `length` is None for a number."""

    initial: int | float | bool
    column: int
    length: int | None
    scratch: bool

    @property
    def width(self) -> int:
        return 1 if self.length is None else self.length


class Binding:
    """A class, with all that its instances share.

    `constants` are compiled in, so that a change to one compiles anew. `shared` are numbers, text
    and arrays that are passed at run time. `parts` are the objects that each instance holds.
    """

    def __init__(
        self,
        cls: type,
        constants: Mapping[str, int] | None = None,
        shared: Mapping[str, Any] | None = None,
        parts: Mapping[str, "Binding"] | None = None,
    ) -> None:
        self.cls = cls
        self.constants = dict(constants or {})
        self.shared = dict(shared or {})
        self.parts = dict(parts or {})
        self.fields: dict[str, Field] = {}
        self.width = 0
        """The number of 64-bit words in an instance's own state."""
        for name, each in self.attributes.items():
            if isinstance(each, State):
                length = (
                    self.constants[each.length] if isinstance(each.length, str) else each.length
                )
                self.fields[name] = Field(each.initial, self.width, length, each.scratch)
                self.width += self.fields[name].width

    @cached_property
    def attributes(self) -> dict[str, Any]:
        return attributes_of(self.cls)

    def value(self, name: str) -> Any:
        """One of the shared values."""
        return self.shared[name]

    def initial_words(self) -> NDArray[np.int64]:
        """An instance's own state as it begins, in one 64-bit word for each column."""
        words = np.zeros(self.width, dtype=np.int64)
        for field in self.fields.values():
            typed = words.view(np.float64) if isinstance(field.initial, float) else words
            typed[field.column : field.column + field.width] = field.initial
        return words

    def instance(self, made: "dict[Binding, Any] | None" = None, /, **changes: Any) -> Any:
        """A new instance in plain Python, with its parts, and any changes to the shared values."""
        made = {} if made is None else made
        if self not in made:
            made[self] = self._blank()
            for name, part in self.parts.items():
                setattr(made[self], name, part.instance(made))
            for name, value in changes.items():
                setattr(made[self], name, _for_python(value))
        return made[self]

    def _blank(self) -> Any:
        blank: Any = object.__new__(self._python_class)
        for name, (initial, _, length, _) in self.fields.items():
            setattr(blank, name, initial if length is None else [initial] * length)
        return blank

    def _class_body(self) -> dict[str, Any]:
        shared = {name: _for_python(value) for name, value in self.shared.items()}
        return dict.fromkeys(self.fields) | self.constants | shared | {"binding": self}

    @cached_property
    def _python_class(self) -> type:
        body = self._class_body() | {"__module__": self.cls.__module__, "__doc__": self.cls.__doc__}
        body["__reduce_ex__"] = lambda each, _: (type(self)._blank, (self,), vars(each))
        return type(self.cls.__name__, (self.cls,), body)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if not hasattr(type(self), key)}


def _for_python(value: Any) -> Any:
    return python_items(value) if isinstance(value, np.ndarray) else value


class Rule(Binding):
    """A learner bound to a domain. Its instances are children, and know nothing of any engine."""

    def __init__(
        self, learner: Any, domain: Domain, computed: Mapping[str, Any] | None = None
    ) -> None:
        self.learner, self.domain = learner, domain
        options = option_values(learner)
        self.inherited = {k: v for k, v in vars(learner).items() if k not in options}
        """What the learner's own `__init__` made, of which each child gets a copy."""
        constants = {
            "parameters": len(domain.parameters),
            "grammars": domain.size,
            "_Primitives__tabulated": domain.tabulated,
            "_Primitives__row_bytes": (1 << len(domain.parameters)) + 7 >> 3,
            "_Primitives__all_legal": domain.size == 1 << len(domain.parameters),
        }
        super().__init__(type(learner), constants, options, {CHANCE: Binding(Stream)})
        self.tables = {k: v for k, v in self.attributes.items() if isinstance(v, Table)}
        self._computed = dict(computed or {})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.learner, self.domain)

    def value(self, name: str) -> Any:
        """An option, or a table, which is computed when it is first needed."""
        if name not in self.tables:
            return (self.inherited | self.shared)[name]
        if name not in self._computed:
            values = self.tables[name].compute(self._blank(), self.domain)
            self._computed[name] = as_table(name, values)
        return self._computed[name]

    def users_tables(self) -> dict[str, Any]:
        """The tables that a user's code works out. One that fails is left for a child to meet."""
        tables = {}
        for name, table in self.tables.items():
            if not str(getattr(table.compute, "__module__", "")).startswith("population."):
                with suppress(Exception):
                    tables[name] = self.value(name)
        return tables

    def choosing_by(self, chance: Binding) -> "Rule":
        """This rule with another source of chance."""
        other: Rule = object.__new__(Rule)
        vars(other).update(vars(self), parts={CHANCE: chance}, _python_class=self._python_class)
        return other

    def born(self, start: int, position: int) -> Any:
        """A child that is ready for its first sentence. Its draws begin at `position`."""
        child = self._blank()
        setattr(child, CHANCE, Stream(position))
        child.grammar = start
        child.begin()
        return child

    def _blank(self) -> Any:
        child = super()._blank()
        for name, value in self.inherited.items():
            object.__setattr__(child, name, deepcopy(value))
        return child

    def _class_body(self) -> dict[str, Any]:
        options = {k: staticmethod(v) if callable(v) else v for k, v in self.shared.items()}
        body = dict.fromkeys(self.fields) | self.constants | options
        body |= {name: _OnFirstUse(self.value) for name in self.tables}
        body |= {name: getattr(self.learner, name) for name in ("name", "title")}
        if str(self.attributes["__setattr__"].__module__).startswith(("population.", "domain.")):
            body["__setattr__"] = object.__setattr__
        return body | {
            "_Learner__is_child": True,
            "__repr__": lambda child: self.describe(child),
            "__str__": lambda child: self.describe(child),
            "__deepcopy__": lambda child, memo: _with_state(copy(child), memo),
        }

    def describe(self, child: Any) -> str:
        """A child as a notebook shows it: what it holds, and the rest of its state."""
        shown = (k for k in vars(child) if k != "grammar" and not k.startswith("_"))
        state = "".join(f", {name}={getattr(child, name)!r}" for name in shown)
        return f"<{child.title} child: holds {self.holding(deepcopy(child))}{state}>"

    def values_held(self, child: Any) -> list[int | None]:
        """For each parameter, the value that a child holds or leans to, if it has one."""
        count, whole = len(self.domain.parameters), child.hypothesis()
        values = child.leaning() if whole < 0 else whole
        held = (whole >= 0 or child.is_set(p) for p in range(count))
        return [int(values >> count - 1 - p & 1) if on else None for p, on in enumerate(held)]

    def holding(self, child: Any) -> str:
        """A child's grammar, such as `g0100 (english)`, with `?` for each unset parameter."""
        if (grammar := child.hypothesis()) >= 0 or not self.domain.parametric:
            return self.domain.full_name(grammar)
        return "g" + "".join("?" if v is None else str(v) for v in self.values_held(child))

    @property
    def continuous(self) -> bool:
        """Whether the rule keeps fractions, and so has no end of states."""
        return any(isinstance(field.initial, float) for field in self.fields.values())

    @property
    def moves_when_trapped(self) -> bool:
        """Whether a trapped child may go on changing. With fractions, it has to be at rest."""
        return not (self.continuous or self.learner.stops)

    @property
    def weighted(self) -> bool:
        """Whether the rule has `weights`, one fraction for each parameter."""
        weights = self.attributes.get("weights")
        return isinstance(weights, State) and weights.length == "parameters" and self.continuous

    @cached_property
    def _packing(self) -> struct.Struct:
        kinds = ((f.width, isinstance(f.initial, float)) for f in self.fields.values())
        return struct.Struct("".join(f"{n}{'d' if real else 'q'}" for n, real in kinds))

    def save(self, child: Any, words: Any, at: int) -> None:
        """Write a child's state into `words`, from `at` on."""
        values: list[Any] = []
        try:
            for name, field in self.fields.items():
                values += (getattr(child, name),) if field.length is None else getattr(child, name)
                if len(values) != field.column + field.width:
                    raise WrongState
            self._packing.pack_into(words, 8 * at, *values)
        except (struct.error, TypeError):
            raise WrongState from None

    def load(self, child: Any, words: Any, at: int) -> None:
        """Give a child the state that `save` wrote."""
        values = self._packing.unpack_from(words, 8 * at)
        for name, (initial, column, length, _) in self.fields.items():
            if type(initial) is bool:
                items = [_TRUTHS.get(item, item) for item in values[column:][: length or 1]]
                setattr(child, name, items if length else items[0])
            else:
                setattr(child, name, list(values[column:][:length]) if length else values[column])


_TRUTHS = {0: False, 1: True}


def _with_state(child: Any, memo: dict[int, Any]) -> Any:
    vars(child).update(deepcopy(vars(child), memo))
    return child


class _OnFirstUse:
    """Stands in for a table until a child reads it."""

    def __init__(self, compute: Callable[[str], Any]) -> None:
        self._compute = compute

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, child: object, owner: type) -> Any:
        if child is None:
            return self
        setattr(self._owner, self._name, items := python_items(self._compute(self._name)))
        return items
