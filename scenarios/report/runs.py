"""The report of a scenario's populations."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType

from population.labels import footnote
from population.results.curve import rows_to_save
from population.results.result import HEADER, Result, html_table
from scenarios import terminal
from scenarios.report.base import ScenarioReport
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import Drawing

if TYPE_CHECKING:
    import pandas as pd

MAX_LEARNERS = 100_000
"""Past so many in all, the single learners are left out of a results folder."""
MAX_PAIRS = 1 << 16
"""Past so many start/target pairs, the breakdown is left out of a results folder."""


def _curve_table(result: Result) -> "pd.DataFrame":
    import pandas as pd

    counts, rows = result.counts, rows_to_save(result.counts)
    names = ("inputs", "converged", "trapped", "arrived")
    columns = {name: getattr(counts, name)[rows] for name in names}
    return pd.DataFrame(columns | {"fraction": counts.fraction[rows].round(9)})


class RunReport(ScenarioReport):
    """One result for each of a scenario's populations."""

    def __init__(self, scenario: ScenarioData, results: Sequence[Result]) -> None:
        super().__init__(scenario)
        self.results = list(results)

    @property
    def with_groups(self) -> list[Result]:
        """The results, each mixed population followed by its groups."""
        return [each for result in self.results for each in result.with_groups()]

    def rows(self) -> list[dict[str, Any]]:
        return [result.row() for result in self.with_groups]

    def parts(self) -> list[RenderableType]:
        results = self.with_groups
        return [
            terminal.table(HEADER, [result.cells() for result in results], self.scenario.title),
            terminal.note(footnote([result.about for result in results])),
        ]

    def _each(self, name: str) -> dict[int, "pd.DataFrame"]:
        """One of the results' tables, for those results that have it."""
        return {
            number: result.tables[name]()
            for number, result in enumerate(self.with_groups)
            if name in result.tables and (name != "pairs" or result.pair_count <= MAX_PAIRS)
        }

    def tables(self) -> dict[str, "pd.DataFrame"]:
        import pandas as pd

        results = self.with_groups
        curves = {number: _curve_table(result) for number, result in enumerate(results)}
        parts = {
            "curves": curves,
            "pairs": self._each("pairs"),
            "parameters": self._each("parameters"),
        }
        if sum(result.size or 0 for result in results) <= MAX_LEARNERS:
            parts["learners"] = self._each("learners")
        tables = super().tables()
        for name, frames in parts.items():
            if frames:
                joined = pd.concat(frames, names=["result", None]).reset_index(level=0)
                labels = joined["result"].astype("category").map(lambda n: results[n].label)
                joined.insert(1, "label", labels)
                tables[name] = joined
        return tables | self.more_tables

    def figures(self) -> dict[str, Drawing]:
        from population.plots import heat, plot_curves, plot_pairs, plot_parameters, plot_scores

        results = self.with_groups
        figures: dict[str, Drawing] = {"curves": self._titled(partial(plot_curves, results))}
        if len(results) > 1:
            figures["scores"] = partial(plot_scores, results)
        elif (pairs := self._each("pairs").get(0)) is not None and (
            1 < pairs[["start", "target"]].nunique().max() <= heat.MAX_SIDE
        ):
            figures["pairs"] = partial(plot_pairs, results[0])
        for number, curves in self._each("parameters").items():
            suffix = f"-{number}" if len(results) > 1 else ""
            figures[f"parameters{suffix}"] = partial(plot_parameters, results[number])
            if curves["mean_weight"].notna().any():
                figures[f"weights{suffix}"] = partial(
                    plot_parameters, results[number], weights=True
                )
        return figures

    def details(self) -> dict[str, Any]:
        results = self.with_groups
        saved = [
            {
                "label": result.label,
                "about": asdict(result.about),
                "size": result.counts.size,
                "set_aside": result.counts.set_aside,
                "shares": result.shares,
                "mean": asdict(result.mean),
                "inputs": result.inputs,
                "groups": [results.index(each) for each in result.members],
                "in_mix": result not in self.results,
            }
            for result in results
        ]
        return {"results": saved}

    def _repr_html_(self) -> str:
        return html_table(self.with_groups)
