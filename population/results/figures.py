"""The figures that are read off a population curve, and how each is put in words."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from population.labels import percent


@dataclass(frozen=True)
class Score:
    """The first input count at which a given share of the learners holds the target.

    `value` is None if the curve does not get there: by `cap` or, if that is None too, ever. `low`
    and `high` bound its confidence interval; `high` is None where that is open above. They allow
    for any end that the unfinished learners may come to. From `lost` on, the curve has been clearly
    below the share again. A `provisional` score comes from a model that is still running.
    """

    value: int | None
    low: int | None
    high: int | None
    cap: int | None = None
    provisional: bool = False
    lost: int | None = None

    def __int__(self) -> int:
        if self.value is None:
            raise ValueError(f"The score is not a number: {self}.")
        return self.value

    def __float__(self) -> float:
        return math.inf if self.value is None else float(self.value)

    @property
    def outcome(self) -> str:
        """`reached`, `lost`, `not reached` or `never`."""
        if self.value is None:
            return "never" if self.cap is None else "not reached"
        return "reached" if self.lost is None else "lost"

    @property
    def least(self) -> int | None:
        """Of a score that was not reached by the cap, the least that it can turn out to be."""
        if self.outcome != "not reached":
            return None
        return self.cap if self.low is None else self.low or None

    @property
    def text(self) -> str:
        if self.value is None:
            return self.outcome
        return f"{self.value:,}" + ("" if self.lost is None else f", lost at {self.lost:,}")

    @property
    def interval(self) -> str:
        if self.low is None or (self.value is None and not self.low):
            return ""
        return f"{self.low:,} or more" if self.high is None else f"{self.low:,}–{self.high:,}"

    def __str__(self) -> str:
        text = self.text + (f" by {self.cap:,}" if self.outcome == "not reached" else "")
        spread = "" if self.low == self.high else self.interval
        notes = [note for note in (spread, "provisional" * self.provisional) if note]
        return f"{text} ({'; '.join(notes)})" if notes else text


@dataclass(frozen=True)
class Mean:
    """The mean input count at first success, of the learners that have succeeded.

    It is a `lower_bound` while others still may, and None if all are trapped. A mean that is
    `capped` counts each of those others at the cap, as results folders of format 1 do.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    lower_bound: bool = False
    capped: bool = False

    def __float__(self) -> float:
        return math.nan if self.value is None else self.value

    def __str__(self) -> str:
        if self.value is None:
            return "none"
        digits = 2 if self.value < 1000 else 0
        if self.lower_bound and not self.capped:  # Rounding a bound up could make it false.
            return f"≥ {math.floor(round(self.value * 10**digits, 6)) / 10**digits:,.{digits}f}"
        return f"{self.value:,.{digits}f}" + " capped" * self.capped


class Shares(NamedTuple):
    """How the learners ended, as shares of the whole population."""

    converged: float
    trapped: float
    unfinished: float

    def __str__(self) -> str:
        return ", ".join(f"{percent(share)} {name}" for name, share in self._asdict().items())
