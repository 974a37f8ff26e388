"""Tables for the terminal. Users' text is never read as markup."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", left: int = 1
) -> RenderableType:
    """A table whose first `left` columns are text and the rest figures. No cell is cut short."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for place, name in enumerate(header):
        grid.add_column(Text(name), justify="left" if place < left else "right", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(str(cell)) for cell in row))
    return Group(Text(title, style="bold"), grid) if title else grid


def note(text: str) -> Text:
    return Text(text, style="dim")


def show(*parts: RenderableType) -> None:
    """Print to standard output. In a file or a pipe, a table is as wide as it needs to be."""
    console = Console(markup=False, highlight=False, emoji=False)
    for part in parts:
        if isinstance(part, str | Text):
            console.print(part, width=min(console.width, 100))
        else:
            Console(width=None if console.is_terminal else 200).print(part)
