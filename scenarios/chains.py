"""What `chain` adds to the report of an exact run."""

from functools import partial
from typing import Any

from population.exact import ExactResult
from population.exact.anatomy import MAX_DRAWN, Anatomy
from population.results.curve import percent
from scenarios import terminal
from scenarios.report import RunReport

MAX_PRINTED = 64
MAX_MATRIX = 16
MAX_DIAGRAMS = 16
MAX_LISTED_MOVES = 1_000_000


def add_chain(report: RunReport) -> None:
    """Add the first exact result's states, moves, closed classes and diagrams to the report."""
    result = report.results[0]
    if not isinstance(result, ExactResult):
        return
    anatomy = Anatomy(result.chain)
    report.more_tables |= {"states": anatomy.states, "closed_classes": anatomy.closed_classes}
    if result.chain.matrices[0].nnz <= MAX_LISTED_MOVES:
        report.more_tables["moves"] = anatomy.moves
    sizes = anatomy.states["target"].value_counts(sort=False)
    for number, (target, size) in enumerate(sizes.items()):
        if len(sizes) <= MAX_DIAGRAMS and size <= MAX_DRAWN:
            # A user's name for a grammar may not be fit for a file's name.
            name = target if anatomy.domain.parametric else number + 1
            report.more_figures[f"chain-{name}"] = partial(_diagram, anatomy, target)


def _diagram(anatomy: Anatomy, target: str, ax: Any = None) -> Any:
    from population.plots.diagram import plot_chain

    return plot_chain(anatomy, target, ax)


def chain_document(report: RunReport) -> dict[str, Any]:
    """The report for `--json`."""
    tables = {"starts": report.results[0].by_pair} | report.more_tables
    records = {
        name: table.astype(object).where(table.notna(), None).to_dict("records")
        for name, table in tables.items()
    }
    return {"summary": report.rows()[0]} | records


def print_chain(report: RunReport) -> None:
    """For one target, the matrix and each start's prospects; for several, where learning fails."""
    result = report.results[0]
    assert isinstance(result, ExactResult)
    domain, pairs = result.run.domain, result.by_pair
    names = {domain.label(g): domain.name_of(g) for g in domain.names.values()}

    def named(label: str) -> str:
        return f"{label} ({names[label]})" if names.get(label, label) != label else label

    def show(title: str, header: tuple[str, ...], rows: list[Any], left: int) -> None:
        terminal.show(terminal.table(header, rows[:MAX_PRINTED], title, left))
        if len(rows) > MAX_PRINTED:
            terminal.show(
                f"... and {len(rows) - MAX_PRINTED:,} more. --out and --json have them all."
            )
        terminal.show("")

    one_target = len(result.run.targets) == 1
    if one_target and len(report.more_tables["states"]) <= MAX_MATRIX:
        matrix = Anatomy(result.chain).matrix(int(result.run.targets[0]))
        rows = [
            (state, *(f"{p:.3g}" if p else "." for p in row)) for state, row in matrix.iterrows()
        ]
        show("Transition matrix, from row to column", ("", *matrix.columns), rows, 1)
    classes = [
        (named(target), kind, " ".join(map(named, states.split(" "))))
        for target, kind, states in report.more_tables["closed_classes"].itertuples(index=False)
    ]
    if classes:
        show("Local maxima and closed classes", ("Target", "Kind", "States"), classes, 3)
    else:
        terminal.show("There is no local maximum and no closed class.", "")
    shown = pairs if one_target else pairs[pairs["trapped"] > 0].sort_values(["target", "start"])
    rows = [
        (named(r.target), named(r.start), percent(r.converged), percent(r.trapped))
        + ((f"{r.mean:,.2f}", _count(r.score99)) if r.converged else ("", ""))
        for r in shown.itertuples()
    ]
    if rows:
        header = ("Target", "Start", "Success", "Trapped", "Expected time", "99% score")
        show("Each start" if one_target else "The starts that can fail", header, rows, 2)


def _count(score: Any) -> str:
    import pandas as pd

    return "not reached" if pd.isna(score) else f"{score:,}"
