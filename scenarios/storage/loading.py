"""Opening a results folder again, to replot or to compare."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from domain import InputError
from population.generations import History
from population.results.curve import Curve, Mean, Shares
from population.results.infinite import InfiniteCurve
from population.results.result import About, Result
from scenarios.evolution import EvolutionReport
from scenarios.report import Report, RunReport
from scenarios.storage.files import read_scenario
from scenarios.storage.folder import SCENARIO, read_manifest
from scenarios.storage.tables import read_csv
from scenarios.sweeps.report import SweepReport

if TYPE_CHECKING:
    import pandas as pd


class SavedResult(Result):
    """A result from a folder."""

    def __init__(
        self, number: int, saved: dict[str, Any], tables: dict[str, "pd.DataFrame"]
    ) -> None:
        self._tables = {
            name: table[table["result"] == number].drop(columns=["result", "label"])
            for name, table in tables.items()
        }
        curve = self._tables["curves"]
        columns = (curve[name].to_numpy() for name in ("inputs", "converged", "trapped", "arrived"))
        inputs, converged, trapped, arrived = columns
        about = About(**saved["about"])
        counts = Curve(inputs, converged, trapped, arrived, saved["size"], saved["set_aside"])
        if about.engine == "exact":
            ending, mean = Shares(*saved["shares"]), Mean(**saved["mean"])
            counts = InfiniteCurve(
                **vars(counts), ending=ending, expected=mean, rising=about.steady
            )
        super().__init__(about, counts, saved["inputs"])
        self.label = saved["label"]
        self.members: list[Result] = [self]

    @property
    def groups(self) -> list[Result]:
        return self.members

    def _table(self, name: str) -> "pd.DataFrame | None":
        table = self._tables.get(name)
        return None if table is None or table.empty else table.reset_index(drop=True)

    @property
    def learners(self) -> "pd.DataFrame":
        table = self._table("learners")
        return super().learners if table is None else table

    @property
    def by_pair(self) -> "pd.DataFrame":
        table = self._table("pairs")
        return super().by_pair if table is None else table.astype({"score99": "Int64"})

    @property
    def parameter_curves(self) -> "pd.DataFrame":
        table = self._table("parameters")
        return super().parameter_curves if table is None else table


def load_results(folder: str | Path) -> Report:
    """The report that was saved in a folder."""
    folder = Path(folder).expanduser()
    manifest = read_manifest(folder)
    if not manifest.get("done"):
        raise InputError(f"{folder} is unfinished. Run the same command again to finish it.")
    scenario = read_scenario(folder / SCENARIO)
    try:
        report: Report
        if manifest["kind"] == "sweep":
            report = SweepReport(scenario, manifest["rows"])
        elif manifest["kind"] == "evolve":
            report = EvolutionReport(scenario, History(manifest["rows"], manifest["note"]))
        else:
            report = RunReport(scenario, _results(folder, manifest))
        report.conclusion = manifest["conclusion"]
        report.more_tables = {
            name: read_csv(folder / f"{name}.csv") for name in manifest["more_tables"]
        }
    except (OSError, ValueError, KeyError, IndexError, TypeError) as error:
        raise InputError(
            f"{folder} is damaged ({error}). Its {SCENARIO} can make it anew."
        ) from None
    return report


def _results(folder: Path, manifest: dict[str, Any]) -> list[Result]:
    names = [
        n for n in ("curves", "pairs", "parameters", "learners") if f"{n}.csv" in manifest["files"]
    ]
    tables = {name: read_csv(folder / f"{name}.csv") for name in names}
    saved = [SavedResult(n, each, tables) for n, each in enumerate(manifest["results"])]
    for result, each in zip(saved, manifest["results"], strict=True):
        if result.shares != tuple(each["shares"]) or result.mean != Mean(**each["mean"]):
            raise ValueError("curves.csv is not as it was saved")
        result.members = [saved[number] for number in each["groups"]] or [result]
    return [
        result
        for result, each in zip(saved, manifest["results"], strict=True)
        if not each["in_mix"]
    ]
