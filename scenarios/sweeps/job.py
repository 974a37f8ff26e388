"""The work of one cell of a sweep, which may be done in another process."""

from dataclasses import replace
from typing import Any, NamedTuple

from population.comparison import Standing, difference
from population.comparison.wording import COLUMNS
from population.simulation import simulate
from scenarios.sweeps.grid import Cell

Rows = list[dict[str, Any]]
Finished = tuple[Rows, Standing | None]
"""A cell's rows and, if others are to be compared with it, its standing."""


class Job(NamedTuple):
    """A cell, with the `changes` that count it like the others.

    With a `cap`, its rows are compared with `base` or, without one, with the first of them.
    """

    cell: Cell
    changes: dict[str, Any]
    cores: int
    cap: int | None = None
    base: Standing | None = None

    def run(self) -> Finished:
        """One row, or for a mixed population one more for each group."""
        scenario, point = self.cell.scenario, self.cell.point
        run = scenario.runs()[0].changed(**self.changes)
        results = simulate(run, engine=scenario.engine, jobs=self.cores).with_groups()
        rows = [point | each.row() | point for each in results]
        if self.cap is None:
            return rows, None
        standings = [Standing.of(each, self.cap) for each in results]
        base = self.base or replace(standings[0], label=self.cell.names()[0])
        for row, standing in zip(rows, standings, strict=True):
            is_base = not self.base and standing is standings[0]
            row |= dict.fromkeys(COLUMNS) if is_base else difference(base, standing)
        return rows, None if self.base else base
