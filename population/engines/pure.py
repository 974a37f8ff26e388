"""What a closed rule may use of Python and its libraries: things with no memory and no chance."""

import builtins
import math
import sys
from types import ModuleType

import numpy as np

READERS = frozenset("all any enumerate len list max min reversed set sorted sum tuple".split())
"""Built-in functions that only read their one argument."""
READING_METHODS = frozenset(
    "count get index items keys values max mean min ndim shape size sum".split()
)
CHANGING_METHODS = frozenset("append clear extend insert pop remove reverse sort".split())
NUMERIC = frozenset("abs bool divmod float int len max min pow range round".split())

_FUNCTIONS = {
    "builtins": READERS
    | NUMERIC
    | set("bin dict filter format frozenset iter map next print str super zip".split()),
    "numpy": set(
        "all any arange argmax argmin argsort array asarray clip cumsum dot flatnonzero full max "
        "mean min ones prod round sort sum where zeros".split()
    ),
    "collections": {"Counter"},
    "statistics": {"fmean", "mean", "median"},
    "_functools": {"reduce"},
}
_MODULES = ("math", "itertools", "_bisect", "_heapq")
_SIGN_READERS = (math.copysign, math.atan2, np.copysign, np.arctan2, np.signbit)
"""They tell 0.0 from -0.0, which a search takes for one state."""
_LIBRARIES = {"numpy", "numba", "scipy", "pandas", *sys.stdlib_module_names}

ATTRIBUTES = frozenset(
    name
    for kind in (int, float, str, tuple, list, dict, set, range, math, np.ndarray)
    for name in [*dir(kind), "most_common"]
    if not name.startswith("_")
) - {"base", "ctypes", "data", "dump", "flags", "setflags", "tofile"}
"""The attributes of the values that such a rule can come to hold."""


def _home(value: object) -> str:
    return str(getattr(value, "__module__", "")).partition(".")[0]


def from_library(value: object) -> bool:
    return _home(value) in _LIBRARIES


def is_pure(value: object) -> bool:
    """Whether this is a function of a library whose result depends on its arguments alone."""
    if isinstance(value, type) and issubclass(value, BaseException):
        return True
    if any(value is each for each in _SIGN_READERS):
        return False
    if isinstance(value, np.ufunc) or value is math:
        return True
    owner, name = getattr(value, "__self__", None), getattr(value, "__name__", "")
    unbound = owner is None or isinstance(value, type) or isinstance(owner, ModuleType)
    listed = _home(value) in _MODULES or name in _FUNCTIONS.get(_home(value), ())
    return callable(value) and unbound and listed


def is_numeric(value: object) -> bool:
    """Whether this is a function that gives a number, or a range, when it is given numbers."""
    return _home(value) == "math" or any(value is getattr(builtins, name) for name in NUMERIC)
