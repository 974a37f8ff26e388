"""What `self` is in compiled code.

Learners lie in blocks, one column per word of state, so that a loop over neighbouring learners can
be vectorised. `self` is a pointer to one learner's first column, and a pointer to the settings
that all share. Reading `self.grammar` becomes a load at a constant offset.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, typeof, types
from numba.core import cgutils, errors
from numba.core import ir as numba_ir
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from population.engines.binding import Field

WORD = ir.IntType(64)


def number_type(value: object) -> Any:
    """The Numba type in which a Python number is kept, or None for anything else."""
    if isinstance(value, bool | np.bool_):
        return types.boolean
    if isinstance(value, int | np.integer):
        return types.int64
    return types.float64 if isinstance(value, float | np.floating) else None


class Column(types.Type):
    """A list in a learner's state, or a shared table: `stride` items apart, and bounds-checked."""

    def __init__(self, stored: Any, stride: int, item: Any = None) -> None:
        self.stored = stored
        self.stride = stride
        self.item = item or (types.float64 if isinstance(stored, types.Float) else types.int64)
        super().__init__(f"list of {self.item} ({stored}, every {stride})")


@register_model(Column)
class _ColumnModel(models.StructModel):
    def __init__(self, manager: Any, column: Column) -> None:
        members = [("items", types.CPointer(column.stored)), ("length", types.int64)]
        super().__init__(manager, column, members)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.int64(*arguments) if arguments and isinstance(arguments[0], Column) else None


