"""The work of one cell of a sweep, which may be done in another process."""

from dataclasses import replace
from typing import Any, NamedTuple

from population.comparison import Standing, difference
from population.comparison.wording import COLUMNS
from population.run import Run
from population.simulation import Progress, Whole

Rows = list[dict[str, Any]]


class Job(NamedTuple):
    """A cell's run, at its `point` of the grid.

    With a `cap`, its rows are compared with `base` or, without one, with the first of them, which
    then goes by `name`.
    """

    run: Run
    engine: str
    point: dict[str, Any]
    name: str
    cap: int | None
    base: Standing | None

    def __call__(self, cores: int, progress: Progress) -> tuple[Rows, Standing | None]:
        """Its rows and, if others are to be compared with it, its standing."""
        results = Whole(self.run, self.engine)(cores, progress).with_groups()
        rows = [self.point | each.row() | self.point for each in results]
        if self.cap is None:
            return rows, None
        standings = [Standing.of(each, self.cap) for each in results]
        base = self.base or replace(standings[0], label=self.name)
        for row, standing in zip(rows, standings, strict=True):
            is_base = not self.base and standing is standings[0]
            row |= dict.fromkeys(COLUMNS) if is_base else difference(base, standing)
        return rows, None if self.base else base
