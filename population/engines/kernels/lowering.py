"""What `self` is in compiled code.

An object is a pointer to the first column of its lane, and a pointer to the shared words. Reading
`self.grammar` is a load at a constant offset, and reading a part changes only the type.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
)

from population import randomness
from population.engines.kernels.internals import AttributeTemplate
from population.engines.kernels.layout import Layout, Placed
from population.engines.kernels.sequences import WORD, Column, item_type, structure


class Object(types.Type):
    """The type of `self`. Each bound class has a subclass of its own, which holds its methods."""

    layout: Layout
    placed: Placed
    parts: dict[str, Any]
    constants: dict[str, Any]

    def __init__(self) -> None:
        super().__init__(type(self).__name__)

    def settable(self, name: str) -> Any:
        """The type of a number in the state, or None for any other attribute."""
        field = self.placed.binding.fields.get(name)
        return item_type(np.result_type(field.initial)) if field and field.length is None else None

    def attribute(self, typing: Any, name: str) -> Any:
        if field := self.placed.binding.fields.get(name):
            item = item_type(np.result_type(field.initial))
            stored = np.result_type(field.initial, 0)
            return item if field.length is None else Column(stored, 1, self.layout.stride, item)
        if slot := self.placed.slots.get(name):
            return Column(slot.dtype, slot.ndim) if slot.ndim else item_type(slot.dtype)
        if name in self.constants:
            return typing.resolve_value_type(self.constants[name])
        return self.parts.get(name)


class ObjectModel(models.StructModel):
    def __init__(self, manager: Any, kind: Object) -> None:
        pointer = types.CPointer(types.int64)
        super().__init__(manager, kind, [("state", pointer), ("shared", pointer)])


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Object

    def generic_resolve(self, owner: Object, name: str) -> Any:
        return owner.attribute(self.context, name)


def _word(builder: Any, value: Any, member: int, offset: int) -> Any:
    return builder.gep(builder.extract_value(value, member), [WORD(offset)], inbounds=True)


def _as(builder: Any, address: Any, kind: Any) -> Any:
    return (
        builder.bitcast(address, ir.DoubleType().as_pointer()) if kind == types.float64 else address
    )


@lower_getattr_generic(Object)
def _get_attribute(context: Any, builder: Any, owner: Object, value: Any, name: str) -> Any:
    kind, placed = owner.attribute(context.typing_context, name), owner.placed
    if name in placed.columns:
        address = _word(builder, value, 0, placed.columns[name] * owner.layout.stride)
        if isinstance(kind, Column):
            return structure(
                context, builder, kind, address, WORD(placed.binding.fields[name].length)
            )
    elif slot := placed.slots.get(name):
        address, *sizes = (_word(builder, value, 1, slot.offset + n) for n in range(1 + slot.ndim))
        if sizes:
            items = builder.inttoptr(builder.load(address), WORD.as_pointer())
            return structure(context, builder, kind, items, *map(builder.load, sizes))
    elif name in owner.constants:
        return context.get_constant_generic(builder, kind, owner.constants[name])
    else:
        return value
    loaded = builder.load(_as(builder, address, kind))
    return builder.icmp_signed("!=", loaded, WORD(0)) if kind == types.boolean else loaded


@lower_setattr_generic(Object)
def _set_attribute(context: Any, builder: Any, signature: Any, args: Any, name: str) -> Any:
    owner, kind = signature.args
    address = _word(builder, args[0], 0, owner.placed.columns[name] * owner.layout.stride)
    stored = builder.zext(args[1], WORD) if kind == types.boolean else args[1]
    builder.store(stored, _as(builder, address, kind))


def attacher(root: Object) -> Any:
    """`attach(shared, memory)`, which gives the first object in `memory`."""

    @intrinsic
    def attach(_: Any, shared: Any, memory: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            # A copy on the stack can alias nothing, so LLVM keeps the shared words in registers.
            words = root.layout.shared_words
            with builder.goto_entry_block():
                copy = builder.alloca(WORD, words)
            for word in map(WORD, range(words)):
                builder.store(builder.load(builder.gep(args[0], [word])), builder.gep(copy, [word]))
            return structure(context, builder, root, args[1], copy)

        return root(shared, memory), generate

    return attach


@intrinsic
def beside(_: Any, thing: Any, words: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        state = builder.gep(builder.extract_value(args[0], 0), [args[1]], inbounds=True)
        return builder.insert_value(args[0], state, 0)

    return thing(thing, types.int64), generate


@intrinsic
def words_of(_: Any, thing: Any) -> Any:
    kept, kind = thing.placed.kept, Column(np.int64, 1, thing.layout.stride)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = _word(builder, args[0], 0, kept.start * kind.stride)
        return structure(context, builder, kind, first, WORD(len(kept)))

    return kind(thing), generate


def _kept(builder: Any, thing: Object, value: Any) -> list[Any]:
    return [_word(builder, value, 0, column * thing.layout.stride) for column in thing.placed.kept]


@intrinsic
def snapshot(_: Any, thing: Any) -> Any:
    kind = types.UniTuple(types.int64, len(thing.placed.kept))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_tuple(
            builder, kind, list(map(builder.load, _kept(builder, thing, *args)))
        )

    return kind(thing), generate


@intrinsic
def undo_if(_: Any, condition: Any, thing: Any, before: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for column, address in enumerate(_kept(builder, thing, args[1])):
            old = builder.extract_value(args[2], column)
            builder.store(builder.select(args[0], old, builder.load(address)), address)
        return context.get_dummy_value()

    return types.none(types.boolean, thing, before), generate


def save_state(holder: Any, words: Any, at: int) -> None:
    state = words_of(holder.child)
    for column in range(len(state)):
        words[at + column] = state[column]


def load_state(holder: Any, words: Any, at: int) -> None:
    state = words_of(holder.child)
    for column in range(len(state)):
        state[column] = words[at + column]


# Numba takes signed overflow to be impossible, so the generator is written in LLVM's own words.


@intrinsic
def following(_: Any, position: Any, steps: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(args[0], builder.mul(args[1], WORD(randomness.GOLDEN)))

    return types.int64(types.int64, types.int64), generate


@intrinsic
def draw(_: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (z,) = args
        for shift, mixer in zip((30, 27), randomness.MIXERS, strict=True):
            z = builder.mul(builder.xor(z, builder.lshr(z, WORD(shift))), WORD(mixer))
        return builder.xor(z, builder.lshr(z, WORD(31)))

    return types.int64(types.int64), generate


@intrinsic
def fraction(_: Any, half: Any) -> Any:
    """The bits become the mantissa of a number in [1, 2): AVX2 cannot convert 64-bit integers."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.or_(builder.shl(args[0], WORD(20)), WORD(0x3FF << 52))
        return builder.fsub(builder.bitcast(bits, ir.DoubleType()), ir.DoubleType()(1.0))

    return types.float64(types.int64), generate
