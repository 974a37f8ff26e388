"""The population curve of an infinite population."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from population.exact.chain import Chain
from population.exact.powers import Powers, Vector
from population.outcomes import checkpoints
from population.results.curve import DENSE_ROWS
from population.results.figures import Mean, Shares
from population.results.infinite_curve import SLACK, InfiniteCurve
from population.results.result import Result
from population.results.simulated import grammar_column, names_in, parameter_frame

if TYPE_CHECKING:
    import pandas as pd

NEGLIGIBLE = 1e-12
"""A share below this is rounding error, and is reported as none."""
TAIL = 1e-6
"""Without a cap, the curve's rows end once only this share of the learners has yet to succeed."""
HORIZON = 1 << 50
ROWS_PER_DOUBLING = 128
WAYPOINT_EVERY = 32
"""The states' shares are kept at every so many rows, to find scores between rows from."""


class Ends(NamedTuple):
    """For each pair: the shares at the end, the share that has `arrived` at the target at all, and
    the sentences that they took, summed."""

    converged: Vector
    trapped: Vector
    unfinished: Vector
    arrived: Vector
    time: Vector

    def mean(self, cap: int | None) -> tuple[Vector, NDArray[np.bool_]]:
        """The mean time to first success, and whether it is a lower bound."""
        waiting = _clean(1 - self.trapped - self.arrived) > 0
        mean = np.where(waiting, float(cap or 0), np.nan)
        return np.divide(self.time, self.arrived, out=mean, where=self.arrived > 0), waiting


def exact_result(chain: Chain) -> Result:
    """A result without sampling error. Where learners retire, it has a cap only if given one."""
    run, parts = chain.run, chain.parts
    about = run.about([part.group for part in parts], "exact")
    flow = _flow(chain, about.max_inputs)
    tables = {"parameters": flow.parameters} if run.per_parameter else {}
    tables |= {} if parts[1:] else {"pairs": flow.pairs}
    members = [exact_result(Chain(run, [part])).in_mix() for part in parts if parts[1:]]
    pairs, names = len(chain.pair_shares), names_in(run)
    return Result(about, flow.curve(), 0, tables, pairs, members, run, chain, names=names)


def at_cap(chain: Chain, cap: int) -> tuple[float, float]:
    """The share converged at a cap, and the mean over all learners of the sentences up to it."""
    ends = _flow(chain, cap).overall
    return ends.converged.item(), (ends.time + cap * (1 - ends.arrived)).item()


def _flow(chain: Chain, cap: int | None) -> "_Flow":
    return (_Retiring if chain.run.is_absorbing else _OpenEnded)(chain, cap)


