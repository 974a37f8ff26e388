"""Running an engine's bound class, as plain Python or compiled, and falling back on Python."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from time import perf_counter
from typing import Any, TypeVar

from population.engines.kernels.kernel import Kernel
from population.engines.kernels.signals import NotCompilable
from population.engines.reach import Reach
from population.learners.binding import Binding

log = logging.getLogger("triggerlab")

T = TypeVar("T")
Program = Callable[[int, int, int], int]
"""One instance's `run` method. It keeps its state between calls."""
Maker = Callable[..., Program]
"""Makes a fresh program. Its keywords replace some of the binding's shared values."""
Backend = Callable[[Binding, Reach], Maker]


def compiled_or(in_python: Callable[[], T], compiled: Callable[[], T], notice: str = "") -> T:
    """The compiled work or, if that cannot give just what Python would, all of it in Python."""
    try:
        return compiled()
    except NotCompilable as reason:
        if notice:
            log.warning("%s: %s.", notice, reason)
    return in_python()


def interpreted(binding: Binding, reach: Reach) -> Maker:
    def make(**changes: Any) -> Program:
        instance = binding.instance(**changes)

        def run(*arguments: int) -> int:
            # What a rule would print on a branch that no child takes is not for the user.
            with redirect_stdout(None) if reach.prints else nullcontext():
                return int(instance.run(*arguments))

        return run

    return make


def compiled(binding: Binding, reach: Reach) -> Maker:
    kernel = Kernel(binding, reach)

    def make(**changes: Any) -> Program:
        memory, shared = kernel.memory(1), kernel.shared(**changes)
        return lambda *arguments: kernel(shared, memory, *arguments)

    return make


class Pace:
    """Cuts work into amounts that take a moment each, so that Ctrl-C and progress bars get a turn.

    No result depends on the amounts.
    """

    def __init__(self, first: int) -> None:
        self._amount = first

    @contextmanager
    def step(self, most: int) -> Iterator[int]:
        """Gives the amount of work to do within it, which is at most `most`."""
        amount, began = min(self._amount, most), perf_counter()
        yield amount
        took = perf_counter() - began
        if took < 0.02:
            self._amount = max(self._amount, 2 * amount)
        elif took > 0.1:
            self._amount = max(amount // 4, 1)
