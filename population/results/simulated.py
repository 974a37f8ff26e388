"""The result of simulating a finite population."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain
from population.learners import UNSET, label_of
from population.outcomes import NEVER, WEIGHT_UNIT, Outcomes
from population.results.curve import DENSE_ROWS, Curve, pooled, use_curve
from population.results.result import Result
from population.run import Group, Run
from population.success import CONVERGED, TRAPPED, Status

if TYPE_CHECKING:
    import pandas as pd

Part = tuple[Group, Outcomes]


def simulated_result(
    run: Run, parts: Sequence[Part], engine: str, provisional: bool = False
) -> Result:
    """The result of some groups of a run, from how each of their learners ended."""
    members = [simulated_result(run, [p], engine, provisional).in_mix() for p in parts if parts[1:]]
    counts = pooled([each.counts for each in members] or [_curve(run, *parts[0], provisional)])
    about, ends = run.about([group for group, _ in parts], engine), _Ends(run, parts, counts)
    tables = {"pairs": ends.pairs, "learners": ends.learners}
    tables |= {"parameters": ends.parameters} if run.per_parameter else {}
    inputs = sum(int(outcomes.inputs.sum(dtype=np.int64)) for _, outcomes in parts)
    starts = len(run.starts) if any(group.learner.has_start for group, _ in parts) else 1
    pair_count = min(counts.size, starts * len(run.targets))
    drawn = None
    if any(run.tallies_use(group.learner) for group, _ in parts):
        drawn = ends.use([each.counts for each in members] or [counts])
    return Result(
        about, counts, inputs, tables, pair_count, members, run, drawn=drawn, names=names_in(run)
    )


def _curve(run: Run, group: Group, outcomes: Outcomes, provisional: bool) -> Curve:
    status, ages = outcomes.status, outcomes.inputs
    last = int(ages.max()) if outcomes.holding is None else len(outcomes.holding) - 1
    if outcomes.holding is not None or last <= max(len(ages), DENSE_ROWS):
        inputs = np.arange(last + 1)
    else:
        inputs = np.union1d(np.arange(DENSE_ROWS + 1), ages)
    arrivals = outcomes.arrivals
    arrivals = arrivals[arrivals != NEVER]
    rows = arrivals if len(inputs) == last + 1 else inputs.searchsorted(arrivals)
    arrived = np.cumsum(np.bincount(rows, minlength=len(inputs)))
    converged = arrived if outcomes.holding is None else outcomes.holding
    trapped, lenient = int(np.sum(status == TRAPPED)), run.counting.sets_aside(group.learner)
    unfinished = len(ages) - trapped - int(converged[-1])
    sizes = len(ages), trapped, trapped * lenient, unfinished * lenient
    return Curve.of(inputs, converged, arrived, *sizes, provisional).thinned()


def names_in(run: Run) -> dict[str, str]:
    """The names of a run's named grammars, by their labels."""
    names = run.names if run.domain.parametric else {}
    return {run.domain.label(grammar): name for grammar, name in names.items()}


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
    set_right: NDArray[np.float64],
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
            "set": set_right.ravel(),
            "mean_weight": np.nan if weights is None else weights.ravel(),
        }
    )


