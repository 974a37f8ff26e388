"""Running a bound learner's `_run` method, as plain Python or compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from population.engines.binding import Binding

Program = Callable[[int, int, int], int]
"""One learner's `_run`, which keeps its state between calls."""
Maker = Callable[..., Program]
"""Makes a fresh program. Its keywords replace some of the binding's shared values."""
Backend = Callable[[Binding], Maker]


class NotCompilable(Exception):  # noqa: N818
    """Numba cannot compile a rule. The message is one line."""


def interpreted(binding: Binding) -> Maker:
    return lambda **changes: binding.child(**changes)._run


def compiled(binding: Binding) -> Maker:
    from population.engines.compiler import Kernel

    kernel = Kernel(binding)

    def make(**changes: Any) -> Program:
        memory, settings = kernel.memory(1), kernel.settings(**changes)
        return lambda *arguments: kernel(settings, memory, *arguments)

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
