"""How learners are counted: when one is judged, whether it retires, and who is set aside."""

from dataclasses import dataclass
from typing import Protocol

from population.success import TRAPPED, UNFINISHED


class Counted(Protocol):
    """What counting needs to know of a kind of learner."""

    @property
    def stops(self) -> bool: ...

    @property
    def counts_failures(self) -> bool: ...


@dataclass(frozen=True)
class Counting:
    """A way to count. Engines, results and plots ask this, and never look at the input.

    A learner that `retires` hears nothing more once it has succeeded or is trapped. Without
    `waits_for_decision`, its hypothesis is judged whether or not it has decided.
    """

    retires: bool
    waits_for_decision: bool
    default_cap: int
    largest_cap: int
    note: str = ""

    def wrong_status(self, learner: Counted) -> int:
        """The status of a learner whose answer does not succeed."""
        final = learner.stops if self.retires else learner.counts_failures
        return TRAPPED if final else UNFINISHED

    def sets_aside(self, learner: Counted) -> bool:
        """Whether the trapped learners of this kind are left out of the score's denominator."""
        return not learner.counts_failures


RETIRING = Counting(True, True, default_cap=100_000, largest_cap=2_000_000_000)
"""For learners that hear only their target, at fixed rates. The cap is the 2002 paper's."""
OPEN_ENDED = Counting(
    False,
    False,
    default_cap=1_000,
    largest_cap=10_000_000,
    note=" Under noise, other speakers or changing input nobody retires: the score is the count"
    " from which the curve stays up, and the mean is that of first arrival.",
)
"""For learners that can lose the target again, so that each of them listens up to the cap."""


def counting_under(steady_input: bool) -> Counting:
    return RETIRING if steady_input else OPEN_ENDED
