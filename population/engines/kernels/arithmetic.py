"""Python's arithmetic in compiled code: the very same result, or else the kernel gives up.

Machine words overflow where Python's numbers grow, and C gives `nan` where Python raises an error.
Also, Numba makes a variable a fraction if it ever holds one, where Python may hold a whole number
in it. A rule with such a variable is *loose*, and is exact only below 2**53.
"""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from population.engines.kernels.internals import give_up_if
from population.engines.kernels.sequences import TEXT, WHOLE, WORD
from population.engines.kernels.signals import LOOSE_SYMBOL, STOP_SYMBOL

EXACT = 2**53
"""Up to here, every whole number is also a fraction."""
LARGEST_EXACT = float(EXACT - 1)
REAL = ir.DoubleType()
NUMBERS = (*WHOLE, types.Float)
COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
BITWISE = (operator.and_, operator.or_, operator.xor)
_EQUALITY = (operator.eq, operator.ne)
_GROWING = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_SHIFTS = (operator.lshift, operator.rshift)
_DIVISIONS = (operator.floordiv, operator.mod)
_IN_C = "acos asin atan cos cosh erf erfc exp expm1 log10 log1p log2 sin sinh sqrt tan tanh".split()


def _outside(builder: Any, name: str) -> Any:
    return builder.module.globals.get(name) or ir.GlobalVariable(builder.module, WORD, name)


def _within(builder: Any, number: Any, least: float, most: float) -> Any:
    size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [REAL]), [number])
    above, below = (
        builder.fcmp_ordered(s, size, REAL(n)) for s, n in ((">=", least), ("<=", most))
    )
    return builder.and_(above, below)


def _if_loose(context: Any, builder: Any, condition: Any) -> None:
    loose = builder.trunc(builder.load(_outside(builder, LOOSE_SYMBOL)), ir.IntType(1))
    give_up_if(context, builder, builder.and_(loose, condition))


def _real(context: Any, builder: Any, number: Any, kind: Any) -> Any:
    """A number as a fraction that is known to be equal to it."""
    real = context.cast(builder, number, kind, types.float64)
    if isinstance(kind, types.Float):
        _if_loose(context, builder, _within(builder, real, EXACT, 2.0**63))
    elif isinstance(kind, types.Integer):
        shifted = builder.add(number, WORD(EXACT))
        give_up_if(context, builder, builder.icmp_unsigned(">", shifted, WORD(2 * EXACT)))
    return real


def _allowed(operation: Any, kinds: tuple[Any, ...], strict: bool) -> bool:
    if operation in (operator.eq, operator.ne) and kinds == (TEXT, TEXT):
        return True
    if not all(isinstance(kind, NUMBERS) for kind in kinds):
        return False
    if operation in (*COMPARISONS, operator.not_):
        return True
    if operation in (*BITWISE, *_SHIFTS, operator.invert):
        if not all(isinstance(kind, WHOLE) for kind in kinds):
            return False
    elif operation not in (*_GROWING, *_DIVISIONS, operator.truediv, operator.neg, operator.pos):
        return False
    # For NumPy, True + True is True. Numba's ~True is False, and Python's is -2.
    truths = all(isinstance(kind, types.Boolean) for kind in kinds)
    return operation in BITWISE or not (truths and (strict or operation is operator.invert))


def _check_whole(context: Any, builder: Any, operation: Any, a: Any, b: Any = None) -> None:
    if operation in _GROWING:
        outcome = getattr(builder, f"s{_GROWING[operation]}_with_overflow")(a, b)
        give_up_if(context, builder, builder.extract_value(outcome, 1))
    elif operation in _SHIFTS:
        give_up_if(context, builder, builder.icmp_unsigned(">", b, WORD(63)))
        if operation is operator.lshift:
            back = builder.ashr(builder.shl(a, b), b)
            give_up_if(context, builder, builder.icmp_signed("!=", back, a))
    elif operation in (*_DIVISIONS, operator.neg):
        give_up_if(context, builder, builder.icmp_signed("==", a, WORD(-(2**63))))


@cache
def guard(operation: Any, strict: bool) -> Any:
    """What has to hold of its operands for Numba's operator to give Python's result.

    `strict` is for a rule whose numbers may be NumPy's.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = list(zip(args, signature.args, strict=True))
        if operation is operator.truediv or types.float64 in signature.args:
            reals = [_real(context, builder, *each) for each in pairs]
            if operation in _GROWING:
                outcome = getattr(builder, f"f{_GROWING[operation]}")(*reals)
                small = builder.and_(*(_within(builder, each, 0, EXACT) for each in reals))
                _if_loose(
                    context, builder, builder.and_(small, _within(builder, outcome, EXACT, 1e99))
                )
        elif all(isinstance(each, WHOLE) for each in signature.args):
            words = (context.cast(builder, *each, types.int64) for each in pairs)
            _check_whole(context, builder, operation, *words)
        return context.get_dummy_value()

    def typed(*kinds: Any) -> Any:
        kinds = tuple(map(types.unliteral, kinds))
        treelets = all(
            isinstance(kind, types.BaseTuple) and all(isinstance(each, WHOLE) for each in kind)
            for kind in kinds
        )
        allowed = operation in _EQUALITY if treelets else _allowed(operation, kinds, strict)
        return (types.none(*kinds), generate) if allowed else None

    unary = operation in (operator.neg, operator.pos, operator.invert, operator.not_)
    return intrinsic((lambda _, a: typed(a)) if unary else (lambda _, a, b: typed(a, b)))


@intrinsic
def turn(_: Any) -> Any:
    """One more turn of a loop. Short loops do not look for the stop signal, and so vectorise."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            builder.store(WORD(0), turns := builder.alloca(WORD))
        builder.store(count := builder.add(builder.load(turns), WORD(1)), turns)
        with builder.if_then(builder.icmp_unsigned(">", count, WORD(64)), likely=False):
            stop = builder.load_atomic(_outside(builder, STOP_SYMBOL), "monotonic", 8)
            give_up_if(context, builder, builder.icmp_signed("!=", stop, WORD(0)))
        return context.get_dummy_value()

    return types.none(), generate


