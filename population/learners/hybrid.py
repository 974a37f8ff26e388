"""The hybrid that Sakas & Nishimoto (2002) imagine in their last section.

The paper gives the idea and no rule, so the rule here is this project's.
"""

from domain.inputs.options import option
from population.learners.primitives import Treelets
from population.learners.serial import GIVE_UP, RC
from population.learners.structural import STL
from population.learners.variational import EDVL


class Hybrid(EDVL, RC):
    """Begins as the EDVL, and hands over to a guessing STL as its parameters settle.

    After a parse failure, it takes the STL's step with a probability equal to the share of
    parameters that have settled, and otherwise the EDVL's. The settled values are the STL's
    adopted treelets: they steer its parser at choice points.
    """

    name = "hybrid"
    title = "Hybrid"
    has_start = True
    margin = option(0.1, "how far from 0.5 a weight must be to settle", above=0, at_most=0.5)

    def begin(self) -> None:
        """It keeps the start grammar, as the EDVL does."""

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            if self.coin(self.how_many(self.adopted) / self.parameters):
                self.learn(sentence)
            else:
                EDVL.listen(self, sentence)
            self.adopted = self.settled()

    def hypothesis(self) -> int:
        return self.grammar

    def settled(self) -> int:
        """The set of parameters whose weights are well on the side of their values."""
        settled = 0
        for parameter in range(self.parameters):
            if self.lead(parameter) >= self.margin:
                settled = self.with_parameter(settled, parameter)
        return settled

    def lead(self, parameter: int) -> float:
        """By how much the weight of the value held is over one half."""
        lead = self.weights[parameter] - 0.5
        return lead if self.value(self.grammar, parameter) else -lead

    def pick(self, point: int) -> int:
        """Any alternative that fits the settled values or, if none does, any at all."""
        picked, fitting = GIVE_UP, 0
        for alternative in self.alternatives(point):
            if self.fits_adopted(alternative):
                fitting += 1
                if self.choose(fitting) == 0:
                    picked = alternative
        return picked if fitting else self.any_alternative(point)

    def adopt(self, treelets: Treelets) -> None:
        """Take the treelets and reward them, from one half if their weights were against them."""
        before = self.grammar
        STL.adopt(self, treelets)
        for parameter in range(self.parameters):
            goal = self.value(self.grammar, parameter)
            if self.has_treelet(treelets, parameter, goal) or goal != self.value(before, parameter):
                weight = self.weights[parameter] if self.lead(parameter) > 0 else 0.5
                self.weights[parameter] = weight + self.rate * (goal - weight)
