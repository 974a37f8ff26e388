"""Applying the success rule to a learner. Every engine mixes this in; no rule can see it."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from population.engines.binding import Binding
from population.engines.outcomes import WEIGHT_UNIT
from population.learners import UNSET, Learner
from population.run import Run
from population.success import CONVERGED, TRAPPED, UNFINISHED, verdict_table

# A mixin goes before the learner's class, so at run time it must not bring Learner's methods along.
if TYPE_CHECKING:
    Mixin = Learner
else:
    Mixin = object


class Judged(Mixin):
    """A learner with the success rule at hand."""

    _steady: bool
    _wrong: int
    _targets: Any
    _verdicts: Any

    def _answer(self) -> int:
        """What the success rule is applied to. Where nobody retires, no decision is waited for."""
        return UNSET if self._steady and not self.decided() else self.hypothesis()

    def _verdict(self, audience: int, answer: int) -> int:
        """The status of a learner of target number `audience` that gives this answer."""
        self._refuse(self._strays(answer))
        if self._tabulated and len(self._verdicts) > 0:
            return int(self._verdicts[audience * ((1 << self.parameters) + 1) + answer + 1])
        return self._verdict_by_identity(self._targets[audience], self._if_legal(answer))

    def _verdict_by_identity(self, target: int, answer: int) -> int:
        """The verdict without a table: only the target succeeds, and no dead end is known."""
        return CONVERGED if answer == target else UNFINISHED if answer == UNSET else self._wrong

    def _strays(self, answer: int) -> bool:
        return (answer < UNSET) | (answer >= 1 << self.parameters)

    def _refuse(self, strays: bool) -> None:
        if strays:
            raise ValueError("the learner holds a number that is not a grammar of this domain")

    def _if_legal(self, grammar: int) -> int:
        """A grammar as it is reported. Weights can favour an illegal one, which nobody holds."""
        return grammar if grammar != UNSET and self.legal(grammar) else UNSET

    def _right(self, audience: int) -> int:
        """The parameters that the learner has as its target has them, one bit each."""
        held = 0
        for parameter in range(self.parameters):
            held = held << 1 | self.is_set(parameter)
        return int(held & ~(self.leaning() ^ self._targets[audience]))

    def _add_to(self, tallies: Any, row: int, audience: int) -> None:
        """Count this learner into a row: for each parameter if it is right, then each weight."""
        right, at = self._right(audience), 2 * self.parameters * row
        for place in range(at, at + self.parameters):
            tallies[place] += self.value(right, place - at)
        self._add_weights_to(tallies, at + self.parameters)

    def _add_weights_to(self, tallies: Any, at: int) -> None:
        pass


class JudgedWithWeights(Judged):
    weights: list[float]

    def _add_weights_to(self, tallies: Any, at: int) -> None:
        for place in range(at, at + self.parameters):
            tallies[place] += int(self.weights[place - at] * WEIGHT_UNIT)


def judged(run: Run, learner: Learner) -> Binding:
    """The learner bound to the run's domain and success rule."""
    final = learner.stops if run.steady else learner.counts_failures
    wrong = TRAPPED if final else UNFINISHED
    verdicts = verdict_table(run.domain, run.targets.tolist(), run.success, wrong)
    binding = Binding.of(learner, run.domain)
    return binding.mixed(
        JudgedWithWeights if binding.weighted else Judged,
        {},
        _steady=run.steady,
        _wrong=wrong,
        _targets=run.targets,
        _verdicts=verdicts.ravel(),
    )


def verdicts_of(binding: Binding) -> NDArray[np.uint8]:
    """The verdict table of a judged learner, as a view with one row per target."""
    table: NDArray[np.uint8] = binding.shared["_verdicts"]
    return table.reshape(len(binding.shared["_targets"]), -1)
