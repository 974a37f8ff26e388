"""`reproduce`."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Option

from scenarios.cli import options as o
from scenarios.cli.output import deliver, progress_bar


def reproduce(
    size: Annotated[int, Option(help="The learners in each row.")] = 256_000,
    max_inputs: Annotated[int, Option(help="The input cap.")] = 100_000,
    skip_slow: Annotated[bool, Option("--skip-slow", help="Leave out the VL at rate 0.1.")] = False,
    engine: Annotated[str, Option(help="auto, mesa or compiled.")] = "auto",
    seed: Annotated[int, Option(help="Decides every draw.")] = 2002,
    jobs: o.Jobs = None,
    out: Annotated[Path | None, Option(help="The folder. [default: results/reproduce]")] = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    columns: o.Columns = None,
    json: o.Json = False,
) -> None:
    """The five tables of Sakas & Nishimoto 2002, ours beside theirs, and the convergence plot."""
    from domain import InputError
    from population.executors import Workers
    from population.simulation import check_jobs, simulate_on
    from scenarios.report import paper
    from scenarios.running import Scenario
    from scenarios.storage.figures import FORMATS, check_formats
    from scenarios.storage.folder import claimed, claimed_beside_others

    if engine == "exact":
        raise InputError("The exact figures have a column of their own. Use --engine compiled.")
    jobs = check_jobs(jobs)
    check_formats(formats or ())
    rows = [row for row in paper.ROWS if not (skip_slow and row.learner == paper.SLOW)]
    scenario = Scenario(
        learners=[row.learner for row in rows],
        size=size,
        max_inputs=max_inputs,
        engine=engine,
        seed=seed,
    )
    runs = dict(zip(rows, scenario.runs(), strict=True))
    beside = Path("results", "reproduce"), scenario, "run"
    claim = claimed(out, scenario, overwrite=overwrite) if out else claimed_beside_others(*beside)

    def title(row: paper.Published) -> str:
        if row.learner == paper.SLOW:
            return f"Table {row.table}, continued: the slow row"
        return f"Table {row.table}: {paper.TITLES[row.table]}"

    results, exact = [], {}
    in_order = sorted(rows, key=lambda row: row.learner == paper.SLOW)
    with claim as folder:
        folder.begin()
        for heading, members in groupby(in_order, title):
            table = []
            for row in members:
                with progress_bar(row.learner) as progress:
                    table.append(
                        simulate_on(Workers(jobs), runs[row], engine, progress, folder.pieces)
                    )
                exact[row.learner] = paper.exact_result(runs[row])
            if not json:
                paper.print_table(heading, table, exact)
            results += table
        report = paper.Reproduction(scenario, results, exact)
        deliver(report, json, folder, formats or list(FORMATS), False, columns)
