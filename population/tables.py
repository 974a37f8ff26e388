"""A table for people to read, as a notebook, Markdown and LaTeX spell it. Text stays text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

_IN_LATEX = str.maketrans(
    {each: rf"\{each}" for each in "&%$#_{}"}
    | {each: f"${each}$" for each in "<>|"}
    | {each: f"{{{each}}}" for each in "[]*"}  # After a line's end, these would be its options.
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"≥": r"$\geq$", "−": "$-$", "–": "--", '"': "''", "\n": " "}
)


@dataclass(frozen=True)
class Table:
    """The first `left` columns are text, and the rest figures. The `note` says how to read them."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    note: str = ""
    left: int = 1

    def html(self) -> str:
        rows = [[f"<th>{escape(name)}</th>" for name in self.header]]
        rows += [[f"<td>{escape(cell)}</td>" for cell in row] for row in self.rows]
        body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
        # The classes tell Jupyter not to read a user's $ as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<table>{body}</table><p><small>{escape(self.note)}</small></p></div>"
        )

    def markdown(self) -> str:
        def text(cell: str) -> str:
            return re.sub(r"([\\`*_\[\]<>|$~^&#@])", r"\\\1", " ".join(cell.split()))

        def line(cells: Iterable[str]) -> str:
            return f"| {' | '.join(cells)} |"

        rule = [":--"] * self.left + ["--:"] * (len(self.header) - self.left)
        lines = [line(map(text, row)) for row in (self.header, *self.rows)]
        lines.insert(1, line(rule))
        title = f"**{text(self.title)}**" if self.title.strip() else ""
        return "\n\n".join(filter(None, [title, "\n".join(lines), text(self.note)])) + "\n"

    def latex(self) -> str:
        """A `table`, for a document that uses the package `booktabs`."""

        def line(cells: Iterable[str]) -> str:
            return "    " + " & ".join(cell.translate(_IN_LATEX) for cell in cells) + r" \\"

        # A heading of two words is stacked, to keep the table within a page's width.
        heads = (each.translate(_IN_LATEX) for each in self.header)
        stacked = (
            rf"\shortstack[r]{{{a}\\{b}}}" if a else b
            for a, _, b in (h.rpartition(" ") for h in heads)
        )
        caption = f"{self.title.rstrip('.')}. {self.note}" if self.title else self.note
        columns = "l" * self.left + "r" * (len(self.header) - self.left)
        lines = [
            r"% Needs \usepackage{booktabs}.",
            r"\begin{table}",
            r"  \centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"  \caption{{{caption.translate(_IN_LATEX)}}}\medskip",
            rf"  \begin{{tabular}}{{{columns}}}",
            r"    \toprule",
            "    " + " & ".join(stacked) + r" \\",
            r"    \midrule",
            *map(line, self.rows),
            r"    \bottomrule",
            r"  \end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"
