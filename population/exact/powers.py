"""Taking many steps of a chain at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Vector = NDArray[np.float64]

MAX_DENSE = 4096
MAX_DENSE_ENTRIES = 20_000_000
STEP_OVERHEAD = 10_000
"""What one product costs beyond its entries, in entries."""


class Powers:
    """A transition matrix, whose `blocks` of nodes never lead into one another.

    Long leaps go by repeated squaring of the blocks, where that is cheaper than stepping.
    """

    def __init__(self, matrix: Any, blocks: list[NDArray[np.int64]]) -> None:
        self.matrix = matrix
        self._blocks = blocks
        self._squares = [matrix]
        sizes = np.array([len(block) for block in blocks], dtype=np.float64)
        fits = sizes.max() <= MAX_DENSE and (sizes**2).sum() <= MAX_DENSE_ENTRIES
        # Dense products run at some forty times the rate of sparse ones.
        self._squaring_cost = (sizes**3 / 40 + 20 * sizes**2 + 1e5).sum() if fits else np.inf

    def forward(self, shares: Vector, steps: int) -> Vector:
        """Where a population with these shares is, so many sentences later."""
        for matrix in self._factors(steps):
            shares = matrix.T @ shares
        return shares

    def backward(self, values: Vector, steps: int) -> Vector:
        """For each node, the expected value of the node that it is at so many sentences later."""
        for matrix in self._factors(steps):
            values = matrix @ values
        return values

    def accumulated(self, values: Vector, steps: int) -> Vector:
        """The sum of `backward(values, t)` for every t below `steps`."""
        if steps == 0:
            return np.zeros_like(values)
        half = self.accumulated(values, steps // 2)
        total = half + self.backward(half, steps // 2)
        return values + self.backward(total, 1) if steps % 2 else total

    def _factors(self, steps: int) -> list[Any]:
        while True:
            top = len(self._squares) - 1
            repeats = steps >> top
            stepping = repeats * (self._squares[top].nnz + STEP_OVERHEAD)
            # A curve takes each length of leap a few hundred times, which repays squaring early.
            if repeats < 2 or 100 * stepping < self._squaring_cost:
                rest = [self._squares[bit] for bit in range(top) if steps >> bit & 1]
                return [self._squares[top]] * repeats + rest
            self._squares.append(self._squared(self._squares[top]))

    def _squared(self, matrix: Any) -> Any:
        dense = [matrix[block][:, block].toarray() for block in self._blocks]
        product = sparse.block_diag([sparse.csr_array(each @ each) for each in dense], format="csr")
        back = np.argsort(np.concatenate(self._blocks))
        return product[back][:, back]
