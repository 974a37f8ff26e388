"""A bound class's `run` method as machine code, kept in the cache under a digest of all it uses."""

import logging
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.cache import cached, digest_of
from population.engines.kernels.layout import Layout, coded, text_code
from population.engines.kernels.signals import GAVE_UP, STOP, NotCompilable
from population.engines.reach import Reach
from population.learners.binding import Binding

log = logging.getLogger("triggerlab")

_loaded: dict[str, Any] = {}
_announced: set[str] = set()
_lock = threading.Lock()


class SharedWords(NamedTuple):
    """`words` holds the addresses of arrays, which `kept` keeps from being freed."""

    words: NDArray[np.int64]
    kept: list[NDArray[Any]]


class Kernel:
    """Call it with its `shared` words, a `memory` and the three arguments of `run`."""

    def __init__(self, binding: Binding, reach: Reach) -> None:
        if refusal := _refusal(reach):
            raise NotCompilable(refusal)
        self.layout = layout = Layout(binding, reach)
        self.may_be_endless = not reach.tested
        self._shared = SharedWords(np.zeros(layout.shared_words, np.int64), [])
        self._initial = np.zeros(layout.width, np.int64)
        for each, placed in layout.placed.items():
            for name, slot in placed.slots.items():
                _put(self._shared, slot.offset, each.value(name))
            initial = each.initial_words()
            for name, field in each.fields.items():
                self._initial[placed.columns[name] :][: field.width] = initial[field.column :][
                    : field.width
                ]
        key = repr((reach.digest, reach.tested, layout))
        with _lock:
            if key not in _loaded:
                _loaded[key] = _load(key, layout, reach)
        self._function = _loaded[key]
        if isinstance(self._function, str):
            raise NotCompilable(self._function)

    def shared(self, **changes: Any) -> SharedWords:
        """The shared values as compiled code reads them."""
        shared = SharedWords(self._shared.words.copy(), self._shared.kept.copy())
        for name, value in changes.items():
            _put(shared, self.layout.root.slots[name].offset, value)
        return shared

    def memory(self, count: int) -> NDArray[np.int64]:
        """Room for so many new objects, indexed by block, column and lane."""
        shape = (-(-count // self.layout.lanes), self.layout.width, self.layout.stride)
        size = shape[0] * shape[1] * shape[2]
        spare = np.empty(size + 8, dtype=np.int64)
        aligned = spare[-spare.ctypes.data % 64 // 8 :][:size].reshape(shape)
        aligned[:] = self._initial[:, None]
        return aligned

    def __call__(self, shared: SharedWords, memory: NDArray[np.int64], *arguments: int) -> int:
        if self.may_be_endless and threading.current_thread() is threading.main_thread():
            with stoppable_threads(1) as pool:  # Only a thread that waits can be told of Ctrl-C.
                return pool.submit(self, shared, memory, *arguments).result()
        returned: int = self._function(shared.words.ctypes.data, memory.ctypes.data, *arguments)
        if returned == GAVE_UP:
            raise NotCompilable("it met an error, or a number that only Python holds exactly")
        return returned


@contextmanager
def stoppable_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """A pool whose kernels give up if the block ends in an error or in Ctrl-C."""
    pool = ThreadPoolExecutor(count)
    try:
        yield pool
    except BaseException:
        STOP.value += 1
        try:
            pool.shutdown(cancel_futures=True)
        finally:
            STOP.value -= 1
        raise
    pool.shutdown()


def _refusal(reach: Reach) -> str:
    if reach.obstacle:
        return f"{reach.obstacle}, so no traps can be proved either"
    if reach.remembering_helper:
        return f"{reach.remembering_helper} has a cache of its own"
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return "NUMBA_DISABLE_JIT is set"
    return "it prints" if reach.prints else ""


def _put(shared: SharedWords, offset: int, value: Any) -> None:
    if not isinstance(value, np.ndarray):
        words = shared.words.view(np.float64) if isinstance(value, float) else shared.words
        words[offset] = text_code(value) if isinstance(value, str) else value
        return
    if value.dtype == np.uint64 and value.max(initial=0) >> 63:
        raise NotCompilable("a table has a number of more than 63 bits")
    shared.kept.append(value := coded(value))
    shared.words[offset : offset + 1 + value.ndim] = value.ctypes.data, *value.shape


@cache
def _own_digest() -> str:
    package = Path(__file__).parents[2]
    engines = sorted(package.glob("engines/**/*.py"))
    others = "randomness", "success", "outcomes", "speech/sampling", "learners/chance"
    sources = [*engines, *(package / f"{name}.py" for name in (*others, "learners/variational"))]
    return digest_of(sources) + sys.version


def _load(key: str, layout: Layout, reach: Reach) -> Any:
    """The kernel as a function or, whatever goes wrong in making it, the reason in one line."""
    name = reach.rule.learner.name
    notice = "" if name in _announced else f"Compiling {name}; later runs reuse this."
    try:
        from population.engines.kernels import machine

        def build() -> dict[str, NDArray[np.uint8]]:
            from population.engines.kernels.translation import Translation

            _announced.add(name)
            return {"code": np.frombuffer(Translation(layout, reach).object_code(), np.uint8)}

        digest = sha256((key + _own_digest() + machine.description()).encode()).hexdigest()[:24]
        return cached("kernel", digest, build, lambda x: machine.load(x["code"].tobytes()), notice)
    except Exception as error:
        log.debug("Compiling %s failed.", name, exc_info=True)
        own = isinstance(error, NotCompilable)
        return str(error) if own else f"the compiler failed with {type(error).__name__}"
