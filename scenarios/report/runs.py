"""The report of a scenario's populations."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from population.comparison import Standing, common_cap, difference
from population.comparison.wording import COLUMNS as COMPARED
from population.notices import log
from population.results.curve import COLUMNS, rows_to_save
from population.results.result import Result
from population.together import counted_one_way
from scenarios.report.scores import ScoresReport
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import Drawing

if TYPE_CHECKING:
    import pandas as pd

MAX_LEARNERS = 1_000_000
"""Past so many in all, the single learners are left out of a results folder."""
MAX_PAIRS = 1 << 16
"""Past so many start/target pairs, the breakdown is left out of a results folder."""
CROWD = 6
"""More curves than this are drawn by family."""
FAMILIES = {
    "Guessing": "blind-guess edbg any-parse",
    "TLA and its variants": "tla tla-no-svc tla-no-greed",
    "Variational": "vl reward-only-vl batch-vl edl grammar-vl",
    "Error-driven variational": "edvl hybrid",
    "STLs that wait": "sstl wstl",
    "STLs that guess": "so rc mc lac",
}


def _family(result: Result) -> str:
    name = result.about.learner.partition(":")[0]
    found = (family for family, names in FAMILIES.items() if name in names.split())
    return "Others" if result.members else next(found, "Others")


def _curve_table(result: Result) -> "pd.DataFrame":
    import pandas as pd

    counts, rows = result.counts, rows_to_save(result.counts)
    columns = {name: getattr(counts, name)[rows] for name in COLUMNS}
    trapped = np.broadcast_to(counts.trapped_column, rows.shape)[rows]
    columns |= {"trapped": trapped, "fraction": counts.fraction[rows].round(9)}
    return pd.DataFrame(columns).assign(among=result.about.among)


class RunReport(ScoresReport):
    """One result for each of a scenario's populations, all counted one way.

    `differences` has the columns that each row gains by a comparison, where they are known already.
    """

    def __init__(
        self,
        scenario: ScenarioData,
        results: Sequence[Result],
        differences: list[dict[str, Any]] | None = None,
    ) -> None:
        super().__init__(scenario)
        self.results = counted_one_way(results)
        if differences is None and scenario.compares:
            cap = common_cap(each.about.max_inputs for each in self.results)
            first = Standing.of(self.results[0], cap)
            later = (difference(first, Standing.of(each, cap)) for each in self.with_groups[1:])
            differences = [dict.fromkeys(COMPARED), *later]
        self.differences = differences or [{} for _ in self.with_groups]

    @property
    def with_groups(self) -> list[Result]:
        """The results, each mixed population followed by its groups."""
        return [each for result in self.results for each in result.with_groups()]

    def rows(self) -> list[dict[str, Any]]:
        results = self.with_groups
        return [each.row() | more for each, more in zip(results, self.differences, strict=True)]

    def _each(self, name: str) -> dict[int, "pd.DataFrame"]:
        """One of the results' tables, for those results that have it."""
        return {
            number: result.tables[name]()
            for number, result in enumerate(self.with_groups)
            if name in result.tables and (name != "pairs" or result.pair_count <= MAX_PAIRS)
        }

    def left_out(self) -> dict[str, str]:
        """Why a table is not saved, or not whole, by its name."""
        results, reasons = self.with_groups, {}
        if (size := sum(each.size or 0 for each in results)) > MAX_LEARNERS:
            reasons["learners"] = (
                f"learners.csv is left out: it would have {size:,} rows, and the limit is "
                f"{MAX_LEARNERS:,}. Run fewer at a time, or use result.learners in Python."
            )
        elif any(each.size and "learners" not in each.tables for each in results):
            reasons["learners"] = "learners.csv is left out: these results were saved without it."
        if (most := max(each.pair_count for each in results)) > MAX_PAIRS:
            reasons["pairs"] = (
                f"pairs.csv leaves out a result with {most:,} pairs of a start and a target; the "
                f"limit is {MAX_PAIRS:,}. Name fewer, or use result.by_pair in Python."
            )
        return reasons

    def tables(self) -> dict[str, "pd.DataFrame"]:
        import pandas as pd

        results = self.with_groups
        parts = {
            "curves": {number: _curve_table(each) for number, each in enumerate(results)},
            "use": {n: each.use_curve for n, each in enumerate(results) if each.drawn},
            "pairs": self._each("pairs"),
            "parameters": self._each("parameters"),
            "learners": {} if "learners" in self.left_out() else self._each("learners"),
        }
        tables = super().tables()
        for name, frames in parts.items():
            if frames:
                joined = pd.concat(frames, names=["result", None]).reset_index(level=0)
                labels = joined["result"].astype("category").map(lambda n: results[n].label)
                joined.insert(1, "label", labels)
                tables[name] = joined
        return tables | self.more_tables

    def files(self) -> dict[str, bytes]:
        for reason in self.left_out().values():
            log.warning("%s", reason)
        return super().files()

    def figures(self) -> dict[str, Drawing]:
        from population import plots

        results = self.with_groups
        figures: dict[str, Drawing] = {"curves": partial(plots.plot_curves, results)}
        figures["tail"] = partial(plots.plot_tail, results)
        if len(results) > CROWD and len(set(families := list(map(_family, results)))) > 1:
            figures["curves"] = partial(plots.plot_families, results, families)
            figures["tail"] = partial(plots.plot_families, results, families, tail=True)
        if any(each.drawn for each in results):
            shown = [r for r in results if (r.usage if len(results) <= CROWD else r.drawn)]
            figures["use"] = partial(plots.plot_use, shown)
        if len(results) > 1:
            figures["scores"] = partial(plots.plot_scores, results)
        elif (pairs := self._each("pairs").get(0)) is not None and (
            1 < pairs[["start", "target"]].nunique().max() <= plots.heat.MAX_SIDE
        ):
            figures["pairs"] = partial(plots.plot_pairs, results[0])
        for number, curves in self._each("parameters").items():
            suffix = f"-{number}" if len(results) > 1 else ""
            draw = partial(plots.plot_parameters, results[number])
            figures[f"parameters{suffix}"] = draw
            if curves["mean_weight"].notna().any():
                figures[f"weights{suffix}"] = partial(draw, weights=True)
        return figures

    def details(self) -> dict[str, Any]:
        results = self.with_groups
        saved = [
            {
                "label": result.label,
                "about": asdict(result.about),
                "size": result.counts.size,
                "trapped": result.counts.trapped,
                "set_aside": result.counts.set_aside,
                "doubtful": result.counts.doubtful,
                "provisional": result.counts.provisional,
                "shares": result.shares,
                "mean": asdict(result.mean),
                "inputs": result.inputs,
                "names": dict(result.names),
                "groups": [results.index(each) for each in result.members],
                "in_mix": result not in self.results,
            }
            for result in results
        ]
        return {"results": saved, "differences": self.differences, "left_out": self.left_out()}
