"""Loading a kernel from Numba's disk cache without waking the compiler.

Numba first imports and registers all that it could ever compile, SciPy's BLAS included. That is a
third of a small run, and finished machine code needs only the symbols that it links to.
"""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.cpython import hashing  # noqa: F401  # Importing it defines the symbols of `hash`.


class _QuickCache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def keep_on_disk(dispatcher: Any) -> None:
    """As `dispatcher.enable_caching()`, unless there is no folder that we may write to."""
    with suppress(RuntimeError):
        dispatcher._cache = _QuickCache(dispatcher.py_func)
