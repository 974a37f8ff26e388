"""A sweep's table and figures."""

from functools import partial
from typing import Any

from population.results.summary import about_in, score_in
from scenarios.report.scores import ScoresReport
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import Drawing


class SweepReport(ScoresReport):
    """One row for each cell of the grid. The first columns are its axes.

    `lines` has the learner of each row, labelled without the options that are swept.
    """

    kind = "sweep"

    def __init__(
        self, scenario: ScenarioData, rows: list[dict[str, Any]], lines: list[str]
    ) -> None:
        super().__init__(scenario)
        self._rows, self.lines = rows, lines
        self.axes = [key for key in scenario.sweep if key not in ("learner", "learners")]

    def rows(self) -> list[dict[str, Any]]:
        return self._rows

    def details(self) -> dict[str, Any]:
        return {"rows": self._rows, "lines": self.lines}

    def figures(self) -> dict[str, Drawing]:
        from population.plots.sweeps import plot_sweep, plot_use_over

        least = [
            score_in(row).least if row["format"] > 1 else row["score99_low"] for row in self._rows
        ]
        table = self.table().assign(line=self.lines, least=least).astype({"least": float})
        abouts = list(map(about_in, self._rows))
        figures: dict[str, Drawing] = {"sweep": partial(plot_sweep, table, self.axes, abouts)}
        if any(each.can_leave or not each.steady for each in abouts) and table["use"].notna().all():
            figures["use"] = partial(plot_use_over, table, self.axes, abouts)
        return figures
