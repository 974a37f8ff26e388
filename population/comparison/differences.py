"""The differences between two results, with intervals that use the pairing of their learners.

Learners of one seed and one number have the same target and hear the same sentences. What is lucky
for one is often lucky for the other, and that part of the sampling error cancels.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain import InputError
from population.comparison.wording import MEASURES, comparison_table, conclusion
from population.counting import FOR_THOSE_THAT_RETIRE
from population.results.curve import z_of
from population.results.result import Result
from population.settings import checked
from population.together import counted_one_way

Values = NDArray[np.float64]
Interval = tuple[Any, Any, Any]
"""An estimate, and the ends of its 95% interval. None is unknown, or an open end."""


class Estimate(NamedTuple):
    """A figure of one result, with the variance of its error.

    `parts` has each learner's part in that error, where the single learners are known. `reach` is
    the most that one more learner could add to it.
    """

    value: float
    variance: float = 0.0
    parts: Values | None = None
    reach: float = 0.0


@dataclass(frozen=True)
class Standing:
    """All that a comparison needs of one result, at a cap. It is small enough to send away.

    `span` has the ends of the score's interval. `first` is the number of its first learner. The
    last two say what became of any trapped learners in its score.
    """

    label: str
    rule: tuple[str, str]
    seed: int | None
    first: int
    cap: int
    score99: Estimate
    span: tuple[float, float]
    converged: Estimate
    capped_mean: Estimate
    sets_trapped_aside: bool
    counts_trapped: bool

    @classmethod
    def of(cls, result: Result, cap: int) -> "Standing":
        about, score, last = result.about, result.score(), int(result.counts.inputs[-1])
        if about.format == 1:
            raise InputError(f"{result.label} was counted as in release 0.1.0. Run it again.")
        if cap > (heard := _heard(result) or cap):
            raise InputError(f"{result.label} was run up to {heard:,} sentences, not {cap:,}.")
        beyond = last + 1 if result.shares.unfinished else math.inf
        span: Any = beyond if score.low is None else score.low, score.high
        if result.size is None:
            first, figures = 0, [Estimate(float(score)), *map(Estimate, _exact(result, cap))]
            span = span if score.value is None else (score.value, score.value)
        else:
            first, figures = _sampled(result, cap)
        span = span[0], math.inf if span[1] is None else span[1]
        rule = about.learner, about.input
        aside = result.counts.set_aside
        trapped = aside > 0, result.counts.trapped - aside > 1e-9
        score99, converged, mean = figures
        return cls(
            result.label, rule, about.seed, first, cap, score99, span, converged, mean, *trapped
        )


def _heard(result: Result) -> int | None:
    return int(result.counts.inputs[-1]) if result.counts.provisional else result.about.max_inputs


def common_cap(caps: Iterable[int | None]) -> int:
    """The least of some caps. An exact result may have none."""
    return min((each for each in caps if each is not None), default=FOR_THOSE_THAT_RETIRE.default)


def _exact(result: Result, cap: int) -> tuple[float, float]:
    if result.chain is not None:
        from population.exact.flow import at_cap

        return at_cap(result.chain, cap)
    if cap != result.about.max_inputs and cap < result.counts.inputs[-1]:
        raise InputError(f"{result.label} was saved with another cap. Run it again, to compare.")
    arrived = result.counts.arrived[-1] if result.about.can_leave else result.shares.converged
    return result.shares.converged, (result.mean.value or 0) * arrived + cap * (1 - arrived)


def _sampled(result: Result, cap: int) -> tuple[int, list[Estimate]]:
    """The number of the first learner; and the score, the share converged and the capped mean."""
    counts, score, size = result.counts, float(result.score()), result.counts.size
    row = counts.row_at(cap)
    share = counts.converged[row] / size
    times = np.append(counts.inputs[: row + 1], cap).astype(np.float64)
    weights = np.diff(counts.arrived[: row + 1], prepend=0, append=size) / size
    mean = math.fsum(weights * times)
    spread = math.fsum(weights * (times - mean) ** 2)
    late = 1 - counts.fraction[counts.row_at(score)]
    variances = late * (1 - late) * counts.counted, share * (1 - share) / size
    figures = [
        Estimate(score, variances[0]),
        Estimate(float(share), variances[1], reach=1 / size),
        Estimate(mean, spread / size, reach=times[weights > 0].max() / size),
    ]
    if "learners" not in result.tables:
        return 0, figures
    learners = result.learners
    arrival = learners["first_arrival"].to_numpy(dtype=np.float64, na_value=np.inf)
    counted = ~((learners["status"] == "trapped").to_numpy() & bool(counts.set_aside))
    # Of those off the target at the score, the ones that have yet to arrive are known by number.
    parts = [counted * ((arrival > score) - late), None, (np.minimum(arrival, cap) - mean) / size]
    if not result.about.can_leave:
        parts[1] = ((arrival <= cap) - share) / size
    elif cap == _heard(result):
        parts[1] = ((learners["status"] == "converged").to_numpy() - share) / size
    figures = [each._replace(parts=own) for each, own in zip(figures, parts, strict=True)]
    return int(learners["learner"].iloc[0]), figures


def _covariance(a: Standing, b: Standing, measure: str) -> float:
    """From the learners that the two have in common."""
    ours, theirs = getattr(a, measure).parts, getattr(b, measure).parts
    if ours is None or theirs is None or a.seed != b.seed:
        return 0.0
    ours, theirs = ours[max(b.first - a.first, 0) :], theirs[max(a.first - b.first, 0) :]
    return float(np.einsum("i,i->", ours[: len(theirs)], theirs[: len(ours)]))


def _of_means(a: Standing, b: Standing, measure: str, most: float) -> Interval:
    """The normal interval. Where learners seldom differ, a sample understates the spread, so it
    allows for one more on each side that differs by as much as any could (Bonett & Price 2012)."""
    ours, theirs = getattr(a, measure), getattr(b, measure)
    variance = max(ours.variance + theirs.variance - 2 * _covariance(a, b, measure), 0)
    margin = z_of(0.95) * math.sqrt(variance + 2 * max(ours.reach, theirs.reach) ** 2)
    change = theirs.value - ours.value
    change = 0.0 if abs(change) < 1e-10 * most else change  # Rounding, in exact results.
    return change, max(change - margin, -most), min(change + margin, most)


def _at_least(gap: float) -> int | None:
    """One that never gets there is behind by no known amount, but by at least a sentence."""
    return 1 if gap == math.inf else int(gap) if math.isfinite(gap) else None


def _of_scores(a: Standing, b: Standing) -> Interval:
    """From each score's own interval and their correlation (Zou & Donner 2008)."""
    ours, theirs = a.score99, b.score99
    if a.counts_trapped != b.counts_trapped and (a.sets_trapped_aside or b.sets_trapped_aside):
        return None, None, None  # The PSM's failures count against it, and the other's do not.
    if math.isinf(ours.value) or math.isinf(theirs.value):
        least, most = _at_least(b.span[0] - a.span[1]), _at_least(a.span[0] - b.span[1])
        return None, least, most and -most
    spread = math.sqrt(ours.variance * theirs.variance)
    r = min(max(_covariance(a, b, "score99") / spread, -1), 1) if spread else 0.0

    def end(sign: int, one: float, other: float) -> int | None:
        if math.isinf(one + other):
            return None
        margin = math.sqrt(max(one**2 + other**2 - 2 * r * one * other, min(one + other, 1)))
        return change + sign * math.ceil(margin - 1e-9)

    change = int(theirs.value - ours.value)
    low = end(-1, theirs.value - b.span[0], a.span[1] - ours.value)
    return change, low, end(1, b.span[1] - theirs.value, ours.value - a.span[0])


