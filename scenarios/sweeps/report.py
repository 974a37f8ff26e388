"""A sweep's table and figure."""

from dataclasses import fields
from functools import partial
from typing import Any

from population.results.curve import Mean, Score, Shares, percent
from population.results.result import HEADER, About, counting_note, setting_note, unswept
from scenarios import terminal
from scenarios.report import Drawing, Report
from scenarios.scenario import Scenario

MAX_PRINTED = 200


class SweepReport(Report):
    """One row for each cell of the grid. The first columns are its axes."""

    kind = "sweep"

    def __init__(self, scenario: Scenario, rows: list[dict[str, Any]]) -> None:
        super().__init__(scenario)
        self._rows = rows
        self.axes = [key for key in scenario.sweep if key not in ("learner", "learners")]

    def rows(self) -> list[dict[str, Any]]:
        return self._rows

    def details(self) -> dict[str, Any]:
        return {"rows": self._rows}

    @property
    def note(self) -> str:
        abouts = [About(**{f.name: row[f.name] for f in fields(About)}) for row in self._rows]
        return f"{setting_note(abouts)} {counting_note(abouts)}"

    def _print_summary(self) -> None:
        lines = []
        for row in self._rows[:MAX_PRINTED]:
            cap = row["max_inputs"] if row["unfinished"] else None
            score = Score(row["score99"], row["score99_low"], row["score99_high"], cap)
            mean = Mean(row["mean"], lower_bound=row["mean_is_lower_bound"])
            size, interval = (
                ("exact", "") if row["size"] is None else (f"{row['size']:,}", score.interval)
            )
            shares = (percent(row[name]) for name in Shares._fields)
            point = (row[axis] for axis in self.axes)
            label = unswept(row["label"], self.axes)
            lines.append((*point, label, size, score.text, interval, mean, *shares))
        left = len(self.axes) + 1
        terminal.show(terminal.table((*self.axes, *HEADER), lines, self.scenario.title, left))
        if (more := len(self._rows) - MAX_PRINTED) > 0:
            terminal.show(f"... and {more:,} more rows. --out and --json have them all.")
        terminal.show(terminal.note(self.note))

    def figures(self) -> dict[str, Drawing]:
        from population.plots.sweeps import plot_sweep

        return {
            "sweep": partial(plot_sweep, self.table(), self.axes, self.scenario.title, self.note)
        }
