"""`run`, `sweep` and `replot`."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from population.settings import OF_GENERATIONS, SETTINGS
from scenarios.cli import options as o
from scenarios.cli.output import deliver, progress_bar


@o.with_settings(set(SETTINGS) - set(OF_GENERATIONS))
def run(
    name: o.ScenarioName = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    columns: o.Columns = None,
    json: o.Json = False,
    vary: Annotated[
        o.Texts,
        Option(
            "--vary",
            metavar="OPTION=A,B,C",
            help="An axis to sweep, such as learner.rate=0.1,0.5 or seed=1..20. Repeatable.",
        ),
    ] = None,
    scheduler: Annotated[
        o.Text, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    trust: o.Trust = False,
    **settings: Any,
) -> None:
    """Simulate a population for each learner. Options override the scenario's.

    With --out, a long run resumes where it stopped.
    """
    execute(locals())


def execute(given: dict[str, Any], sweeping: bool = False, **more: Any) -> None:
    """Run the scenario that a command's options describe, then save it and print it."""
    from domain import InputError
    from domain.inputs.files import read_once
    from population.simulation import check_jobs
    from scenarios.builtin import built_in_names, built_in_script
    from scenarios.cli.choosing import chosen
    from scenarios.running import carry_out
    from scenarios.storage.folder import claimed, claimed_beside_others
    from scenarios.sweeps.grid import NOTHING_TO_SWEEP

    name, jobs = given["name"], check_jobs(given["jobs"])
    script = built_in_script(name) if name in built_in_names() else None
    saving = given["out"] or (script and not given["json"])
    formats = o.plot_formats(given["formats"], saving, given["columns"])
    more["sweep"] = _axes(given.get("vary") or [])
    with read_once(), ExitStack() as stack:
        scenario = chosen(name, o.settings_given(given["settings"]) | more, given["trust"])
        if sweeping and not scenario.sweep:
            raise InputError(NOTHING_TO_SWEEP)
        kind, folder = scenario.kind, None
        if given["out"]:
            folder = stack.enter_context(claimed(given["out"], scenario, kind, given["overwrite"]))
        elif saving:
            folder = stack.enter_context(
                claimed_beside_others(Path("results", name), scenario, kind)
            )
        with progress_bar("Simulating") as progress:
            report = carry_out(scenario, jobs, progress, given.get("scheduler"), folder)
            if script and script.scenario.kind == kind and hasattr(script, "finish"):
                script.finish(report)
        deliver(report, given["json"], folder, formats, False, given["columns"])


def sweep(**given: Any) -> None:
    """Run a grid of populations over any options. With --out, it resumes where it stopped."""
    settings = {key: given[key] for key in SETTINGS if key in given}
    execute(given | {"settings": settings}, sweeping=True)


sweep.__wrapped__ = run  # type: ignore[attr-defined]  # It takes the options of `run`.
sweep.__annotations__ = run.__annotations__


def replot(
    folder: Annotated[Path, Argument(help="A results folder.")],
    out: Annotated[Path, Option("--out", help="The folder for the new plots.")],
    formats: o.Formats = None,
    columns: o.Columns = None,
    title: Annotated[o.Text, Option("--title", help="In place of the scenario's.")] = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Print and plot a results folder again, without simulating."""
    from scenarios.loading import load_results

    formats, report = o.plot_formats(formats, out), load_results(folder)
    if title is not None:
        report.scenario = report.scenario.replace(title=title)
    deliver(report, False, out, formats, overwrite, columns)


def _axes(items: list[str]) -> dict[str, list[Any]]:
    from domain import InputError
    from scenarios.sweeps.grid import MAX_CELLS

    axes: dict[str, list[Any]] = {}
    for item in items:
        key, equals, listed = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"Write --vary {item} with its values, as in {item}=1,2,3.")
        key = key if key.startswith("speakers.") else key.replace("-", "_")
        values = axes.setdefault(key, [])
        # A comma before `name=` belongs to the options of the value before it.
        for text in re.split(r",(?!\s*\w+\s*=)", listed):
            if span := re.fullmatch(r"\s*(\d+)\.\.(\d+)\s*", text):
                if int(span[2]) - int(span[1]) >= MAX_CELLS:
                    raise InputError(f"{item} has more than the {MAX_CELLS:,} cells of a sweep.")
                values += range(int(span[1]), int(span[2]) + 1)
            elif text.strip():
                values.append(
                    text.strip() if key in ("target", "start") else o.number_or_text(text)
                )
    return axes
