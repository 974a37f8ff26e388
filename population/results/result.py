"""The result of a run, whichever engine made it or folder held it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from domain import InputError
from population.labels import IN_THE_MIX, About
from population.results.curve import Curve
from population.results.figures import Mean, Score, Shares
from population.results.summary import summary_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_WITHOUT = {
    "learners": "This result has no single learners: it is exact, or was saved without.",
    "pairs": "This result has no breakdown by start and target. A mixed one may, in its `groups`.",
    "parameters": "Per-parameter curves are kept only when run with per_parameter=True.",
}


@dataclass(eq=False, repr=False)
class Result:
    """A population curve with all that is needed to read it.

    `counts` is the curve in raw counts, and `inputs` the number of sentences simulated. `tables`
    has what makes those of `learners`, `pairs` and `parameters` that this result has, and
    `pair_count` is at most how many rows the second would have. A result that was not loaded from
    a folder has its `run`, and an exact one its `chain`. `drawn` counts the learners that use a
    successful grammar, where they draw one by their weights. `names` has grammars' names by label.
    """

    about: About
    counts: Curve
    inputs: int
    tables: Mapping[str, Callable[[], "pd.DataFrame"]] = field(default_factory=dict)
    pair_count: int = 0
    members: Sequence["Result"] = ()
    """The results of a mixed population's groups."""
    run: Any = None
    chain: Any = None
    drawn: Curve | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    unit: str = "Sentences"
    label: str = ""
    """The name in plots. It may be changed."""

    def __post_init__(self) -> None:
        self.label = self.label or self.about.label

    @property
    def size(self) -> int | None:
        """The number of learners, or None for the infinite population of the exact engine."""
        return None if self.about.engine == "exact" else self.counts.size

    @property
    def shares(self) -> Shares:
        """The converged, trapped and unfinished shares of the whole population."""
        return self.counts.shares

    def score(self, percentile: float = 0.99, confidence: float = 0.95) -> Score:
        """The first count at which this share of the learners holds the target."""
        return self.counts.score(percentile, confidence)

    @property
    def mean(self) -> Mean:
        """The mean input count at first success, with its 95% interval."""
        return self.counts.mean()

    @property
    def curve(self) -> "pd.DataFrame":
        """By input count: the raw counts, and the fraction converged with its 95% band.

        `trapped` is the same in every row: those that end trapped, whenever that came about.
        """
        import pandas as pd

        counts = self.counts
        low, high = counts.band()
        return pd.DataFrame(
            {
                "inputs": counts.inputs,
                "converged": counts.converged,
                "trapped": counts.trapped_column,
                "unfinished": (counts.size - counts.converged - counts.trapped_column).clip(0),
                "fraction": counts.fraction,
                "low": low,
                "high": high,
            }
        )

    @property
    def usage(self) -> Curve | None:
        """How many of all the learners use a successful grammar, if that is known."""
        return self.drawn if self.about.draws_grammars else self.counts.among_all()

    @property
    def use(self) -> float | None:
        """The share of the time that its learners use a successful grammar, at the end."""
        return None if (usage := self.usage) is None else usage.shares.converged

    @property
    def use_curve(self) -> "pd.DataFrame":
        """By input count: how often all the learners `use` a successful grammar, with its band."""
        import pandas as pd

        if (usage := self.usage) is None:
            raise InputError("This result has no curve of use: it is exact, or from format 1.")
        low, high = usage.band()
        columns = {"inputs": usage.inputs, "use": usage.fraction, "low": low, "high": high}
        return pd.DataFrame(columns)

    def among_all(self) -> "Result":
        """This result with the trapped learners in its denominator, but for `by_pair`."""
        if self.about.among == "all":
            return self
        return replace(
            self,
            about=replace(self.about, among="all"),
            counts=self.counts.among_all(),
            tables={name: make for name, make in self.tables.items() if name != "pairs"},
            members=[each.among_all() for each in self.members],
        )

    @property
    def learners(self) -> "pd.DataFrame":
        """One row for each learner: its start and target, how it ended, when, and on what."""
        return self._table("learners")

    @property
    def by_pair(self) -> "pd.DataFrame":
        """One row for each start and target: the shares, the mean and the 99% score."""
        return self._table("pairs")

    @property
    def parameter_curves(self) -> "pd.DataFrame":
        """By input count and parameter: the shares `right` and `set`, and the `mean_weight`."""
        return self._table("parameters")

    def _table(self, name: str) -> "pd.DataFrame":
        if name not in self.tables:
            raise InputError(_WITHOUT[name])
        return self.tables[name]()

    @property
    def groups(self) -> "list[Result]":
        """One result for each kind of learner in the population."""
        return list(self.members) or [self]

    def row(self) -> dict[str, Any]:
        """The summary, as plain values."""
        score, mean, about = self.score(), self.mean, asdict(self.about)
        return {
            "learner": about.pop("learner"),
            "size": self.size,
            "score99": score.value,
            "score99_low": score.low,
            "score99_high": score.high,
            "score99_lost": score.lost,
            "outcome": score.outcome,
            "mean": mean.value,
            "mean_low": mean.low,
            "mean_high": mean.high,
            "mean_is_lower_bound": mean.lower_bound,
            **self.shares._asdict(),
            "use": self.use,
            "inputs": self.inputs,
            **about,
            "label": self.label,
            **({"provisional": True} if score.provisional else {}),
        }

    def summary(self) -> "pd.DataFrame":
        """The summary as a table: one row, or for a mixed population one more for each group."""
        import pandas as pd

        return pd.DataFrame([result.row() for result in self.with_groups()])

    def in_mix(self) -> "Result":
        """This result, labelled as that of one group in a mixed population."""
        self.label += IN_THE_MIX
        return self

    def with_groups(self) -> "list[Result]":
        """This result and, if the population is mixed, those of its groups."""
        return [self, *self.members]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the population curve."""
        from population.plots import plot_curves

        return plot_curves(self.with_groups(), ax=ax)

    def __repr__(self) -> str:
        return (
            f"<Result {self.label} on {self.about.domain}: 99% score {self.score()}, "
            f"mean {self.mean}; {self.shares}; success: {self.about.success}; "
            f"among {self.about.among}>"
        )

    def _repr_html_(self) -> str:
        return summary_table([each.row() for each in self.with_groups()]).html()
