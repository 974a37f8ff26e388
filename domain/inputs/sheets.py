"""Reading the small tables that users keep in spreadsheets."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from domain.inputs.errors import InputError, nearest

MAX_BYTES = 200_000_000
DELIMITERS = ",;\t|"


class Row(NamedTuple):
    """The wanted cells of one row, stripped of stray spaces. `where` is for error messages."""

    where: str
    cells: tuple[str, ...]


@contextmanager
def reading(path: Path, limit: int = MAX_BYTES) -> Iterator[TextIO]:
    """A user's text file, which is UTF-8 with or without a byte order mark, open for reading."""
    try:
        if (size := path.stat().st_size) > limit:
            raise InputError(f"{path} has {size:,} bytes; the limit is {limit:,}.")
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(
            f'{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").'
        ) from None


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """All of a user's text file."""
    with reading(path, limit) as file:
        return file.read()


class Sheet:
    """A CSV or TSV file whose header names the given columns, in any order and letter case.

    `columns` has the accepted names of each column. Title rows above the header, empty rows and
    other columns are passed over. With `headerless`, a file without a header has just these
    columns, in this order. The cells of `optional` columns follow, empty where there is none.
    """

    def __init__(
        self,
        path: Path,
        columns: Sequence[Sequence[str]],
        headerless: bool = False,
        optional: Sequence[Sequence[str]] = (),
    ) -> None:
        self.path = path
        self._text = read_text(path)
        every = [*columns, *optional]
        lines = self._text.split("\n", 100)[:100]
        for number, line in enumerate(lines, start=1):
            for delimiter in DELIMITERS:
                cells = [cell.casefold() for cell in _cells(line, delimiter)]
                found = [[i for i, cell in enumerate(cells) if cell in names] for names in every]
                if all(found[: len(columns)]):
                    for places, names in zip(found, every, strict=True):
                        if len(places) > 1:
                            raise InputError(
                                f"{path}, line {number}: more than one column could be the "
                                f"{names[0]}: {', '.join(cells[place] for place in places)}."
                            )
                    self.delimiter, self._header, self._width = delimiter, number, len(cells)
                    self._places = [places[0] if places else -1 for places in found]
                    return
        self._without_header(lines, columns, headerless)
        self._places += [-1] * len(optional)

    def _without_header(
        self, lines: list[str], columns: Sequence[Sequence[str]], allowed: bool
    ) -> None:
        wanted = [names[0] for names in columns]
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
        if not filled:
            raise InputError(f"{self.path} is empty.")
        for number, line in filled[:10]:
            cells = [cell.casefold() for d in DELIMITERS for cell in _cells(line, d)]
            missing = [names[0] for names in columns if not set(names) & set(cells)]
            if len(missing) < len(columns):
                guess = nearest(missing[0], cells) if missing else None
                hint = f" Is {guess!r} meant to be {missing[0]!r}?" if guess else ""
                raise InputError(
                    f"{self.path}, line {number}: the header needs the columns "
                    f"{', '.join(wanted)}.{hint}"
                )
        fitting = [d for d in DELIMITERS[::-1] if len(_cells(filled[0][1], d)) == len(columns)]
        if not (allowed and fitting):
            raise InputError(f"{self.path} has no header with the columns {', '.join(wanted)}.")
        self.delimiter, self._header, self._width = fitting[0], 0, len(columns)
        self._places = list(range(len(columns)))

    def __iter__(self) -> Iterator[Row]:
        text = self._text.split("\n", self._header)[-1] if self._text.count("\n") else ""
        text = text if self._header else self._text
        reader = csv.reader(io.StringIO(text), delimiter=self.delimiter, skipinitialspace=True)
        try:
            for raw in reader:
                cells = [cell.strip() for cell in raw]
                if not any(cells):
                    continue
                where = f"{self.path}, line {reader.line_num + self._header}"
                if any(cells[self._width :]):
                    raise InputError(
                        f"{where} has more cells than the header. If {self.delimiter!r} is part of "
                        "a value, as a decimal comma is, put the value in quotes."
                    )
                cells += [""] * max(self._width + 1 - len(cells), 1)  # The last is for place -1.
                yield Row(where, tuple(cells[place] for place in self._places))
        except csv.Error as error:
            raise InputError(
                f"{self.path}, line {reader.line_num + self._header}: {error}."
            ) from None


def _cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]
