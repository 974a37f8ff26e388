"""The reports of the `corpus` commands."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from rich.console import RenderableType

from domain.corpus import CliticAnalysis, V2Analysis
from domain.corpus.clitics import OFFSETS, Mixture
from population.results.result import Result
from population.results.summary import summary_table
from scenarios import terminal
from scenarios.report import corpus_tables
from scenarios.report.base import Report
from scenarios.storage.figures import Drawing


class _CorpusReport(Report):
    def files(self) -> dict[str, bytes]:
        return super().files() | {"summary.json": json.dumps(self.document(), indent=1).encode()}


class V2Report(_CorpusReport):
    """The verdict on V2. `speech` is the corpus itself, where it was generated."""

    def __init__(self, analysis: V2Analysis, speech: Sequence[str] = ()) -> None:
        self.analysis, self.speech, self.warnings = analysis, speech, analysis.warnings

    def document(self) -> Any:
        return self.analysis.summary()

    def parts(self) -> list[RenderableType]:
        return corpus_tables.v2(self.analysis)

    def files(self) -> dict[str, bytes]:
        speech = {"speech.txt": "\n".join([*self.speech, ""]).encode()} if self.speech else {}
        return super().files() | speech

    def figures(self) -> dict[str, Drawing]:
        from population.plots.corpus_v2 import v2_figure

        return {"v2": lambda: v2_figure(self.analysis).axes[0]}


class CliticReport(_CorpusReport):
    def __init__(self, analysis: CliticAnalysis, mixtures: list[Mixture]) -> None:
        self.analysis, self.mixtures, self.warnings = analysis, mixtures, analysis.warnings

    def document(self) -> Any:
        return self.analysis.summary(self.mixtures)

    def parts(self) -> list[RenderableType]:
        return corpus_tables.clitics(self.analysis, self.mixtures)

    def tables(self) -> dict[str, Any]:
        import pandas as pd

        table = pd.DataFrame(self.analysis.rows())
        table[["stickiness_low", "stickiness_high"]] = table.pop("interval").tolist()
        table[[f"entropy{offset:+}" for offset in OFFSETS]] = table.pop("profile").tolist()
        return {"pronouns": table}

    def figures(self) -> dict[str, Drawing]:
        from population.plots import corpus_clitics as plots

        return {
            "profiles": partial(plots.plot_profiles, self.analysis),
            "correlations": partial(plots.plot_correlations, self.analysis),
            "dendrogram": partial(plots.plot_dendrogram, self.analysis),
        }


class CorpusPopulationReport(_CorpusReport):
    def __init__(self, result: Result, analysis: V2Analysis) -> None:
        self.result, self.corpus, self.warnings = result, analysis.corpus, list(analysis.warnings)
        if result.counts.inputs[-1] > len(self.corpus):
            self.warnings.append(
                f"Some learners heard more than the {len(self.corpus):,} utterances that there "
                "are. Repeats make them surer of this corpus, but not of its language."
            )

    def document(self) -> Any:
        return self.result.row() | {"warnings": self.warnings, "corpus": self.corpus.summary()}

    def parts(self) -> list[RenderableType]:
        return [
            corpus_tables.account(self.corpus),
            "",
            *terminal.shown(summary_table([self.result.row()], "Utterances until V2 is set right")),
        ]

    def tables(self) -> dict[str, Any]:
        return {"curve": self.result.curve, "learners": self.result.learners}

    def figures(self) -> dict[str, Drawing]:
        return {"curve": self.result.plot}
