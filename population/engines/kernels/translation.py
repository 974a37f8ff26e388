"""Handing Numba a bound class: its methods, and a stand-in for every value that they read.

Numba sees only what is given a stand-in here. So a user's rule compiles only where each step is
known to give Python's result.
"""

import builtins
import inspect
import linecache
import operator
from collections.abc import Callable
from itertools import count
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NoReturn

import numba
import numpy as np
from numba import types
from numba.extending import overload, overload_attribute, overload_method, register_model

from population import randomness
from population.engines.kernels import arithmetic, columns, internals, lowering, machine
from population.engines.kernels.layout import Layout, Placed
from population.engines.kernels.lowering import Object, ObjectModel
from population.engines.kernels.sequences import Column, Literal, TextType
from population.engines.kernels.signals import GAVE_UP, NotCompilable
from population.engines.reach import Reach
from population.learners.binding import Rule

LONGEST_TUPLE = 32
_TWINS: dict[Any, Any] = {
    randomness.following: lowering.following,
    randomness.draw: lowering.draw,
    randomness.fraction: lowering.fraction,
    columns.beside: lowering.beside,
    columns.snapshot: lowering.snapshot,
    columns.undo_if: lowering.undo_if,
    columns.words_of: lowering.words_of,
    columns.save_state: lowering.save_state,
    columns.load_state: lowering.load_state,
}
_RANKS = (types.Boolean, types.Integer, types.Float)
_KINDS = ("a truth", "a whole number", "a fraction")
_HELD: tuple[Any, ...] = (
    Object,
    Column,
    TextType,
    types.NoneType,
    types.Function,
    types.Module,
)
_HELD += (types.BoundFunction, types.RangeType, types.SimpleIteratorType, types.Pair)
_numbers = count()


