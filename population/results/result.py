"""The result of a run, whichever engine made it."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from domain import InputError
from population.results.curve import Curve, Mean, Score, Shares, percent
from population.success import SUCCESS_RULES

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from population.learners import Learner
    from population.run import Run


@dataclass(frozen=True)
class About:
    """What was run. `learner` is as the command line takes it, `label` as plots show it."""

    learner: str
    label: str
    domain: str
    target: str
    start: str
    input: str
    success: str
    max_inputs: int | None
    seed: int | None
    engine: str
    steady: bool
    counts_failures: bool

    @classmethod
    def of(cls, run: "Run", learners: "list[Learner]", engine: str, cap: int | None) -> "About":
        def listed(grammars: Any) -> str:
            if len(grammars) == run.domain.size:
                return "all"
            if len(grammars) > 8:
                return f"{len(grammars):,} grammars"
            return " ".join(map(run.domain.label, grammars.tolist()))

        return cls(
            learner=" + ".join(map(str, learners)),
            label=" + ".join(learner.label for learner in learners),
            domain=run.domain.name,
            target=listed(run.targets),
            start=listed(run.starts) if any(each.has_start for each in learners) else "unset",
            input=str(run.speech),
            success=run.success,
            max_inputs=cap,
            seed=None if engine == "exact" and run.domain.tabulated else run.seed,
            engine=engine,
            steady=run.steady,
            counts_failures=any(learner.counts_failures for learner in learners),
        )


def unswept(label: str, axes: Sequence[str]) -> str:
    """A learner's label without the options that are among a sweep's axes."""
    swept = tuple(f"{axis[8:]}=" for axis in axes if axis.startswith("learner."))
    # A value may have spaces in it. It ends at the next option, or the next learner of a mix.
    parts = re.split(r" (?=\w+=|\+ )", label)
    return " ".join(part for part in parts if not part.startswith(swept))


def counting_note(results: "Sequence[Result | About]") -> str:
    """The success rule and the denominator, for the foot of any table or plot of scores."""
    abouts = _abouts(results)
    rules = dict.fromkeys(SUCCESS_RULES.get(about.success, about.success) for about in abouts)
    note = f"Success: {' or, by row, '.join(rules)}."
    strict = dict.fromkeys(about.label for about in abouts if about.counts_failures)
    if any(about.steady and not about.counts_failures for about in abouts):
        note += " Trapped learners are set aside; unfinished ones are not."
    if strict:
        note += f" For {', '.join(strict)}, learners that stop on a wrong grammar are failures."
    if not all(about.steady for about in abouts):
        note += (
            " Under noise, other speakers or changing input nobody retires: the score is the count"
            " from which the curve stays up, and the mean is that of first arrival."
        )
    return note


class Result:
    """A population curve with all that is needed to read it.

    `counts` is the curve in raw counts, and `inputs` the number of sentences simulated.
    """

    def __init__(self, about: About, counts: Curve, inputs: int) -> None:
        self.about = about
        self.counts = counts
        self.inputs = inputs
        self.label = about.label
        """The name in plots. It may be changed."""

    @property
    def size(self) -> int | None:
        """The number of learners, or None for the infinite population of the exact engine."""
        return None if self.about.engine == "exact" else self.counts.size

    @property
    def shares(self) -> Shares:
        """The converged, trapped and unfinished shares of the whole population."""
        return self.counts.shares

    def score(self, percentile: float = 0.99, confidence: float = 0.95) -> Score:
        """The input count by which this share of the learners has converged, with its interval."""
        return self.counts.score(percentile, confidence)

    @property
    def mean(self) -> Mean:
        """The mean input count at success, with its 95% interval."""
        return self.counts.mean()

    @property
    def curve(self) -> "pd.DataFrame":
        """By input count: the raw counts, and the fraction converged with its 95% band."""
        import pandas as pd

        counts = self.counts
        low, high = counts.band()
        return pd.DataFrame(
            {
                "inputs": counts.inputs,
                "converged": counts.converged,
                "trapped": counts.trapped,
                "unfinished": (counts.size - counts.converged - counts.trapped).clip(0),
                "fraction": counts.fraction,
                "low": low,
                "high": high,
            }
        )

    @property
    def learners(self) -> "pd.DataFrame":
        """One row for each learner."""
        raise InputError("This result has no single learners: it is exact, or was saved without.")

    pair_count = 0
    """At most how many rows `by_pair` would have to compute."""

    @property
    def by_pair(self) -> "pd.DataFrame":
        """One row for each start and target: the shares, the mean and the 99% score."""
        raise InputError("This result has no breakdown by start and target.")

    @property
    def parameter_curves(self) -> "pd.DataFrame":
        """By input count and parameter: the share that has it right, and the mean weight."""
        raise InputError("Per-parameter curves are kept only when run with per_parameter=True.")

    @property
    def groups(self) -> "list[Result]":
        """One result for each kind of learner in the population."""
        return [self]

    def row(self) -> dict[str, Any]:
        """The summary, as plain values."""
        score, mean, about = self.score(), self.mean, asdict(self.about)
        return {
            "learner": about.pop("learner"),
            "size": self.size,
            "score99": score.value,
            "score99_low": score.low,
            "score99_high": score.high,
            "mean": mean.value,
            "mean_low": mean.low,
            "mean_high": mean.high,
            "mean_is_lower_bound": mean.lower_bound,
            **self.shares._asdict(),
            "inputs": self.inputs,
            **about,
            "label": self.label,
        }

    def summary(self) -> "pd.DataFrame":
        """The summary as a table: one row, or for a mixed population one more for each group."""
        import pandas as pd

        return pd.DataFrame([result.row() for result in self.with_groups()])

    def in_mix(self) -> "Result":
        """This result, labelled as that of one group in a mixed population."""
        self.label += " in the mix"
        return self

    def with_groups(self) -> "list[Result]":
        """This result and, if the population is mixed, those of its groups."""
        return [self, *self.groups] if len(self.groups) > 1 else [self]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the population curve."""
        from population.plots import plot_curves

        return plot_curves(self.with_groups(), ax=ax)

    def __repr__(self) -> str:
        return (
            f"<Result {self.label} on {self.about.domain}: 99% score {self.score()}, "
            f"mean {self.mean}; {self.shares}; success: {self.about.success}>"
        )

    def _repr_html_(self) -> str:
        return html_table(self.with_groups())

    def cells(self) -> list[str]:
        """The label, size, score, interval, mean and three shares, for people to read."""
        score = self.score()
        text = score.text + " (provisional)" * score.provisional
        size = "exact" if self.size is None else f"{self.size:,}"
        interval = "" if self.size is None else score.interval
        return [self.label, size, text, interval, str(self.mean), *map(percent, self.shares)]


def _abouts(results: Sequence[Result | About]) -> list[About]:
    return [each.about if isinstance(each, Result) else each for each in results]


def setting_note(results: Sequence[Result | About]) -> str:
    """What the results have in common: domain, target, input and seed."""
    notes = []
    for field in ("domain", "target", "start", "input", "seed"):
        values = {getattr(about, field) for about in _abouts(results)} - {None}
        if len(values) == 1 and (field != "start" or not values & {"all", "unset"}):
            notes.append(f"{field} {values.pop()}")
    text = ", ".join(notes)
    return f"{text[0].upper()}{text[1:]}." if text else ""


HEADER = ("Learner", "Size", "99% score", "95% interval", "Mean", *map(str.title, Shares._fields))
"""The names of `Result.cells`."""


def html_table(results: list[Result]) -> str:
    """The results as a notebook shows them."""
    rows = [[f"<th>{name}</th>" for name in HEADER]]
    rows += [[f"<td>{escape(cell)}</td>" for cell in result.cells()] for result in results]
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    note = escape(f"{setting_note(results)} {counting_note(results)}")
    # The classes tell Jupyter not to read a user's $ as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table>{body}</table><p><small>{note}</small></p></div>"
    )
