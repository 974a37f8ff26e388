"""All our use of Numba beyond `numba.extending`: two passes over a function, and a few imports.

The first pass gives a function the values that we choose for its globals and, in a user's rule,
puts a check before every operator and in every loop. The second sees the types that were inferred.
If a release of Numba changes any of this, rules fall back to Mesa and the tests say so.
"""

import operator
from functools import partial
from typing import Any

from numba.core import compiler, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.imputils import lower_constant
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.registry import cpu_target
from numba.core.typed_passes import PreLowerStripPhis
from numba.core.typing.templates import AttributeTemplate
from numba.core.untyped_passes import FixupArgs

__all__ = ["AttributeTemplate", "give_up_if", "lower_constant", "pipeline", "take_in_new_overloads"]


def give_up_if(context: Any, builder: Any, condition: Any) -> None:
    """In an intrinsic: raise an error, which ends the kernel."""
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, ArithmeticError)


def take_in_new_overloads() -> None:
    """Numba does so by itself only before it begins on a function."""
    cpu_target.typing_context.refresh()


def pipeline(translation: Any, checked: bool) -> type:
    """Numba's own pipeline, with our two passes."""

    class Pipeline(compiler.Compiler):
        def define_pipelines(self) -> Any:
            self.state.translation, self.state.checked = translation, checked
            (passes,) = super().define_pipelines()
            passes.add_pass_after(_Rewrite, FixupArgs)
            passes.add_pass_after(_Inspect, PreLowerStripPhis)
            passes.finalize()
            return [passes]

        def compile_extra(self, function: Any) -> Any:
            try:
                return super().compile_extra(function)
            except Exception as error:
                place = getattr(error, "loc", None)
                translation.failed_in(function, place and place.line)
                raise

    return Pipeline


class _Pass(FunctionPass):
    def __init__(self) -> None:
        super().__init__()


@register_pass(mutates_CFG=True, analysis_only=False)
class _Rewrite(_Pass):
    _name = "triggerlab_rewrite"

    def run_pass(self, state: Any) -> bool:
        function, translation = state.func_ir, state.translation
        if state.checked and (unset := _maybe_unassigned(function.blocks)):
            translation.refuse(f"{min(unset)} may be read before it is set", function.loc)
        for label, block in function.blocks.items():
            body, block.body = block.body, []
            if isinstance(body[-1], ir.Raise):  # Python will raise it again, message and all.
                body = [each for each in body if isinstance(getattr(each, "value", 0), ir.Arg)]
                body.append(ir.StaticRaise(ArithmeticError, (), function.loc))
            for statement in body:
                if isinstance(statement, ir.Assign):
                    _rewrite(statement, block, state)
                elif state.checked and statement is body[-1] and _goes_back(statement, label):
                    _append(block, _call(block, translation.turn, [], statement.loc))
                block.append(statement)
        function._definitions = build_definitions(function.blocks)
        take_in_new_overloads()
        return True


def _rewrite(statement: Any, block: Any, state: Any) -> None:
    value, translation, place = statement.value, state.translation, statement.loc
    if isinstance(value, ir.Global | ir.FreeVar | ir.Const):
        if (twin := translation.value(value.value, state.checked)) is not value.value:
            statement.value = ir.Global("translated", twin, place)
    elif getattr(value, "op", "") in ("binop", "inplace_binop", "unary") and state.checked:
        operation = value.immutable_fn if value.op == "inplace_binop" else value.fn
        operands = [value.value] if value.op == "unary" else [value.lhs, value.rhs]
        if operation is operator.contains and operands[0].name.startswith("$const"):
            # Numba builds a set of constants anew. For `in`, a tuple of them does as well.
            items = guard(get_definition, state.func_ir, operands[0])
            if getattr(items, "op", "") == "build_set":
                items.op = "build_tuple"
        last = guard(get_definition, state.func_ir, operands[-1])
        negated = isinstance(last, ir.Expr) and last.op == "unary" and last.fn is operator.neg
        if twin := translation.operator(operation, negated):
            statement.value = _call(block, twin, operands, place)
        else:
            _append(block, _call(block, translation.guard(operation), operands, place))


def _goes_back(jump: Any, label: int) -> bool:
    return any(target <= label for target in jump.get_targets())


def _append(block: Any, value: Any) -> Any:
    variable = block.scope.make_temp(value.loc)
    block.append(ir.Assign(value, variable, value.loc))
    return variable


def _call(block: Any, function: Any, arguments: list[Any], place: Any) -> Any:
    return ir.Expr.call(_append(block, ir.Global("check", function, place)), arguments, (), place)


def _maybe_unassigned(blocks: dict[int, Any]) -> set[str]:
    """The variables that some path from the start reads before it assigns them."""
    needed: dict[int, set[str]] = {label: set() for label in blocks}
    for _ in blocks:
        for label in sorted(blocks, reverse=True):
            live = set().union(*(needed[each] for each in blocks[label].terminator.get_targets()))
            for statement in reversed(blocks[label].body):
                read = [variable.name for variable in statement.list_vars()]
                if isinstance(statement, ir.Assign):
                    read.remove(statement.target.name)
                    live.discard(statement.target.name)
                live.update(read)
            needed[label] = live
    return needed[min(blocks)]


@register_pass(mutates_CFG=False, analysis_only=True)
class _Inspect(_Pass):
    _name = "triggerlab_inspect"

    def run_pass(self, state: Any) -> bool:
        kinds, translation = state.typemap, state.translation
        stored = partial(translation.stored, state.checked)
        for statement in (each for block in state.func_ir.blocks.values() for each in block.body):
            value: Any = getattr(statement, "value", None)
            place = statement.loc
            if isinstance(statement, ir.SetAttr):
                owner = kinds[statement.target.name]
                stored(owner.settable(statement.attr), kinds[value.name], place)
            elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
                kept = getattr(kinds[statement.target.name], "item", None)
                stored(kept, kinds[value.name], place)
            elif isinstance(statement, ir.Assign) and state.checked:
                kind, operation = kinds[statement.target.name], getattr(value, "op", "")
                translation.held(kind, place)
                if isinstance(value, ir.Var) or operation == "cast":
                    source = value.value if operation else value
                    stored(kind, kinds[source.name], place)
                elif isinstance(value, ir.Const | ir.Global) and isinstance(value.value, int):
                    stored(kind, state.typingctx.resolve_value_type(value.value), place)
                elif operation == "getattr":
                    translation.asked(kinds[value.value.name], place)
                elif operation.endswith("getitem"):
                    index = value.index if operation == "getitem" else value.index_var
                    translation.indexed(index and kinds[index.name], place)
        return False
