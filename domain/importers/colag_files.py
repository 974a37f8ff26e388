"""The files that CoLAG is handed out in. They have no header, and they repeat rows."""

import logging
import re
from array import array
from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from domain.core import Domain, spelling
from domain.grammars.colag.build import colag_domain
from domain.grammars.colag.rules import ILLOCUTIONS, NAMES, PARAMETERS
from domain.importers.listing import from_pairs
from domain.importers.tables import COLUMNS
from domain.inputs.errors import InputError, unknown
from domain.inputs.sheets import reading
from domain.inputs.workbooks import is_workbook

MAX_BYTES = 1_000_000_000
SENTENCE_FILE = "COLAG_2011_sents.txt"

IDS = "nnn"
LAYOUTS = {"nis": slice(1, 3), "nnis": slice(2, 4), "nnisn": slice(2, 4), IDS: slice(1, 2)}
"""The columns that give the sentence, by what a row holds: numbers, an illocution, a string.

The first column is always the grammar.
"""


def layout_of(path: Path) -> tuple[str, str] | None:
    """The layout and the delimiter of a CoLAG file, by its first rows; None for any other file."""
    if is_workbook(path):
        return None
    with reading(path, MAX_BYTES) as file:
        lines = file.read(10_000).split("\n")[:20]
    for line, delimiter in product(lines, "\t,;"):
        cells = [_bare(cell) for cell in line.rstrip(delimiter).split(delimiter)]
        if any(cell.casefold() in COLUMNS[0] for cell in cells):
            return None  # The header of a table.
        layout = "".join("n" if c.isdecimal() else "i" if c in ILLOCUTIONS else "s" for c in cells)
        if layout in LAYOUTS:
            return layout, delimiter
    return None


def sentence_file(path: Path) -> Path:
    """Where the sentences of a file of ids are, if they are anywhere."""
    twin = path.with_name(re.sub("ids(?!.*ids)", "sents", path.name))
    return twin if twin != path and twin.is_file() else path.with_name(SENTENCE_FILE)


def domain_from_colag_file(path: Path, layout: str, delimiter: str) -> Domain:
    """The grammars in the file are the legal ones."""
    if "sents" in path.stem.casefold().split("_") and layout == "nis":
        raise InputError(
            f"{path} only numbers the sentences. Name COLAG_2011_ids.txt, which says what grammars "
            "license them, and keep this file beside it; or use the built-in domain colag."
        )
    spell = _by_id(path) if layout == IDS else _sentence
    numbers: dict[str, int] = {}
    read_grammar = _GrammarReader()

    # Millions of rows have few different cells between them.
    @cache
    def grammar(cell: str) -> int:
        return read_grammar(_bare(cell))

    @cache
    def sentence(*cells: str) -> int:
        return numbers.setdefault(spell(*map(_bare, cells)), len(numbers))

    pairs, columns = array("i"), LAYOUTS[layout]

    def take(cells: list[str]) -> None:
        pairs.extend((grammar(cells[0]), sentence(*cells[columns])))

    _each_row(path, delimiter, len(layout), take)
    grammars, licensed = np.frombuffer(pairs, dtype=np.int32).reshape(-1, 2).T
    sentences = sorted(numbers)
    licensed = np.argsort([numbers[each] for each in sentences]).astype(np.int32)[licensed]
    names = {name: grammar for name, grammar in NAMES.items() if grammar in grammars}
    return from_pairs(path.name, PARAMETERS, sentences, (grammars, licensed), names=names)


def _bare(cell: str) -> str:
    return cell.strip().strip('"').strip()


def _sentence(illocution: str, string: str) -> str:
    if illocution not in ILLOCUTIONS:
        raise unknown("illocution", illocution, ILLOCUTIONS)
    if not string:
        raise InputError("The sentence is missing.")
    return spelling(f"{illocution} {string}")


def _number(cell: str) -> int:
    if not re.fullmatch("[0-9]{1,13}", cell):
        raise InputError(f"{cell!r} is not an id.")
    return int(cell)


class _GrammarReader:
    """A file gives all its grammars as bits or all as decimal ids, as its first row does."""

    as_bits: bool | None = None

    def __call__(self, cell: str) -> int:
        count = len(PARAMETERS)
        is_bits = re.fullmatch(f"[01]{{{count}}}", cell) is not None
        if self.as_bits is None:
            self.as_bits = is_bits
        if self.as_bits and is_bits:
            return int(cell, 2)
        if not self.as_bits and re.fullmatch("0|[1-9][0-9]{0,3}", cell) and int(cell) < 1 << count:
            return int(cell)
        wanted = f"{count} bits" if self.as_bits else f"a CoLAG id, 0 to {(1 << count) - 1}"
        hint = " Have bits in this file lost their leading zeros?" * (set(cell) <= {"0", "1"})
        raise InputError(f"The grammar {cell!r} is not {wanted}.{hint}")


def _by_id(path: Path) -> Callable[[str], str]:
    """The spelling of a sentence from its id."""
    source = sentence_file(path)
    spelt: dict[int, str] = {}

    def take(cells: list[str]) -> None:
        number, illocution, string = map(_bare, cells)
        sentence = _sentence(illocution, string)
        if spelt.setdefault(_number(number), sentence) != sentence:
            raise InputError(f"The id {number} already belongs to another sentence.")

    if source.is_file():
        _, delimiter = layout_of(source) or ("", "\t")
        _each_row(source, delimiter, 3, take)
    else:
        logging.getLogger("triggerlab").warning(
            "There is no %s, so the ids in %s are taken as those of colag.", source, path.name
        )
        spelt.update(enumerate(colag_domain().sentences))

    def spell(cell: str) -> str:
        if (number := _number(cell)) not in spelt:
            raise InputError(f"{source.name} has no sentence {number}.")
        return spelt[number]

    return spell


def _each_row(path: Path, delimiter: str, width: int, take: Callable[[list[str]], None]) -> None:
    """Pass the cells of every row that is not empty to `take`, and add the line to its errors."""
    padding = f"{delimiter} \n"
    with reading(path, MAX_BYTES) as file:
        for line, text in enumerate(file, start=1):
            if text := text.rstrip(padding):
                try:
                    if len(cells := text.split(delimiter)) != width:
                        raise InputError(
                            f"A row of this CoLAG file has {width} cells; this has {len(cells)}."
                        )
                    take(cells)
                except InputError as error:
                    raise InputError(f"{path}, line {line}: {error}") from None
