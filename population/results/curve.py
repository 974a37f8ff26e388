"""The population curve in raw counts, and how scores and means are read off it."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from domain.analysis.intervals import wilson
from domain.inputs.options import Option
from population.results.figures import Mean, Score, Shares

DENSE_ROWS = 1_000
"""Up to this input count, a curve has a row for every count. Beyond, only where it moves."""

SAVED_ROWS = 50_000

PROPORTION = Option(0.5, above=0, below=1)
PERCENTILE = Option(0.5, above=0, at_most=1)


@dataclass(frozen=True)
class Curve:
    """A step function: from `inputs[i]` on, so many of the `size` hold the target.

    `arrived` counts those that have held it at least once, and `falls` how often the curve has gone
    down. Both matter only where a learner can leave the target. `trapped` learners have been found
    by the end, at no known time. `set_aside` of them are not in the denominator, and `doubtful`
    unfinished ones would leave it too if they were trapped.
    """

    inputs: NDArray[np.int64]
    converged: NDArray[Any]
    arrived: NDArray[Any]
    falls: NDArray[np.int64]
    size: int
    trapped: float = 0
    set_aside: float = 0
    doubtful: float = 0
    provisional: bool = False
    trapped_by: NDArray[Any] | None = None
    """The traps found by each row, as a results folder of format 1 stored them."""

    @classmethod
    def of(
        cls, inputs: Any, converged: Any, arrived: Any = None, /, *sizes: Any, **more: Any
    ) -> Self:
        """The curve with these rows, which have to be all those at which it moves."""
        falls = np.cumsum(np.diff(converged, prepend=0) < 0)
        arrived = converged if arrived is None else arrived
        return cls(inputs, converged, arrived, falls, *sizes, **more)

    def among_all(self) -> Self:
        return replace(self, set_aside=0, doubtful=0)

    @property
    def counted(self) -> float:
        """The denominator."""
        return self.size - self.set_aside

    @property
    def trapped_column(self) -> Any:
        return self.trapped if self.trapped_by is None else self.trapped_by

    @property
    def fraction(self) -> NDArray[np.float64]:
        """The fraction converged among those that count."""
        return self.converged / self.counted if self.counted else np.zeros(len(self.inputs))

    @property
    def shares(self) -> Shares:
        converged = self.converged[-1].item()
        unfinished = max(self.size - converged - self.trapped, 0)
        return Shares(converged / self.size, self.trapped / self.size, unfinished / self.size)

    def row_at(self, count: Any) -> Any:
        """The row that holds at an input count, or at each of several."""
        return self.inputs.searchsorted(count, "right") - 1

    @cached_property
    def doublings(self) -> NDArray[np.int32]:
        """For each row, how often the number of falls has doubled."""
        return np.frexp(self.falls)[1]

    def _tails(self, confidence: float) -> NDArray[np.float64]:
        """The chance of error on each side of the band, by the doublings of the number of falls.

        A curve that wavers meets any narrow band's edge sooner or later, by luck. So each fall
        counts as one more look at it, and the looks share the error (Bonferroni).
        """
        tail = (1 - PROPORTION.check("The confidence", confidence)) / 2
        return np.asarray(tail / 2.0 ** np.arange(self.doublings[-1] + 1))

    def band(self, confidence: float = 0.95) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Wilson's interval around each point of the curve."""
        from scipy.special import ndtri

        cases, share = max(self.counted, 1), self.fraction
        low, high = wilson(share * cases, cases, -ndtri(self._tails(confidence))[self.doublings])
        return np.minimum(low, share), np.maximum(high, share)

    def score(self, percentile: float = 0.99, confidence: float = 0.95) -> Score:
        """The first count at which the curve reaches `percentile`.

        The interval runs from where the top of the band does to where its bottom does, by the
        binomial distribution itself. On a curve that never falls, those are order statistics.
        """
        percentile = PERCENTILE.check("The percentile", percentile)
        tails, n = self._tails(confidence), int(self.counted)
        needed, last = math.ceil(Fraction(str(percentile)) * n), int(self.inputs[-1])
        if n == 0:
            return Score(None, None, None, None, self.provisional)

        def edge(levels: NDArray[np.float64], among: int) -> NDArray[np.int64]:
            counts = [_binomial_quantile(level, among, percentile) for level in levels]
            return np.array(counts)[self.doublings]

        # If all the doubtful were trapped, fewer would have to converge.
        fewest = n - int(self.doubtful)
        value = self._first(self.converged >= needed)
        low = self._first(self.converged >= edge(tails, fewest)) if fewest else None
        high = self._first(self.converged > edge(1 - tails, n))
        lost = None
        if value is not None and self.falls[-1]:
            lost = self._first((self.converged < edge(tails, fewest)) & (self.inputs > value))
        possible = value is not None or self.size - self.trapped >= needed
        return Score(value, low, high, last if possible else None, self.provisional, lost)

    def _first(self, rows: NDArray[np.bool_]) -> int | None:
        return int(self.inputs[rows.argmax()]) if rows.any() else None

    def mean(self, confidence: float = 0.95) -> Mean:
        n = self.arrived[-1].item()
        waiting = self.size - self.trapped > n
        if n == 0:
            return Mean(float(self.inputs[-1]), lower_bound=True) if waiting else Mean(None)
        arrivals = np.diff(self.arrived, prepend=0).astype(np.float64)
        counts, arrivals = self.inputs[arrivals > 0], arrivals[arrivals > 0]
        mean = math.fsum(arrivals * counts) / n
        if waiting or n == 1:
            return Mean(mean, lower_bound=waiting)
        variance = math.fsum(arrivals * (counts - mean) ** 2) / (n - 1)
        margin = z_of(confidence) * math.sqrt(variance / n)
        return Mean(mean, max(mean - margin, 0.0), mean + margin)

    def thinned(self) -> "Curve":
        """The same function without the rows, past `DENSE_ROWS`, at which nothing moves."""
        keep = self.inputs <= DENSE_ROWS
        for counts in (self.converged, self.arrived):
            keep[1:] |= counts[1:] != counts[:-1]
        keep[-1] = True
        return replace(self, **{name: getattr(self, name)[keep] for name in COLUMNS})


