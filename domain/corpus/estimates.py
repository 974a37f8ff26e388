"""Figures with their uncertainty, and the three-valued answers that they give."""

import math
from typing import NamedTuple

from domain.analysis.intervals import wilson

Answer = bool | None
"""Yes, no, or None where the text cannot tell."""

MIN_CASES = 10
"""A share of fewer cases answers nothing."""


class Share(NamedTuple):
    """So many hits in so many cases."""

    hits: int
    cases: int

    @property
    def value(self) -> float | None:
        return self.hits / self.cases if self.cases else None

    def above(self, threshold: float, margin: float) -> Answer:
        """Whether the share is above a threshold, unless it is within `margin` standard errors."""
        if self.cases < MIN_CASES:
            return None
        excess = self.hits / self.cases - threshold
        error = math.sqrt(threshold * (1 - threshold) / self.cases)
        return excess > 0 if abs(excess) > margin * error else None

    def interval(self, z: float = 1.96) -> tuple[float, float]:
        """Wilson's interval, which holds the thresholds that `above` cannot answer for."""
        low, high = wilson(self.hits, self.cases, z)
        return float(low), float(high)

    def __str__(self) -> str:
        return f"{self.hits:,} of {self.cases:,}" + (f" ({self.value:.0%})" if self.cases else "")


def negated(answer: Answer) -> Answer:
    return None if answer is None else not answer


def either(*answers: Answer) -> Answer:
    return True if True in answers else None if None in answers else False


def all_of(*answers: Answer) -> Answer:
    return False if False in answers else None if None in answers else True
