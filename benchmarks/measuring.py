"""Timing a call or a command."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from population import simulate

COMMAND = str(Path(sys.executable).with_name("triggerlab"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def best_of(repeats: int, call: Callable[[], Any]) -> tuple[float, Any]:
    """The shortest time of a call, and what it gave."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        given = call()
        times.append(perf_counter() - began)
    return min(times), given


def rates(learner: Any, settings: Iterable[dict[str, Any]], repeats: int = 3) -> list[float]:
    """Sentences a second through `simulate`, set-up and result included, once it is compiled.

    The settings take turns, so that a slow moment of the machine favours none of them.
    """
    runs = [{"seed": 1, "jobs": 1} | options for options in settings]
    for options in runs:
        simulate(learner, **options | {"size": 2, "max_inputs": 2})
    best = [0.0] * len(runs)
    for _ in range(repeats):
        for place, options in enumerate(runs):
            seconds, result = best_of(1, partial(simulate, learner, **options))
            best[place] = max(best[place], result.inputs / seconds)
    return best


def command(*arguments: object, **environment: str) -> Cost:
    """The time and peak memory of `triggerlab`, in an empty folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        began = perf_counter()
        process = subprocess.Popen(
            [COMMAND, *map(str, arguments)],
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        # The kernel's own figure for a child starts from its parent's size, so watch it instead.
        peak = 0.0
        while True:
            peak = max(peak, peak_megabytes(process.pid))
            try:
                process.wait(0.02)
                break
            except subprocess.TimeoutExpired:
                continue
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(errors.read().decode())
        return Cost(perf_counter() - began, peak)


def peak_megabytes(process: int | str = "self") -> float:
    """The most memory that a running process has held, as Linux reports it."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024 if "VmHWM" in status else 0.0


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    header = list(header)
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