class _Flow:
    """An infinite population as it moves through a chain. A subclass counts it in one way."""

    def __init__(self, chain: Chain, cap: int | None) -> None:
        self.chain, self.run, self._cap = chain, chain.run, cap
        self._ages = [p.after for p in self.run.speech.periods if p.after < (cap or HORIZON)]
        retired = chain.converged & self.run.is_absorbing
        self._moves = [chain.powers(period, retired) for period in range(len(self._ages))]
        self._start: Vector = chain.births.T @ chain.pair_shares
        self._waypoints = {0: self._start}
        self._ends = self._find_ends()
        self.overall = Ends(*(np.array([chain.pair_shares @ each]) for each in self._ends))
        lenient = np.array([self.run.counting.sets_aside(p.group.learner) for p in chain.parts])
        self._aside = self._ends.trapped * lenient[chain.pair_part]
        self._doubtful = self._ends.unfinished * lenient[chain.pair_part]

    def _find_ends(self) -> Ends:
        raise NotImplementedError

    def _rows(self, ending: Shares) -> Iterator[tuple[float, ...]]:
        """The count, and the shares that hold the target and that have arrived by then."""
        raise NotImplementedError

    @cached_property
    def _pair_scores(self) -> NDArray[np.float64]:
        return np.full(len(self._aside), np.nan)

    def _along_the_grid(self) -> Iterator[tuple[int, int, Vector]]:
        """The last count and the next, and where the population is at the next."""
        age, shares = 0, self._start
        for row, count in enumerate(self._grid()):
            shares = self._later(shares, age, count, self._moves)
            if row % WAYPOINT_EVERY == 0:
                self._waypoints[count] = shares
            yield age, count, shares
            age = count

    def _spans(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """The periods between two ages, each with its number of sentences."""
        ends = [*self._ages[1:], last]
        for period, (begins, ends_at) in enumerate(zip(self._ages, ends, strict=True)):
            if (steps := min(ends_at, last) - max(begins, first)) > 0:
                yield period, steps

    def _later(self, shares: Vector, age: int, until: int, moves: list[Powers]) -> Vector:
        for period, steps in self._spans(age, until):
            shares = moves[period].forward(shares, steps)
        return shares

    def _grid(self) -> Iterator[int]:
        """Every count for a while after each change of input, and then ever longer leaps."""
        for begins, ends in zip(self._ages, [*self._ages[1:], self._cap or HORIZON], strict=True):
            since = 0
            while begins + since < ends:
                yield begins + since
                leap = (1 << since.bit_length()) // (2 * ROWS_PER_DOUBLING)
                since += 1 if since < DENSE_ROWS else leap - since % leap
        yield self._cap or HORIZON

    def curve(self) -> InfiniteCurve:
        chain = self.chain
        converged, trapped, unfinished = (each.item() for each in self.overall[:3])
        ending = Shares(converged if trapped or unfinished else 1.0, trapped, unfinished)
        mean, waiting = (each.item() for each in self.overall.mean(self._cap))
        aside = float(chain.pair_shares @ self._aside)
        inputs, converged_by, arrived_by = np.array(list(self._rows(ending))).T
        curve = InfiniteCurve(
            inputs.astype(np.int64),
            converged_by,
            arrived_by,
            np.zeros(len(inputs), dtype=np.int64),
            size=1,
            trapped=trapped,
            set_aside=aside if aside < 1 - NEGLIGIBLE else 1.0,
            doubtful=float(chain.pair_shares @ self._doubtful),
            ending=ending,
            expected=Mean(None if np.isnan(mean) else mean, lower_bound=bool(waiting)),
            short_of=self._short_of,
            endless=self.run.is_absorbing and not unfinished,
        )
        score = curve.score()
        curve = curve.with_rows_at((score.value, score.low, score.lost), self._holding)
        self._last = int(curve.inputs[-1])
        return curve

    def _shares_at(self, count: int) -> Vector:
        """Where the population is after `count` sentences, going on from the last waypoint."""
        age = max(each for each in self._waypoints if each <= count)
        return self._later(self._waypoints[age], age, count, self._moves)

    def _holding(self, count: int) -> float:
        return float(self._shares_at(count) @ self.chain.converged)

    def _short_of(self, count: int) -> float:
        """How far the converged share after `count` sentences lies below its final value."""
        shares = self._shares_at(count)
        if self._cap is None:  # Summing what is left keeps every digit of a far tail.
            return float(shares @ self.chain.prospects[0])
        return float(self.overall.converged[0] - shares @ self.chain.converged)

    def pairs(self) -> "pd.DataFrame":
        """For each start and target: the probability of each end, the mean and the 99% score."""
        import pandas as pd

        chain, ends = self.chain, self._ends
        mean, waiting = ends.mean(self._cap)
        frame = pd.DataFrame(
            {
                "start": np.asarray(grammar_column(self.run.domain, chain.pair_starts)),
                "target": np.asarray(grammar_column(self.run.domain, chain.pair_targets)),
                "size": pd.array([None] * len(mean), dtype="Int64"),
                **dict(zip(Shares._fields, ends, strict=False)),
                "score99": pd.array(self._pair_scores, dtype="Int64"),
                "mean": mean,
                "mean_is_lower_bound": waiting,
            }
        )
        return frame.sort_values(["start", "target"], ignore_index=True)

    def parameters(self) -> "pd.DataFrame":
        marks = checkpoints(self._last or 1)
        places = np.arange(len(self.run.domain.parameters))[::-1]
        kinds = self.chain.rights, self.chain.set_rights
        right = np.hstack([each[:, None] >> places & 1 for each in kinds])
        rows, age, shares = [], 0, self._start
        for count in marks.tolist():
            shares, age = self._later(shares, age, count, self._moves), count
            rows.append(shares @ right)
        leaning, settled = np.split(np.array(rows), 2, axis=1)
        return parameter_frame(self.run.domain, marks, leaning, settled, None)


class _Retiring(_Flow):
    def _find_ends(self) -> Ends:
        chain = self.chain
        success, time = chain.prospects
        converged, unfinished = success + chain.converged, np.zeros(len(success))
        if self._cap is not None:
            learning = ~(chain.converged | chain.trapped)
            ahead = self._moves[0].backward(np.stack([success, time, learning], axis=1), self._cap)
            late, late_time, unfinished = ahead.T
            converged = converged - late
            time = time - late_time - self._cap * late
        converged, unfinished = (_clean(chain.births @ each) for each in (converged, unfinished))
        trapped = _clean(1 - converged - unfinished)
        return Ends(converged, trapped, unfinished, converged, (chain.births @ time).clip(0))

    def _rows(self, ending: Shares) -> Iterator[tuple[float, ...]]:
        chain = self.chain
        learning = ~(chain.converged | chain.trapped)
        for _, count, shares in self._along_the_grid():
            converged = shares @ chain.converged
            yield count, converged, converged
            if shares @ learning <= TAIL * ending.converged and not ending.unfinished:
                return

    @cached_property
    def _pair_scores(self) -> NDArray[np.float64]:
        chain, scores = self.chain, np.full(len(self._aside), np.nan)
        needed = 0.99 * (1 - self._aside) * (1 - SLACK)
        pending = (self._aside < 1) & (self._ends.converged >= needed)
        by_then, age, moves = chain.converged.astype(np.float64), 0, self._moves[0]
        for count in self._grid():
            if not pending.any():
                break
            before, by_then = by_then, moves.backward(by_then, count - age)
            there = np.flatnonzero(pending & (chain.births @ by_then >= needed))
            scores[there], pending[there] = count, False
            for pair in there if count > age + 1 else ():
                births = chain.births[[pair]]
                scores[pair] = age + bisect_left(
                    range(count - age),
                    needed[pair],
                    key=lambda steps: (births @ moves.backward(before, steps))[0],
                )
            age = count
        return scores


class _OpenEnded(_Flow):
    @cached_property
    def _until_arrival(self) -> list[Powers]:
        """The moves of learners that have not yet held the target. Those that do, drop out."""
        return [self.chain.powers(p, self.chain.converged, 0.0) for p in range(len(self._ages))]

    def _find_ends(self) -> Ends:
        chain, cap = self.chain, self._cap or self.run.max_inputs
        ending = np.stack([chain.converged, chain.trapped], axis=1).astype(np.float64)
        away = waiting = (~chain.converged).astype(np.float64)
        time = np.zeros(len(away))
        for period, steps in reversed(list(self._spans(0, cap))):
            moves = self._until_arrival[period]
            ending = self._moves[period].backward(ending, steps)
            time = moves.accumulated(away, steps) + moves.backward(time, steps)
            waiting = moves.backward(waiting, steps)
        converged, trapped = _clean(chain.births @ ending).T
        unfinished, arrived = _clean(1 - converged - trapped), _clean(1 - chain.births @ waiting)
        time = (chain.births @ (time - cap * waiting)).clip(0)
        return Ends(converged, trapped, unfinished, arrived, time)

    def _rows(self, ending: Shares) -> Iterator[tuple[float, ...]]:
        away = self._start
        for age, count, shares in self._along_the_grid():
            away = self._later(away, age, count, self._until_arrival)
            yield count, shares @ self.chain.converged, 1 - away @ ~self.chain.converged


def _clean(shares: Vector) -> Vector:
    return np.where(shares < NEGLIGIBLE, 0.0, np.where(shares > 1 - NEGLIGIBLE, 1.0, shares))
