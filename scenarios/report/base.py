"""Tables and figures, to print, to give as JSON, to plot or to save."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.console import RenderableType

from domain.inputs.files import sources_in_use, typed_path
from population.tables import Table
from scenarios import terminal
from scenarios.storage.figures import Drawing
from scenarios.storage.tables import csv_bytes

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from scenarios.storage.folder import Folder
    from scenarios.storage.origin import Origin


COUNTS = ("size", "seed", "max_inputs", "compared_at")
"""With the scores, the columns of whole numbers that may be empty."""


class Report:
    """The outcome of any command."""

    wraps: ClassVar[bool] = True
    """Whether a long line of text is wrapped. A sentence or a tree has to stay on one line."""
    warnings: Sequence[str] = ()

    def document(self) -> Any:
        """Everything that `--json` prints, as plain values."""
        raise NotImplementedError

    def parts(self) -> Iterable[RenderableType]:
        """What the terminal shows."""
        raise NotImplementedError

    def tables(self) -> dict[str, Any]:
        """The tables by the stem of their file's name: data frames, or lists of rows."""
        return {}

    def figures(self) -> dict[str, Drawing]:
        """The figures by the stem of their file's name, the main one first."""
        return {}

    def for_papers(self) -> dict[str, Table]:
        """The tables that people read, by the stem of their file's name."""
        return {}

    def markdown(self) -> str:
        """Those tables in Markdown."""
        return "\n".join(table.markdown() for table in self.for_papers().values())

    def latex(self) -> str:
        """Those tables in LaTeX, for a document that uses the package `booktabs`."""
        return "\n".join(table.latex() for table in self.for_papers().values())

    def files(self) -> dict[str, bytes]:
        """All that is saved beside the figures. A list without rows has no file."""
        tables = {k: v for k, v in self.tables().items() if not isinstance(v, list) or v}
        files = {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
        for name, table in self.for_papers().items():
            files |= {
                f"{name}.md": table.markdown().encode(),
                f"{name}.tex": table.latex().encode(),
            }
        return files

    def print(self) -> None:
        terminal.show(*self.parts(), wrap=self.wraps)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the main figure."""
        return next(iter(self.figures().values()))(ax=ax)

    def save(
        self, folder: str | Path, formats: Sequence[str] = ("png",), overwrite: bool = False
    ) -> None:
        """Write the files and the figures. None takes the place of another, unless `overwrite`."""
        from scenarios.storage.folder import add_files

        add_files(typed_path(folder), self.files(), self.figures(), formats, overwrite)


class ScenarioReport(Report):
    """The outcome of a scenario, which has its seed filled in. It is saved as a results folder."""

    kind = "run"

    def __init__(self, scenario: Any) -> None:
        self.scenario = scenario
        self.sources = sources_in_use()
        """The files that made its numbers, as they were then."""
        self.origin: Origin | None = None
        """The results folder that it was loaded from, if any."""
        self.conclusion = ""
        """Printed and saved after the summary. A scenario script may set it."""
        self.more_figures: dict[str, Drawing] = {}
        """Saved beside the usual figures. A scenario script may add to it."""
        self.more_tables: dict[str, pd.DataFrame] = {}
        """Likewise, beside the usual tables."""

    def rows(self) -> list[dict[str, Any]]:
        """The summary, as plain values."""
        raise NotImplementedError

    def details(self) -> dict[str, Any]:
        """What loading needs beside the tables."""
        raise NotImplementedError

    def document(self) -> Any:
        return self.rows()

    def table(self) -> "pd.DataFrame":
        """The summary, as a tidy table."""
        import pandas as pd

        frame = pd.DataFrame(self.rows())
        counts = [n for n in frame if "score99" in n or n in COUNTS]
        return frame.astype(dict.fromkeys(counts, "Int64"))

    def tables(self) -> dict[str, Any]:
        return {"summary": self.table()} | self.more_tables

    def print(self) -> None:
        terminal.show(*self.parts(), *("", self.conclusion) * bool(self.conclusion))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return self._titled(super().plot)(ax=ax)

    def _titled(self, draw: Drawing) -> Drawing:
        """A figure under the scenario's title, if it has one."""
        from population.plots.style import headed

        return lambda ax=None: headed(draw(ax=ax), self.scenario.title)

    def save(
        self,
        folder: "str | Path | Folder",
        formats: Sequence[str] = ("png",),
        overwrite: bool = False,
        columns: int | None = None,
    ) -> None:
        """Write a results folder. One that holds anything else is refused, unless `overwrite`.

        `columns` sizes the figures for 1 or 2 columns of a journal. The folder that this report was
        loaded from only gains the figures.
        """
        from population.plots import print_size
        from scenarios.storage.folder import add_files, claimed

        more = {"conclusion": self.conclusion, "more_tables": list(self.more_tables)}
        figures = {k: self._titled(v) for k, v in (self.figures() | self.more_figures).items()}
        with ExitStack() as stack:
            stack.enter_context(print_size(columns))
            if isinstance(folder, str | Path):
                path, origin = typed_path(folder), self.origin
                if origin and origin.is_still(path):
                    return add_files(path, {}, figures, formats, overwrite, to_results=True)
                sources, within = (
                    (origin.sources(), origin.path) if origin else (self.sources, None)
                )
                folder = stack.enter_context(
                    claimed(path, self.scenario, self.kind, overwrite, sources, within)
                )
            return folder.save(self.files(), figures, formats, more | self.details())

    def show(self, name: str, finish: Callable[[Any], None] | None = None) -> None:
        """Save everything under `results/`, beside any earlier results, and print the summary.

        `finish` is first called with this report, to add a conclusion or figures.
        """
        from scenarios.storage.folder import claimed_beside_others

        if finish:
            finish(self)
        try:
            place = Path("results", name), self.scenario, self.kind, self.sources
            with claimed_beside_others(*place) as folder:
                self.save(folder)
        finally:
            self.print()
        terminal.show(f"Figures and tables: {folder.path}")
