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
from population.engines.reach import Reach
from population.learners import built_in_learners
from population.learners.binding import Rule
from population.run import Run
from population.simulation import Progress, check_jobs, simulate
from scenarios.notices import log, logging_to
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import check_formats
from scenarios.storage.folder import CELLS, Folder
from scenarios.storage.tables import write_bytes
from scenarios.sweeps.grid import Cell, cells
from scenarios.sweeps.report import SweepReport
from scenarios.user_errors import own_lines_only

Rows = list[dict[str, Any]]


def sweep(
    scenario: ScenarioData,
    *,
    out: str | Path | Folder | None = None,
    overwrite: bool = False,
    formats: Sequence[str] = ("png",),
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
    check_formats(formats)
    folder = Folder(out, scenario, "sweep", overwrite) if isinstance(out, str | Path) else out
    scenario = folder.scenario if folder else scenario.seeded()
    grid = cells(scenario)
    store = CellStore(folder, [_rules_of(*cell.scenario.runs()) for cell in grid])
    rows = store.finished()
    report = progress or (lambda _: None)
    report(len(rows) / len(grid))
    waiting = {number: cell for number, cell in enumerate(grid) if number not in rows}
    with _executor(min(jobs, len(waiting)), scheduler if waiting else None) as executor:
        cores = 1 if scheduler else max(jobs // max(len(waiting), 1), 1)
        for number, finished in _finishing(executor, waiting, cores):
            rows[number] = finished
            store.keep(number, finished)
            report(1 / len(grid))
    lines = [line for cell in grid for line in cell.lines()]
    result = SweepReport(scenario, [row for number in sorted(rows) for row in rows[number]], lines)
    if finish:
        finish(result)
    if folder:
        result.save(folder, formats)
    return result


def run_cell(cell: Cell, jobs: int) -> Rows:
    """A cell's rows: one, or for a mixed population one more for each group."""
    (run,) = cell.scenario.runs()
    result = simulate(run, engine=cell.scenario.engine, jobs=jobs)
    return [cell.point | each.row() | cell.point for each in result.with_groups()]


def _run_elsewhere(cell: Cell, jobs: int) -> tuple[Rows, list[tuple[int, str]]]:
    """A cell's rows, and what was logged meanwhile, which nobody reads in a worker."""
    notices = BufferingHandler(capacity=1000)
    with logging_to(notices), own_lines_only():
        rows = run_cell(cell, jobs)
    return rows, [(each.levelno, each.getMessage()) for each in notices.buffer]


def _finishing(
    executor: Executor | None, waiting: dict[int, Cell], cores: int
) -> Iterator[tuple[int, Rows]]:
    if executor is None:
        yield from ((number, run_cell(cell, cores)) for number, cell in waiting.items())
        return
    futures = {executor.submit(_run_elsewhere, cell, cores): n for n, cell in waiting.items()}
    told = set()
    for future in as_completed(futures):
        rows, notices = future.result()
        for level, notice in notices:
            if notice not in told:
                told.add(notice)
                log.log(level, "%s", notice)
        yield futures[future], rows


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
