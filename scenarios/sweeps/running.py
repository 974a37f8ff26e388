"""Running a sweep's cells on any workers, and keeping the finished ones."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

from domain import InputError
from population.comparison import Standing, common_cap
from population.executors import Progress, workers
from population.identity import digest_of, is_patched, run_key
from population.notices import log
from population.run import Run, counted_alike
from population.simulation import STAYS_HERE
from scenarios.scenario import ScenarioData
from scenarios.storage.folder import Folder
from scenarios.sweeps.grid import Cell, cells
from scenarios.sweeps.job import Job, Rows
from scenarios.sweeps.report import SweepReport


def run_cells(
    scenario: ScenarioData,
    cores: int,
    scheduler: str | None,
    progress: Progress,
    folder: Folder | None,
) -> SweepReport:
    """Every cell is checked first. Those that others are compared with are then run first."""
    grid = cells(scenario)
    bases = _bases(scenario, grid)
    facts = (_facts(cell, keyed=bool(folder or scheduler)) for cell in grid)
    own_keys, amongs, caps, patched = zip(*facts, strict=True)
    changes = counted_alike(amongs)
    cap = common_cap(caps) if bases else None
    keys = {
        number: digest_of(both, changes, cap, grid[base].names(), base == number)
        for number in range(len(grid))
        if None not in (both := (own_keys[number], own_keys[base := bases.get(number, number)]))
    }
    rows: dict[int, Rows] = {}
    if folder:
        folder.begin()
        for number, key in keys.items():
            with suppress(KeyError, ValueError):
                rows[number] = json.loads(folder.pieces.kept(key)[str(number)])
    progress(len(rows) / len(grid))
    waiting = [number for number in range(len(grid)) if number not in rows]
    first = sorted({bases[number] for number in waiting if number in bases})
    standings: dict[int, Standing | None] = {}

    def orders(numbers: Sequence[int]) -> Iterator[tuple[int, Job, float]]:
        for number in numbers:
            cell, base = grid[number], standings.get(bases.get(number, number))
            run, name = _run_of(cell).changed(**changes), cell.names()[0] if bases else ""
            job = Job(run, cell.scenario.engine, cell.point, name, cap, base)
            yield number, job, (number not in rows) / len(grid)

    here = {number for number in (*first, *waiting) if not (scheduler and own_keys[number])}
    if scheduler and here:
        log.warning("%s", STAYS_HERE)
    with (
        workers(cores, scheduler if {*first, *waiting} - here else None) as cluster,
        workers(cores, None, 1 if any(patched) else min(cores, len(here))) as machine,
    ):
        for wave in (set(first), set(waiting) - set(first)):
            for place, numbers in ((cluster, wave - here), (machine, wave & here)):
                for number, ended in place.finishing(orders(sorted(numbers)), progress):
                    rows[number], standings[number] = ended
                    if folder and number in keys:
                        folder.pieces.keep(keys[number], str(number), json.dumps(ended[0]).encode())
    lines = [line for cell in grid for line in cell.lines()]
    return SweepReport(scenario, [row for number in sorted(rows) for row in rows[number]], lines)


def _run_of(cell: Cell) -> Run:
    """Runs are made when they are needed, since a whole grid of them may not fit in memory."""
    return cell.scenario.runs()[0].sealed()


def _facts(cell: Cell, keyed: bool) -> tuple[str | None, str, int, bool]:
    """A cell's key, if that is wanted and it has one; its denominator and cap; `is_patched`."""
    run = _run_of(cell) if keyed else cell.scenario.runs()[0]
    key = run_key(run, cell.scenario.engine) if keyed else None
    return key and digest_of(key, cell.point), run.counting.among, run.max_inputs, is_patched(run)


def _bases(scenario: ScenarioData, grid: Sequence[Cell]) -> dict[int, int]:
    """For each cell, the one whose first row its rows are compared with."""
    if not scenario.compares:
        return {}
    firsts: dict[str, int] = {}
    bases = {
        number: firsts.setdefault(repr(cell.point) * scenario.compare_learners, number)
        for number, cell in enumerate(grid)
    }
    if len(firsts) == len(grid) and not scenario.mix:
        raise InputError("A comparison needs two rows. Name another learner.")
    return bases
