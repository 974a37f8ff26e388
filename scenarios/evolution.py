"""The report of a scenario that runs over generations."""

from typing import Any

from rich.console import RenderableType

from population.generations import History
from population.labels import percent
from population.tables import Table
from scenarios import terminal
from scenarios.report import ScenarioReport
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import Drawing

PRINTED_GENERATIONS = 10


class EvolutionReport(ScenarioReport):
    """One row for each generation and grammar."""

    kind = "evolve"

    def __init__(self, scenario: ScenarioData, history: History) -> None:
        super().__init__(scenario)
        self.history = history

    def rows(self) -> list[dict[str, Any]]:
        return self.history.rows

    def details(self) -> dict[str, Any]:
        return {"rows": self.history.rows, "note": self.history.note}

    def figures(self) -> dict[str, Drawing]:
        return {"generations": self.history.plot}

    def parts(self) -> list[RenderableType]:
        return terminal.shown(self.for_papers()["summary"])

    def for_papers(self) -> dict[str, Table]:
        shares = self.history.leaders(6)
        last = len(shares) - 1
        shown = sorted({1, *range(0, last, -(-last // PRINTED_GENERATIONS)), last})
        rows = [(str(generation), *map(percent, shares.loc[generation])) for generation in shown]
        header = ("Generation", *shares.columns)
        return {"summary": Table(header, rows, self.scenario.title, self.history.note, left=0)}
