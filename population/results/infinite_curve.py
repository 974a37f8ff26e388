"""The curve of an infinite population, in shares rather than counts."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from population.results.curve import PERCENTILE, Curve, Mean, Score, Shares

SLACK = 1e-12
"""A share that rounding leaves this far below a percentile has reached it."""


@dataclass(frozen=True, kw_only=True)
class InfiniteCurve(Curve):
    """A curve with no sampling error. Far out, its rows are only some of the input counts.

    `short_of(n)` is how far the converged share after `n` sentences lies below its final value.
    It finds a score between two rows. A saved curve has none, so there a score that falls between
    rows comes with those rows as its interval. `rising` says that the curve never falls.
    """

    ending: Shares
    expected: Mean
    rising: bool
    short_of: Callable[[int], float] | None = None

    @property
    def shares(self) -> Shares:
        return self.ending

    def band(self, confidence: float = 0.95) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return self.fraction, self.fraction

    def mean(self, confidence: float = 0.95) -> Mean:
        return self.expected

    def score(self, percentile: float = 0.99, confidence: float = 0.95) -> Score:
        percentile = PERCENTILE.check("The percentile", percentile)
        last = int(self.inputs[-1])
        cap = last if self.ending.unfinished else None
        # With nobody unfinished or failing, rounding must not make up a gap at the very end.
        gap = self.counted - self.ending.converged
        allowed = (1 - percentile) * self.counted * (1 + SLACK) - (gap if gap > SLACK else 0)
        if self.counted == 0 or allowed < 0:
            return Score(None, None, None, cap)
        below = np.flatnonzero(self.ending.converged - self.converged > allowed + 1e-15)
        if not len(below):
            return Score(0, 0, 0)
        low = int(self.inputs[below[-1]]) + 1
        high = int(self.inputs[below[-1] + 1]) if low <= last else None
        short_of = self.short_of
        if short_of is None or low == high:
            return Score(high, low, high, last)
        if percentile == 1 and high is None:
            return Score(None, None, None, cap)
        high = high or low
        while self.rising and short_of(high) > allowed:
            low, high = high + 1, 2 * high
        value = low + bisect_left(range(low, high), True, key=lambda n: short_of(n) <= allowed)
        return Score(value, value, value)

    def with_row_at(
        self, count: int | None, row: Callable[[int], tuple[float, float]]
    ) -> "InfiniteCurve":
        """The curve with rows for `count` and the count before, so that a saved one shows them."""
        curve = self
        for each in (count - 1, count) if count else ():
            if each not in curve.inputs:
                at = int(curve.inputs.searchsorted(each))
                converged, trapped = row(each)
                arrived = converged if self.rising else curve.arrived[at - 1]
                curve = replace(
                    curve,
                    inputs=np.insert(curve.inputs, at, each),
                    converged=np.insert(curve.converged, at, converged),
                    trapped=np.insert(curve.trapped, at, trapped),
                    arrived=np.insert(curve.arrived, at, arrived),
                )
        return curve
