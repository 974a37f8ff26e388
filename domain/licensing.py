"""Which grammars license which sentences, in a domain small enough to go through its grammars.

A set of grammars is one long integer here, in which bit `g` stands for the grammar `g`.
"""

from collections.abc import Callable
from functools import cache, reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.inputs.errors import InputError
from domain.parameters import Parse, Parses

MAX_TABLE_BYTES = 400_000_000


def by_value(legal: NDArray[np.bool_]) -> list[list[int]]:
    """For each parameter, the last first, the sets of legal grammars with the values 0 and 1."""

    def as_set(members: NDArray[np.bool_]) -> int:
        return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

    grammars = np.arange(len(legal))
    return [
        [as_set(legal & (grammars >> place & 1 == value)) for value in (0, 1)]
        for place in range(len(legal).bit_length() - 1)
    ]


def unpacked(rows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Rows of the table with one entry for each string of bits."""
    return np.unpackbits(rows, axis=-1, bitorder="little").view(np.bool_)


def check_table_size(name: str, sentences: int, parameters: int) -> None:
    """Refuse a domain whose table of grammars against sentences would not fit."""
    if sentences > (most := MAX_TABLE_BYTES * 8 >> parameters):
        raise InputError(
            f"{name} has {sentences:,} sentences; with {parameters} parameters, the limit is "
            f"{most:,}."
        )


class Licensing(NamedTuple):
    """The table of grammars against sentences, with one row for all the sentences of a kind.

    Sentences are of one kind if they have the same parses. CoLAG has a few thousand kinds, so
    questions about whole languages are far quicker to put to the kinds than to the sentences.
    Bit `g % 8` of `rows[kind_of[s], g // 8]` says that the grammar `g` licenses the sentence `s`.
    """

    kind_of: NDArray[np.int64]
    rows: NDArray[np.uint8]

    @classmethod
    def of(cls, parses: Parses, legal: NDArray[np.bool_]) -> "Licensing":
        count = len(legal).bit_length() - 1
        having = by_value(legal)

        @cache
        def agreeing(code: int) -> int:
            used, values = divmod(code, len(legal))
            members = having[0][0] | having[0][1]
            for place in range(count):
                if used >> place & 1:
                    members &= having[place][values >> place & 1]
            return members

        codes = (parses.used << count | parses.values).tolist()
        kinds: dict[tuple[int, ...], int] = {}
        kind_of = [
            kinds.setdefault(tuple(codes[first:last]), len(kinds))
            for first, last in pairwise(parses.start.tolist())
        ]
        width = -(-len(legal) // 8)
        packed = b"".join(
            reduce(or_, map(agreeing, kind)).to_bytes(width, "little") for kind in kinds
        )
        rows = np.frombuffer(packed, dtype=np.uint8).reshape(len(kinds), width)
        return cls(np.array(kind_of, dtype=np.int64), rows)

    @property
    def counts(self) -> NDArray[np.int64]:
        """The number of sentences of each kind."""
        return np.bincount(self.kind_of)

    def kinds_in(self, grammar: int) -> NDArray[np.bool_]:
        """For each kind, whether the grammar licenses it."""
        return np.asarray(self.rows[:, grammar >> 3] & 1 << (grammar & 7) != 0)

    def supersets(self, grammar: int) -> NDArray[np.int64]:
        """The grammars that license every kind that this one does."""
        return np.flatnonzero(unpacked(np.bitwise_and.reduce(self.rows[self.kinds_in(grammar)])))

    def blocks(self) -> list[slice]:
        """The kinds, in blocks that take a few megabytes when they are unpacked."""
        step = max((1 << 19) // self.rows.shape[1], 1)
        return [slice(first, first + step) for first in range(0, len(self.rows), step)]

    def totals(self, weights: NDArray[np.int64]) -> NDArray[np.int64]:
        """For every string of bits, the sum of the weights of the kinds that it licenses."""
        sums = [np.einsum("k,kg->g", weights[b], unpacked(self.rows[b])) for b in self.blocks()]
        return np.asarray(reduce(np.add, sums))

    def fingerprints(self) -> NDArray[np.int64]:
        """For every string of bits, 64 bits that stand for its language."""
        return self.totals(np.random.default_rng(0).integers(-(2**63), 2**63, len(self.rows)))


def parse_finder(parameters: int) -> Callable[[int], list[Parse]]:
    """A function from the set of grammars that license a sentence to the sentence's parses.

    Where there are no trees to say, the parses are the smallest partial grammars whose completions
    all license the sentence: the set's prime implicants, found by splitting on each parameter.
    """

    @cache
    def primes(members: int, count: int) -> frozenset[tuple[int, int]]:
        if members == 0:
            return frozenset()
        if members.bit_count() == 1 << count:
            return frozenset({(0, 0)})
        bit = 1 << count - 1
        halves = members & (1 << bit) - 1, members >> bit
        either = primes(halves[0] & halves[1], count - 1)
        return either | {
            (used | bit, values | bit * value)
            for value, half in enumerate(halves)
            for used, values in primes(half, count - 1) - either
        }

    return lambda members: [Parse(*prime) for prime in sorted(primes(members, parameters))]
