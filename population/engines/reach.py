"""All that a rule can reach, and whether it is closed.

A rule is closed if its next move depends on nothing but its declared state, its options and tables,
the sentence, and `choose`, `coin` and `sample`. Only what is recognised here counts as harmless, so
anything else leaves the rule open. An open rule runs on Mesa, and nothing is proved about it.
"""

import builtins
import inspect
from collections.abc import Iterable
from enum import Enum
from functools import _lru_cache_wrapper
from hashlib import sha256
from numbers import Number
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from population.engines import pure
from population.engines.bytecode import (
    Instruction,
    content,
    instructions,
    item_read,
    last_argument_of,
    spells_a_value,
)
from population.learners.base import ACTIONS, FLAGS, QUESTIONS, Learner
from population.learners.binding import CHANCE, Rule

_TESTED = {
    f"population.learners.{name}"
    for name in "any_parse base guessing hybrid later_variational primitives psm serial structural "
    "triggering variational whole_grammars".split()
}
"""The modules whose rules are known to stay within 64 bits, and to raise no error."""
_SCALARS = (bool, int, float, str, bytes, range, type(None))
_CONTAINERS = (list, dict, set, MappingProxyType, np.ndarray)
_HARMLESS_HOOKS = ("__init", "__repr", "__str", "__annotate", "__reduce", "__copy")
_MAKERS = ("BUILD_LIST", "BUILD_MAP", "BUILD_SET", "BUILD_CONST", "MAKE_", "RETURN_GENERATOR")
Steps = tuple[Instruction, ...]


class _Open(Exception):  # noqa: N818
    """The rule is not known to be closed. The message says why."""


