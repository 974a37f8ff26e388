"""Learners that keep a number for every grammar, and so need no parameters."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError
from domain.core import MAX_TABULATED_PARAMETERS
from domain.inputs.options import option
from population.learners.base import Learner
from population.learners.declarations import per_grammar, state, table
from population.learners.primitives import UNSET
from population.learners.variational import Variational


def require_listed_grammars(learner: Learner, domain: Domain) -> None:
    """Refuse a domain in which a learner cannot go through the grammars."""
    if not domain.tabulated:
        raise InputError(
            f"{learner.name} needs a table over all grammars, and {domain.name} has "
            f"{domain.size:,}. The limit is {MAX_TABULATED_PARAMETERS} parameters."
        )


class WholeGrammars(Learner):
    """Weighs all grammars against each other. `grammar` is the leader, at first `UNSET`."""

    has_start = False
    needs_parameters = False

    def begin(self) -> None:
        self.grammar = UNSET

    def check_domain(self, domain: Domain) -> None:
        super().check_domain(domain)
        require_listed_grammars(self, domain)


class GrammarVL(WholeGrammars):
    """Yang's competition among whole grammars: each has a weight, and is tried that often.

    The linear reward-penalty scheme of Yang (2002). The weights add up to 1.
    """

    name = "grammar-vl"
    title = "Grammar VL"
    rate = Variational.rate
    threshold = option(0.01, "how near 1 the leading weight must be", above=0, at_most=1)
    stop = Variational.stop
    grammar_weights = per_grammar(0.0)
    leading_weight = state(0.0)

    def begin(self) -> None:
        for index in range(self.grammars):
            self.grammar_weights[index] = 1 / self.grammars
        self.follow_weights()

    def listen(self, sentence: int) -> None:
        tried = self.draw_by_weight()
        parsed = self.parses(self.nth_grammar(tried), sentence)
        # All give up a part of their weight: to the one tried if it parsed, else to its rivals.
        to_tried = self.rate if parsed or self.grammars == 1 else 0.0
        to_rival = (self.rate - to_tried) / max(self.grammars - 1, 1)
        for index in range(self.grammars):
            gain = to_tried if index == tried else to_rival
            self.grammar_weights[index] = (1 - self.rate) * self.grammar_weights[index] + gain
        self.follow_weights()

    def draw_by_weight(self) -> int:
        """The index of a grammar, each as likely as its weight. A coin halves the candidates."""
        first, end = 0, self.grammars
        while end - first > 1:
            middle = (first + end) // 2
            lower, upper = self.__weight_between(first, middle), self.__weight_between(middle, end)
            if self.coin(lower / (lower + upper)):
                end = middle
            else:
                first = middle
        return first

    def __weight_between(self, first: int, end: int) -> float:
        total = 0.0
        for index in range(first, end):
            total += self.grammar_weights[index]
        return total

    def follow_weights(self) -> None:
        """Hold the grammar with the greatest weight, or none while several share the lead."""
        leader, most = UNSET, 0.0
        for index in range(self.grammars):
            weight = self.grammar_weights[index]
            if weight >= most:
                leader, most = self.nth_grammar(index) if weight > most else UNSET, weight
        self.grammar, self.leading_weight = leader, most

    def decided(self) -> bool:
        return self.leading_weight > 1 - self.threshold

    def adult_grammar(self) -> int:
        return self.nth_grammar(self.draw_by_weight())

    stops = Variational.stops
    stops_on_target, never_stops = Variational.stops_on_target, Variational.never_stops


class Bayes(WholeGrammars):
    """Holds the most probable grammar, given all it has heard; a smaller language is likelier.

    All grammars are as likely at first. Each expects its own sentences equally often, except for a
    share `noise` of the input, which may be any sentence of the domain.
    """

    name = "bayes"
    title = "Bayes"
    noise = option(0.001, "the share of the input that it expects to be noise", above=0, below=1)
    confidence = option(
        0.0,
        "stop when the leading language is this probable; 0 judges every best guess",
        at_least=0,
        below=1,
    )
    stop = option(
        "target",
        "an oracle stops it on the target, as it does the blind guess; or it never stops",
        choices=("target", "never"),
    )
    # Counts give the posterior without rounding, so equals stay equal. They are kept as fractions,
    # which tells the engines that this learner has no end of states.
    heard = state(0.0)
    misses = per_grammar(0.0)

    def listen(self, sentence: int) -> None:
        self.heard += 1
        for index in range(self.grammars):
            self.misses[index] += not self.parses(self.nth_grammar(index), sentence)
        self.grammar = self.most_probable()

    def log_likelihood(self, index: int) -> float:
        """Of all that has been heard. The log posterior differs from it by a constant."""
        misses = self.misses[index]
        return (self.heard - misses) * self.__log_own[index] + misses * self.__log_other[0]

    def most_probable(self) -> int:
        """The grammar held, as long as none beats it. Otherwise, a tie goes by chance."""
        best, ties = -math.inf, 0
        for index in range(self.grammars):
            score = self.log_likelihood(index)
            if score > best:
                best, ties = score, 0
            ties += score == best
        if self.grammar != UNSET and self.log_likelihood(self.__index_of[self.grammar]) == best:
            return self.grammar
        lot, index = self.choose(ties), -1
        while lot >= 0:
            index += 1
            lot -= self.log_likelihood(index) == best
        return self.nth_grammar(index)

    def certainty(self) -> float:
        """The posterior probability of the language held, which equivalent grammars share."""
        if self.grammar == UNSET:
            return 0.0
        held, total = self.__index_of[self.grammar], 0.0
        for index in range(self.grammars):
            total += math.exp(self.log_likelihood(index) - self.log_likelihood(held))
        return self.__equivalents[held] / total

    def decided(self) -> bool:
        return self.confidence == 0 or self.certainty() >= self.confidence

    @property
    def stops(self) -> bool:
        return self.confidence > 0 and self.stop != "never"

    stops_on_target, never_stops = Variational.stops_on_target, Variational.never_stops

    @table
    def __log_own(self, domain: Domain) -> NDArray[Any]:
        sizes = np.maximum(domain.language_sizes[domain.grammars], 1)
        return np.asarray(np.log((1 - self.noise) / sizes + self.noise / len(domain.sentences)))

    @table
    def __log_other(self, domain: Domain) -> NDArray[Any]:
        return np.array([math.log(self.noise) - math.log(len(domain.sentences))])

    @table
    def __equivalents(self, domain: Domain) -> NDArray[Any]:
        """For each grammar, how many have its language."""
        languages = domain.first_equivalent[domain.grammars]
        return np.bincount(languages)[languages]

    __index_of = table(lambda self, domain: np.cumsum(domain.legal) - 1)
