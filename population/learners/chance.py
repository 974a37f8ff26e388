"""Where a child's random choices come from."""

from population.learners.declarations import state
from population.randomness import below, draw, following, fraction, high, low, uniform


class Stream:
    """One child's own random draws. A search for traps puts a script in its place."""

    position = state(0)

    def __init__(self, position: int) -> None:
        self.position = position

    def choose(self, count: int) -> int:
        return below(self.next_draw(), count)

    def coin(self, probability: float) -> bool:
        return uniform(self.next_draw()) < probability

    def sample(self, weights: list[float], parameters: int) -> int:
        grammar = bits = 0
        for parameter in range(parameters):
            # One draw serves two parameters.
            bits = low(bits) << 32 if parameter & 1 else self.next_draw()
            grammar = grammar << 1 | (1 if fraction(high(bits)) < weights[parameter] else 0)
        return grammar

    def next_draw(self) -> int:
        self.position = position = following(self.position, 1)
        return draw(position)
