"""The result of simulating a finite population."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain
from population.engines.outcomes import WEIGHT_UNIT, Outcomes, checkpoints
from population.learners import UNSET
from population.results.curve import DENSE_ROWS, Curve, pooled
from population.results.result import About, Result
from population.run import Group, Run
from population.success import CONVERGED, TRAPPED, UNFINISHED, Status

if TYPE_CHECKING:
    import pandas as pd

Part = tuple[Group, Outcomes]


def curve_of(group: Group, outcomes: Outcomes, provisional: bool) -> Curve:
    """A group's curve, from how each of its learners ended."""
    status, ages = outcomes.status, outcomes.inputs
    last = int(ages.max())
    if outcomes.holding is not None or last <= max(len(ages), DENSE_ROWS):
        inputs = np.arange(last + 1)
    else:
        inputs = np.union1d(np.arange(DENSE_ROWS + 1), ages)

    def by_then(times: NDArray[Any]) -> NDArray[np.int64]:
        rows = times if len(inputs) == last + 1 else inputs.searchsorted(times)
        return np.cumsum(np.bincount(rows, minlength=len(inputs)))

    trapped = by_then(ages[status == TRAPPED])
    if outcomes.holding is None or outcomes.first_arrival is None:
        converged = arrived = by_then(ages[status == CONVERGED])
    else:
        converged = outcomes.holding
        arrived = by_then(outcomes.first_arrival[outcomes.first_arrival >= 0])
    set_aside = 0 if group.learner.counts_failures else int(trapped[-1])
    return Curve(inputs, converged, trapped, arrived, len(ages), set_aside, provisional).thinned()


def grammar_column(domain: Domain, grammars: NDArray[np.int64]) -> "pd.Categorical":
    """Grammars as tables spell them."""
    import pandas as pd

    codes, distinct = pd.factorize(grammars, sort=True)
    labels = ["unset" if each == UNSET else domain.label(each) for each in distinct.tolist()]
    return pd.Categorical.from_codes(codes, labels)


def parameter_frame(
    domain: Domain,
    inputs: NDArray[np.int64],
    right: NDArray[np.float64],
    weights: NDArray[np.float64] | None,
) -> "pd.DataFrame":
    """Per-parameter curves as a tidy table, from arrays with one row for each input count."""
    import pandas as pd

    names = [parameter.name for parameter in domain.parameters]
    return pd.DataFrame(
        {
            "inputs": np.repeat(inputs, len(names)),
            "parameter": names * len(inputs),
            "right": right.ravel(),
            "mean_weight": np.nan if weights is None else weights.ravel(),
        }
    )