class Reach:
    """What the methods that engines call can reach. `obstacle` says why the rule is open, if it is.

    The rest holds only for a closed rule. `digest` changes whenever its behaviour may, except by
    the values of its `shared` options and tables.
    """

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.obstacle = ""
        self.methods: dict[str, FunctionType | property] = {}
        self.constants: dict[str, Any] = {}
        self.shared: list[str] = []
        self.tested = rule.cls.__module__ in _TESTED and not rule.inherited
        """Whether all the code is that of a built-in learner."""
        self.prints = self.uses_numpy = False
        self.answers_freely = False
        """Whether asking for a child's hypothesis, and the like, leaves the child as it is."""
        self.speaks_freely = False
        """Whether asking for the grammar that it would use does too, but for its draws."""
        self.remembering_helper = ""
        """A helper with a cache of its own, whose answers need not be those of its code."""
        self._hash = sha256(repr(rule.fields).encode())
        self._seen: dict[Any, Any] = {}
        self._unexplained: set[str] = set()
        self._field_names: set[str] = set()
        self._effects: set[str] = set()
        try:
            self._read_class()
        except _Open as reason:
            self.obstacle = str(reason)
        except RecursionError:
            self.obstacle = "it uses data that is nested too deeply to read"
        self.digest = self._hash.hexdigest()

    def fingerprint(self) -> str:
        """Changes whenever the behaviour of a closed rule may, by its options and tables too."""
        shared = [np.asarray(self.rule.value(name)) for name in self.shared]
        flags = [getattr(self.rule.learner, flag) for flag in FLAGS]
        digest = sha256(repr((self.digest, flags, [(a.dtype, a.shape) for a in shared])).encode())
        for array in shared:
            digest.update(array.tobytes())
        return digest.hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return Reach, (self.rule,)

    def _read_class(self) -> None:
        for name, value in self.rule.attributes.items():
            hook = name.endswith("__") and isinstance(value, FunctionType)
            ours = hook and str(value.__module__).startswith(("population.", "domain."))
            if hook and not ours and not name.startswith(_HARMLESS_HOOKS):
                raise _Open(f"it has its own {name}")
        for name in QUESTIONS:
            self._attribute(name)
            # Engines ask these as often as suits them.
            if "draws" in self._effects:
                raise _Open(f"its {name}() leaves something to chance")
            if self._changes_state():
                raise _Open(f"its {name}() changes its state")
        self.answers_freely = True
        self._attribute("adult_grammar")
        self.speaks_freely = not self._changes_state()
        for name in ACTIONS:
            self._attribute(name)
        for name in sorted(self._unexplained - self._field_names - pure.ATTRIBUTES):
            raise _Open(f"it uses .{name}, which is not declared")

    def _changes_state(self) -> bool:
        return "assigns" in self._effects or {"has a list", "changes a list"} <= self._effects

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _first_time(self, key: object, keep: object = None) -> bool:
        """`keep` is kept alive, so that its `id` stays its own."""
        if key in self._seen:
            return False
        self._seen[key] = keep
        return True

    # The child's own attributes

    def _attribute(self, name: str) -> list[Any]:
        """Take in `something.name`, in case it is `self`'s. Gives any data that it stands for."""
        rule = self.rule
        if name in rule.fields:
            self._effects.add("has a number" if rule.fields[name].length is None else "has a list")
        elif name in rule.constants:
            self._note(name, rule.constants[name])
            self.constants[name] = rule.constants[name]
        elif name in rule.tables or name in rule.shared or name in rule.inherited:
            value = rule.value(name)
            word = type(value) in (bool, float, str) or (type(value) is int and abs(value) < 2**63)
            if not word and name not in rule.tables:
                self.constants[name] = value
                return [value]
            if name not in self.shared:
                self.shared.append(name)
        elif name in rule.attributes and not name.endswith("__"):
            value = rule.attributes[name]
            if isinstance(value, FunctionType | property):
                self.methods[name] = value
            else:
                self.constants[name] = value.__func__ if isinstance(value, staticmethod) else value
            return self._member(name, value)
        else:
            self._unexplained.add(name)
        return []

    def _member(self, name: str, value: Any) -> list[Any]:
        """Take in something from a class's body. Gives it back if it is data."""
        if isinstance(value, property | staticmethod | classmethod):
            value = value.fget if isinstance(value, property) else value.__func__
            self._note(name, "is no plain method")
        if not isinstance(value, FunctionType):
            return [value]
        self._note(name)
        self._function(value)
        return []

    # Code

    def _function(self, function: FunctionType) -> None:
        if not self._first_time(function):
            self._note(list(self._seen).index(function) if not self.tested else function.__name__)
            return
        self.tested &= function.__module__ in _TESTED
        self._hash.update(content(function.__code__))
        defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
        self._escapes(f"a default of {function.__name__}()", defaults)
        self._code(function.__code__, function)

    def _code(self, code: CodeType, function: FunctionType) -> None:
        steps, at = instructions(code), 0
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        while at < len(steps):
            operation, name = steps[at][:2]
            outer = operation.endswith("_DEREF") and name in cells and name in code.co_freevars
            if operation in ("STORE_GLOBAL", "DELETE_GLOBAL") or (
                outer and "LOAD" not in operation
            ):
                raise _Open(f"it changes the outside variable {name}")
            if len(self.rule.fields) > 1 and not self.tested and spells_a_value(steps, at):
                raise _Open("it turns a value into text, which tells True from 1")
            if operation == "LOAD_GLOBAL" or outer:
                try:
                    scope = function.__globals__ if name in function.__globals__ else vars(builtins)
                    value = cells[name].cell_contents if outer else scope[name]
                except (KeyError, ValueError):
                    raise _Open(f"{name} is not defined") from None
                if value is isinstance:
                    at = self._kind_asked(steps, at, function)
                else:
                    self._inherited(steps, at, value)
                    at = self._follow(name, value, steps, at, at)
            elif steps[at].reads_attribute and name == CHANCE and function.__module__ in _TESTED:
                self._effects.add("draws")
                at += 1
            elif steps[at].reads_attribute:
                self._effects |= {"changes a list"} if name in pure.CHANGING_METHODS else set()
                for value in self._attribute(name):
                    self._follow(f"self.{name}", value, steps, at - 1, at)
            elif operation == "BUILD_SET" or ("CONST" in operation and _has_no_order(name)):
                if steps[at + 1].operation != "CONTAINS_OP":
                    raise _unordered("a set that it makes")
            elif operation == "IS_OP" and not steps[at - 1].pushes_none:
                raise _Open("it compares with `is`, which tells True from 1; write == instead")
            else:
                self._other(operation, name, function)
            at += 1

    def _kind_asked(self, steps: Steps, at: int, function: FunctionType) -> int:
        """Take in `isinstance(self, Class)`. The type of a number is not part of a state."""
        kind = function.__globals__.get(str(steps[at + 2].argument))
        plain = "LOAD_FAST" in steps[at + 1].operation and steps[at + 2].operation == "LOAD_GLOBAL"
        if not (plain and isinstance(kind, type) and issubclass(kind, Learner)):
            raise _Open("it may ask for the type of a number")
        self._note(kind.__qualname__, issubclass(self.rule.cls, kind))
        return at + 2

    def _other(self, operation: str, argument: Any, function: FunctionType) -> None:
        if operation == "STORE_ATTR" and argument in self.rule.fields:
            if self.rule.fields[argument].length is not None:  # It may then be another's too.
                raise _Open(f"it replaces the list self.{argument}, instead of setting its items")
            self._effects.add("assigns")
        elif operation in ("STORE_ATTR", "DELETE_ATTR"):
            raise _Open(f"it keeps self.{argument}, which is not declared with state()")
        elif operation in ("STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR"):
            self._effects.add("changes a list")
        elif operation == "IMPORT_NAME" and argument != "math":
            raise _Open(f"it imports {argument} as it runs; import that at the top of the file")
        elif operation in ("LOAD_BUILD_CLASS", "LOAD_NAME", "MATCH_CLASS"):
            raise _Open("it makes or matches a class as it runs")
        elif isinstance(argument, CodeType):
            self._code(argument, function)
        if operation.startswith(_MAKERS):
            self._effects.add("makes an object")

    def _inherited(self, steps: Steps, at: int, value: Any) -> None:
        """Through `super()`, or a base class that is passed on, any base's methods may be meant."""
        is_base = any(value is base for base in self.rule.cls.__mro__)
        if value is super or (is_base and not steps[at + 1].reads_attribute):
            for name in (step.argument for step in steps if step.reads_attribute):
                for base in self.rule.cls.__mro__:
                    if name in vars(base) and name not in self.rule.fields | self.rule.constants:
                        self._escapes(
                            f"super().{name}", tuple(self._member(name, vars(base)[name]))
                        )

    # Values

    def _follow(self, name: str, value: Any, steps: Steps, first: int, at: int) -> int:
        """Take in a value that steps `first` to `at` load. Gives the last step explained."""
        after = steps[at + 1]
        self._note(name)
        asked = after.operation == "CONTAINS_OP" or last_argument_of(steps, first, at) == "len"
        if _has_no_order(value):
            if not asked:
                raise _unordered(name)
            self._escapes(name, tuple(sorted(value, key=repr)))
        elif type(value) in _CONTAINERS or (isinstance(value, tuple) and item_read(steps, at)):
            self._read_only(name, value, steps, first, at)
        elif (
            after.reads_attribute and not after.joins and not isinstance(value, (*_SCALARS, tuple))
        ):
            name = f"{name}.{after.argument}"
            return self._follow(name, _part(name, value, after.argument), steps, first, at + 1)
        elif after.operation in ("STORE_ATTR", "DELETE_ATTR", "COPY") and hasattr(
            value, "__dict__"
        ):
            raise _Open(f"it changes {name}, which all its children share")
        else:
            self._escapes(name, value)
        return at

    def _read_only(self, name: str, value: Any, steps: Steps, first: int, at: int) -> None:
        """A list, dictionary or array from outside is harmless only where it is plainly read."""
        after, read = steps[at + 1], item_read(steps, at)
        if not self._first_time((id(value), id(steps), at), value):
            return
        items: Iterable[Any] = value
        if isinstance(value, np.ndarray):
            self._array(name, value)
            depth = read[1] if read else 1
            items = [value[(0,) * depth]] if value.ndim > depth and value.size else []
        elif isinstance(value, dict | MappingProxyType):
            self._escapes(name, tuple(value))
            items = value.values()
        elif isinstance(value, set):
            items = sorted(value, key=repr)
        self._note(type(value), len(value))
        if read:
            for item in items:
                self._follow(name, item, steps, first, read[0])
        elif (
            after.operation in ("GET_ITER", "CONTAINS_OP")
            or (after.reads_attribute and after.argument in pure.READING_METHODS)
            or last_argument_of(steps, first, at) in pure.READERS
        ):
            shape = after.reads_attribute and after.argument in ("shape", "size", "ndim")
            if not shape and last_argument_of(steps, first, at) != "len":
                self._escapes(name, tuple(items))
        else:
            self._escapes(name, value)

    def _array(self, name: str, array: np.ndarray) -> None:
        if array.dtype.kind not in "biufU" or not array.ndim:
            raise _unknown(name)
        self.uses_numpy = True
        if self._first_time(id(array), array):
            self._note(array.dtype, array.shape, sha256(array.tobytes()).digest())

    def _escapes(self, name: str, value: Any) -> None:
        """Take in a value with which the rule may do anything."""
        if type(value) in _SCALARS or isinstance(value, np.number | np.bool_ | Enum):
            self.uses_numpy |= isinstance(value, np.generic)
            self._note(value)
        elif _has_no_order(value) or value is set or value is frozenset:
            raise _unordered(name if _has_no_order(value) else "a set that it makes")
        elif isinstance(value, tuple | frozenset):
            self._field_names.update(getattr(value, "_fields", ()))
            self._note(type(value), len(value))
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self._escapes(name, item)
        elif type(value) in _CONTAINERS:
            raise _Open(f"it may change {name}, which is not declared with state()")
        elif pure.is_pure(value) or any(value is base for base in self.rule.cls.__mro__):
            self.prints |= value is print
            self._effects |= set() if pure.is_numeric(value) else {"makes an object"}
            self._note(getattr(value, "__module__", ""), value.__name__)
        elif isinstance(value, FunctionType) and not pure.from_library(value):
            self._function(value)
        elif isinstance(value, _lru_cache_wrapper):
            self._cached(name, value.__wrapped__)
        else:
            raise _unknown(name)

    def _cached(self, name: str, function: Any) -> None:
        """A cache is no hidden state as long as it holds only numbers."""
        if self._first_time((name, function)):
            outer = self._effects, self._unexplained, self._seen
            self._effects, self._unexplained, self._seen = set(), set(), {(name, function): None}
            self._escapes(name, function)
            if self._effects or self._unexplained:
                raise _Open(f"{name} has a cache, which may keep more than numbers")
            self._effects, self._unexplained, self._seen = outer
            self.remembering_helper = name


def _part(name: str, whole: Any, attribute: str) -> Any:
    """An attribute of a module, a class or a plain object, if reading it runs no code."""
    if isinstance(whole, ModuleType) and hasattr(whole, attribute):
        return getattr(whole, attribute)
    found = inspect.getattr_static(whole, attribute, _part)
    if isinstance(found, staticmethod):
        return found.__func__
    unbound = isinstance(whole, type) or attribute in getattr(whole, "__dict__", ())
    if found is _part or attribute.endswith("__") or (hasattr(found, "__get__") and not unbound):
        raise _unknown(name)
    return found


def _has_no_order(value: Any) -> bool:
    """Python goes through a set of anything but numbers in another order each time it starts."""
    return isinstance(value, set | frozenset) and not all(isinstance(n, Number) for n in value)


def _unordered(name: str) -> _Open:
    return _Open(f"it may go through {name}, whose order is left to chance; make it a tuple")


def _unknown(name: str) -> _Open:
    return _Open(f"it uses {name}, which may have a memory or chance of its own")
