"""The few functions whose compiled form has to be written apart from their Python form."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from population import randomness
from population.engines import binding, blocks
from population.engines.compiler import lowering
from population.engines.compiler.lowering import WORD


# Numba takes signed overflow to be impossible, so the generator is written in LLVM's own words.
@intrinsic
def _following(_: Any, position: Any, steps: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(args[0], builder.mul(args[1], WORD(randomness.GOLDEN)))

    return types.int64(types.int64, types.int64), generate


@intrinsic
def _draw(_: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (z,) = args
        for shift, mixer in zip((30, 27), randomness.MIXERS, strict=True):
            z = builder.mul(builder.xor(z, builder.lshr(z, WORD(shift))), WORD(mixer))
        return builder.xor(z, builder.lshr(z, WORD(31)))

    return types.int64(types.int64), generate


@intrinsic
def _fraction(_: Any, half: Any) -> Any:
    """The bits become the mantissa of a number in [1, 2): AVX2 cannot convert 64-bit integers."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.or_(builder.shl(args[0], WORD(20)), WORD(0x3FF << 52))
        return builder.fsub(builder.bitcast(bits, ir.DoubleType()), ir.DoubleType()(1.0))

    return types.float64(types.int64), generate


def _save_state(child: Any, words: Any, at: int) -> None:
    for column in range(child._rule_width):
        words[at + column] = blocks.words_of(child)[column]


def _load_state(child: Any, words: Any, at: int) -> None:
    for column in range(child._rule_width):
        blocks.words_of(child)[column] = words[at + column]


TWINS: dict[Any, Any] = {
    randomness.following: _following,
    randomness.draw: _draw,
    randomness.fraction: _fraction,
    binding.save_state: _save_state,
    binding.load_state: _load_state,
    blocks.beside: lowering.beside,
    blocks.words_of: lowering.words_of,
    blocks.in_registers: lowering.in_registers,
    blocks.snapshot: lowering.snapshot,
    blocks.undo_if: lowering.undo_if,
}
