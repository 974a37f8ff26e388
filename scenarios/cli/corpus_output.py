"""Where the results of the `corpus` commands go: the terminal, JSON and a folder."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType

from domain import InputError
from domain.corpus import CliticAnalysis, V2Analysis
from domain.corpus.clitics import OFFSETS, Mixture
from scenarios import terminal
from scenarios.cli import corpus_tables
from scenarios.cli.options import Texts, plot_formats
from scenarios.cli.output import print_json, tell
from scenarios.storage.figures import save_files
from scenarios.storage.tables import csv_bytes

if TYPE_CHECKING:
    from population.results.result import Result
    from scenarios.report import Drawing

Contents = tuple[dict[str, bytes], dict[str, "Drawing"]]
"""Files by name, and figures by the stem of theirs."""


class Output:
    """Making this checks the folder, so that a mistake there costs no work."""

    def __init__(self, folder: Path | None, overwrite: bool, formats: Texts, as_json: bool) -> None:
        self.folder, self.formats, self.as_json = folder, plot_formats(formats, folder), as_json
        if folder is None:
            return
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. --out takes a folder.")
        if not overwrite and any(folder.glob("*")):
            raise InputError(f"{folder} is not empty. Choose another folder, or use --overwrite.")

    def v2(self, analysis: V2Analysis, speech: list[str] | None = None) -> None:
        def contents() -> Contents:
            from population.plots.corpus_v2 import v2_figure

            files = {"speech.txt": "\n".join([*speech, ""]).encode()} if speech else {}
            return files, {"v2": lambda: v2_figure(analysis).axes[0]}

        self._give(analysis.summary(), corpus_tables.v2(analysis), analysis.warnings, contents)

    def clitics(self, analysis: CliticAnalysis, mixtures: list[Mixture]) -> None:
        def contents() -> Contents:
            import pandas as pd

            from population.plots import corpus_clitics as plots

            table = pd.DataFrame(analysis.rows())
            table[["stickiness_low", "stickiness_high"]] = table.pop("interval").tolist()
            table[[f"entropy{offset:+}" for offset in OFFSETS]] = table.pop("profile").tolist()
            return {"pronouns.csv": csv_bytes(table)}, {
                "profiles": lambda: plots.plot_profiles(analysis),
                "correlations": lambda: plots.plot_correlations(analysis),
                "dendrogram": lambda: plots.plot_dendrogram(analysis),
            }

        shown = corpus_tables.clitics(analysis, mixtures)
        self._give(analysis.summary(mixtures), shown, analysis.warnings, contents)

    def population(self, result: "Result", analysis: V2Analysis) -> None:
        from population.results.result import HEADER, counting_note, setting_note

        def contents() -> Contents:
            tables = {"curve.csv": result.curve, "learners.csv": result.learners}
            return {name: csv_bytes(each) for name, each in tables.items()}, {"curve": result.plot}

        corpus, notices = analysis.corpus, list(analysis.warnings)
        if result.counts.inputs[-1] > len(corpus):
            notices.append(
                f"Some learners heard more than the {len(corpus):,} utterances that there are. "
                "Repeats make them surer of this corpus, but not of its language."
            )
        shown = [
            corpus_tables.account(corpus),
            "",
            terminal.table(HEADER, [result.cells()], "Utterances until V2 is set right"),
            terminal.note(f"{setting_note([result])} {counting_note([result])}"),
        ]
        summary = result.row() | {"warnings": notices, "corpus": corpus.summary()}
        self._give(summary, shown, notices, contents)

    def _give(
        self,
        summary: dict[str, Any],
        shown: Sequence[RenderableType],
        notices: list[str],
        contents: Callable[[], Contents],
    ) -> None:
        for notice in notices:
            tell(f"Warning: {notice}")
        if self.folder:
            files, figures = contents()
            files["summary.json"] = json.dumps(summary, indent=1).encode()
            save_files(self.folder, files, figures, self.formats)
        if self.as_json:
            print_json(summary)
        else:
            terminal.show(*shown)
        if self.folder:
            tell(f"Figures and tables: {self.folder}")
