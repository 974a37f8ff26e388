"""The report of a scenario that runs over generations."""

from typing import Any

from rich.console import RenderableType

from population.generations import History
from population.labels import percent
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
        return {"generations": self._titled(self.history.plot)}

    def parts(self) -> list[RenderableType]:
        shares = self.history.leaders(6)
        last = len(shares) - 1
        shown = sorted({1, *range(0, last, -(-last // PRINTED_GENERATIONS)), last})
        rows = [(generation, *map(percent, shares.loc[generation])) for generation in shown]
        return [
            terminal.table(("Generation", *shares.columns), rows, self.scenario.title, left=0),
            terminal.note(self.history.note),
        ]