def _same_learners(a: Standing, b: Standing) -> bool:
    ours, theirs = a.capped_mean.parts, b.capped_mean.parts
    alike = (a.rule, a.seed, a.first, a.span) == (b.rule, b.seed, b.first, b.span)
    alike &= a.converged.value == b.converged.value and a.score99.value == b.score99.value
    return alike and ours is not None and theirs is not None and np.array_equal(ours, theirs)


def difference(a: Standing, b: Standing) -> dict[str, Any]:
    """The columns that `b`'s row gains: its figures less those of `a`."""
    intervals = [
        _of_scores(a, b),
        _of_means(a, b, "converged", 1.0),
        _of_means(a, b, "capped_mean", a.cap),
    ]
    if _same_learners(a, b):
        intervals = [(change,) * 3 for change, _, _ in intervals]
    columns = {
        f"{measure}_diff{end}": value.item() if isinstance(value, np.generic) else value
        for measure, interval in zip(MEASURES, intervals, strict=True)
        for end, value in zip(("", "_low", "_high"), interval, strict=True)
    }
    return columns | {"compared_with": a.label, "compared_at": a.cap}


class Comparison(Mapping[str, Any]):
    """One result less another. It has the columns that `--compare` adds, by key and as attributes.

    Its text says who is ahead.
    """

    def __init__(self, label: str, columns: dict[str, Any]) -> None:
        self.label, self._columns = label, columns
        vars(self).update(columns)

    def __getitem__(self, key: str) -> Any:
        return self._columns[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return conclusion([self], [self.label])

    def _repr_html_(self) -> str:
        return comparison_table([self], [self.label], repr(self)).html()


def compare(a: Result, b: Result, cap: int | None = None) -> Comparison:
    """How `b` differs from `a`: in the 99% score, the share converged, and the capped mean.

    The last two are of all learners, up to `cap`, which by default is the lower of the two caps.
    Results of one seed are paired learner by learner, and exact ones are compared exactly.
    """
    if not (isinstance(a, Result) and isinstance(b, Result)):
        raise InputError("compare takes two results, as simulate gives them.")
    a, b = counted_one_way([a, b])
    cap = checked("max_inputs", cap, "cap") or common_cap(map(_heard, (a, b)))
    ours, theirs = Standing.of(a, cap), Standing.of(b, cap)
    columns = difference(ours, theirs)
    if a.label == b.label:
        return Comparison(f"the second {b.label}", columns | {"compared_with": "the first"})
    return Comparison(b.label, columns)
