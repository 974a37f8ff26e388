"""Weighted draws in constant time, by Walker's alias method."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from population.randomness import draw, following, high, low


@dataclass(frozen=True)
class Weighted:
    """Some items, and the probability of each."""

    items: NDArray[np.int64]
    probabilities: NDArray[np.float64]

    @classmethod
    def of(cls, items: NDArray[np.int64], weights: NDArray[np.float64]) -> "Weighted":
        """The items that have any weight, with the weights scaled to sum to 1."""
        scaled = weights / weights.max()
        return cls(items[scaled > 0], scaled[scaled > 0] / scaled.sum())

    def draw(self, stream: int, turn: int) -> int:
        """The item that a random stream gives at one of its turns."""
        bits, (cut, items) = draw(following(stream, turn)), self._slots
        return item_at(slot_of(bits, 0, len(cut)), bits, cut, items)

    @cached_property
    def _slots(self) -> tuple[list[int], list[int]]:
        tables = AliasTables.of([self])
        return tables.cut.tolist(), tables.items.tolist()


class Lottery:
    """A few outcomes with their shares. `cuts` are where one ends and the next begins, of 2**32."""

    def __init__(self, shares: Sequence[float]) -> None:
        self.cuts: list[int] = np.rint(np.cumsum(shares[:-1]) * 2.0**32).astype(np.int64).tolist()

    def draw(self, stream: int, turn: int) -> int:
        """The number of the outcome that a random stream gives at one of its turns."""
        return bisect_right(self.cuts, high(draw(following(stream, turn))))


class AliasTables(NamedTuple):
    """Several weighted lists, ready to draw from. List `r` has the slots from `start[r]` on.

    A slot is a pair in `items`: the first is drawn below the slot's `cut`, the second from it on.
    """

    start: NDArray[np.int64]
    cut: NDArray[np.uint32]
    items: NDArray[np.int32]

    @classmethod
    def of(cls, lists: Sequence[Weighted]) -> "AliasTables":
        start = np.cumsum([0, *(len(each.items) for each in lists)], dtype=np.int64)
        cut = np.empty(start[-1], dtype=np.uint32)
        items = np.empty((start[-1], 2), dtype=np.int32)
        for first, each in zip(start.tolist(), lists, strict=False):
            own, (kept, alias) = each.items, _aliases(each.probabilities)
            slots = slice(first, first + len(own))
            cut[slots] = np.clip(np.rint(kept * 2.0**32), 0, 2**32 - 1)
            items[slots, 0], items[slots, 1] = own, own[alias]
        return cls(start, cut, items.reshape(-1))


def slot_of(bits: int, first: int, count: int) -> int:
    """The slot that a draw lands on, among `count` from `first` on."""
    return first + (high(bits) * count >> 32)


def item_at(slot: int, bits: int, cut: Sequence[int], items: Sequence[int]) -> int:
    """The item that a draw takes from its slot."""
    return items[2 * slot + (low(bits) >= cut[slot])]


def _aliases(probabilities: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The share of its slot that each item keeps, and the item that gets the rest.

    Heavy items fill the light items' slots in order. One that gives too much is topped up by the
    next heavy item. Running totals say who fills whom, so there is no loop.
    """
    load = probabilities * len(probabilities)
    kept, alias = np.minimum(load, 1.0), np.arange(len(load))
    light, heavy = np.flatnonzero(load < 1), np.flatnonzero(load >= 1)
    if len(light) and len(heavy):
        needed = np.concatenate([[0.0], np.cumsum(1 - load[light])])
        spare = np.cumsum(load[heavy] - 1)
        alias[light] = heavy[np.searchsorted(spare[:-1], needed[:-1], side="right")]
        given = needed[np.searchsorted(needed[:-1], spare[:-1])]
        kept[heavy[:-1]] = 1 - (given - spare[:-1])
        alias[heavy[:-1]] = heavy[1:]
    return kept, alias
