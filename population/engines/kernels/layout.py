"""Where compiled code finds the state and the shared values of an object and of its parts."""

from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from population.engines.reach import Reach
from population.learners.binding import Binding, Rule


class Slot(NamedTuple):
    """A shared value's place. An array takes a word for its address and one for each dimension."""

    offset: int
    dtype: np.dtype[Any]
    ndim: int


class Placed:
    """One bound class. `columns` has the first column of each field, and `kept` all that move."""

    def __init__(self, binding: Binding) -> None:
        self.binding = binding
        self.columns: dict[str, int] = {}
        self.kept = range(0)
        self.slots: dict[str, Slot] = {}


class Layout:
    """Objects lie in blocks of `lanes`, one column for each word of state, `stride` words apart.

    That lets a loop over neighbouring objects be vectorised. A part that two objects hold is one.
    """

    def __init__(self, root: Binding, reach: Reach) -> None:
        self.lanes = root.constants.get("lanes", 1)
        self.stride = root.constants.get("stride", 1)
        self.width = self.shared_words = 0
        self.placed: dict[Binding, Placed] = {}
        self._reach = reach
        self.root = self._place(root)

    def _place(self, binding: Binding) -> Placed:
        placed = self.placed[binding] = Placed(binding)
        first = self.width
        self._add_fields(placed, scratch=False)
        for part in binding.parts.values():
            if part not in self.placed:
                self._place(part)
        placed.kept = range(first, self.width)
        self._add_fields(placed, scratch=True)
        for name in self._reach.shared if isinstance(binding, Rule) else binding.shared:
            value = np.asarray(binding.value(name))
            dtype = np.dtype(np.str_) if value.dtype.kind == "U" else value.dtype
            placed.slots[name] = Slot(self.shared_words, dtype, value.ndim)
            self.shared_words += 1 + value.ndim
        return placed

    def _add_fields(self, placed: Placed, scratch: bool) -> None:
        for name, field in placed.binding.fields.items():
            if field.scratch == scratch:
                placed.columns[name] = self.width
                self.width += field.width

    def __repr__(self) -> str:
        """All of it, for the key of the cache."""
        return repr(
            [
                (
                    isinstance(binding, Rule) or binding.cls,
                    binding.constants,
                    each.columns,
                    each.slots,
                )
                for binding, each in self.placed.items()
            ]
        )


def coded(array: NDArray[Any]) -> NDArray[Any]:
    """An array as compiled code reads it."""
    if array.dtype.kind == "U":
        texts, places = np.unique(array, return_inverse=True)
        return np.array(list(map(text_code, texts.tolist())), np.int64)[places].reshape(array.shape)
    return np.ascontiguousarray(array)


def text_code(text: str) -> int:
    """Compiled code holds a text as this number, and can only ask whether two are the same."""
    return int.from_bytes(sha256(text.encode(errors="surrogatepass")).digest()[:8], signed=True)
