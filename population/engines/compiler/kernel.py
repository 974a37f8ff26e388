"""Turning a bound learner's `_run` method into machine code, cached on disk under its digest."""

import hashlib
import logging
import re
import threading
from functools import cache
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core import errors, event
from numba.extending import overload_method, register_model
from numpy.typing import NDArray

from population.engines.binding import Binding
from population.engines.compiler.caching import keep_on_disk
from population.engines.compiler.inlining import INLINE
from population.engines.compiler.lowering import (
    Child,
    ChildModel,
    Column,
    Layout,
    attacher,
    shared_type,
)
from population.engines.compiler.twins import TWINS
from population.engines.programs import NotCompilable
from population.engines.reading import Reading, attributes_read, from_library, outside_values

log = logging.getLogger("triggerlab")

_WORDS = types.Array(types.int64, 1, "C")
_SIGNATURE = types.int64(_WORDS, _WORDS, types.int64, types.int64, types.int64)
_compiled: dict[str, Any] = {}
_announced: set[str] = set()
_lock = threading.Lock()
attach: Any = None
"""Each copy of `_entry` gets its own."""


def _entry(shared: Any, memory: Any, first: int, second: int, third: int) -> Any:
    return attach(shared, memory)._run(first, second, third)


class Settings(NamedTuple):
    """`words` holds the addresses of tables, which `kept` keeps from being freed."""

    words: NDArray[np.int64]
    kept: dict[str, Any]


