"""What `chain` adds to the report of an exact run."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rich.console import RenderableType

from population.exact.anatomy import Anatomy
from population.labels import percent
from scenarios import terminal
from scenarios.report import RunReport

MAX_PRINTED = 64
MAX_MATRIX = 16
MAX_DIAGRAMS = 16
MAX_LISTED_MOVES = 1_000_000


def add_chain(report: RunReport) -> None:
    """Add the first exact result's states, moves, closed classes and diagrams to the report."""
    result = report.results[0]
    if result.chain is None:
        return
    anatomy = Anatomy(result.chain)
    report.more_tables |= {"states": anatomy.states, "closed_classes": anatomy.closed_classes}
    if result.chain.matrices[0].nnz <= MAX_LISTED_MOVES:
        report.more_tables["moves"] = anatomy.moves
    sizes = anatomy.states["target"].value_counts(sort=False)
    for number, (target, size) in enumerate(sizes.items()):
        if len(sizes) <= MAX_DIAGRAMS and size <= anatomy.MAX_DRAWN:
            # A user's name for a grammar may not be fit for a file's name.
            name = target if anatomy.domain.parametric else number + 1
            report.more_figures[f"chain-{name}"] = partial(_diagram, anatomy, target)


def _diagram(anatomy: Anatomy, target: str, ax: Any = None) -> Any:
    from population.plots.diagram import plot_chain

    return plot_chain(anatomy, target, ax)


class ChainReport(RunReport):
    """The report of `chain`: an exact run of one learner, with its chain."""

    def __init__(self, report: RunReport) -> None:
        super().__init__(report.scenario, report.results)
        add_chain(self)

    def document(self) -> dict[str, Any]:
        tables = {"starts": self.results[0].by_pair} | self.more_tables
        records = {
            name: table.astype(object).where(table.notna(), None).to_dict("records")
            for name, table in tables.items()
        }
        return {"summary": self.rows()[0]} | records

    def parts(self) -> list[RenderableType]:
        return [*_prospects(self), *super().parts()]


def _prospects(report: RunReport) -> Iterator[RenderableType]:
    """For one target, the matrix and each start's prospects; for several, where learning fails."""
    result, states = report.results[0], report.more_tables["states"]
    domain, pairs = result.run.domain, result.by_pair
    names = {domain.label(g): domain.name_of(g) for g in domain.names.values()}

    def named(label: str) -> str:
        return f"{label} ({names[label]})" if names.get(label, label) != label else label

    def show(title: str, header: tuple[str, ...], rows: list[Any], left: int) -> Iterator[Any]:
        yield terminal.table(header, rows[:MAX_PRINTED], title, left)
        if len(rows) > MAX_PRINTED:
            yield f"... and {len(rows) - MAX_PRINTED:,} more. --out and --json have them all."
        yield ""

    one_target = len(result.run.targets) == 1
    if one_target and len(states) <= MAX_MATRIX:
        matrix = Anatomy(result.chain).matrix(int(result.run.targets[0]))
        rows = [
            (state, *(f"{p:.3g}" if p else "." for p in row)) for state, row in matrix.iterrows()
        ]
        yield from show("Transition matrix, from row to column", ("", *matrix.columns), rows, 1)
    classes = [
        (named(target), kind, " ".join(map(named, members)))
        for (target, _, kind), members in states.groupby(["target", "closed_class", "kind"])[
            "state"
        ]
    ]
    if classes:
        yield from show("Local maxima and closed classes", ("Target", "Kind", "States"), classes, 3)
    else:
        yield from ("There is no local maximum and no closed class.", "")
    shown = pairs if one_target else pairs[pairs["trapped"] > 0].sort_values(["target", "start"])
    rows = [
        (named(r.target), named(r.start), percent(r.converged), percent(r.trapped))
        + ((f"{r.mean:,.2f}", _count(r.score99)) if r.converged else ("", ""))
        for r in shown.itertuples()
    ]
    if rows:
        header = ("Target", "Start", "Success", "Trapped", "Expected time", "99% score")
        yield from show("Each start" if one_target else "The starts that can fail", header, rows, 2)


def _count(score: Any) -> str:
    import pandas as pd

    return "not reached" if pd.isna(score) else f"{score:,}"
