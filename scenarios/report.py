"""What a scenario ends in: tables and figures, to print, plot or save."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from domain import InputError
from population.results.curve import rows_to_save
from population.results.result import HEADER, Result, counting_note, html_table, setting_note
from scenarios import terminal
from scenarios.scenario import Scenario
from scenarios.storage.folder import Folder

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Drawing = Callable[..., "Axes"]
"""Draws one figure, on the keyword `ax` if it is given."""

MAX_LEARNERS = 100_000
"""Past so many in all, the single learners are left out of a results folder."""
MAX_PAIRS = 1 << 16
"""Past so many start/target pairs, the breakdown is left out of a results folder."""


class Report:
    """The outcome of a scenario, which has its seed filled in."""

    kind = "run"

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.conclusion = ""
        """Printed and saved after the summary. A scenario script may set it."""
        self.more_figures: dict[str, Drawing] = {}
        """Saved beside the usual figures. A scenario script may add to it."""
        self.more_tables: dict[str, pd.DataFrame] = {}
        """Likewise, beside the usual tables."""

    def rows(self) -> list[dict[str, Any]]:
        """The summary, as plain values."""
        raise NotImplementedError

    def figures(self) -> dict[str, Drawing]:
        """The figures by file name, the main one first."""
        raise NotImplementedError

    def print(self) -> None:
        """Print the summary, and the conclusion if there is one."""
        self._print_summary()
        if self.conclusion:
            terminal.show("", self.conclusion)

    def _print_summary(self) -> None:
        raise NotImplementedError

    def _titled(self, draw: Drawing) -> Drawing:
        from population.plots.style import titled

        return lambda ax=None: titled(draw(ax=ax), self.scenario.title)

    def tables(self) -> dict[str, "pd.DataFrame"]:
        """The tables by file name."""
        return {"summary": self.table()}

    def details(self) -> dict[str, Any]:
        """What loading needs beside the tables."""
        return {}

    def table(self) -> "pd.DataFrame":
        """The summary, as a tidy table."""
        import pandas as pd

        frame = pd.DataFrame(self.rows())
        counts = [
            name for name in frame if "score99" in name or name in ("size", "seed", "max_inputs")
        ]
        return frame.astype(dict.fromkeys(counts, "Int64"))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the main figure."""
        return next(iter(self.figures().values()))(ax=ax)

    def save(
        self, folder: str | Path, formats: Sequence[str] = ("png",), overwrite: bool = False
    ) -> None:
        """Write a results folder. One that holds anything else is refused, unless `overwrite`."""
        Folder(folder, self.scenario, self.kind, overwrite).save(self, formats)

    def show(self, name: str, finish: Callable[[Any], None] | None = None) -> None:
        """Print the summary, and save everything under `results/`, beside any earlier results.

        `finish` is first called with this report, to add a conclusion or figures.
        """
        if finish:
            finish(self)
        self.print()
        folder = Folder.beside_others(Path("results", name), self.scenario, self.kind)
        folder.save(self)
        terminal.show(f"Figures and tables: {folder.path}")


def _curve_table(result: Result) -> "pd.DataFrame":
    import pandas as pd

    counts, rows = result.counts, rows_to_save(result.counts)
    names = ("inputs", "converged", "trapped", "arrived")
    columns = {name: getattr(counts, name)[rows] for name in names}
    return pd.DataFrame(columns | {"fraction": counts.fraction[rows].round(9)})


class RunReport(Report):
    """One result for each of a scenario's populations."""

    def __init__(self, scenario: Scenario, results: Sequence[Result]) -> None:
        super().__init__(scenario)
        self.results = list(results)

    @property
    def with_groups(self) -> list[Result]:
        """The results, each mixed population followed by its groups."""
        return [each for result in self.results for each in result.with_groups()]

    def rows(self) -> list[dict[str, Any]]:
        return [result.row() for result in self.with_groups]

    def _print_summary(self) -> None:
        results = self.with_groups
        rows = [result.cells() for result in results]
        terminal.show(
            terminal.table(HEADER, rows, self.scenario.title),
            terminal.note(f"{setting_note(results)} {counting_note(results)}"),
        )

    def _each(self, name: str) -> dict[int, "pd.DataFrame"]:
        """One of the results' tables, for those results that have it."""
        found = {}
        for number, result in enumerate(self.with_groups):
            if name != "by_pair" or result.pair_count <= MAX_PAIRS:
                try:
                    found[number] = getattr(result, name)
                except InputError:
                    continue
        return found

    def tables(self) -> dict[str, "pd.DataFrame"]:
        import pandas as pd

        results = self.with_groups
        curves = {number: _curve_table(result) for number, result in enumerate(results)}
        parts = {
            "curves": curves,
            "pairs": self._each("by_pair"),
            "parameters": self._each("parameter_curves"),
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
        return tables

    def figures(self) -> dict[str, Drawing]:
        from population.plots import heat, plot_curves, plot_pairs, plot_parameters, plot_scores

        results = self.with_groups
        figures: dict[str, Drawing] = {"curves": self._titled(partial(plot_curves, results))}
        if len(results) > 1:
            figures["scores"] = partial(plot_scores, results)
        elif (pairs := self._each("by_pair").get(0)) is not None and (
            1 < pairs[["start", "target"]].nunique().max() <= heat.MAX_SIDE
        ):
            figures["pairs"] = partial(plot_pairs, results[0])
        for number, curves in self._each("parameter_curves").items():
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
                "groups": [results.index(each) for each in result.with_groups()[1:]],
                "in_mix": result not in self.results,
            }
            for result in results
        ]
        return {"results": saved}

    def _repr_html_(self) -> str:
        return html_table(self.with_groups)