class SimulatedResult(Result):
    """A result that knows how every learner ended."""

    def __init__(
        self, run: Run, parts: Sequence[Part], engine: str, provisional: bool = False
    ) -> None:
        self.run = run
        self._parts = parts
        self._groups: list[Result] = [self]
        if len(parts) == 1:
            counts = curve_of(*parts[0], provisional)
        else:
            self._groups = [
                SimulatedResult(run, [part], engine, provisional).in_mix() for part in parts
            ]
            counts = pooled([group.counts for group in self._groups])
        inputs = sum(int(outcomes.inputs.sum(dtype=np.int64)) for _, outcomes in parts)
        about = About.of(run, [group.learner for group, _ in parts], engine, run.max_inputs)
        super().__init__(about, counts, inputs)
        starts = 1 if about.start == "unset" else len(run.starts)
        self.pair_count = min(counts.size, starts * len(run.targets))

    @property
    def groups(self) -> list[Result]:
        return self._groups

    def _joined(self, name: str) -> NDArray[Any]:
        return np.concatenate([getattr(outcomes, name) for _, outcomes in self._parts])

    @cached_property
    def _numbers(self) -> range:
        return range(self._parts[0][0].members.start, self._parts[-1][0].members.stop)

    def _pairs(self) -> dict[str, "pd.Categorical"]:
        audiences, starts = self.run.pairs(np.arange(self._numbers.start, self._numbers.stop))
        for (learner, members), _ in self._parts:
            if not learner.has_start:
                starts[members.start - self._numbers.start :][: len(members)] = UNSET
        grammars = {"start": starts, "target": self.run.targets[audiences]}
        return {name: grammar_column(self.run.domain, each) for name, each in grammars.items()}

    @property
    def learners(self) -> "pd.DataFrame":
        """One row for each learner: its start and target, how it ended, when, and on what."""
        import pandas as pd

        sizes = [len(group.members) for group, _ in self._parts]
        groups = np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)
        statuses = [each.name.lower() for each in Status]
        columns = {
            "learner": self._numbers,
            "group": pd.Categorical.from_codes(groups, [g.learner.label for g, _ in self._parts]),
            **self._pairs(),
            "status": pd.Categorical.from_codes(self._joined("status"), statuses),
            "inputs": self._joined("inputs"),
            "grammar": grammar_column(self.run.domain, self._joined("grammar")),
        }
        if not self.run.steady:
            arrival = self._joined("first_arrival")
            columns["first_arrival"] = pd.arrays.IntegerArray(arrival, arrival < 0)
        return pd.DataFrame(columns, copy=False)

    @property
    def by_pair(self) -> "pd.DataFrame":
        """One row for each start and target. Where nobody retires, pairs have no score."""
        import pandas as pd

        start, target = self._pairs().values()
        codes = start.codes.astype(np.int64) * len(target.categories) + target.codes
        pair, distinct = pd.factorize(codes, sort=True)
        status, inputs = self._joined("status"), self._joined("inputs")
        size = np.bincount(pair)

        def total(values: NDArray[Any]) -> NDArray[np.float64]:
            return np.bincount(pair, values, minlength=len(size)).astype(np.float64)

        converged, trapped = total(status == CONVERGED), total(status == TRAPPED)
        waiting = status == UNFINISHED
        score = np.full(len(size), np.nan)
        if self.run.steady:
            lenient = [not group.learner.counts_failures for group, _ in self._parts]
            aside = np.repeat(lenient, [len(group.members) for group, _ in self._parts])
            rank = -(-99 * (size - total(aside & (status == TRAPPED))).astype(np.int64) // 100)
            done = status == CONVERGED
            times = np.sort(pair[done].astype(np.int64) << 32 | inputs[done]) & 0xFFFFFFFF
            reached = (rank > 0) & (rank <= converged)
            firsts = (np.cumsum(converged) - converged).astype(np.int64)
            score[reached] = times[(firsts + rank - 1)[reached]]
        else:
            arrival = self._joined("first_arrival")
            waiting, inputs = (
                (arrival < 0) & (status != TRAPPED),
                np.where(arrival < 0, inputs, arrival),
            )
        with np.errstate(invalid="ignore"):
            mean = total(inputs * (status != TRAPPED)) / (size - trapped)
        starts, targets = np.divmod(distinct, len(target.categories))
        return pd.DataFrame(
            {
                "start": start.categories[starts],
                "target": target.categories[targets],
                "size": size,
                "converged": converged / size,
                "trapped": trapped / size,
                "unfinished": (size - converged - trapped) / size,
                "score99": pd.array(score, dtype="Int64"),
                "mean": mean,
                "mean_is_lower_bound": total(waiting) > 0,
            }
        )

    @property
    def parameter_curves(self) -> "pd.DataFrame":
        """Shares of the whole population. A learner that has retired keeps what it last held."""
        tallies = [outcomes.tallies for _, outcomes in self._parts if outcomes.tallies is not None]
        if not tallies:
            return super().parameter_curves
        marks = checkpoints(self.run.max_inputs)
        rows = min(int(marks.searchsorted(self.counts.inputs[-1])) + 1, *map(len, tallies))
        totals = np.sum([each[:rows] for each in tallies], axis=0).reshape(rows, 2, -1)
        weighted = sum(len(group.members) for group, outcomes in self._parts if outcomes.weighted)
        weights = totals[:, 1] / (WEIGHT_UNIT * weighted) if weighted else None
        right = totals[:, 0] / self.counts.size
        return parameter_frame(self.run.domain, marks[:rows], right, weights)
