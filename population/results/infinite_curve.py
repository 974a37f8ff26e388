"""The curve of an infinite population, in shares rather than counts."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from population.results.curve import PERCENTILE, Curve
from population.results.figures import Mean, Score, Shares

SLACK = 1e-12
"""A share that rounding leaves this far below a percentile has reached it."""

Span = tuple[int | None, int | None]
"""The least and the most that a count can be."""


@dataclass(frozen=True, kw_only=True)
class InfiniteCurve(Curve):
    """A curve with no sampling error. Far out, its rows are only some of the input counts.

    `short_of(n)` is how far the converged share after `n` sentences lies below its final value.
    It finds a score between two rows. A saved curve has none, so there a score that falls between
    rows comes with those rows as its interval. An `endless` curve goes on rising past its last row.
    """

    ending: Shares
    expected: Mean
    endless: bool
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
        last, allowed = int(self.inputs[-1]), self._allowed(percentile, self.counted)
        if self.counted == 0:
            return Score(None, None, None)
        low, value = self._reaching(allowed, percentile)
        if self.doubtful:
            fewest = self.counted - self.doubtful
            low = self._reaching(self._allowed(percentile, fewest), percentile)[0]
            low = low if fewest > SLACK else None
        if value is None:
            possible = low is not None or 1 - self.trapped >= percentile * self.counted - SLACK
            cap = last if possible and (self.ending.unfinished or low is not None) else None
            return Score(None, low, None, cap)
        return Score(value, low, value, last, lost=self._crossing(allowed, value, False)[1])

    def _allowed(self, percentile: float, counted: float) -> float:
        """How far short of its final value the curve may be, and have reached the percentile."""
        # With nobody unfinished or failing, rounding must not make up a gap at the very end.
        gap = counted - self.ending.converged
        return (1 - percentile) * counted * (1 + SLACK) - (gap if gap > SLACK else 0)

    def _reaching(self, allowed: float, percentile: float) -> Span:
        span, short_of = self._crossing(allowed, -1, True), self.short_of
        if span[1] is not None or not self.endless or allowed < 0 or percentile == 1:
            return span
        low = high = int(self.inputs[-1]) + 1
        if short_of is None:
            return low, None
        while short_of(high) > allowed:
            low, high = high + 1, 2 * high
        return self._between(low, high, allowed, True)

    def _crossing(self, allowed: float, after: int, upward: bool) -> Span:
        """Where the curve first comes within `allowed` of its final value, or drops out of it."""
        within = self.ending.converged - self.converged <= allowed + 1e-15
        rows = np.flatnonzero((within == upward) & (self.inputs > after))
        if not len(rows):
            return None, None
        before = int(self.inputs[rows[0] - 1]) if rows[0] else -1
        return self._between(max(before, after) + 1, int(self.inputs[rows[0]]), allowed, upward)

    def _between(self, low: int, high: int, allowed: float, upward: bool) -> Span:
        if (short_of := self.short_of) is None:
            return low, high
        low += bisect_left(range(low, high), True, key=lambda n: (short_of(n) <= allowed) == upward)
        return low, low

    def with_rows_at(
        self, counts: tuple[int | None, ...], share: Callable[[int], float]
    ) -> "InfiniteCurve":
        """The curve with rows for each count and the one before, so that a saved one shows them."""
        curve = self
        for each in (n for count in counts if count for n in (count - 1, count)):
            if each not in curve.inputs:
                at, converged = int(curve.inputs.searchsorted(each)), share(each)
                arrived = max(converged, curve.arrived[at - 1])
                curve = replace(
                    curve,
                    inputs=np.insert(curve.inputs, at, each),
                    converged=np.insert(curve.converged, at, converged),
                    arrived=np.insert(curve.arrived, at, arrived),
                    falls=np.insert(curve.falls, at, 0),
                )
        return curve
