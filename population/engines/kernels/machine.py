"""From Numba's LLVM code to an object file, and from that to a function.

A cached kernel loads without Numba, which takes longer to start than a small run takes in all.
"""

import ctypes
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from population.engines.kernels.signals import (
    ENTRY,
    LOOSE_SYMBOL,
    STOP,
    STOP_SYMBOL,
    NotCompilable,
)

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 2, *[ctypes.c_int64] * 3)
_USUAL = {
    "force-vector-interleave": 0,
    "force-vector-width": 0,
    "unroll-full-max-count": 2**32 - 1,
    "unroll-max-count": 2**32 - 1,
    "unroll-threshold-aggressive": 300,
}
_engines: list[Any] = []
"""They own the code of the functions that `load` has given."""


@cache
def _processor() -> tuple[str, str]:
    """This machine's, unless Numba's own variables name another."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for symbol in (STOP_SYMBOL, LOOSE_SYMBOL):  # Numba links the second too, but never runs it.
        llvm.add_symbol(symbol, ctypes.addressof(STOP))
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    return name, os.environ.get("NUMBA_CPU_FEATURES", features)


def description() -> str:
    """All that an object file depends on, beside its source."""
    return repr((llvm.get_process_triple(), _processor(), llvmlite.__version__))


def _target() -> Any:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    place = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=place, jit=True)


@contextmanager
def _tuned(options: dict[str, int]) -> Iterator[None]:
    """LLVM's options hold for the whole process, so they are put back afterwards."""
    for name, value in options.items():
        llvm.set_option("", f"-{name}={value}")
    try:
        yield
    finally:
        for name in options:
            llvm.set_option("", f"-{name}={_USUAL[name]}")


def loops_kept_whole() -> AbstractContextManager[None]:
    """For Numba's own optimising: a loop that it has reshaped can no longer be vectorised well."""
    return _tuned({"unroll-max-count": 1, "force-vector-width": 1, "force-vector-interleave": 1})


def assemble(code: str, entry: str, loose: bool, parameters: int) -> bytes:
    """The object file of one function in some LLVM code, with all that it calls inlined."""
    module, target = llvm.parse_assembly(code), _target()
    module.link_in(llvm.parse_assembly(f"@{LOOSE_SYMBOL} = constant i64 {int(loose)}"))
    module.get_function(entry).name = ENTRY
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != ENTRY:
            each.linkage = "internal"
            if each.is_function:
                each.add_function_attribute("alwaysinline")
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False
    passes = llvm.create_pass_builder(target, options)
    # A loop over lanes is vectorised only if it holds no other loop, and left to itself LLVM stops
    # unrolling the loops over the parameters at about ten.
    unrolled = {"unroll-threshold-aggressive": 60 * parameters, "unroll-full-max-count": parameters}
    with _tuned(unrolled if parameters > 8 else {}):
        passes.getModulePassManager().run(module, passes)
    for each in module.functions:
        outside = each.is_declaration and not each.name.startswith("llvm.")
        if outside and "nobuiltin" not in str(list(each.attributes)):  # All but the C library's.
            raise NotCompilable("it needs more of Numba than numbers")
    return bytes(target.emit_object(module))


def load(object_code: bytes) -> Any:
    """The kernel in an object file. It lets other threads run meanwhile."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
    engine.finalize_object()
    _engines.append(engine)
    return _SIGNATURE(engine.get_function_address(ENTRY))
