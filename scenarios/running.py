"""Running a scenario: as populations, as a sweep, or over generations."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from domain import InputError
from domain.inputs.files import read_once, typed_path
from population.executors import workers
from population.simulation import Progress, check_jobs, simulate_on
from scenarios.report import RunReport, ScenarioReport
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import check_formats
from scenarios.storage.folder import Folder, claimed
from scenarios.storage.scenario_files import scenario_from_file
from scenarios.storage.trust import needs_trust, refuse_live_data
from scenarios.sweeps.grid import NOTHING_TO_SWEEP
from scenarios.sweeps.running import run_cells


class Scenario(ScenarioData):
    """Some learners and what they hear. Its keywords are the keys of a scenario file."""

    def run(
        self,
        jobs: int | None = None,
        progress: Progress | None = None,
        *,
        scheduler: str | None = None,
        out: str | Path | None = None,
        overwrite: bool = False,
        formats: Sequence[str] = ("png",),
        columns: int | None = None,
        finish: Callable[[Any], None] | None = None,
    ) -> ScenarioReport:
        """Simulate every population, sweep cell or generation. All are checked before any runs.

        The work is done on `jobs` cores, or on the Dask cluster at `scheduler`. With `out`, it is
        kept there as it finishes, so that the same call goes on where an interrupted one stopped,
        and the report is saved there. `finish` may add to the report before that.
        """
        self.check_trust()
        check_formats(formats, columns)
        with (
            read_once(),
            claimed(out, self, self.kind, overwrite) if out else nullcontext() as folder,
        ):
            report = carry_out(self, jobs, progress, scheduler, folder)
            if finish:
                finish(report)
            if folder:
                report.save(folder, formats, columns=columns)
            return report


class Untrusted(Scenario):
    """The scenario of a results folder that would run its own Python, or read other files."""

    def check_trust(self) -> None:
        raise InputError(
            "This scenario has Python of its own, or reads files outside its results folder. "
            "If you trust it, run read_scenario(FOLDER / 'scenario.toml', trust=True)."
        )


def carry_out(
    scenario: ScenarioData,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    folder: Folder | None = None,
) -> ScenarioReport:
    """The report, not yet saved. A claimed `folder` gives the seed, and keeps what has finished."""
    with read_once() as sources:
        refuse_live_data(sources)
        report = _report(scenario, jobs, progress, scheduler, folder)
    refuse_live_data(sources)
    return report


def _report(
    scenario: ScenarioData,
    jobs: int | None,
    progress: Progress | None,
    scheduler: str | None,
    folder: Folder | None,
) -> ScenarioReport:
    scenario = folder.scenario if folder else scenario.seeded()
    cores, report = check_jobs(jobs), progress or (lambda _: None)
    if scenario.sweep:
        return run_cells(scenario, cores, scheduler, report, folder)
    if scenario.evolve:
        from population.generations import evolve
        from scenarios.evolution import EvolutionReport

        if scheduler:
            raise InputError("Generations follow one another, so they run without --scheduler.")
        history = evolve(scenario.lineage(), engine=scenario.engine, jobs=cores, progress=report)
        return EvolutionReport(scenario, history)
    runs = [run.sealed() for run in scenario.runs()]
    with workers(cores, scheduler) as place:
        if folder:
            folder.begin()
        store = folder.pieces if folder else None
        results = [
            simulate_on(place, run, scenario.engine, lambda done: report(done / len(runs)), store)
            for run in runs
        ]
    return RunReport(scenario, results)


def sweep(scenario: Scenario, **options: Any) -> Any:
    """Run every cell of `scenario.sweep`. All share the seed, unless that is swept.

    The options are those of `Scenario.run`.
    """
    if not scenario.sweep:
        raise InputError(NOTHING_TO_SWEEP)
    return scenario.run(**options)


def read_scenario(path: str | Path, trust: bool = False) -> Scenario:
    """The scenario in a TOML file. The files that it names are found from the file's own folder.

    That of a results folder may run its Python, or read files elsewhere, only with `trust`.
    """
    scenario = scenario_from_file(path := typed_path(path), Scenario)
    if not trust and (reason := needs_trust(scenario, path)):
        raise InputError(reason)
    return scenario