COLUMNS = ("inputs", "converged", "arrived", "falls")
"""What a curve has for each row."""


def rows_to_save(curve: Curve) -> NDArray[np.bool_]:
    """All rows or, of a long curve that rises and falls, an even sample of `SAVED_ROWS`.

    The rows that any score or the mean depends on are always among them: each record high since
    the band last widened, and each record low since the last record high.
    """
    keep = np.zeros(len(curve.inputs), dtype=np.bool_)
    keep[:: -(-len(keep) // SAVED_ROWS)] = keep[:DENSE_ROWS] = keep[-1] = True
    highest = np.maximum.accumulate(curve.converged)
    lowest_since = np.minimum.accumulate(curve.converged - highest * (curve.size + 1.0))
    highest_since = np.maximum.accumulate(curve.converged + curve.doublings * (curve.size + 1.0))
    for counts in (curve.arrived, highest_since, lowest_since):
        keep[1:] |= counts[1:] != counts[:-1]
    return keep


def pooled(curves: Sequence[Curve]) -> Curve:
    """The curve of several groups together."""
    if len(curves) == 1:
        return curves[0]
    inputs = np.unique(np.concatenate([curve.inputs for curve in curves]))
    converged = sum(each.converged[each.row_at(inputs)] for each in curves)
    arrived = sum(each.arrived[each.row_at(inputs)] for each in curves)
    names = ("size", "trapped", "set_aside", "doubtful")
    sizes = (sum(getattr(each, name) for each in curves) for name in names)
    return Curve.of(inputs, converged, arrived, *sizes, any(c.provisional for c in curves))


def use_curve(inputs: NDArray[np.int64], using: NDArray[np.int64], size: int) -> Curve:
    """A curve of the learners that use a successful grammar. No score is read off it."""
    return Curve(inputs, using, using, np.zeros_like(inputs), size)


def z_of(confidence: float) -> float:
    """The standard errors on each side of a normal interval."""
    from scipy.special import ndtri

    return float(ndtri((1 + PROPORTION.check("The confidence", confidence)) / 2))


def _binomial_quantile(probability: float, n: int, p: float) -> int:
    """As `scipy.stats.binom.ppf`, whose module takes longer to import than a small run takes."""
    from scipy.special import betaincc

    return bisect_left(range(n), probability, key=lambda count: betaincc(count + 1, n - count, p))
