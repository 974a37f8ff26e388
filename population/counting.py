"""How learners are counted: when one stops listening, and whom a score is taken among."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from population.success import TRAPPED, UNFINISHED


class Counted(Protocol):
    """What counting needs to know of a kind of learner."""

    @property
    def stops(self) -> bool: ...

    @property
    def stops_on_target(self) -> bool: ...

    @property
    def never_stops(self) -> bool: ...

    @property
    def counts_failures(self) -> bool: ...


class Caps(NamedTuple):
    default: int
    largest: int


FOR_THOSE_THAT_RETIRE = Caps(100_000, 2_000_000_000)
"""The default is the 2002 paper's."""
FOR_THOSE_THAT_GO_ON = Caps(1_000, 10_000_000)


@dataclass(frozen=True)
class Counting:
    """A way to count. Engines and results ask this, and never look at the input.

    Under `steady` input, learners hear only their target, at fixed rates. A childhood that is not
    `judged` lasts for all its sentences, whatever the child holds.
    """

    steady: bool
    among: str
    judged: bool = True

    def retires(self, learner: Counted) -> bool:
        """Whether such a learner hears nothing more once it holds the target or is trapped."""
        by_oracle = learner.stops_on_target or (self.steady and not learner.never_stops)
        return self.judged and (learner.stops or by_oracle)

    def can_leave(self, learners: Iterable[Counted]) -> bool:
        """Whether any of these can lose the target again."""
        return not all(map(self.retires, learners))

    def wrong_status(self, learner: Counted) -> int:
        """The status of a learner that has decided on a grammar that does not succeed."""
        return TRAPPED if self.judged and learner.stops else UNFINISHED

    def sets_aside(self, learner: Counted) -> bool:
        """Whether the trapped learners of this kind are left out of the score's denominator."""
        return self.among == "untrapped" and not learner.counts_failures