def _in_c(name: str) -> Any:
    """The C library's function, which is the one that Python calls. Its result must be finite."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        reals = [_real(context, builder, *each) for each in zip(args, signature.args, strict=True)]
        kind = ir.FunctionType(REAL, [REAL] * len(args))
        function = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
        function.attributes.add("nobuiltin")  # LLVM would put x * x for pow(x, 2), and so on.
        outcome = builder.call(function, reals)
        give_up_if(
            context, builder, builder.not_(_within(builder, outcome, 0, 1.7976931348623157e308))
        )
        return outcome

    def typed(*kinds: Any) -> Any:
        numbers = all(isinstance(kind, NUMBERS) for kind in kinds)
        return (types.float64(*map(types.unliteral, kinds)), generate) if numbers else None

    return intrinsic((lambda _, x, y: typed(x, y)) if name == "pow" else (lambda _, x: typed(x)))


IN_C: dict[Any, Any] = {getattr(math, name): _in_c(name) for name in (*_IN_C, "pow")}
_log = _in_c("log")


@intrinsic
def _truncated(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(number, types.Float):
            give_up_if(context, builder, builder.not_(_within(builder, args[0], 0, EXACT - 1)))
        return context.cast(builder, args[0], number, types.int64)

    return (types.int64(number), generate) if isinstance(number, NUMBERS) else None


@intrinsic
def _plain_range(_: Any, start: Any, stop: Any, step: Any) -> Any:
    signature = _.resolve_function_type(range, (types.int64,) * 3, {})
    return signature, lambda context, builder, _, args: context.get_function(range, signature)(
        builder, args
    )


# The rest is plain Python, which is compiled with checks like any rule.


def real_power(base: float, exponent: float) -> float:
    power = math.pow(base, exponent)
    if abs(power) > LARGEST_EXACT and base % 1 == 0 and exponent % 1 == 0:
        raise OverflowError  # These may be whole numbers, whose power Python has exactly.
    return power


def _whole_power(base: int, exponent: int) -> int:
    if not 0 <= exponent < 64:
        raise OverflowError
    power = 1
    for _ in range(exponent):
        power *= base
    return power


def _contains(items: Any, item: Any) -> bool:
    if item != item:
        raise ValueError  # Python finds a nan in a list only if it is the same object.
    for index in range(len(items)):
        if items[index] == item:
            return True
    return False


def _floor(number: float) -> int:
    return int(number) - (number < int(number))


def _round(number: float) -> int:
    low = math.floor(number)
    return low + (number > low + 0.5 or (number == low + 0.5 and low % 2 == 1))


def _as_float(number: float) -> float:
    return number * 1.0


def _named_float(text: str) -> float:
    if text != "inf" and text != "-inf":
        raise ValueError
    return math.inf if text == "inf" else -math.inf


def _extreme(better: Callable[[Any, Any], bool]) -> dict[int, Any]:
    def of_two(first: Any, second: Any) -> Any:
        return second if better(second, first) else first

    def of_list(items: Any) -> Any:
        best = items[0]
        for index in range(1, len(items)):
            best = of_two(best, items[index])
        return best

    return {1: of_list, 2: of_two, 3: lambda a, b, c: of_two(of_two(a, b), c)}


def _range(start: int, stop: int, step: int) -> Any:
    # Subtracting checks that the length fits a word, and | that all are whole numbers.
    return _plain_range(start, stop, step if (stop - start) | step else 0)


def _always(implementation: Any) -> Callable[..., Any]:
    return lambda *_: implementation


def _float(*kinds: Any) -> Any:
    return _named_float if kinds == (TEXT,) else _as_float


def _power(*kinds: Any) -> Any:
    return _whole_power if all(isinstance(kind, WHOLE) for kind in kinds) else real_power


def _by_count(implementations: dict[int, Any]) -> Callable[..., Any]:
    return lambda *kinds: implementations.get(len(kinds))


INTRINSICS: dict[Any, Any] = {int: _truncated, math.trunc: _truncated}
CHOOSERS: dict[Any, Callable[..., Any]] = {
    operator.pow: _power,
    pow: _power,
    float: _float,
    operator.contains: _always(_contains),
    abs: _always(lambda number: -number if number < 0 else number + 0),
    round: _by_count({1: _round}),
    divmod: _always(lambda a, b: (a // b, a % b)),
    max: _by_count(_extreme(lambda a, b: a > b)),
    min: _by_count(_extreme(lambda a, b: a < b)),
    range: _by_count(
        {
            1: lambda stop: _plain_range(0, stop | 0, 1),
            2: lambda start, stop: _range(start, stop, 1),
            3: _range,
        }
    ),
    math.log: _by_count({1: lambda x: _log(x), 2: lambda x, base: _log(x) / _log(base)}),
    math.floor: _always(_floor),
    math.ceil: _always(lambda number: -math.floor(0 - number)),
    math.fabs: _always(lambda number: abs(number * 1.0)),
    math.isnan: _always(lambda number: number != number),
    math.isinf: _always(lambda number: abs(number) == math.inf),
    math.isfinite: _always(lambda number: abs(number) < math.inf),
}
"""For each function that a user's rule may call, what gives its stand-in for some types."""
