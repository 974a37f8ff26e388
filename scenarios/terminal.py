"""Tables for the terminal. Users' text is never read as markup."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", left: int = 1
) -> RenderableType:
    """A table whose first `left` columns are text and the rest figures. No cell is cut short."""
    cells = [list(map(str, row)) for row in rows]
    # Rich would break words to fit a narrow terminal. Stack the headings first, then close ranks.
    room = _width() - 2 * (len(header) - 1)
    if _breadth(header, cells) > room:
        header = ["\n".join(name.rsplit(" ", 1)) for name in header]
    padding = (0, int(_breadth(header, cells) <= room))
    grid = Table(
        box=box.SIMPLE_HEAD, padding=padding, pad_edge=False, show_edge=False, collapse_padding=True
    )
    for place, name in enumerate(header):
        grid.add_column(Text(name), justify="left" if place < left else "right", overflow="fold")
    for row in cells:
        grid.add_row(*map(Text, row))
    return Group(Text(title, style="bold"), grid) if title else grid


def _breadth(header: Sequence[str], rows: list[list[str]]) -> int:
    columns = zip_longest(header, *rows, fillvalue="")
    return sum(max(map(cell_len, "\n".join(column).split("\n"))) for column in columns)


def _width() -> int:
    """In a file or a pipe, a table is as wide as it needs to be."""
    console = Console()
    return console.width if console.is_terminal else 200


def note(text: str) -> Text:
    return Text(text, style="dim")


def show(*parts: RenderableType) -> None:
    """Print to standard output."""
    console = Console(markup=False, highlight=False, emoji=False)
    for part in parts:
        if isinstance(part, str | Text):
            console.print(part, width=min(console.width, 100))
        else:
            Console(width=_width()).print(part)
