"""Opening a results folder again, to replot or to compare."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from domain import InputError
from population.generations import History
from population.labels import About
from population.results.curve import COLUMNS, Curve, use_curve
from population.results.figures import Mean, Shares
from population.results.infinite_curve import InfiniteCurve
from population.results.result import Result
from scenarios.evolution import EvolutionReport
from scenarios.report import RunReport, ScenarioReport
from scenarios.running import Untrusted, read_scenario
from scenarios.storage import format_1
from scenarios.storage.origin import Origin
from scenarios.storage.record import SCENARIO
from scenarios.storage.tables import read_csv
from scenarios.storage.trust import needs_trust
from scenarios.sweeps.report import SweepReport

TABLES = ("curves", "use", "pairs", "parameters", "learners")
MAY_BE_EMPTY = ("score99", "first_arrival")


def load_results(folder: str | Path) -> ScenarioReport:
    """The report that was saved in a folder."""
    while True:
        report = _report(origin := Origin.of(folder))
        if origin.is_unchanged():  # Otherwise, another command has saved there meanwhile.
            report.origin = origin
            return report


def _report(origin: Origin) -> ScenarioReport:
    folder, manifest = origin.path, dict(origin.manifest)
    if not manifest.get("done"):
        raise InputError(f"{folder} is unfinished. Run the same command again to finish it.")
    scenario, old = read_scenario(origin.file(SCENARIO), trust=True), manifest["format"] == 1
    if needs_trust(scenario, folder / SCENARIO):
        scenario = Untrusted(**dict(scenario))
    try:
        report: ScenarioReport
        if manifest["kind"] == "sweep":
            manifest |= format_1.sweep_details(manifest) if old else {}
            report = SweepReport(scenario, manifest["rows"], manifest["lines"])
        elif manifest["kind"] == "evolve":
            report = EvolutionReport(scenario, History(manifest["rows"], manifest["note"]))
        else:
            manifest |= format_1.run_details(manifest) if old else {}
            report = RunReport(scenario, _results(origin, manifest), manifest["differences"])
        report.conclusion = manifest["conclusion"]
        report.more_tables = {
            name: read_csv(origin.file(f"{name}.csv")) for name in manifest["more_tables"]
        }
    except (OSError, ValueError, KeyError, IndexError, TypeError) as error:
        raise InputError(
            f"{folder} is damaged ({error}). Its {SCENARIO} can make it anew."
        ) from None
    return report


def _results(origin: Origin, manifest: dict[str, Any]) -> list[Result]:
    names = (name for name in TABLES if name not in manifest["more_tables"])
    tables = {
        n: read_csv(origin.file(f"{n}.csv")) for n in names if f"{n}.csv" in manifest["files"]
    }
    for name, table in tables.items():
        tables[name] = table.astype({each: "Int64" for each in MAY_BE_EMPTY if each in table})
    saved = manifest["results"]
    results = [_result(number, each, tables) for number, each in enumerate(saved)]
    for result, each in zip(results, saved, strict=True):
        result.members = [results[number] for number in each["groups"]]
    return [result for result, each in zip(results, saved, strict=True) if not each["in_mix"]]


def _result(number: int, saved: dict[str, Any], tables: dict[str, Any]) -> Result:
    own = {
        name: rows.drop(columns=["result", "label"])
        for name, table in tables.items()
        if len(rows := table[table["result"] == number])
    }
    about, drawn = About(**saved["about"]), None
    counts = _curve(about, saved, own.pop("curves"))
    if (use := own.pop("use", None)) is not None:
        using = np.rint(use["use"].to_numpy() * counts.size).astype(np.int64)
        drawn = use_curve(use["inputs"].to_numpy(), using, counts.size)
    kept = {name: partial(table.reset_index, drop=True) for name, table in own.items()}
    return Result(
        about,
        counts,
        saved["inputs"],
        kept,
        drawn=drawn,
        names=saved["names"],
        label=saved["label"],
    )


def _curve(about: About, saved: dict[str, Any], table: Any) -> Curve:
    old, shares, mean = about.format == 1, Shares(*saved["shares"]), Mean(**saved["mean"])
    table = table.assign(falls=0) if old else table
    fields = {name: table[name].to_numpy() for name in COLUMNS}
    fields |= {key: saved[key] for key in ("size", "trapped", "set_aside", "doubtful")}
    fields["provisional"] = saved["provisional"]
    fields["trapped_by"] = table["trapped"].to_numpy() if old else None
    if about.engine == "exact":
        kind = format_1.InfiniteStayingCurve if old else InfiniteCurve
        endless = not (about.can_leave or shares.unfinished)
        return kind(**fields, ending=shares, expected=mean, endless=endless)
    counts = format_1.StayingCurve(**fields, expected=mean) if old else Curve(**fields)
    if counts.shares != shares or counts.mean() != mean:
        raise ValueError("curves.csv is not as it was saved")
    return counts
