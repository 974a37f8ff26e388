"""Running a sweep's cells on any executor, and keeping the finished ones."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import domain
import population
from domain import InputError
from domain.cache import digest_of
from population.comparison import Standing, common_cap
from population.engines.reach import Reach
from population.learners import built_in_learners
from population.learners.binding import Rule
from population.run import Run, counted_alike
from population.simulation import Progress, check_jobs
from scenarios.notices import log, logging_to
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import check_formats
from scenarios.storage.folder import CELLS, Folder
from scenarios.storage.tables import write_bytes
from scenarios.sweeps.grid import Cell, cells
from scenarios.sweeps.job import Finished, Job, Rows
from scenarios.sweeps.report import SweepReport
from scenarios.user_errors import own_lines_only


def sweep(
    scenario: ScenarioData,
    *,
    out: str | Path | Folder | None = None,
    overwrite: bool = False,
    formats: Sequence[str] = ("png",),
    columns: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    finish: Callable[[SweepReport], None] | None = None,
) -> SweepReport:
    """Run every cell of `scenario.sweep`, on local cores or on the Dask cluster at `scheduler`.

    All cells share the seed, unless that is swept. With `out`, each cell is kept as it finishes,
    so that the same call picks up where an interrupted one stopped. `finish` may add to the
    report before it is saved.
    """
    jobs = check_jobs(jobs)
    check_formats(formats, columns)
    folder = Folder(out, scenario, "sweep", overwrite) if isinstance(out, str | Path) else out
    scenario = folder.scenario if folder else scenario.seeded()
    grid = cells(scenario)
    runs = [cell.scenario.runs()[0] for cell in grid]
    changes = counted_alike(runs)
    cap, bases = common_cap(run.max_inputs for run in runs), _bases(scenario, grid)
    rules = list(map(_rules_of, runs))
    del runs
    for number, base in bases.items():  # A row is as stale as the one that it is compared with.
        both = rules[number], rules[base]
        rules[number] = None if None in both else "".join(map(str, dict.fromkeys(both)))
    store = CellStore(folder, rules)
    rows = store.finished()
    report = progress or (lambda _: None)
    report(len(rows) / len(grid))
    waiting = [number for number in range(len(grid)) if number not in rows]
    first = sorted({bases[number] for number in waiting if number in bases})
    standings: dict[int, Standing | None] = {}
    with _executor(min(jobs, len(waiting)), scheduler if waiting else None) as executor:
        for wave in (first, sorted(set(waiting) - set(first))):
            cores = 1 if scheduler else max(jobs // max(len(wave), 1), 1)
            work = {
                n: Job(
                    grid[n],
                    changes,
                    cores,
                    cap if bases else None,
                    standings.get(bases.get(n, n)),
                )
                for n in wave
            }
            for number, (finished, standings[number]) in _finishing(executor, work):
                new, rows[number] = number not in rows, finished
                store.keep(number, finished)
                report(new / len(grid))
    lines = [line for cell in grid for line in cell.lines()]
    result = SweepReport(scenario, [row for number in sorted(rows) for row in rows[number]], lines)
    if finish:
        finish(result)
    if folder:
        result.save(folder, formats, columns=columns)
    return result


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


def _run_elsewhere(job: Job) -> tuple[Finished, list[tuple[int, str]]]:
    """A job's outcome, and what was logged meanwhile, which nobody reads in a worker."""
    notices = BufferingHandler(capacity=1000)
    with logging_to(notices), own_lines_only():
        finished = job.run()
    return finished, [(each.levelno, each.getMessage()) for each in notices.buffer]


def _finishing(executor: Executor | None, work: dict[int, Job]) -> Iterator[tuple[int, Finished]]:
    if executor is None:
        yield from ((number, job.run()) for number, job in work.items())
        return
    futures = {executor.submit(_run_elsewhere, job): number for number, job in work.items()}
    told = set()
    for future in as_completed(futures):
        finished, notices = future.result()
        for level, notice in notices:
            if notice not in told:
                told.add(notice)
                log.log(level, "%s", notice)
        yield futures[future], finished


@contextmanager
def _executor(workers: int, scheduler: str | None) -> Iterator[Executor | None]:
    """Dask's executor, a pool of processes, or none where this process is all that is needed."""
    with ExitStack() as stack:
        if scheduler:
            yield stack.enter_context(_dask_client(scheduler)).get_executor(pure=False)
        elif workers > 1:
            import loky

            pool = loky.ProcessPoolExecutor(workers, timeout=10, initializer=_keep_worker)
            stack.callback(pool.shutdown, kill_workers=True)
            yield pool
        else:
            yield None


def _keep_worker() -> None:
    """Loky takes the memory that the compiler holds for a leak, and would restart the worker."""
    from loky import process_executor

    process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In triggerlab\'s folder, run: pip install ".[dask]"'
        ) from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None


def _rules_of(run: Run) -> str | None:
    """A key to all that the user's own rules can reach, or None if that is not known."""
    own = (g.learner for g in run.groups if type(g.learner) not in built_in_learners().values())
    reaches = [Reach(Rule(learner, run.domain)) for learner in own]
    known = not any(each.obstacle or each.remembering_helper for each in reaches)
    return "".join(each.fingerprint() for each in reaches) if known else None


class CellStore:
    """The finished cells in a results folder, each under a key to the scenario and to the code.

    `rules` has each cell's `_rules_of`.
    """

    def __init__(self, folder: Folder | None, rules: Sequence[str | None]) -> None:
        self._files: dict[int, Path] = {}
        if folder is None or folder.fingerprint is None:
            return
        roots = (Path(domain.__file__), Path(population.__file__), Path(__file__).parent)
        ours = digest_of(source for root in roots for source in sorted(root.parent.rglob("*.py")))
        place = folder.path / CELLS
        for number, rule in enumerate(rules):
            if rule is not None:
                key = hashlib.sha256((folder.fingerprint + ours + rule).encode()).hexdigest()[:16]
                self._files[number] = place / f"{key}-{number}.json"
        folder.begin()
        place.mkdir(exist_ok=True)
        for old in set(place.glob(f"{'[0-9a-f]' * 16}-*.json")) - set(self._files.values()):
            old.unlink()

    def finished(self) -> dict[int, Rows]:
        rows: dict[int, Rows] = {}
        for number, file in self._files.items():
            with suppress(OSError, ValueError):
                rows[number] = json.loads(file.read_bytes())
        return rows

    def keep(self, number: int, rows: Rows) -> None:
        if number in self._files:
            write_bytes(self._files[number], json.dumps(rows).encode())
