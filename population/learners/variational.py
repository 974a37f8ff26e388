"""Learners with a weight for each parameter (Yang 2000; Sakas & Nishimoto 2002, Table 3)."""

from domain import Domain, InputError
from domain.inputs.options import option
from population.learners.base import Learner
from population.learners.declarations import per_parameter
from population.learners.primitives import UNSET

REDRAWS = 100
"""How often an illegal sample is drawn again before it counts as a failed parse.

Without a limit, weights that sit on an illegal grammar would never let go of a sentence.
"""
LEAST_LEGAL = 0.1
"""With a smaller share of legal grammars, that limit would be met often enough to matter."""


class WithWeights(Learner):
    """What the variational learners share: each weight is the probability of the value 1."""

    rate = option(
        0.1, "how far one sentence moves the weights", above=0, at_most=1, always_shown=True
    )
    weights = per_parameter(0.5)

    def reward(self, grammar: int) -> None:
        """Move every weight toward the grammar's value (Bush & Mosteller's linear scheme)."""
        for parameter in range(self.parameters):
            goal = 1.0 if self.value(grammar, parameter) else 0.0
            self.weights[parameter] += self.rate * (goal - self.weights[parameter])

    def reward_or_punish(self, grammar: int, parsed: bool) -> None:
        """To punish a grammar is to reward its opposite."""
        self.reward(grammar if parsed else self.opposite(grammar))

    def propose(self) -> int:
        """A grammar to try, drawn by the weights."""
        return self.sample(self.weights)

    def legal_proposal(self) -> int:
        """A proposal, drawn again while it is illegal."""
        grammar = self.propose()
        for _ in range(REDRAWS):
            if self.legal(grammar):
                break
            grammar = self.propose()
        return grammar

    def check_domain(self, domain: Domain) -> None:
        super().check_domain(domain)
        if domain.size < LEAST_LEGAL * 2 ** len(domain.parameters):
            raise InputError(
                f"{self.name} draws grammars parameter by parameter, but in {domain.name} only "
                f"{domain.size:,} of the {2 ** len(domain.parameters):,} combinations are legal. "
                "Try grammar-vl, which weighs whole grammars."
            )


class Variational(WithWeights):
    """A learner that tries a sampled grammar on every sentence. Subclass it and write `update`.

    The rule comes in two phases, `propose` and `update`, so that the compiled engine can run each
    over many learners at once.
    """

    has_start = False
    threshold = option(0.01, "how near 0 or 1 a weight must be to settle", above=0, at_most=0.5)
    stop = option(
        "settled",
        "stop once the weights settle anywhere, only on the target (footnote 12), or never",
        choices=("settled", "target", "never"),
    )

    def listen(self, sentence: int) -> None:
        grammar = self.legal_proposal()
        self.update(grammar, self.parses(grammar, sentence))

    def update(self, grammar: int, parsed: bool) -> None:
        """Learn from whether the proposed grammar parsed the sentence."""
        raise NotImplementedError("A variational learner needs an update method.")

    def decided(self) -> bool:
        """Every weight has settled."""
        settled = True
        for parameter in range(self.parameters):
            settled &= self.near_0_or_1(self.weights[parameter])
        return settled

    def has_settled(self, parameter: int) -> bool:
        return self.near_0_or_1(self.weights[parameter]) or self.decided()

    def near_0_or_1(self, weight: float) -> bool:
        return (weight < self.threshold) | (weight > 1 - self.threshold)

    def leaning(self) -> int:
        grammar = 0
        for parameter in range(self.parameters):
            grammar = self.with_value(grammar, parameter, self.weights[parameter] > 0.5)
        return grammar

    def is_set(self, parameter: int) -> bool:
        return self.weights[parameter] != 0.5

    def hypothesis(self) -> int:
        """The grammar that the weights favour, if they favour one."""
        whole = True
        for parameter in range(self.parameters):
            whole &= self.is_set(parameter)
        grammar = self.leaning()
        return grammar if whole else UNSET

    def adult_grammar(self) -> int:
        """Drawn by the weights, so that a population speaks each grammar as often as it uses it."""
        return self.legal_proposal()

    @property
    def stops(self) -> bool:
        return self.stop == "settled"

    @property
    def stops_on_target(self) -> bool:
        return self.stop == "target"

    @property
    def never_stops(self) -> bool:
        return self.stop == "never"


class VL(Variational):
    """The variational learner: rewards a sampled grammar that parses, punishes one that fails."""

    name = "vl"
    title = "VL"

    def update(self, grammar: int, parsed: bool) -> None:
        self.reward_or_punish(grammar, parsed)


class EDVL(WithWeights):
    """The error-driven variational learner: touches the weights only after a parse failure."""

    name = "edvl"
    title = "EDVL"

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            candidate = self.legal_proposal()
            self.reward_or_punish(candidate, self.parses(candidate, sentence))
            self.follow_weights()

    def follow_weights(self) -> None:
        """Take the values that the weights indicate, unless together they are illegal."""
        indicated = 0
        for parameter in range(self.parameters):
            weight = self.weights[parameter]
            value = self.coin(0.5) if weight == 0.5 else weight > 0.5
            indicated = self.with_value(indicated, parameter, value)
        if self.legal(indicated):
            self.grammar = indicated
