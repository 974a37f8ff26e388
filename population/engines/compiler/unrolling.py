"""Unrolling every `for ... in range(self.parameters)`.

A loop over learners is vectorised only if it holds no other loop, and left to itself LLVM stops
unrolling at about ten parameters.
"""

from functools import cached_property
from typing import Any

from llvmlite import ir
from numba.core import ir as numba_ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass
from numba.core.ir_utils import get_definition, guard
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


class _Unrolling(Lower):
    def lower_block(self, block: Any) -> None:
        super().lower_block(block)
        for header, (body, hint) in self._loops.items():
            if id(block) in body and header in block.terminator.get_targets():
                self.builder.block.terminator.set_metadata("llvm.loop", hint)

    @cached_property
    def _loops(self) -> dict[int, tuple[set[int], Any]]:
        """The loops over the parameters by their headers, each with its blocks and its hint."""
        return {
            header: ({id(self.blocks[label]) for label in loop.body}, self._hint(header))
            for header, loop in compute_cfg_from_blocks(self.blocks).loops().items()
            if any(map(self._over_parameters, self.blocks[header].find_exprs("iternext")))
        }

    def _over_parameters(self, step: Any) -> bool:
        def source(variable: Any, operation: str) -> Any:
            found = guard(get_definition, self.func_ir, variable)
            return found if isinstance(found, numba_ir.Expr) and found.op == operation else None

        iterator = source(step.value, "getiter")
        call = iterator and source(iterator.value, "call")
        count = call and len(call.args) == 1 and source(call.args[0], "getattr")
        return bool(count and count.attr == "parameters")

    def _hint(self, header: int) -> Any:
        """LLVM knows a loop by a node whose first operand is that node itself."""
        full = self.module.add_metadata(["llvm.loop.unroll.full"])
        node = self.module.add_metadata([ir.MetaDataString(self.module, f"loop {header}"), full])
        node.operands = (node, full)
        return node


@register_pass(mutates_CFG=True, analysis_only=False)
class UnrollingLowering(NativeLowering):
    _name = "triggerlab_lowering"

    @property
    def lowering_class(self) -> type:
        return _Unrolling
