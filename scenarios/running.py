"""Running a scenario: as populations, as a sweep, or over generations."""

from pathlib import Path

from population.simulation import Progress, simulate
from scenarios.report import RunReport, ScenarioReport
from scenarios.scenario import ScenarioData
from scenarios.storage.scenario_files import scenario_from_file
from scenarios.sweeps import sweep


class Scenario(ScenarioData):
    """Some learners and what they hear. Its keywords are the keys of a scenario file."""

    def run(self, jobs: int | None = None, progress: Progress | None = None) -> ScenarioReport:
        """Simulate every population, sweep cell or generation. All are checked before any runs."""
        if self.sweep:
            return sweep(self, jobs=jobs, progress=progress)
        scenario = self.seeded()
        if self.evolve:
            from population.generations import evolve
            from scenarios.evolution import EvolutionReport

            history = evolve(scenario.lineage(), engine=self.engine, jobs=jobs, progress=progress)
            return EvolutionReport(scenario, history)
        runs, report = scenario.runs(), progress or (lambda _: None)
        results = [
            simulate(run, engine=self.engine, jobs=jobs, progress=lambda p: report(p / len(runs)))
            for run in runs
        ]
        return RunReport(scenario, results)


def read_scenario(path: str | Path) -> Scenario:
    """The scenario in a TOML file. The files that it names are found from the file's own folder."""
    return scenario_from_file(Path(path), Scenario)
