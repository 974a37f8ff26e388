"""Compiling a function that will only ever be inlined.

Numba optimises each function and makes machine code for it, and then does both again for its
caller. A rule is some fifty small functions, so leaving that to the kernel saves a third of the
wait.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.errors import UnsupportedError
from numba.core.typed_passes import NativeLowering

from population.engines.compiler.unrolling import UnrollingLowering


class _NoMachineCode:
    """A code generator that is not told of a function's environment, since it never gets its code.

    Only `print` needs an environment, and a rule that prints is not compiled.
    """

    def __init__(self, codegen: Any) -> None:
        self._real = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, *_: Any) -> None:
        pass


class _Unoptimised(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return _NoMachineCode(self._codegen)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        if any("unresolved" in each.name for each in self._final_module.global_variables):
            raise UnsupportedError("a function calls itself")
        self._finalized = True


class _ForInlining(Compiler):
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Unoptimised(target.codegen(), "inlined"), *rest)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (UnrollingLowering if step is NativeLowering else step, description)
            for step, description in pipeline.passes
        ]
        return [pipeline]


INLINE = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": _ForInlining,
}
"""The options of `njit` for such a function."""