@dataclass
class _Ends:
    """The tables that follow from how every learner ended."""

    run: Run
    parts: Sequence[Part]
    counts: Curve

    def _joined(self, name: str) -> NDArray[Any]:
        return np.concatenate([getattr(outcomes, name) for _, outcomes in self.parts])

    @cached_property
    def _numbers(self) -> range:
        return range(self.parts[0][0].members[0], self.parts[-1][0].members[-1] + 1)

    def _pairs(self) -> dict[str, "pd.Categorical"]:
        target_numbers, starts = self.run.pairs(np.arange(self._numbers.start, self._numbers.stop))
        for (learner, members), _ in self.parts:
            if not learner.has_start:
                starts[members[0] - self._numbers.start :][: len(members)] = UNSET
        grammars = {"start": starts, "target": self.run.targets[target_numbers]}
        return {name: grammar_column(self.run.domain, each) for name, each in grammars.items()}

    def learners(self) -> "pd.DataFrame":
        import pandas as pd

        sizes = [len(group.members) for group, _ in self.parts]
        groups = np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)
        statuses = [each.name.lower() for each in Status]
        columns = {
            "learner": self._numbers,
            "group": pd.Categorical.from_codes(
                groups, [label_of(g.learner) for g, _ in self.parts]
            ),
            **self._pairs(),
            "status": pd.Categorical.from_codes(self._joined("status"), statuses),
            "inputs": self._joined("inputs"),
            "grammar": grammar_column(self.run.domain, self._joined("grammar")),
        }
        arrival = self._joined("arrivals")
        columns["first_arrival"] = pd.arrays.IntegerArray(arrival, arrival == NEVER)
        return pd.DataFrame(columns, copy=False)

    def pairs(self) -> "pd.DataFrame":
        """One row for each start and target. Where it can be lost, pairs have no score."""
        import pandas as pd

        start, target = self._pairs().values()
        codes = start.codes.astype(np.int64) * len(target.categories) + target.codes
        pair, distinct = pd.factorize(codes, sort=True)
        status, inputs = self._joined("status"), self._joined("inputs")
        size = np.bincount(pair)

        def total(values: NDArray[Any]) -> NDArray[np.float64]:
            return np.bincount(pair, values, minlength=len(size)).astype(np.float64)

        converged, trapped = total(status == CONVERGED), total(status == TRAPPED)
        score = np.full(len(size), np.nan)
        if not self.run.counting.can_leave(group.learner for group, _ in self.parts):
            lenient = [self.run.counting.sets_aside(group.learner) for group, _ in self.parts]
            aside = np.repeat(lenient, [len(group.members) for group, _ in self.parts])
            rank = -(-99 * (size - total(aside & (status == TRAPPED))).astype(np.int64) // 100)
            done = status == CONVERGED
            times = np.sort(pair[done].astype(np.int64) << 32 | inputs[done]) & 0xFFFFFFFF
            reached = (rank > 0) & (rank <= converged)
            firsts = (np.cumsum(converged) - converged).astype(np.int64)
            score[reached] = times[(firsts + rank - 1)[reached]]
        arrival = self._joined("arrivals")
        arrived = total(arrival != NEVER)
        waiting = arrived + trapped < size
        mean = np.where(waiting, float(self.counts.inputs[-1]), np.nan)
        np.divide(total(arrival.clip(0)), arrived, out=mean, where=arrived > 0)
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
                "mean_is_lower_bound": waiting,
            }
        )

    @cached_property
    def _marks(self) -> NDArray[np.int64]:
        """The checkpoints, up to the first by which all have retired, or else up to now."""
        kept = (outcomes.marks for _, outcomes in self.parts if outcomes.marks is not None)
        marks = min(kept, key=len)
        return marks[: marks.searchsorted(self.counts.inputs[-1]) + 1]

    def _tallies(self, outcomes: Outcomes) -> NDArray[Any]:
        assert outcomes.tallies is not None
        return outcomes.tallies[: len(self._marks)]

    def use(self, curves: Sequence[Curve]) -> Curve:
        """The learners that use a successful grammar. Without weights, they use what they hold."""
        using = sum(
            self._tallies(outcomes)[:, 0].astype(np.int64)
            if self.run.tallies_use(group.learner)
            else curve.converged[curve.row_at(self._marks)]
            for (group, outcomes), curve in zip(self.parts, curves, strict=True)
        )
        return use_curve(self._marks, np.asarray(using), self.counts.size)

    def parameters(self) -> "pd.DataFrame":
        """Shares of the whole population. A learner that has stopped keeps what it last held."""
        totals = np.sum([self._tallies(outcomes)[:, 1:] for _, outcomes in self.parts], axis=0)
        right, set_right, weights = np.split(totals.astype(np.float64), 3, axis=1)
        weighted = sum(len(group.members) for group, outcomes in self.parts if outcomes.weighted)
        size, mean = self.counts.size, weights / (WEIGHT_UNIT * weighted) if weighted else None
        return parameter_frame(self.run.domain, self._marks, right / size, set_right / size, mean)
