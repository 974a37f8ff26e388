"""What lists, tables and texts are in compiled code."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.extending import (
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from population.engines.kernels.internals import give_up_if, lower_constant
from population.engines.kernels.layout import coded, text_code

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


def item_type(dtype: np.dtype[Any]) -> Any:
    return {"b": types.boolean, "f": types.float64, "U": TEXT}.get(dtype.kind, types.int64)


class Column(types.Type):
    """A list in a child's state, or a table: `stride` items apart, with every index checked."""

    def __init__(self, dtype: Any, ndim: int = 1, stride: int = 1, item: Any = None) -> None:
        self.dtype_, self.ndim, self.stride = np.dtype(dtype), ndim, stride
        self.item = item or item_type(self.dtype_)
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


def structure(context: Any, builder: Any, kind: Any, pointer: Any, *rest: Any) -> Any:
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
    content = bytearray(coded(literal.content).tobytes())
    array = ir.ArrayType(ir.IntType(8), len(content))
    data = ir.GlobalVariable(builder.module, array, builder.module.get_unique_name("table"))
    data.initializer, data.global_constant, data.linkage = array(content), True, "internal"
    data.align = 8
    return structure(context, builder, kind, data, *map(WORD, literal.content.shape))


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
        return structure(context, builder, signature.return_type, address, *sizes)
    stored, item = signature.args[0].stored, signature.return_type
    return context.cast(builder, builder.load(address), stored, stored if item == TEXT else item)


@lower_builtin(operator.setitem, Column, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (address,) = _locate(context, builder, signature.args, *args[:2])
    builder.store(
        context.cast(builder, args[2], signature.args[2], signature.args[0].stored), address
    )
    return context.get_dummy_value()
