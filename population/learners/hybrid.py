"""The hybrid that Sakas & Nishimoto (2002) imagine in their last section.

The paper gives the idea and no rule, so the rule here is this project's.
"""

from domain.options import option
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

    def held(self) -> int:
        return self.opposite(0)

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            if self.coin(self.distance(self.adopted, 0) / self.parameters):
                self.learn(sentence)
            else:
                EDVL.listen(self, sentence)
            self.adopted = self.settled()

    def settled(self) -> int:
        """The parameters whose weights are well on the side of their values, one bit each."""
        settled = 0
        for parameter in range(self.parameters):
            settled = self.with_value(settled, parameter, self.lead(parameter) >= self.margin)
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
        return picked if fitting else RC.pick(self, point)

    def adopt(self, used: int, values: int) -> None:
        """Take the treelets and reward them, from one half if their weights were against them."""
        before = self.grammar
        STL.adopt(self, used, values)
        for parameter in range(self.parameters):
            if self.value(used | before ^ self.grammar, parameter):
                weight = self.weights[parameter] if self.lead(parameter) > 0 else 0.5
                goal = self.value(self.grammar, parameter)
                self.weights[parameter] = weight + self.rate * (goal - weight)
