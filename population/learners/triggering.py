"""The Triggering Learning Algorithm (Gibson & Wexler 1994), whole and with a constraint removed."""

from population.learners.base import Learner


class TLA(Learner):
    """On a parse failure, flips one parameter, and keeps the flip only if it helps."""

    name = "tla"
    title = "TLA"

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            candidate = self.flip(self.grammar, self.random_parameter())
            if self.parses(candidate, sentence):
                self.grammar = candidate


class TLANoSVC(Learner):
    """The TLA without the Single Value Constraint: the candidate is any other grammar."""

    name = "tla-no-svc"
    title = "TLA-SVC"
    needs_parameters = False

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            candidate = self.other_grammar(self.grammar)
            if self.parses(candidate, sentence):
                self.grammar = candidate


class TLANoGreed(Learner):
    """The TLA without Greediness: the flip is kept whether or not it helps."""

    name = "tla-no-greed"
    title = "TLA-Greed"

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            candidate = self.flip(self.grammar, self.random_parameter())
            if self.legal(candidate):
                self.grammar = candidate
