"""Opening a results folder again, to replot or to compare."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from domain import InputError
from population.generations import History
from population.labels import About
from population.results.curve import Curve, Mean, Shares
from population.results.infinite_curve import InfiniteCurve
from population.results.result import Result
from scenarios.evolution import EvolutionReport
from scenarios.report import RunReport, ScenarioReport
from scenarios.running import read_scenario
from scenarios.storage.folder import SCENARIO, read_manifest
from scenarios.storage.tables import read_csv
from scenarios.sweeps.report import SweepReport


def load_results(folder: str | Path) -> ScenarioReport:
    """The report that was saved in a folder."""
    folder = Path(folder).expanduser()
    manifest = read_manifest(folder)
    if not manifest.get("done"):
        raise InputError(f"{folder} is unfinished. Run the same command again to finish it.")
    scenario = read_scenario(folder / SCENARIO)
    try:
        report: ScenarioReport
        if manifest["kind"] == "sweep":
            lines = manifest.get("lines") or _lines_of_0_1_0(manifest["rows"])
            report = SweepReport(scenario, manifest["rows"], lines)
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
    if "pairs" in tables:
        tables["pairs"] = tables["pairs"].astype({"score99": "Int64"})
    saved = manifest["results"]
    results = [_result(number, each, tables) for number, each in enumerate(saved)]
    for result, each in zip(results, saved, strict=True):
        result.members = [results[number] for number in each["groups"]]
    return [result for result, each in zip(results, saved, strict=True) if not each["in_mix"]]


def _result(number: int, saved: dict[str, Any], tables: dict[str, Any]) -> Result:
    own = {
        name: t[t["result"] == number].drop(columns=["result", "label"])
        for name, t in tables.items()
    }
    columns = own.pop("curves")[["inputs", "converged", "trapped", "arrived"]]
    inputs, converged, trapped, arrived = (column.to_numpy() for _, column in columns.items())
    about, shares, mean = About(**saved["about"]), Shares(*saved["shares"]), Mean(**saved["mean"])
    counts = Curve(inputs, converged, trapped, arrived, saved["size"], saved["set_aside"])
    if about.engine == "exact":
        rising = about.counting.retires
        counts = InfiniteCurve(**vars(counts), ending=shares, expected=mean, rising=rising)
    if counts.shares != shares or counts.mean() != mean:
        raise ValueError("curves.csv is not as it was saved")
    kept = {
        name: partial(table.reset_index, drop=True) for name, table in own.items() if len(table)
    }
    return Result(about, counts, saved["inputs"], kept, label=saved["label"])


def _lines_of_0_1_0(rows: list[dict[str, Any]]) -> list[str]:
    """A migration: release 0.1.0 saved a sweep's labels only with the swept options in them."""
    swept = tuple(f"{key[8:]}=" for key in rows[0] if key.startswith("learner."))
    parted = (re.split(r" (?=\w+=|\+ |in the mix$)", row["label"]) for row in rows)
    return [" ".join(part for part in parts if not part.startswith(swept)) for parts in parted]
