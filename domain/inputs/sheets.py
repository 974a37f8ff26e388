"""Reading the small tables that users keep in spreadsheets."""

import csv
import io
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from domain.inputs.errors import InputError, nearest
from domain.inputs.files import read_bytes
from domain.inputs.workbooks import is_workbook, sheets_of

MAX_BYTES = 200_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""Those of Excel's "CSV UTF-8", "Unicode text" and, in western locales, "CSV"."""
DELIMITERS = ",;\t|"
OPEN_QUOTE = (
    'a quotation mark (") opens a cell that runs on into the next lines. Remove it, or close it.'
)


class Row(NamedTuple):
    """The wanted cells of one row, stripped of stray spaces. `where` is for error messages."""

    where: str
    cells: tuple[str, ...]


def reading(path: Path, limit: int = MAX_BYTES) -> TextIO:
    """A user's text file, open for reading."""
    from charset_normalizer import from_bytes

    # The library's own ranking can take a few Greek letters or arrows in UTF-8 for mojibake.
    fitting = from_bytes(content := read_bytes(path, limit), cp_isolation=ENCODINGS, threshold=inf)
    found = min(fitting, key=lambda each: each.encoding == "cp1252", default=None)
    if found is None:
        raise InputError(
            f"{path} is not text in an encoding that can be told. Save it as UTF-8 (in a "
            'spreadsheet, "CSV UTF-8"), or as a workbook with the ending .xlsx.'
        )
    encoding = "utf-8-sig" if found.encoding == "utf_8" else found.encoding
    return io.TextIOWrapper(io.BytesIO(content), encoding=encoding, errors="replace")


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """All of a user's text file."""
    with reading(path, limit) as file:
        return file.read()


def sheet_in(path: Path, *layout: Any, **more: Any) -> "Sheet":
    """The table in a text file, or on the one sheet of a workbook that has it. See `Sheet`."""
    if not is_workbook(path):
        return Sheet(str(path), read_text(path), *layout, **more)
    found, errors = {}, [InputError(f"{path} is empty.")]
    for name, text in sheets_of(path, read_bytes(path, MAX_BYTES)).items():
        try:
            found[name] = Sheet(f"{path}, sheet {name}", text, *layout, **more)
        except InputError as error:
            errors.append(error)
    found = {name: each for name, each in found.items() if each.has_header} or found
    if len(found) > 1:
        raise InputError(
            f"{path} has such a table on several sheets: {', '.join(found)}. Keep one."
        )
    if not found:
        raise errors[len(errors) > 1]
    return next(iter(found.values()))


class Sheet:
    """CSV or TSV text whose header names the given columns, in any order and letter case.

    `columns` has the accepted names of each column. Title rows above the header, empty rows and
    other columns are passed over. With `headerless`, a file without a header has just these
    columns, in this order. The cells of `optional` columns follow, empty where there is none.
    """

    def __init__(
        self,
        path: str,
        text: str,
        columns: Sequence[Sequence[str]],
        headerless: bool = False,
        optional: Sequence[Sequence[str]] = (),
    ) -> None:
        self.path = path
        self._text = text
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

    @property
    def has_header(self) -> bool:
        return self._header > 0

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
        line = self._header
        try:
            for raw in reader:
                cells, where = [cell.strip() for cell in raw], f"{self.path}, line {line + 1}"
                lines, line = reader.line_num + self._header - line, reader.line_num + self._header
                if lines > 1 and self._swallows_rows(raw):
                    raise InputError(f"{where}: {OPEN_QUOTE}")
                if not any(cells):
                    continue
                if any(cells[self._width :]):
                    raise InputError(
                        f"{where} has more cells than the header. If {self.delimiter!r} is part of "
                        "a value, as a decimal comma is, put the value in quotes."
                    )
                cells += [""] * max(self._width + 1 - len(cells), 1)  # The last is for place -1.
                yield Row(where, tuple(cells[place] for place in self._places))
        except csv.Error as error:
            cause = OPEN_QUOTE if reader.line_num + self._header > line + 1 else f"{error}."
            raise InputError(f"{self.path}, line {line + 1}: {cause}") from None

    def _swallows_rows(self, cells: list[str]) -> bool:
        """A remark may run over several lines, if they cannot be rows. A wanted cell may not."""
        least = max(max(self._places), 1)
        return any(
            place in self._places or line.count(self.delimiter) >= least
            for place, cell in enumerate(cells)
            for line in cell.split("\n")[1:]
            if line.strip()
        )


def _cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]
