"""Tables 1 to 5 of Sakas & Nishimoto (2002), and how ours compare."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from rich.console import RenderableType

from population.labels import footnote, listed, percent
from population.learners import EDVL, load_learner
from population.learners.variational import WithWeights
from population.results.result import Result
from population.run import Run
from population.simulation import simulate
from population.tables import Table
from scenarios import terminal
from scenarios.report.runs import RunReport
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import Drawing

TITLES = {
    1: "the error-driven blind guess",
    2: "TLA variants",
    3: "VL and EDVL",
    4: "SSTL and WSTL",
    5: "the guessing STLs",
}


class Published(NamedTuple):
    """One row of the paper. Ours agrees if its score is within `margin`, and its mean within 25%.

    A row without a margin is one that the paper gives as "over" its figures.
    """

    table: int
    learner: str
    score: int
    mean: float
    margin: float | None

    @property
    def is_edvl(self) -> bool:
        return isinstance(load_learner(self.learner), EDVL)

    def differences(self, result: Result) -> list[str]:
        """Where our figures are outside the margins, in words."""
        score, mean, found = result.score(), result.mean, []
        if self.margin is None:
            # The paper's figures are those of a run that was cut off, so ours are read likewise.
            score_agrees = (score.value or (score.cap or 0) + 1) > self.score
            mean_agrees = _cut_off_mean(result) > self.mean
        else:
            score_agrees = abs(float(score) - self.score) <= self.margin
            mean_agrees = abs(float(mean) - self.mean) <= 0.25 * self.mean and not mean.lower_bound
        if not score_agrees:
            found.append(f"the 99% score is {score.text}, not {self.text(self.score)}")
        if not mean_agrees:
            found.append(f"the mean is {mean}, not {self.text(self.mean)}")
        return found

    def text(self, figure: float) -> str:
        return f"{'> ' * (self.margin is None)}{figure:,}"


def _cut_off_mean(result: Result) -> float:
    """The mean of the learners that are not trapped, with the unfinished counted at the cap."""
    converged, _, unfinished = result.shares
    sentences = converged * (result.mean.value or 0) + unfinished * (result.about.max_inputs or 0)
    return sentences / (converged + unfinished) if sentences else 0.0


def _within(share: float, table: int, learner: str, score: int, mean: float) -> Published:
    return Published(table, learner, score, mean, share * score)


ROWS = (
    _within(0.06, 1, "edbg", 86, 15.09),
    _within(0.06, 2, "tla-no-svc", 117, 18.12),
    _within(0.06, 2, "tla-no-greed", 102, 19.44),
    _within(0.06, 2, "tla", 227, 22.56),
    Published(3, "vl:rate=0.1", 100_000, 33_000, None),
    _within(0.06, 3, "vl:rate=0.5", 242, 46.35),
    _within(0.06, 3, "vl:rate=0.75", 84, 17.91),
    _within(0.20, 3, "edvl:rate=0.1", 44, 8.39),
    _within(0.20, 3, "edvl:rate=0.5", 55, 9.23),
    _within(0.20, 3, "edvl:rate=0.75", 75, 12.16),
    Published(4, "sstl", 14, 3.35, 2),
    Published(4, "wstl", 30, 5.11, 2),
    Published(5, "so", 10, 2.33, 2),
    _within(0.30, 5, "rc", 26, 3.43),
    _within(0.30, 5, "mc", 26, 3.44),
    _within(0.30, 5, "lac", 24, 3.25),
)
PUBLISHED = {row.learner: row for row in ROWS}
SLOW = "vl:rate=0.1"
"""The row that hears a thousand times as many sentences as any other."""


def exact_result(run: Run) -> Result | None:
    """The same row from the exact engine, with no cap, if the learner's states are finite."""
    learner = run.groups[0].learner
    return None if isinstance(learner, WithWeights) else simulate(learner, engine="exact")


def print_table(title: str, results: Sequence[Result], exact: Mapping[str, Result | None]) -> None:
    table = _beside_the_paper(results, exact)
    terminal.show(terminal.table(table.header, table.rows, title), "")


