"""A domain from a user's `grammar,sentence` table."""

import logging
import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from domain.core import MAX_TABULATED_PARAMETERS, Domain, spelling
from domain.importers.listing import domain_from_languages, from_sentences
from domain.inputs.errors import InputError
from domain.inputs.sheets import sheet_in
from domain.parameters import numbered_parameters

COLUMNS = (("grammar", "grammars"), ("sentence", "sentences"))
OPTIONAL = (("name", "names"), ("illocution", "illoc"))

# An apostrophe or ="..." is how people keep a spreadsheet from taking bits for a number.
_BITS = re.compile(r"""(?:g|'|=")?([01]+)"?""", re.IGNORECASE)
_NUMBER = re.compile(
    r"[01]([.,][01]+)?e\+\d+|[01]+[.,]0+|[01]{1,3}([., '’][01]{3})+([.,]0+)?", re.I
)
_KEEP_BITS = "A spreadsheet leaves bits alone if they have a g in front, as in g0100."


class ListedLanguage(NamedTuple):
    """The sentences of a grammar, and the row in which the grammar first appears."""

    where: str
    sentences: set[str]


def domain_from_table(path: Path) -> Domain:
    """The grammars in the table are the legal ones. They are all bit strings, or all names."""
    languages, names = _read(path)
    bits = {cell: match[1] for cell in languages if (match := _BITS.fullmatch(cell))}
    for cell, (where, _) in languages.items():
        if _NUMBER.fullmatch(cell):
            raise InputError(
                f"{where}: the grammar {cell!r} looks like bits that were turned into a number. "
                + _KEEP_BITS
            )
    # Names such as 1, 2, 3 or G1 to G12 include some that could be bits.
    if len(bits) == len(languages) or 2 * sum(len(b) > 1 for b in bits.values()) >= len(languages):
        return _parametric(path, languages, bits, names)
    _refuse_duplicates([(where, cell, cell) for cell, (where, _) in languages.items()] + names)
    shown = {cell: name for _, name, cell in reversed(names)}
    domain = domain_from_languages(
        {shown.get(cell, cell): each.sentences for cell, each in languages.items()}, path.name
    )
    numbers = {cell: number for number, cell in enumerate(languages)}
    domain.names |= {name: numbers[cell] for _, name, cell in names} | numbers
    return domain


def _read(path: Path) -> tuple[dict[str, ListedLanguage], list[tuple[str, str, str]]]:
    """Each grammar's language; and the row, the name and the grammar wherever a name is given."""
    languages: dict[str, ListedLanguage] = {}
    names: dict[tuple[str, str], str] = {}
    blanks, repeats = [], 0
    for where, (grammar, sentence, name, illocution) in sheet_in(path, COLUMNS, optional=OPTIONAL):
        if not grammar:
            raise InputError(f"{where} has no grammar. Give one in every row.")
        grammar = spelling(grammar)
        sentences = languages.setdefault(grammar, ListedLanguage(where, set())).sentences
        if name:
            names.setdefault((spelling(name), grammar), where)
        if sentence:
            sentence = spelling(f"{illocution} {sentence}")
            repeats += sentence in sentences
            sentences.add(sentence)
        elif not name:
            blanks.append(where)
    if not languages:
        raise InputError(f"{path} has no rows below its header.")
    for grammar, (where, sentences) in languages.items():
        if not sentences:
            raise InputError(f"{where}: the language of {grammar} is empty. Give it a sentence.")
    if blanks:
        raise InputError(f"{blanks[0]} has no sentence.")
    if repeats:
        logging.getLogger("triggerlab").warning(
            "%s repeats %d of its rows. Each counts once; frequencies go in --input.", path, repeats
        )
    return languages, [(where, name, grammar) for (name, grammar), where in names.items()]


def _parametric(
    path: Path,
    languages: dict[str, ListedLanguage],
    bits: dict[str, str],
    names: list[tuple[str, str, str]],
) -> Domain:
    longest = max(bits, key=lambda cell: len(bits[cell]))
    count = len(bits[longest])
    if count > MAX_TABULATED_PARAMETERS:
        raise InputError(
            f"{languages[longest].where}: {longest} has {count} bits; a table takes at most "
            f"{MAX_TABULATED_PARAMETERS}."
        )
    merged: dict[int, set[str]] = {}
    for cell, (where, sentences) in languages.items():
        if cell not in bits:
            raise InputError(
                f"{where}: {cell!r} is not a string of bits, as {longest} is. Give all grammars "
                "as bits or all as names; bits can be named in a column called name."
            )
        if len(bits[cell]) < count:
            raise InputError(
                f"{where}: the grammar {cell} is shorter than {longest} "
                f"({_line(languages[longest].where)}), which has {count} bits. Has it lost its "
                f"leading zeros? {_KEEP_BITS}"
            )
        merged.setdefault(int(bits[cell], 2), set()).update(sentences)
    for where, name, _ in names:
        if re.fullmatch(r"g?[01]+|id\d+", name, re.IGNORECASE):
            raise InputError(f"{where}: the name {name!r} would be read as bits or as an id.")
    _refuse_duplicates([(where, name, bits[cell]) for where, name, cell in names])
    named = {name: int(bits[cell], 2) for _, name, cell in names}
    return from_sentences(path.name, numbered_parameters(count), merged, names=named)


def _refuse_duplicates(names: list[tuple[str, str, str]]) -> None:
    """Names that differ only in letter case or a final stop are a slip, not two grammars."""
    first: dict[str, tuple[str, str, str]] = {}
    for where, name, grammar in names:
        key = normalize("NFKC", name).casefold().rstrip(".,;")
        there, other, owner = first.setdefault(key, (where, name, grammar))
        if owner != grammar:
            raise InputError(
                f"{where}: the name {name!r} is a duplicate of {other!r} ({_line(there)}). Spell "
                "a grammar's name one way, and give different grammars different names."
            )


def _line(where: str) -> str:
    return where.rpartition(", ")[2]
