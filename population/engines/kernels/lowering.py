"""What `self`, its lists and its texts are in compiled code.

An object is a pointer to the first column of its lane, and a pointer to the shared words. Reading
`self.grammar` is a load at a constant offset, and reading a part changes only the type.
"""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from population import randomness
from population.engines.kernels.internals import AttributeTemplate, give_up_if, lower_constant
from population.engines.kernels.layout import Layout, Placed, text_code

WORD = ir.IntType(64)
WHOLE = (types.Integer, types.Boolean)


class TextType(types.Type):
    """A text, as its `text_code`."""


TEXT = TextType("text")
register_model(TextType)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))
for _operation, _sign in ((operator.eq, "=="), (operator.ne, "!=")):
    type_callable(_operation)(lambda _: lambda a, b: types.boolean if a == b == TEXT else None)
    lower_builtin(_operation, TextType, TextType)(
        lambda _, builder, __, pair, sign=_sign: builder.icmp_signed(sign, *pair)
    )


def _item_type(dtype: np.dtype[Any]) -> Any:
    return {"b": types.boolean, "f": types.float64, "U": TEXT}.get(dtype.kind, types.int64)


class Column(types.Type):
    """A list in a child's state, or a table: `stride` items apart, with every index checked."""

    def __init__(self, dtype: Any, ndim: int = 1, stride: int = 1, item: Any = None) -> None:
        self.dtype_, self.ndim, self.stride = np.dtype(dtype), ndim, stride
        self.item = item or _item_type(self.dtype_)
        packed = {"b": np.uint8, "U": np.int64}.get(self.dtype_.kind, dtype)
        self.stored = from_dtype(np.dtype(packed))
        super().__init__(f"list of {self.item} ({self.stored}, {ndim}-D, every {stride})")

    def without(self, dimensions: int) -> Any:
        """The type that so many indexes leave."""
        return self.item if dimensions == self.ndim else Column(self.dtype_, self.ndim - dimensions)


@register_model(Column)
class _ColumnModel(models.StructModel):
    def __init__(self, manager: Any, column: Column) -> None:
        sizes = [(f"size{n}", types.int64) for n in range(column.ndim)]
        super().__init__(manager, column, [("items", types.CPointer(column.stored)), *sizes])


def _struct(context: Any, builder: Any, kind: Any, pointer: Any, *rest: Any) -> Any:
    whole = context.get_value_type(kind)(ir.Undefined)
    members = builder.bitcast(pointer, whole.type.elements[0]), *rest
    return reduce(lambda w, each: builder.insert_value(w, *each[::-1]), enumerate(members), whole)


@dataclass(frozen=True, eq=False)
class Literal:
    """A text or an array that is compiled in."""

    content: Any


@typeof_impl.register(Literal)
def _type_of_literal(literal: Literal, _: Any) -> Any:
    content = literal.content
    return TEXT if isinstance(content, str) else Column(content.dtype, content.ndim)


@lower_constant(TextType)
def _constant_text(context: Any, builder: Any, kind: Any, literal: Literal) -> Any:
    return WORD(text_code(literal.content))


@lower_constant(Column)
def _constant_column(context: Any, builder: Any, kind: Column, literal: Literal) -> Any:
    content = bytearray(literal.content.tobytes())
    array = ir.ArrayType(ir.IntType(8), len(content))
    data = ir.GlobalVariable(builder.module, array, builder.module.get_unique_name("table"))
    data.initializer, data.global_constant, data.linkage = array(content), True, "internal"
    data.align = 8
    return _struct(context, builder, kind, data, *map(WORD, literal.content.shape))


type_callable(len)(lambda _: lambda column: types.int64 if isinstance(column, Column) else None)
lower_builtin(len, Column)(lambda _, builder, __, args: builder.extract_value(args[0], 1))


def _indexes(index: Any) -> tuple[Any, ...]:
    return tuple(index) if isinstance(index, types.BaseTuple) else (index,)


@type_callable(operator.getitem)
def _type_of_item(_: Any) -> Any:
    def typer(column: Any, index: Any) -> Any:
        indexes = _indexes(index)
        if isinstance(column, Column) and all(isinstance(each, WHOLE) for each in indexes):
            fits = len(indexes) <= column.ndim and (column.ndim > 1 or indexes == (index,))
            return column.without(len(indexes)) if fits and indexes else None
        return None

    return typer


@type_callable(operator.setitem)
def _type_of_setting(_: Any) -> Any:
    def typer(column: Any, index: Any, value: Any) -> Any:
        flat = isinstance(column, Column) and column.ndim == 1 and isinstance(index, WHOLE)
        return types.none if flat else None

    return typer


def _locate(context: Any, builder: Any, kinds: Any, column: Any, index: Any) -> list[Any]:
    """The address that an index leads to, and then the sizes of the dimensions that are left."""
    sizes = [builder.extract_value(column, n + 1) for n in range(kinds[0].ndim)]
    offset = WORD(0)
    for n, kind in enumerate(_indexes(kinds[1])):
        given = builder.extract_value(index, n) if isinstance(kinds[1], types.BaseTuple) else index
        given, inside = context.cast(builder, given, kind, types.int64), builder.block
        with builder.if_then(builder.icmp_unsigned(">=", given, sizes[0]), likely=False):
            from_end = builder.add(given, sizes[0])  # A negative index counts from the end.
            give_up_if(context, builder, builder.icmp_unsigned(">=", from_end, sizes[0]))
            wrapped = builder.block
        place = builder.phi(WORD)
        place.add_incoming(given, inside)
        place.add_incoming(from_end, wrapped)
        offset = builder.add(builder.mul(offset, sizes.pop(0)), place)
    offset = reduce(builder.mul, [*sizes, WORD(kinds[0].stride)], offset)
    return [builder.gep(builder.extract_value(column, 0), [offset], inbounds=True), *sizes]


@lower_builtin(operator.getitem, Column, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address, *sizes = _locate(context, builder, signature.args, *args)
    if sizes:
        return _struct(context, builder, signature.return_type, address, *sizes)
    stored, item = signature.args[0].stored, signature.return_type
    return context.cast(builder, builder.load(address), stored, stored if item == TEXT else item)


@lower_builtin(operator.setitem, Column, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (address,) = _locate(context, builder, signature.args, *args[:2])
    builder.store(
        context.cast(builder, args[2], signature.args[2], signature.args[0].stored), address
    )
    return context.get_dummy_value()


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
        return _item_type(np.result_type(field.initial)) if field and field.length is None else None

    def attribute(self, typing: Any, name: str) -> Any:
        if field := self.placed.binding.fields.get(name):
            item = _item_type(np.result_type(field.initial))
            stored = np.result_type(field.initial, 0)
            return item if field.length is None else Column(stored, 1, self.layout.stride, item)
        if slot := self.placed.slots.get(name):
            return Column(slot.dtype, slot.ndim) if slot.ndim else _item_type(slot.dtype)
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
            return _struct(
                context, builder, kind, address, WORD(placed.binding.fields[name].length)
            )
    elif slot := placed.slots.get(name):
        address, *sizes = (_word(builder, value, 1, slot.offset + n) for n in range(1 + slot.ndim))
        if sizes:
            items = builder.inttoptr(builder.load(address), WORD.as_pointer())
            return _struct(context, builder, kind, items, *map(builder.load, sizes))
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
            return _struct(context, builder, root, args[1], copy)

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
        return _struct(context, builder, kind, first, WORD(len(kept)))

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
