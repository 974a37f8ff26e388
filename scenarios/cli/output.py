"""Progress and notices go to standard error, so that standard output has only the results."""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Timer
from typing import Any

from population.notices import logging_to

PATIENCE = 0.5
"""Work that is over sooner shows no bar."""


class _Notices(logging.Handler):
    """Looks up standard error each time, since a progress bar stands in for it while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def notices() -> AbstractContextManager[None]:
    """Within this, what the library logs is printed. A lost cluster has one message, not Dask's."""
    for name in ("client", "batched"):
        logging.getLogger(f"distributed.{name}").disabled = True
    return logging_to(_Notices())


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal. Call it with each fraction done."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = bar.add_task(description, total=1)
    timer = Timer(PATIENCE, bar.start)
    timer.start()
    try:
        yield lambda fraction: bar.advance(task, fraction)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


def deliver(report: Any, as_json: bool, folder: Any = None, *saving: Any) -> None:
    """Save a report if there is a folder for it, and print it. Failing to save still prints it."""
    for warning in report.warnings:
        tell(f"Warning: {warning}")
    try:
        if folder:
            report.save(folder, *saving)
    finally:
        print_json(report.document()) if as_json else report.print()
    if folder:
        tell(f"Figures and tables: {folder}")


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=1, allow_nan=False))


def tell(text: str) -> None:
    print(text, file=sys.stderr)
