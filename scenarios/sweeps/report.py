"""A sweep's table and figure."""

from dataclasses import fields
from functools import partial
from typing import Any

from rich.console import RenderableType

from population.labels import About, footnote, percent
from population.results.curve import Mean, Score, Shares
from population.results.result import HEADER
from scenarios import terminal
from scenarios.report import ScenarioReport
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import Drawing

MAX_PRINTED = 200


class SweepReport(ScenarioReport):
    """One row for each cell of the grid. The first columns are its axes.

    `lines` has the learner of each row, labelled without the options that are swept.
    """

    kind = "sweep"

    def __init__(
        self, scenario: ScenarioData, rows: list[dict[str, Any]], lines: list[str]
    ) -> None:
        super().__init__(scenario)
        self._rows, self._lines = rows, lines
        self.axes = [key for key in scenario.sweep if key not in ("learner", "learners")]

    def rows(self) -> list[dict[str, Any]]:
        return self._rows

    def details(self) -> dict[str, Any]:
        return {"rows": self._rows, "lines": self._lines}

    @property
    def note(self) -> str:
        abouts = [About(**{f.name: row[f.name] for f in fields(About)}) for row in self._rows]
        return footnote(abouts)

    def parts(self) -> list[RenderableType]:
        cells = []
        for row, label in zip(self._rows[:MAX_PRINTED], self._lines, strict=False):
            cap = row["max_inputs"] if row["unfinished"] else None
            score = Score(row["score99"], row["score99_low"], row["score99_high"], cap)
            mean = Mean(row["mean"], lower_bound=row["mean_is_lower_bound"])
            size, interval = (
                ("exact", "") if row["size"] is None else (f"{row['size']:,}", score.interval)
            )
            shares = (percent(row[name]) for name in Shares._fields)
            point = (row[axis] for axis in self.axes)
            cells.append((*point, label, size, score.text, interval, mean, *shares))
        left = len(self.axes) + 1
        parts = [terminal.table((*self.axes, *HEADER), cells, self.scenario.title, left)]
        if (more := len(self._rows) - MAX_PRINTED) > 0:
            parts.append(f"... and {more:,} more rows. --out and --json have them all.")
        return [*parts, terminal.note(self.note)]

    def figures(self) -> dict[str, Drawing]:
        from population.plots.sweeps import plot_sweep

        table = self.table().assign(line=self._lines)
        return {"sweep": partial(plot_sweep, table, self.axes, self.scenario.title, self.note)}