class _Item(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        column, index, *assigned = arguments
        if not (isinstance(column, Column) and isinstance(index, types.Integer | types.Boolean)):
            return None
        if not assigned:
            return column.item(column, types.int64)
        _refuse_rounding("a list", column.item, assigned[0])
        return types.none(column, types.int64, column.item)


infer_global(operator.getitem)(_Item)
infer_global(operator.setitem)(_Item)


@lower_builtin(len, Column)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


def _item_address(context: Any, builder: Any, column: Column, value: Any, index: Any) -> Any:
    length, inside = builder.extract_value(value, 1), builder.block
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        from_end = builder.add(index, length)  # A negative index counts from the end.
        with builder.if_then(builder.icmp_unsigned(">=", from_end, length)):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
        wrapped = builder.block
    place = builder.phi(WORD)
    place.add_incoming(index, inside)
    place.add_incoming(from_end, wrapped)
    offset = builder.mul(place, WORD(column.stride))
    return builder.gep(builder.extract_value(value, 0), [offset], inbounds=True)


@lower_builtin(operator.getitem, Column, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    column = signature.args[0]
    stored = builder.load(_item_address(context, builder, column, *args))
    return context.cast(builder, stored, column.stored, column.item)


@lower_builtin(operator.setitem, Column, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    column = signature.args[0]
    address = _item_address(context, builder, column, *args[:2])
    builder.store(context.cast(builder, args[2], column.item, column.stored), address)
    return context.get_dummy_value()


def _refuse_rounding(name: str, kept: Any, assigned: Any, place: Any = None) -> None:
    """Numba would round silently where Python changes type, and the engines would disagree."""
    order = (types.Boolean, types.Integer, types.Float)
    ranks = [[isinstance(each, kind) for kind in order] for each in (kept, assigned)]
    if any(ranks[1]) and ranks[1] < ranks[0]:
        raise errors.TypingError(
            f"{name} is declared as {kept} but is given a {assigned}; declare it with such a value",
            place,
        )


@dataclass(frozen=True)
class Layout:
    """Where a compiled learner finds each attribute. `shared` has each one's type and offset."""

    stride: int
    rule_width: int
    width: int
    fields: Mapping[str, Field]
    constants: Mapping[str, Any]
    shared: Mapping[str, tuple[Any, int]]
    shared_words: int


def shared_type(value: object) -> Any:
    """The type of an option or a table, or None if compiled code cannot have it."""
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "biuf":
        if value.dtype.kind == "b":
            return Column(types.uint8, 1, types.boolean)
        return Column(from_dtype(value.dtype), 1)
    return number_type(value)


class Child(types.Type):
    """The type of `self`. Each compiled rule has a subclass of its own, which holds its methods."""

    layout: Layout

    def __init__(self) -> None:
        super().__init__(type(self).__name__)

    def attribute_type(self, name: str) -> Any:
        layout = self.layout
        if name in layout.fields:
            field = layout.fields[name]
            item = number_type(field.initial)
            stored = types.int64 if item == types.boolean else item
            return item if field.length is None else Column(stored, layout.stride, item)
        if name in layout.shared:
            return layout.shared[name][0]
        if isinstance(constant := layout.constants.get(name), int | float | tuple):
            return number_type(constant) or typeof(constant)
        return None


class ChildModel(models.StructModel):
    def __init__(self, manager: Any, child: Child) -> None:
        pointer = types.CPointer(types.int64)
        super().__init__(manager, child, [("state", pointer), ("shared", pointer)])


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Child

    def generic_resolve(self, child: Child, name: str) -> Any:
        return child.attribute_type(name)


def _address(builder: Any, child: Any, member: int, offset: int, stored: Any = WORD) -> Any:
    pointer = builder.gep(builder.extract_value(child, member), [WORD(offset)], inbounds=True)
    return builder.bitcast(pointer, stored.as_pointer())


def _load(context: Any, builder: Any, child: Any, member: int, offset: int, kind: Any) -> Any:
    stored = types.int64 if kind == types.boolean else kind
    value = builder.load(_address(builder, child, member, offset, context.get_data_type(stored)))
    return context.cast(builder, value, stored, kind)


def _column(context: Any, builder: Any, kind: Column, items: Any, length: Any) -> Any:
    column = cgutils.create_struct_proxy(kind)(context, builder)
    column.items, column.length = items, length
    return column._getvalue()


@lower_getattr_generic(Child)
def _get_attribute(context: Any, builder: Any, child: Child, value: Any, name: str) -> Any:
    layout, kind = child.layout, child.attribute_type(name)
    stored = context.get_data_type(kind.stored) if isinstance(kind, Column) else None
    if name in layout.fields:
        field = layout.fields[name]
        offset = field.column * layout.stride
        if stored is None:
            return _load(context, builder, value, 0, offset, kind)
        items = _address(builder, value, 0, offset, stored)
        return _column(context, builder, kind, items, WORD(field.length))
    if name in layout.shared:
        offset = layout.shared[name][1]
        if stored is None:
            return _load(context, builder, value, 1, offset, kind)
        address, length = (builder.load(_address(builder, value, 1, offset + i)) for i in (0, 1))
        return _column(
            context, builder, kind, builder.inttoptr(address, stored.as_pointer()), length
        )
    return context.get_constant_generic(builder, kind, layout.constants[name])


@lower_setattr_generic(Child)
def _set_attribute(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    child, kind = signature.args
    stored = types.int64 if kind == types.boolean else kind
    offset = child.layout.fields[name].column * child.layout.stride
    address = _address(builder, args[0], 0, offset, context.get_data_type(stored))
    builder.store(context.cast(builder, args[1], kind, stored), address)


@register_rewrite("after-inference")
class _CheckAssignments(Rewrite):
    """Rewrites nothing. It is the one hook that sees the types on both sides of an assignment."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        for assignment in block.find_insts(numba_ir.SetAttr):
            if isinstance(child := typemap[assignment.target.name], Child):
                name, kept = f"self.{assignment.attr}", child.attribute_type(assignment.attr)
                if isinstance(kept, Column):
                    raise errors.TypingError(f"{name} is replaced whole; set its items one by one")
                _refuse_rounding(name, kept, typemap[assignment.value.name], assignment.loc)
        return False


def attacher(child: Child) -> Callable[..., Any]:
    """`attach(shared, memory)`, which gives the first learner in `memory`."""

    @intrinsic
    def attach(_: Any, shared: Any, memory: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            source, state = (
                context.make_array(kind)(context, builder, value).data
                for kind, value in zip(signature.args, args, strict=True)
            )
            # A copy on the stack can alias nothing, so LLVM keeps the settings in registers.
            words = child.layout.shared_words
            copy = cgutils.alloca_once(builder, WORD, size=max(words, 1))
            for word in map(WORD, range(words)):
                builder.store(builder.load(builder.gep(source, [word])), builder.gep(copy, [word]))
            proxy = cgutils.create_struct_proxy(child)(context, builder)
            proxy.state, proxy.shared = state, copy
            return proxy._getvalue()

        return child(shared, memory), generate

    return attach  # type: ignore[no-any-return]


@intrinsic
def beside(_: Any, child: Any, words: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        state = builder.gep(builder.extract_value(args[0], 0), [args[1]], inbounds=True)
        return builder.insert_value(args[0], state, 0)

    return child(child, types.int64), generate


@intrinsic
def words_of(_: Any, child: Any) -> Any:
    kind = Column(types.int64, child.layout.stride)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = builder.extract_value(args[0], 0)
        return _column(context, builder, kind, items, WORD(child.layout.width))

    return kind(child), generate


@intrinsic
def in_registers(_: Any, child: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stride, words = child.layout.stride, child.layout.width * child.layout.stride
        copy = builder.insert_value(args[0], cgutils.alloca_once(builder, WORD, size=words), 0)
        for offset in range(0, words, stride):
            word = builder.load(_address(builder, args[0], 0, offset))
            builder.store(word, _address(builder, copy, 0, offset))
        return copy

    return child(child), generate


def _rule_addresses(builder: Any, child: Child, value: Any) -> list[Any]:
    columns = range(child.layout.rule_width)
    return [_address(builder, value, 0, column * child.layout.stride) for column in columns]


@intrinsic
def snapshot(_: Any, child: Any) -> Any:
    kind = types.UniTuple(types.int64, child.layout.rule_width)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = [builder.load(address) for address in _rule_addresses(builder, child, args[0])]
        return context.make_tuple(builder, kind, words)

    return kind(child), generate


@intrinsic
def undo_if(_: Any, condition: Any, child: Any, before: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for column, address in enumerate(_rule_addresses(builder, child, args[1])):
            old = builder.extract_value(args[2], column)
            builder.store(builder.select(args[0], old, builder.load(address)), address)
        return context.get_dummy_value()

    return types.none(types.boolean, child, before), generate
