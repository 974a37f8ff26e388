"""The population curve of an infinite population."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain import InputError
from population.engines.outcomes import checkpoints
from population.exact.chain import Chain
from population.exact.powers import Powers, Vector
from population.results.curve import DENSE_ROWS, Mean, Shares
from population.results.infinite import SLACK, InfiniteCurve
from population.results.result import About, Result
from population.results.simulated import grammar_column, parameter_frame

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
    """For each pair: the shares at the end, and the sentences summed over those not trapped."""

    converged: Vector
    trapped: Vector
    unfinished: Vector
    waiting: Vector
    time: Vector


class ExactResult(Result):
    """A result without sampling error. Under steady input it has no cap, unless one was given."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.run = run = chain.run
        self._cap = run.max_inputs if run.capped or not run.steady else None
        self._ages = [p.after for p in run.speech.periods if p.after < run.max_inputs]
        retired = (chain.converged | chain.trapped) & run.steady
        self._moves = [chain.powers(period, retired) for period in range(len(self._ages))]
        self._start: Vector = chain.births.T @ chain.pair_shares
        self._waypoints = {0: self._start}
        self._ends = self._steady_ends() if run.steady else self._open_ends()
        lenient = np.array([not part.group.learner.counts_failures for part in chain.parts])
        self._aside = self._ends.trapped * lenient[chain.pair_part]
        about = About.of(run, [part.group.learner for part in chain.parts], "exact", self._cap)
        super().__init__(about, self._curve(), inputs=0)
        self.pair_count = len(chain.pair_shares)

    @cached_property
    def groups(self) -> list[Result]:
        if len(self.chain.parts) == 1:
            return [self]
        return [ExactResult(Chain(self.run, [part])).in_mix() for part in self.chain.parts]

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

    def _steady_ends(self) -> Ends:
        chain = self.chain
        success, time = chain.prospects
        converged, unfinished = success + chain.converged, np.zeros(len(success))
        if self._cap is not None:
            learning = ~(chain.converged | chain.trapped)
            ahead = self._moves[0].backward(np.stack([success, time, learning], axis=1), self._cap)
            late, late_time, unfinished = ahead.T
            converged = converged - late
            time = time - late_time + self._cap * (unfinished - late)
        converged, unfinished = (_clean(chain.births @ each) for each in (converged, unfinished))
        trapped = _clean(1 - converged - unfinished)
        return Ends(converged, trapped, unfinished, unfinished, chain.births @ time)

    @cached_property
    def _until_arrival(self) -> list[Powers]:
        """The moves of learners that have not yet held the target. Those that do, drop out."""
        return [self.chain.powers(p, self.chain.converged, 0.0) for p in range(len(self._ages))]

    def _open_ends(self) -> Ends:
        chain, cap = self.chain, self.run.max_inputs
        ending = np.stack([chain.converged, chain.trapped], axis=1).astype(np.float64)
        away = waiting = (~chain.converged).astype(np.float64)
        time = np.zeros(len(away))
        for period, steps in reversed(list(self._spans(0, cap))):
            moves = self._until_arrival[period]
            ending = self._moves[period].backward(ending, steps)
            time = moves.accumulated(away, steps) + moves.backward(time, steps)
            waiting = moves.backward(waiting, steps)
        converged, trapped = _clean(chain.births @ ending).T
        waiting = _clean(chain.births @ waiting - trapped)
        unfinished = _clean(1 - converged - trapped)
        return Ends(converged, trapped, unfinished, waiting, chain.births @ time - cap * trapped)

    def _grid(self) -> Iterator[int]:
        """Every count for a while after each change of input, and then ever longer leaps."""
        for begins, ends in zip(self._ages, [*self._ages[1:], self._cap or HORIZON], strict=True):
            since = 0
            while begins + since < ends:
                yield begins + since
                leap = (1 << since.bit_length()) // (2 * ROWS_PER_DOUBLING)
                since += 1 if since < DENSE_ROWS else leap - since % leap
        yield self._cap or HORIZON

    def _curve(self) -> InfiniteCurve:
        chain, steady = self.chain, self.run.steady
        converged, trapped, unfinished, waiting, time = (
            float(chain.pair_shares @ each) for each in self._ends
        )
        if not trapped and not unfinished:
            converged = 1.0
        aside = float(chain.pair_shares @ self._aside)
        learning = ~(chain.converged | chain.trapped)
        rows: list[tuple[float, ...]] = []
        age, shares, away = 0, self._start, self._start
        for count in self._grid():
            shares = self._later(shares, age, count, self._moves)
            if len(rows) % WAYPOINT_EVERY == 0:
                self._waypoints[count] = shares
            holding = shares @ chain.converged
            if not steady:
                away = self._later(away, age, count, self._until_arrival)
            arrived = holding if steady else 1 - away @ ~chain.converged
            rows.append((count, holding, shares @ chain.trapped * steady, arrived))
            age = count
            if steady and shares @ learning <= TAIL * converged and not unfinished:
                break
        mean = (
            Mean(None)
            if trapped > 1 - NEGLIGIBLE
            else Mean(time / (1 - trapped), lower_bound=waiting > 0)
        )
        inputs, converged_by, trapped_by, arrived_by = np.array(rows).T
        curve = InfiniteCurve(
            inputs.astype(np.int64),
            converged_by,
            trapped_by,
            arrived_by,
            size=1,
            set_aside=min(aside, 1.0) if aside < 1 - NEGLIGIBLE else 1.0,
            ending=Shares(converged, trapped, unfinished),
            expected=mean,
            short_of=self._short_of,
            rising=steady,
        )
        return curve.with_row_at(curve.score().value, self._row)

    def _shares_at(self, count: int) -> Vector:
        """Where the population is after `count` sentences, going on from the last waypoint."""
        age = max(each for each in self._waypoints if each <= count)
        return self._later(self._waypoints[age], age, count, self._moves)

    def _row(self, count: int) -> tuple[float, float]:
        shares = self._shares_at(count)
        return shares @ self.chain.converged, shares @ self.chain.trapped * self.run.steady

    def _short_of(self, count: int) -> float:
        """How far the converged share after `count` sentences lies below its final value."""
        shares = self._shares_at(count)
        if self._cap is None:  # Summing what is left keeps every digit of a far tail.
            return float(shares @ self.chain.prospects[0])
        return float(self.chain.pair_shares @ self._ends.converged - shares @ self.chain.converged)

    @cached_property
    def by_pair(self) -> "pd.DataFrame":
        """For each start and target: the probability of each end, the mean and the 99% score."""
        import pandas as pd

        chain, ends = self.chain, self._ends
        if len(chain.parts) > 1:
            raise InputError("An exact mixed population has its pairs by group, in `groups`.")
        with np.errstate(invalid="ignore", divide="ignore"):
            mean = np.where(ends.trapped < 1, ends.time / (1 - ends.trapped), np.nan)
        frame = pd.DataFrame(
            {
                "start": np.asarray(grammar_column(self.run.domain, chain.pair_starts)),
                "target": np.asarray(grammar_column(self.run.domain, chain.pair_targets)),
                "size": pd.array([None] * len(mean), dtype="Int64"),
                **dict(zip(Shares._fields, ends, strict=False)),
                "score99": pd.array(self._pair_scores(), dtype="Int64"),
                "mean": mean,
                "mean_is_lower_bound": ends.waiting > 0,
            }
        )
        return frame.sort_values(["start", "target"], ignore_index=True)

    def _pair_scores(self) -> NDArray[np.float64]:
        chain, scores = self.chain, np.full(len(self._aside), np.nan)
        if not self.run.steady:
            return scores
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

    @property
    def parameter_curves(self) -> "pd.DataFrame":
        if not self.run.per_parameter:
            return super().parameter_curves
        marks = checkpoints(int(self.counts.inputs[-1]) or 1)
        places = np.arange(len(self.run.domain.parameters))[::-1]
        right = self.chain.rights[:, None] >> places & 1
        rows, age, shares = [], 0, self._start
        for count in marks.tolist():
            shares, age = self._later(shares, age, count, self._moves), count
            rows.append(shares @ right)
        return parameter_frame(self.run.domain, marks, np.array(rows), None)


def _clean(shares: Vector) -> Vector:
    return np.where(shares < NEGLIGIBLE, 0.0, np.where(shares > 1 - NEGLIGIBLE, 1.0, shares))