class Translation:
    """The compiling of one kernel. Numba remembers nothing from another, so no edit is missed."""

    turn = arithmetic.turn

    def __init__(self, layout: Layout, reach: Reach) -> None:
        self.layout, self.reach = layout, reach
        self.loose = False
        self._reason = ""
        self._line_unknown = False
        self._stand_ins: dict[Any, Any] = {}
        self._types: dict[Placed, Object] = {}
        self._options = {
            checked: {
                "pipeline_class": internals.pipeline(self, checked),
                "no_cpython_wrapper": True,
                "no_cfunc_wrapper": True,
            }
            for checked in (False, True)
        }

    def object_code(self) -> bytes:
        attach = lowering.attacher(self._type_of(self.layout.root))

        def entry(shared: Any, memory: Any, first: int, second: int, third: int) -> Any:
            try:
                return attach(shared, memory).run(first, second, third)
            except Exception:
                return GAVE_UP

        words = types.CPointer(types.int64)
        parameters = self.reach.rule.constants["parameters"]
        try:
            with machine.loops_kept_whole():
                function = numba.cfunc(types.int64(words, words, *[types.int64] * 3))(entry)
        except Exception as error:
            raise (NotCompilable(self._reason) if self._reason else error) from error
        return machine.assemble(
            function.inspect_llvm(), function.native_name, self.loose, parameters
        )

    def _type_of(self, placed: Placed) -> Object:
        if placed not in self._types:
            binding, reach = placed.binding, self.reach
            is_rule = isinstance(binding, Rule)
            # A judge does sums with whatever a rule answers.
            checked = not reach.tested and (is_rule or "verdicts" in binding.shared)
            constants = reach.constants if is_rule else binding.constants
            body = {
                "layout": self.layout,
                "placed": placed,
                "parts": {
                    n: self._type_of(self.layout.placed[p]) for n, p in binding.parts.items()
                },
                "constants": {name: self.value(each, checked) for name, each in constants.items()},
            }
            kind = type(f"Object{next(_numbers)}", (Object,), body)
            register_model(kind)(ObjectModel)
            for name, member in (reach.methods if is_rule else binding.attributes).items():
                if isinstance(member, property):
                    self._register(overload_attribute, (kind, name), member.fget, checked)
                elif isinstance(member, FunctionType) and not name.endswith("__"):
                    self._register(overload_method, (kind, name), member, checked)
            self._types[placed] = kind()
        return self._types[placed]

    def _register(
        self, how: Any, what: Any, function: Any, checked: bool, choose: Any = None
    ) -> None:
        def typer(*kinds: Any, **named: Any) -> Any:
            if choose:
                return None if named else choose(*kinds)
            code = function.__code__
            if code.co_exceptiontable or "super" in code.co_names:
                self.failed_in(function, None)
                return None
            return function

        if not choose:
            typer.__signature__ = inspect.signature(function, follow_wrapped=False)  # type: ignore[attr-defined]
        how(*what, jit_options=self._options[checked], strict=False, prefer_literal=False)(typer)

    def _stand_in(self, function: Any, checked: bool, choose: Any = None) -> Callable[..., Any]:
        if (function, checked) not in self._stand_ins:
            stand_in = self._stand_ins[function, checked] = lambda: None
            self._register(overload, (stand_in,), function, checked, choose)
        return self._stand_ins[function, checked]  # type: ignore[no-any-return]

    # Before Numba infers types

    def value(self, value: Any, checked: bool) -> Any:
        """What compiled code has in place of a global or a constant."""
        if isinstance(value, str):
            return Literal(value) if type(value) is str else _Unknown()
        if type(value) in (np.float64, np.int64, np.bool_):
            return value.item()
        if type(value) in (bool, int, float, type(None)) or value is bool or value is len:
            return value
        if type(value) in (tuple, list, frozenset, set, np.ndarray):
            return self._collection(value, checked)
        if isinstance(value, FunctionType):
            value = _TWINS.get(value, value)
        if isinstance(value, FunctionType):
            return self._stand_in(value, checked)
        if isinstance(value, type(lowering.draw)) or (not checked and _is_built_in(value)):
            return value
        if callable(value) and (twin := self._twin(value, checked)):
            return twin
        if isinstance(value, ModuleType | type) or not (callable(value) or isinstance(value, dict)):
            return _Namespace(value, lambda part: self.value(part, checked))
        return _Unknown()

    def _twin(self, function: Any, checked: bool) -> Any:
        for original, twin in (arithmetic.IN_C | arithmetic.INTRINSICS).items():
            if original is function:
                return twin
        choose = next((c for f, c in arithmetic.CHOOSERS.items() if f is function), None)
        return choose and self._stand_in(function, True, choose)

    def _collection(self, items: Any, checked: bool) -> Any:
        if isinstance(items, tuple | list) and len(items) <= LONGEST_TUPLE:
            translated = tuple(self.value(each, checked) for each in items)
            same = type(items) is tuple and all(map(operator.is_, items, translated))
            return items if same else translated
        if not isinstance(items, np.ndarray):  # A set becomes an array, which no `for` can take.
            alike = set(map(type, items)) in ({int}, {float}, {str})
            items = np.array(list(items) if alike else [None])
        known = items.dtype in (np.int64, np.float64, np.bool_) or items.dtype.kind == "U"
        return Literal(items) if known else _Unknown()

    def operator(self, operation: Any, negated: bool) -> Any:
        """A function in place of an operator, or None where `guard` is enough."""
        if (
            operation is operator.pow and negated
        ):  # As in 2 ** -n, which is a fraction unless n is 0.
            self.loose = True
            return self._stand_in(arithmetic.real_power, True)
        return self._twin(operation, True)

    def guard(self, operation: Any) -> Any:
        return arithmetic.guard(operation, self.reach.uses_numpy)

    # After

    def held(self, kind: Any, place: Any) -> None:
        kind = types.unliteral(kind)
        if isinstance(kind, types.BaseAnonymousTuple):
            for each in kind:
                self.held(each, place)
        elif not isinstance(kind, _HELD) and kind not in (
            types.int64,
            types.float64,
            types.boolean,
        ):
            self.refuse("it uses more than numbers", place)

    def stored(self, checked: bool, kept: Any, given: Any, place: Any) -> None:
        """Numba would convert in silence, where Python keeps what it is given."""
        if isinstance(kept, types.BaseTuple) and isinstance(given, types.BaseTuple):
            for pair in zip(kept, given, strict=True):
                self.stored(checked, *pair, place)
        elif isinstance(kept, _RANKS) and isinstance(given, _RANKS):
            to, of = (
                [isinstance(each, kind) for kind in _RANKS].index(True) for each in (kept, given)
            )
            if of > to or (of == 0 < to and checked and self.reach.uses_numpy):
                self.refuse(f"{_KINDS[of]} is put where {_KINDS[to]} is declared", place)
            self.loose |= of == 1 and to == 2
        elif kept is None or types.unliteral(kept) != types.unliteral(given):
            self.refuse("it replaces something that is not a number", place)

    def asked(self, owner: Any, place: Any) -> None:
        if not isinstance(owner, Object | types.Module):
            self.refuse("it uses a method of a number or a list", place)

    def indexed(self, index: Any, place: Any) -> None:
        if isinstance(index, types.Float) or (index == types.boolean and self.reach.uses_numpy):
            self.refuse("an index is not a whole number", place)

    def refuse(self, reason: str, place: Any) -> NoReturn:
        self._reason = self._reason or f"{reason} ({Path(place.filename).name}, line {place.line})"
        raise NotCompilable(self._reason)

    def failed_in(self, function: FunctionType, line: int | None) -> None:
        """Keep the innermost place in the user's own code at which compiling failed."""
        code = function.__code__
        wanted = not self._reason or (line and self._line_unknown)
        if wanted and not str(function.__module__).startswith("population."):
            self._line_unknown = not (line or code.co_exceptiontable or "super" in code.co_names)
            text = linecache.getline(code.co_filename, line or 0).strip()[:80]
            what = f"`{text}`" if text else f"its {function.__name__}()"
            if "super" in code.co_names:
                what = "super(), unlike Parent.method(self, ...),"
            where = f"{Path(code.co_filename).name}, line {line or code.co_firstlineno}"
            self._reason = f"{what} does not compile ({where})"


def _is_built_in(value: Any) -> bool:
    return getattr(builtins, getattr(value, "__name__", ""), None) is value


class _Unknown:
    """Numba has no type for this, so a rule that comes to use it is not compiled."""


class _Namespace(ModuleType):
    """A module, a class or a plain object, whose attributes get their stand-ins when asked for."""

    def __init__(self, original: Any, translate: Callable[[Any], Any]) -> None:
        super().__init__(f"namespace{next(_numbers)}")
        self.__original, self.__translate = original, translate

    def __getattr__(self, name: str) -> Any:
        if name.endswith("__"):
            raise AttributeError(name)
        setattr(self, name, found := self.__translate(getattr(self.__original, name)))
        internals.take_in_new_overloads()
        return found
