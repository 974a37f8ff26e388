"""What an engine hands back for one group of learners."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from population.success import CONVERGED

if TYPE_CHECKING:
    from population.run import Run

NEVER = -1
"""The first arrival of a learner that has not held the target."""
WEIGHT_UNIT = 1 << 30
"""Weights are summed as whole multiples of its inverse, so that their order does not matter."""


@cache
def checkpoints(cap: int) -> NDArray[np.int64]:
    """Where use and parameters are tallied: at 0, four times per doubling, and at the cap."""
    counts = np.rint(2 ** (np.arange(4 * cap.bit_length()) / 4)).astype(np.int64)
    return np.unique([0, *counts[counts < cap], cap])


def checkpoint_from(count: int, cap: int) -> int:
    """The first checkpoint at or after a count."""
    return int(checkpoints(cap)[checkpoints(cap).searchsorted(count)])


def tally_width(run: "Run") -> int:
    """A tally has how many learners use a successful grammar. With per-parameter curves, it goes on
    with how many have each parameter right, how many have it set, and the sum of each weight."""
    return 1 + 3 * len(run.domain.parameters) * run.per_parameter


@dataclass
class Outcomes:
    """How each learner of a group ended, in the order of their numbers.

    Where they do not retire, `first_arrival` has the count at which each first held the target, or
    `NEVER`, and `holding[n]` how many hold it after `n` sentences. Where any `tallies` are kept,
    there is one for each of the `marks`.
    """

    status: NDArray[np.uint8]
    inputs: NDArray[np.int32]
    grammar: NDArray[np.int64]
    first_arrival: NDArray[np.int32] | None = None
    holding: NDArray[np.int64] | None = None
    marks: NDArray[np.int64] | None = None
    tallies: NDArray[np.int64] | None = None
    weighted: bool = False

    @property
    def arrivals(self) -> NDArray[np.int32]:
        """The count at which each first held the target, or `NEVER`, however they are counted."""
        if self.first_arrival is not None:
            return self.first_arrival
        return np.where(self.status == CONVERGED, self.inputs, NEVER)

    @classmethod
    def empty(cls, size: int, retires: bool) -> "Outcomes":
        arrays = np.empty(size, np.uint8), np.empty(size, np.int32), np.empty(size, np.int64)
        return cls(*arrays, first_arrival=None if retires else np.empty(size, np.int32))
