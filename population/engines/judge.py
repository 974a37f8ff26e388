"""Applying the success rule to a child. The judge knows the targets; no child can reach it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain import InputError
from population.learners import UNSET
from population.learners.binding import Binding, Rule
from population.outcomes import WEIGHT_UNIT, tally_width
from population.run import Run
from population.success import CONVERGED, UNFINISHED, verdict_table


class Judge:
    """Judges the children of one kind. Like a rule, it runs both as plain Python and compiled."""

    parameters: int
    all_legal: bool
    legal: Any
    first_equivalent: Any
    per_parameter: bool
    tally_width: int
    wrong: int
    targets: Any
    verdicts: Any

    def answer(self, child: Any) -> int:
        """What the success rule is applied to."""
        return child.hypothesis() if child.decided() else UNSET

    def verdict(self, target_number: int, answer: int) -> int:
        """The status of a child that gives this answer."""
        self.refuse(self.strays(answer))
        if len(self.verdicts) > 0:
            return int(self.verdicts[target_number * ((1 << self.parameters) + 1) + answer + 1])
        target, answer = self.targets[target_number], self.if_legal(answer)
        if len(self.first_equivalent) > 0 and answer != UNSET:
            target, answer = self.first_equivalent[target], self.first_equivalent[answer]
        return self.verdict_by_identity(target, answer)

    def verdict_by_identity(self, target: int, answer: int) -> int:
        """The verdict without a table: only the target succeeds, and no dead end is known."""
        return CONVERGED if answer == target else UNFINISHED if answer == UNSET else self.wrong

    def strays(self, answer: int) -> bool:
        return (answer < UNSET) | (answer >= 1 << self.parameters)

    def refuse(self, strays: bool) -> None:
        if strays:
            raise InputError("A learner holds a number that is not a grammar of this domain.")

    def if_legal(self, grammar: int) -> int:
        """A grammar as it is reported. Weights can favour an illegal one, which nobody holds."""
        self.refuse(self.strays(grammar))
        return grammar if grammar != UNSET and (self.all_legal or self.legal[grammar]) else UNSET

    def right(self, child: Any, target_number: int) -> int:
        """The set of parameters that the child has, or leans to, as its target has them."""
        values, held = child.hypothesis(), (1 << self.parameters) - 1
        if values == UNSET:
            values, held = child.leaning(), 0
            for parameter in range(self.parameters):
                held = held << 1 | (1 if child.is_set(parameter) else 0)
        return int(held & ~(values ^ self.targets[target_number]))

    def set_right(self, child: Any, right: int) -> int:
        """Those of the `right` parameters that have settled."""
        settled = 0
        for parameter in range(self.parameters):
            settled = settled << 1 | (1 if child.has_settled(parameter) else 0)
        return right & settled

    def tally(self, child: Any, target_number: int, used: int, tallies: Any, row: int) -> None:
        """Count a child that has `used` a grammar into a row, as `tally_width` lays it out."""
        at = self.tally_width * row
        tallies[at] += 1 if self.verdict(target_number, used) == CONVERGED else 0
        if self.per_parameter:
            right = self.right(child, target_number)
            set_right = self.set_right(child, right)
            for parameter in range(self.parameters):
                place = self.parameters - 1 - parameter
                tallies[at + 1 + parameter] += right >> place & 1
                tallies[at + 1 + self.parameters + parameter] += set_right >> place & 1
            self.tally_weights(child, tallies, at + 1 + 2 * self.parameters)

    def tally_weights(self, child: Any, tallies: Any, at: int) -> None:
        pass


class JudgeOfWeights(Judge):
    def tally_weights(self, child: Any, tallies: Any, at: int) -> None:
        for parameter in range(self.parameters):
            tallies[at + parameter] += int(child.weights[parameter] * WEIGHT_UNIT)


def judge_of(run: Run, rule: Rule) -> Binding:
    """The judge of a rule's children, bound to the run's success rule and way of counting."""
    domain, wrong = run.domain, run.counting.wrong_status(rule.learner)
    count, by_language = len(domain.parameters), run.success == "language"
    shared = {
        "legal": domain.legal if domain.tabulated else np.zeros(0, np.bool_),
        "first_equivalent": domain.first_equivalent if by_language else np.zeros(0, np.int64),
        "per_parameter": run.per_parameter,
        "tally_width": tally_width(run),
        "wrong": wrong,
        "targets": run.targets,
        "verdicts": verdict_table(domain, run.targets.tolist(), run.success, wrong).ravel(),
    }
    constants = {"parameters": count, "all_legal": domain.size == 1 << count}
    return Binding(JudgeOfWeights if rule.weighted else Judge, constants, shared)


def verdicts_of(judge: Binding) -> NDArray[np.uint8]:
    """A judge's verdict table, as a view with one row for each target."""
    table: NDArray[np.uint8] = judge.shared["verdicts"]
    return table.reshape(len(judge.shared["targets"]), -1)
