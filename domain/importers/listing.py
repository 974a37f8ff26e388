"""Domains that are given by listing each grammar's sentences, with no trees."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from domain.core import MAX_TABULATED_PARAMETERS, Domain, shortest_first, spelling
from domain.inputs.errors import InputError
from domain.licensing import check_table_size, parse_finder
from domain.parameters import Parameter, Parses

MAX_PARSES = 5_000_000


def from_pairs(
    name: str,
    parameters: Sequence[Parameter],
    sentences: Sequence[str],
    pairs: tuple[NDArray[np.integer], NDArray[np.integer]],
    *,
    names: Mapping[str, int] | None = None,
    parametric: bool = True,
) -> Domain:
    """The domain in which the grammar `pairs[0][i]` licenses the sentence `pairs[1][i]`.

    A pair may repeat. A grammar that is in no pair is illegal.
    """
    grammars, licensed = pairs
    count = len(parameters)
    check_table_size(name, len(sentences), count)
    table = np.zeros((len(sentences), -(-(1 << count) // 8)), dtype=np.uint8)
    np.bitwise_or.at(table, (licensed, grammars >> 3), (1 << (grammars & 7)).astype(np.uint8))
    find = parse_finder(count)
    known: dict[bytes, NDArray[np.int64]] = {}
    found, total = [], 0
    for row in map(bytes, table):
        if row not in known:
            known[row] = np.array(find(int.from_bytes(row, "little")), dtype=np.int64)
        found.append(known[row])
        if (total := total + len(found[-1])) > MAX_PARSES:
            raise InputError(f"The sentences of {name} have more than {MAX_PARSES:,} parses.")
    start = np.cumsum([0, *map(len, found)], dtype=np.int64)
    parses = Parses(start, *np.concatenate(found).T.copy())
    return Domain(
        name,
        _with_defaults(parameters, parses) if parametric else parameters,
        sentences,
        parses,
        grammars=np.flatnonzero(np.bincount(grammars)),
        names=names,
        parametric=parametric,
    )


def _with_defaults(parameters: Sequence[Parameter], parses: Parses) -> list[Parameter]:
    """A value that no sentence needs could never be set, so it is its parameter's default."""
    needed = [np.bitwise_or.reduce(bits) for bits in (parses.used & ~parses.values, parses.values)]
    always = np.bitwise_and.reduce(parses.used)
    completed = []
    for parameter, place in zip(parameters, reversed(range(len(parameters))), strict=True):
        spare = [value for value in (0, 1) if not (needed[value] | always) >> place & 1]
        undeclared = spare and parameter.default is None
        completed.append(replace(parameter, default=spare[0]) if undeclared else parameter)
    return completed


def from_sentences(
    name: str,
    parameters: Sequence[Parameter],
    languages: Mapping[int, Iterable[str]],
    *,
    names: Mapping[str, int] | None = None,
    parametric: bool = True,
) -> Domain:
    """The domain with just these grammars, each with these sentences as `spelling` spells them."""
    sets = [set(language) for language in languages.values()]
    sentences = shortest_first(set().union(*sets))
    index = {sentence: number for number, sentence in enumerate(sentences)}
    grammars = np.repeat(list(languages), list(map(len, sets)))
    licensed = np.array([index[sentence] for each in sets for sentence in each])
    return from_pairs(
        name, parameters, sentences, (grammars, licensed), names=names, parametric=parametric
    )


def domain_from_languages(
    languages: Mapping[str, Iterable[str]], name: str = "languages"
) -> Domain:
    """A domain of named grammars that have no parameters, from the sentences of each."""
    if not 1 <= len(languages) <= (most := 1 << MAX_TABULATED_PARAMETERS):
        raise InputError(f"{name} has {len(languages):,} grammars; a domain takes 1 to {most:,}.")
    numbered = {}
    for number, (grammar, language) in enumerate(languages.items()):
        if isinstance(language, str):
            raise InputError(
                f"The language of {grammar} must be a list of sentences, not one text."
            )
        numbered[number] = set(map(spelling, language))
        if not numbered[number] or "" in numbered[number]:
            raise InputError(f"The language of {grammar} is empty, or has an empty sentence.")
    bits = [Parameter(f"bit{n}") for n in range(max((len(languages) - 1).bit_length(), 1))]
    names = {grammar: number for number, grammar in enumerate(languages)}
    return from_sentences(name, bits, numbered, names=names, parametric=False)