def _beside_the_paper(results: Sequence[Result], exact: Mapping[str, Result | None]) -> Table:
    header = ["Learner", "Paper", "Ours", "Interval", "Exact", "Paper\nmean", "Our\nmean"]
    header += ["Exact\nmean", "Conv.", "Trap.", "Unfin.", ""]
    rows = []
    for result in results:
        row, score = PUBLISHED[result.about.learner], result.score()
        truth = exact[row.learner]
        scores = (
            row.text(row.score),
            score.text,
            score.interval,
            truth.score().text if truth else "",
        )
        means = row.text(row.mean), result.mean, truth.mean if truth else ""
        verdict = "MISS" if row.differences(result) else ""
        rows.append((result.label, *scores, *means, *map(percent, result.shares), verdict))
    filled = [column for column in range(len(header)) if any(row[column] for row in rows)]
    cells = [[str(row[column]) for column in filled] for row in rows]
    note = (
        "Paper, Ours and Exact (from the Markov chain) are 99% scores; the interval is ours, at "
        f"95%. {results[0].size:,} learners a row. {footnote([each.about for each in results])}"
    )
    if cut_off := [f"{_cut_off_mean(r):,.0f} for {r.label}" for r in results if r.mean.lower_bound]:
        note += " Our means are of the learners that converged; with the unfinished at the cap, "
        note += f"{listed(cut_off)}."
    return Table([header[column] for column in filled], cells, note=note)


def _exact_columns(exact: Result | None) -> dict[str, Any]:
    row = exact.row() if exact else {}
    return {f"exact_{name}": row.get(name) for name in ("score99", "mean", "trapped")}


class Reproduction(RunReport):
    """Our results for rows of the paper."""

    def __init__(
        self, scenario: ScenarioData, results: Sequence[Result], exact: Mapping[str, Result | None]
    ) -> None:
        self.exact = exact
        order = list(PUBLISHED)
        super().__init__(scenario, sorted(results, key=lambda r: order.index(r.about.learner)))
        self.published = [PUBLISHED[result.about.learner] for result in self.results]

    def rows(self) -> list[dict[str, Any]]:
        return [
            result.row()
            | {
                "table": row.table,
                "paper_score99": row.score,
                "paper_mean": row.mean,
                "paper_is_lower_bound": row.margin is None,
                "agrees": not row.differences(result),
            }
            | _exact_columns(self.exact[row.learner])
            for row, result in zip(self.published, self.results, strict=True)
        ]

    def figures(self) -> dict[str, Drawing]:
        from population.plots import plot_scores

        scores = [row.score for row in self.published]
        label = "Sakas & Nishimoto 2002"
        beside = partial(plot_scores, self.results, published=scores, published_label=label)
        return super().figures() | {"scores": beside}

    def for_papers(self) -> dict[str, Table]:
        return {"summary": _beside_the_paper(self.results, self.exact)}

    def disagreements(self) -> list[str]:
        """Where our figures, or what they show, differ from the paper."""
        found = [
            f"{result.label}: {' and '.join(differences)}."
            for row, result in zip(self.published, self.results, strict=True)
            if (differences := row.differences(result))
        ]
        trapped = {result.about.learner: result.shares.trapped for result in self.results}
        if least := min(share for name, share in trapped.items() if PUBLISHED[name].is_edvl):
            found.append(
                f"The paper says that the EDVL has no local maxima. At least {percent(least)} of "
                "ours are trapped: an error-driven learner never leaves a superset language."
            )
        found.append(
            "The paper does not say how many trials it set aside. Here that is "
            f"{percent(trapped['edbg'])} for the EDBG, and up to {percent(max(trapped.values()))}."
        )
        return found

    def parts(self) -> list[RenderableType]:
        """The conclusion. The tables are printed one by one, as they are ready."""
        return [
            terminal.note(self.for_papers()["summary"].note),
            "",
            "Where we disagree with the paper:",
            *(f"- {line}" for line in self.disagreements()),
        ]