class Kernel:
    """A bound learner, compiled. Call it with `settings`, a `memory` and `_run`'s arguments.

    Learners lie in blocks of `_lanes`, a constant of the binding, and a block's columns lie
    `_stride` words apart.
    """

    def __init__(self, binding: Binding) -> None:
        self.binding = binding
        self.lanes = binding.constants.get("_lanes", 1)
        self.stride = binding.constants.get("_stride", 1)
        reading = Reading(binding, ["_run", "_rule_width"])
        if reading.obstacle:
            raise NotCompilable(reading.obstacle)
        if reading.prints:
            raise NotCompilable("it prints")
        self._places: dict[str, tuple[Any, int]] = {}
        words = 0
        for name in reading.shared:
            if (kind := shared_type(binding.shared[name])) is not None:
                self._places[name] = kind, words
                words += 2 if isinstance(kind, Column) else 1
        self._words = words
        digest = hashlib.sha256((reading.digest + _own_digest()).encode()).hexdigest()[:24]
        with _lock:
            if digest not in _compiled:
                fields, sizes = binding.fields, (self.stride, binding.rule_width, binding.width)
                layout = Layout(*sizes, fields, reading.constants, self._places, words)
                _compiled[digest] = _compile(reading, layout, digest)
        self._function = _compiled[digest]
        if isinstance(self._function, str):
            raise NotCompilable(self._function)

    def settings(self, **changes: Any) -> Settings:
        """The shared values as compiled code reads them."""
        words = np.zeros(self._words, dtype=np.int64)
        for name, (kind, offset) in self._places.items():
            value = changes.get(name, self.binding.shared[name])
            if isinstance(kind, Column):
                words[offset : offset + 2] = value.ctypes.data, len(value)
            else:
                (words.view(np.float64) if kind == types.float64 else words)[offset] = value
        return Settings(words, changes)

    def memory(self, learners: int) -> NDArray[np.int64]:
        """Room for so many learners before `begin`, indexed by block, column and lane."""
        shape = (-(-learners // self.lanes), self.binding.width, self.stride)
        spare = np.empty(np.prod(shape) + 8, dtype=np.int64)
        aligned = spare[-spare.ctypes.data % 64 // 8 :][: np.prod(shape)].reshape(shape)
        aligned[:] = self.binding.initial_words()[:, None]
        return aligned

    def __call__(self, settings: Settings, memory: NDArray[np.int64], *arguments: int) -> int:
        return int(self._function(settings.words, memory.reshape(-1), *arguments))


@cache
def _own_digest() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


class _Copier:
    """Makes Numba its own copies of a rule's functions, with the values that they read frozen.

    Numba remembers what it compiled for a function object, even after a global has changed. A copy
    for each digest leaves it nothing stale to remember.
    """

    def __init__(self, digest: str) -> None:
        self.digest = digest
        self.helpers: dict[FunctionType, Any] = {}

    def copy(self, function: FunctionType) -> FunctionType:
        code = function.__code__
        scope = {"__name__": __name__, "__builtins__": __builtins__}
        cells = tuple(CellType(None) for _ in code.co_freevars)
        twin = FunctionType(code, scope, function.__name__, function.__defaults__, cells)
        twin.__qualname__ = f"{function.__qualname__}_{self.digest}"
        self.helpers[function] = numba.njit(twin, **INLINE)
        for name, value in outside_values(function).items():
            translated = self.translate(value, attributes_read(function))
            if name in code.co_freevars:
                cells[code.co_freevars.index(name)].cell_contents = translated
            else:
                scope[name] = translated
        return twin

    def translate(self, value: Any, attributes: tuple[str, ...]) -> Any:
        value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType):
            value = TWINS.get(value, value)
        if from_library(value):
            return value
        if isinstance(value, FunctionType):
            if value not in self.helpers:
                self.copy(value)
            return self.helpers[value]
        if isinstance(value, ModuleType | type):
            stand_in = ModuleType(f"{value.__name__}_{self.digest}_{len(self.helpers)}")
            for name in attributes:
                if hasattr(value, name):
                    rest = tuple(other for other in attributes if other != name)
                    setattr(stand_in, name, self.translate(getattr(value, name), rest))
            return stand_in
        return value


class _Announcer(event.Listener):
    """Says once that the wait is for the compiler. Nothing is said when the disk cache hits."""

    def __init__(self, name: str) -> None:
        self.name = name

    def on_start(self, _: Any) -> None:
        if self.name not in _announced:
            _announced.add(self.name)
            log.info("Compiling %s; later runs reuse this.", self.name)

    def on_end(self, _: Any) -> None:
        pass


def _compile(reading: Reading, layout: Layout, digest: str) -> Any:
    """The compiled entry point or, if Numba refuses the rule, its reason in one line."""
    kind = type(f"Learner_{digest}", (Child,), {"layout": layout})
    register_model(kind)(ChildModel)
    copier = _Copier(digest)
    for name, method in reading.methods.items():
        _add_method(kind, name, copier.copy(method))
    entry = copier.copy(_entry)  # type: ignore[arg-type]
    entry.__globals__["attach"] = attacher(kind())
    dispatcher = numba.njit(entry, nogil=True, no_cfunc_wrapper=True)
    keep_on_disk(dispatcher)
    try:
        with event.install_listener("numba:compile", _Announcer(reading.binding.learner.name)):
            dispatcher.compile(_SIGNATURE)
    except (errors.NumbaError, errors.UnsupportedBytecodeError, NotImplementedError) as error:
        log.debug("%s", error)
        return _reason(str(error))
    dispatcher.disable_compile()
    return dispatcher


def _add_method(kind: type, name: str, function: FunctionType) -> None:
    def typer(*arguments: Any, **keywords: Any) -> Any:
        return function

    typer.__signature__ = numba.core.utils.pysignature(function)  # type: ignore[attr-defined]
    overload_method(kind, name, jit_options=INLINE, strict=False, prefer_literal=False)(typer)


_WRAPPING = re.compile(
    r"Failed in|- Resolution failure|No implementation of function Function\(<function _add_method"
    r"|>>> typer|There are \d|- Of which|Overload in|With argument|Rejected as|$"
)


def _reason(message: str) -> str:
    """The innermost cause in one of Numba's long messages, and the line that it points at."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", message)
    lines = (re.sub(r"^\w*Error: ", "", line.strip()) for line in message.splitlines())
    cause, detail, *_ = *(line for line in lines if not _WRAPPING.match(line)), "", ""
    if detail.startswith(">>>"):
        cause = f"Numba has no {detail[4:]}"
    if "'super'" in cause:
        cause = "it uses super(); write Parent.method(self, ...) instead"
    cause = re.sub(r"(of type )?Learner_[0-9a-f]+", "of self", cause).rstrip(":.")[:200]
    place = re.search(r'File "(.+?)", line (\d+)', message)
    return f"{cause} ({Path(place[1]).name}, line {place[2]})" if place else cause
