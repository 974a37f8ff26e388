"""Later variational learners: they differ from the VL in what moves the weights, and when."""

from domain.inputs.options import option
from population.learners.declarations import per_parameter, state
from population.learners.variational import Variational


class RewardOnlyVL(Variational):
    """The VL without punishment: a grammar that fails changes nothing.

    Sakas, Yang & Berwick (2017) ran it with `rate=0.001` and `threshold=0.02`.
    """

    name = "reward-only-vl"
    title = "Reward-only VL"

    def update(self, grammar: int, parsed: bool) -> None:
        if parsed:
            self.reward(grammar)


class BatchVL(Variational):
    """The VL with a counter: it learns only when successes or failures lead by a whole batch.

    Yang (2002), p. 49.
    """

    name = "batch-vl"
    title = "Batch VL"
    batch = option(3, "the lead that moves the weights; Yang has 2 to 5", at_least=1)
    counter = state(0)

    def update(self, grammar: int, parsed: bool) -> None:
        self.counter += 1 if parsed else -1
        if abs(self.counter) == self.batch:
            self.reward_or_punish(grammar, parsed)
            self.counter = 0


class EDL(Variational):
    """The expectation-driven learner: moves each weight toward its posterior, given the sentence.

    After Prickett et al., "Learning syntactic parameters without triggers by assigning credit and
    blame". A parameter that makes no difference to the input is never moved, so its weight cannot
    settle. The learner therefore also decides once its samples have long stopped failing.
    """

    name = "edl"
    title = "EDL"
    samples = option(10, "grammars drawn to estimate the likelihoods", at_least=1, at_most=10_000)
    patience = option(200, "it decides after so many sentences with no failure", at_least=1)
    parsed_with_0 = per_parameter(0)
    parsed_with_1 = per_parameter(0)
    since_failure = state(0)

    def listen(self, sentence: int) -> None:
        self.since_failure += 1
        for parameter in range(self.parameters):
            self.parsed_with_0[parameter] = self.parsed_with_1[parameter] = 0
        for _ in range(self.samples):
            self.try_both_values(self.propose(), sentence)
        for parameter in range(self.parameters):
            self.weights[parameter] += self.rate * (
                self.posterior(parameter) - self.weights[parameter]
            )

    def try_both_values(self, grammar: int, sentence: int) -> None:
        """For each parameter, count which of its values parse with the rest of this grammar."""
        parsed = self.parses(grammar, sentence)
        if not parsed:
            self.since_failure = 0
        for parameter in range(self.parameters):
            flipped = self.parses(self.flip(grammar, parameter), sentence)
            has_1 = self.value(grammar, parameter) == 1
            self.parsed_with_0[parameter] += flipped if has_1 else parsed
            self.parsed_with_1[parameter] += parsed if has_1 else flipped

    def posterior(self, parameter: int) -> float:
        """The probability of the value 1 after this sentence, by Bayes' rule."""
        weight = self.weights[parameter]
        for_1 = weight * self.parsed_with_1[parameter]
        for_0 = (1 - weight) * self.parsed_with_0[parameter]
        alike = self.parsed_with_0[parameter] == self.parsed_with_1[parameter]
        return weight if alike or for_0 + for_1 == 0 else for_1 / (for_0 + for_1)

    def decided(self) -> bool:
        return self.since_failure >= self.patience or Variational.decided(self)

    def is_set(self, parameter: int) -> bool:
        """A weight that has still not moved when patience runs out stands for the value 0."""
        return self.since_failure >= self.patience or Variational.is_set(self, parameter)
