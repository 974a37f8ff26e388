"""Reading a rule's bytecode: what it uses, and a digest that changes whenever that does.

Bytecode rather than source, so that a rule typed at a prompt or in a notebook is read as well.
"""

import dis
import hashlib
import pickle
import sys
from collections.abc import Iterable
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from population.engines.binding import Binding

_LIBRARIES = {"numpy", "numba", "scipy", "pandas", *sys.stdlib_module_names}
_CHANCE = ("random", "_random", "secrets", "numpy.random", "time")


@lru_cache(maxsize=4096)
def _inspect(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...], frozenset[str], bytes]:
    """The globals and attributes that code reads, the attributes it assigns, and its content."""
    read: dict[str, None] = {}
    attributes: dict[str, None] = {}
    assigned = set()
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            read[instruction.argval] = None
        elif instruction.opname.endswith(("_ATTR", "_METHOD")) or "IMPORT" in instruction.opname:
            attributes[instruction.argval] = None
            if instruction.opname == "STORE_ATTR":
                assigned.add(instruction.argval)
    content = [code.co_code, repr((code.co_names, code.co_varnames, code.co_argcount)).encode()]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner = _inspect(constant)
            read |= dict.fromkeys(inner[0])
            attributes |= dict.fromkeys(inner[1])
            assigned |= inner[2]
            content.append(inner[3])
        else:
            ordered = sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
            content.append(repr(ordered).encode())
    digest = hashlib.sha256(b"\0".join(content)).digest()
    return tuple(read), tuple(attributes), frozenset(assigned), digest


def outside_values(function: FunctionType) -> dict[str, Any]:
    """The globals and closed-over variables that a function reads."""
    code, scope = function.__code__, function.__globals__
    values = {name: scope[name] for name in _inspect(code)[0] if name in scope}
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    return values | {name: cell.cell_contents for name, cell in cells if name != "__class__"}


def attributes_read(function: FunctionType) -> tuple[str, ...]:
    """The names that follow a dot anywhere in a function."""
    return _inspect(function.__code__)[1]


def home_of(value: object) -> str:
    """The name of the module that something comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None)
    return getattr(value, "__module__", None) or type(value if owner is None else owner).__module__


def from_library(value: object) -> bool:
    """Whether Numba should be handed this as it is, rather than a copy that we have read."""
    return home_of(value).partition(".")[0] in _LIBRARIES


class Reading:
    """All that some methods of a bound learner can reach.

    `obstacle` says why the declared state does not determine the rule's next move, if it does not.
    Such a rule runs only on Mesa, and nothing can be proved about it.
    """

    def __init__(self, binding: Binding, entries: Iterable[str]) -> None:
        self.binding = binding
        self.methods: dict[str, FunctionType] = {}
        self.constants: dict[str, Any] = {}
        self.shared: list[str] = []
        self.obstacle = ""
        self.prints = False
        self._seen: set[object] = set()
        self._hash = hashlib.sha256(repr(list(binding.fields.values())).encode())
        for name in entries:
            self._attribute(name)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _attribute(self, name: str) -> None:
        binding = self.binding
        if name in self._seen or name in binding.fields:
            return
        self._seen.add(name)
        if name in binding.constants:
            self.constants[name] = binding.constants[name]
            self._note(name, self.constants[name])
        elif name in binding.shared:
            value = binding.shared[name]
            self.shared.append(name)
            self._note(name, type(value), getattr(value, "dtype", ""), getattr(value, "ndim", ""))
            if name in binding.hidden_state:
                self._undeclared(name)
            elif isinstance(value, FunctionType):
                self._value(value, ())
            self._watch_for_chance(value)
        elif hasattr(binding.cls, name):
            value = getattr(binding.cls, name)
            self._note(name)
            if isinstance(value, FunctionType):
                self.methods[name] = value
            else:
                self.constants[name] = value
            self._value(value.fget if isinstance(value, property) else value, ())

    def _function(self, function: FunctionType) -> None:
        if function in self._seen:
            return
        self._seen.add(function)
        _, attributes, assigned, content = _inspect(function.__code__)
        self._hash.update(content)
        self._note(function.__defaults__, function.__kwdefaults__)
        for name in sorted(assigned - self.binding.fields.keys()):
            self._undeclared(name)
        if "random" in attributes:
            self.obstacle = "it takes chance from `random`, not from self.choose or self.coin"
        self.prints |= "print" in function.__code__.co_names
        for name in attributes:
            self._attribute(name)
        if "super" in function.__code__.co_names:
            for base in self.binding.cls.__mro__:
                self._value(base, attributes)
        for name, value in outside_values(function).items():
            self._note(name)
            self._value(value, attributes)

    def _value(self, value: Any, attributes: tuple[str, ...]) -> None:
        value = getattr(value, "py_func", value)
        self._watch_for_chance(value)
        if isinstance(value, FunctionType | ModuleType | type) and from_library(value):
            self._note(home_of(value), value.__name__)
        elif isinstance(value, FunctionType):
            self._note(value.__qualname__)
            self._function(value)
        elif isinstance(value, ModuleType | type):
            for name in attributes:
                if hasattr(value, name) and (value, name) not in self._seen:
                    self._seen.add((value, name))
                    self._note(name)
                    self._value(getattr(value, name), attributes)
        elif isinstance(value, int | float | str | None):
            self._note(value)
        else:
            try:
                self._hash.update(pickle.dumps(value))
            except Exception:  # Numba cannot freeze such a value either.
                self._note(type(value))

    def _undeclared(self, name: str) -> None:
        self.obstacle = f"it keeps self.{name}, which is not declared with state()"

    def _watch_for_chance(self, value: object) -> None:
        home = home_of(value)
        if any(home == module or home.startswith(module + ".") for module in _CHANCE):
            self.obstacle = f"it takes chance from `{home}`, not from self.choose or self.coin"
