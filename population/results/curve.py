"""The population curve in raw counts, and the figures that are read off it."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.analysis.intervals import wilson
from domain.inputs.options import Option
from population.labels import percent

DENSE_ROWS = 1_000
"""Up to this input count, a curve has a row for every count. Beyond, only where it moves."""

SAVED_ROWS = 50_000

PROPORTION = Option(0.5, above=0, below=1)
PERCENTILE = Option(0.5, above=0, at_most=1)


@dataclass(frozen=True)
class Score:
    """The input count by which a given share of the learners has converged.

    `value` is None if the curve does not get there. Then it is more than `cap` or, if that is None
    too, it never will. `low` and `high` bound its confidence interval; `high` is None where that is
    open above. A `provisional` score comes from a model that is still running.
    """

    value: int | None
    low: int | None
    high: int | None
    cap: int | None = None
    provisional: bool = False

    def __int__(self) -> int:
        if self.value is None:
            raise ValueError(f"The score is not a number: {self.text}.")
        return self.value

    def __float__(self) -> float:
        return math.inf if self.value is None else float(self.value)

    @property
    def text(self) -> str:
        if self.value is not None:
            return f"{self.value:,}"
        return "never" if self.cap is None else f"> {self.cap:,}"

    @property
    def interval(self) -> str:
        if self.low is None:
            return ""
        return f"{self.low:,} or more" if self.high is None else f"{self.low:,}–{self.high:,}"

    def __str__(self) -> str:
        spread = "" if self.low == self.high else self.interval
        notes = [note for note in (spread, "provisional" * self.provisional) if note]
        return f"{self.text} ({'; '.join(notes)})" if notes else self.text


@dataclass(frozen=True)
class Mean:
    """The mean input count at first success, over the learners that are not trapped.

    It is a `lower_bound` if some have yet to succeed, and None if all are trapped.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    lower_bound: bool = False

    def __float__(self) -> float:
        return math.nan if self.value is None else self.value

    def __str__(self) -> str:
        if self.value is None:
            return "none"
        digits = 2 if self.value < 1000 else 0
        return f"{'> ' * self.lower_bound}{self.value:,.{digits}f}"


class Shares(NamedTuple):
    """How the learners ended, as shares of the whole population."""

    converged: float
    trapped: float
    unfinished: float

    def __str__(self) -> str:
        return ", ".join(f"{percent(share)} {name}" for name, share in self._asdict().items())


@dataclass(frozen=True)
class Curve:
    """A step function: from `inputs[i]` on, so many learners have converged, or are trapped.

    `arrived` counts those that have succeeded at least once, which differs from `converged` only
    where a learner can leave the target. `set_aside` of the `size` are not in the denominator.
    """

    inputs: NDArray[np.int64]
    converged: NDArray[Any]
    trapped: NDArray[Any]
    arrived: NDArray[Any]
    size: int
    set_aside: float
    provisional: bool = False

    @property
    def counted(self) -> float:
        """The denominator."""
        return self.size - self.set_aside

    @property
    def fraction(self) -> NDArray[np.float64]:
        """The fraction converged among those that count."""
        return self.converged / self.counted if self.counted else np.zeros(len(self.inputs))

    @property
    def shares(self) -> Shares:
        converged, trapped = self.converged[-1].item(), self.trapped[-1].item()
        unfinished = max(self.size - converged - trapped, 0)
        return Shares(converged / self.size, trapped / self.size, unfinished / self.size)

    def band(self, confidence: float = 0.95) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Wilson's interval around each point of the curve."""
        cases, share = max(self.counted, 1), self.fraction
        low, high = wilson(share * cases, cases, _z(confidence))
        return np.minimum(low, share), np.maximum(high, share)

    def score(self, percentile: float = 0.99, confidence: float = 0.95) -> Score:
        """The count from which the curve stays at or above `percentile`.

        The interval is the distribution-free one between two order statistics.
        """
        percentile = PERCENTILE.check("The percentile", percentile)
        tail = (1 - PROPORTION.check("The confidence", confidence)) / 2
        n = int(self.counted)
        cap = int(self.inputs[-1]) if self.shares.unfinished else None
        if n == 0:
            return Score(None, None, None, cap, self.provisional)
        value = self._stays_from(math.ceil(Fraction(str(percentile)) * n))
        low = self._stays_from(_binomial_quantile(tail, n, percentile))
        high = self._stays_from(_binomial_quantile(1 - tail, n, percentile) + 1)
        return Score(value, low, high, cap, self.provisional)

    def _stays_from(self, count: float) -> int | None:
        below = np.flatnonzero(self.converged < count)
        row = below[-1] + 1 if len(below) else 0
        return int(self.inputs[row]) if row < len(self.inputs) else None

    def mean(self, confidence: float = 0.95) -> Mean:
        n = self.size - self.trapped[-1].item()
        if n == 0:
            return Mean(None)
        arrivals = np.diff(self.arrived, prepend=0).astype(np.float64)
        waiting = n - self.arrived[-1].item()
        arrivals[-1] += waiting
        mean = math.fsum(arrivals * self.inputs) / n
        if waiting > 0 or n == 1:
            return Mean(mean, lower_bound=waiting > 0)
        variance = math.fsum(arrivals * (self.inputs - mean) ** 2) / (n - 1)
        margin = _z(confidence) * math.sqrt(variance / n)
        return Mean(mean, max(mean - margin, 0.0), mean + margin)

    def thinned(self) -> "Curve":
        """The same function without the rows, past `DENSE_ROWS`, at which nothing moves."""
        counts = np.stack([self.converged, self.trapped, self.arrived])
        keep = (self.inputs <= DENSE_ROWS) | np.diff(counts, prepend=0).any(axis=0)
        keep[-1] = True
        converged, trapped, arrived = counts[:, keep]
        return replace(
            self, inputs=self.inputs[keep], converged=converged, trapped=trapped, arrived=arrived
        )


def rows_to_save(curve: Curve) -> NDArray[np.bool_]:
    """All rows or, of a long curve that rises and falls, an even sample of `SAVED_ROWS`.

    The rows that any score or the mean depends on are always among them.
    """
    keep = np.zeros(len(curve.inputs), dtype=np.bool_)
    keep[:: -(-len(keep) // SAVED_ROWS)] = keep[:DENSE_ROWS] = keep[-1] = True
    least_from_here = np.minimum.accumulate(curve.converged[::-1])[::-1]
    for counts in (curve.arrived, curve.trapped):
        keep[1:] |= counts[1:] != counts[:-1]
    rises = least_from_here[1:] != least_from_here[:-1]
    keep[1:] |= rises
    keep[:-1] |= rises
    return keep


def pooled(curves: Sequence[Curve]) -> Curve:
    """The curve of several groups together."""
    if len(curves) == 1:
        return curves[0]
    inputs = np.unique(np.concatenate([curve.inputs for curve in curves]))
    counts = sum(
        np.stack([c.converged, c.trapped, c.arrived])[:, c.inputs.searchsorted(inputs, "right") - 1]
        for c in curves
    )
    converged, trapped, arrived = np.asarray(counts)
    size, set_aside = sum(c.size for c in curves), sum(c.set_aside for c in curves)
    return Curve(inputs, converged, trapped, arrived, size, set_aside, curves[0].provisional)


def _z(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + PROPORTION.check("The confidence", confidence)) / 2)


def _binomial_quantile(probability: float, n: int, p: float) -> int:
    """As `scipy.stats.binom.ppf`, whose module takes longer to import than a small run takes."""
    from scipy.special import betaincc

    return bisect_left(range(n), probability, key=lambda count: betaincc(count + 1, n - count, p))
