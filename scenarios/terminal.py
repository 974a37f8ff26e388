"""Tables for the terminal. Users' text is never read as markup."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from population.tables import Table

IN_A_FILE = 200
"""The width of a table that goes to a file or a pipe."""
FOLDED = 13
"""The width to which a column of text may be folded."""


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", left: int = 1
) -> RenderableType:
    """A table whose first `left` columns are text and the rest figures. No cell is cut short."""
    cells = [list(map(str, row)) for row in rows]
    # Rich would break words to fit a narrow terminal. Stack the headings first, then close ranks.
    console = Console()
    width = console.width if console.is_terminal else IN_A_FILE
    room = width - 2 * (len(header) - 1)
    if sum(_breadths(header, cells)) > room:
        header = ["\n".join(name.rsplit(" ", 1)) for name in header]
    breadths = _breadths(header, cells)
    padding = (0, int(sum(breadths) <= room))
    grid = Grid(
        box=box.SIMPLE_HEAD, padding=padding, pad_edge=False, show_edge=False, collapse_padding=True
    )
    if (gaps := len(header) - 1) + sum(breadths) > width:
        # Text may be folded, but a figure stays whole, even if the line is then too long.
        least = [min(each, FOLDED) for each in breadths[:left]] + breadths[left:]
        grid.width = max(width, sum(least) + gaps)
    for place, name in enumerate(header):
        figures = place >= left
        grid.add_column(
            Text(name), justify="right" if figures else "left", overflow="fold", no_wrap=figures
        )
    for row in cells:
        grid.add_row(*map(Text, row))
    return Group(Text(title, style="bold"), grid) if title else grid


def shown(content: Table, most: int | None = None) -> list[RenderableType]:
    """A table for people to read, with its note. Rows past the `most` are only counted."""
    parts = [table(content.header, content.rows[:most], content.title, content.left)]
    if most is not None and (more := len(content.rows) - most) > 0:
        parts.append(f"... and {more:,} more rows. --out and --json have them all.")
    return [*parts, note(content.note)]


def _breadths(header: Sequence[str], rows: list[list[str]]) -> list[int]:
    columns = zip_longest(header, *rows, fillvalue="")
    return [max(map(cell_len, "\n".join(column).split("\n"))) for column in columns]


def note(text: str) -> Text:
    return Text(text, style="dim")


def show(*parts: RenderableType, wrap: bool = True) -> None:
    """Print to standard output."""
    console = Console(markup=False, highlight=False, emoji=False)
    for part in parts:
        if isinstance(part, str) and not wrap:
            print(part)
        elif isinstance(part, str | Text):
            console.print(part, width=min(console.width, 100))
        else:
            Console(width=10_000).print(part)  # A table has set its own width.
