"""What the reports of runs and of sweeps share: a table of scores, and one of differences."""

from collections.abc import Sequence
from typing import Any

from rich.console import RenderableType

from population.comparison.wording import comparison_table, conclusion
from population.results.summary import summary_table
from population.tables import Table
from scenarios import terminal
from scenarios.report.base import ScenarioReport

MAX_PRINTED = 200


def point_label(line: str, point: dict[str, Any]) -> str:
    """A learner's label with its place in a sweep, such as `TLA at noise=0.01`."""
    place = ", ".join(f"{axis}={value}" for axis, value in point.items())
    return f"{line} at {place}" if place else line


class ScoresReport(ScenarioReport):
    """One row for each population. A sweep has `axes`, and `lines` for its learners' labels."""

    axes: Sequence[str] = ()
    lines: Sequence[str] = ()

    def _compared(self) -> tuple[list[dict[str, Any]], list[str]]:
        rows = self.rows()
        lines = self.lines or [row["label"] for row in rows]
        pairs = [each for each in zip(rows, lines, strict=True) if each[0].get("compared_with")]
        labels = [point_label(line, {axis: row[axis] for axis in self.axes}) for row, line in pairs]
        return [row for row, _ in pairs], labels

    @property
    def verdict(self) -> str:
        """Who is ahead, in one sentence, if the rows were compared."""
        rows, labels = self._compared()
        return conclusion(rows, labels) if rows else ""

    def for_papers(self) -> dict[str, Table]:
        tables = {"summary": summary_table(self.rows(), self.scenario.title, self.axes, self.lines)}
        if (compared := self._compared())[0]:
            tables["comparison"] = comparison_table(*compared, self.verdict)
        return tables

    def parts(self) -> list[RenderableType]:
        parts = terminal.shown(self.for_papers()["summary"], MAX_PRINTED)
        if (compared := self._compared())[0]:
            parts += ["", *terminal.shown(comparison_table(*compared), MAX_PRINTED)]
        return parts

    def print(self) -> None:
        super().print()
        if verdict := self.verdict:
            terminal.show("", verdict)

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self.for_papers().values())
