"""What every learner is, and the words that its rule is written in.

Everything here runs both as plain Python and compiled, so it keeps to numbers, loops and `if`.
"""

import re
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError
from domain.options import Configurable
from population.learners.declarations import state, table
from population.randomness import below, draw, following, fraction, high, low, uniform

UNSET = -1
"""The hypothesis of a learner that does not hold a whole grammar."""


class Learner(Configurable):
    """A way to learn. Subclass it and write `listen`.

    An instance such as `VL(rate=0.5)` only describes the learners of a population. An engine makes
    one child from it for each of them, and that child is the `self` of the methods below.
    """

    title: ClassVar[str] = ""
    """The name in tables and plots, where it differs from `name`."""
    has_start: ClassVar[bool] = True
    """Whether the learner begins from a start grammar."""
    needs_parameters: ClassVar[bool] = True
    """Whether the bits of a grammar have to mean something."""
    counts_failures: ClassVar[bool] = False
    """Whether those that stop on a wrong grammar stay in the score's denominator."""

    parameters: int
    """The number of parameters in the domain."""
    grammars: int
    """The number of legal grammars in the domain."""
    grammar = state(0)
    """The current grammar; at first, the start grammar."""

    def __init_subclass__(cls) -> None:
        cls._named = "name" in vars(cls)
        if not cls._named:
            cls.name = re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", cls.__name__).lower()
        if "title" not in vars(cls):
            cls.title = vars(cls)["name"]

    # The rule

    def begin(self) -> None:
        """Prepare, before the first sentence."""

    def listen(self, sentence: int) -> None:
        """Hear one sentence, and learn from it."""
        raise NotImplementedError("A learner needs a listen(self, sentence) method.")

    def hypothesis(self) -> int:
        """The whole grammar that the learner holds now, or `UNSET`."""
        return self.grammar

    def decided(self) -> bool:
        """Whether the hypothesis is ready to be judged."""
        return True

    def adult_grammar(self) -> int:
        """The grammar that the learner speaks once it is grown, or `UNSET` if it has none."""
        return self.hypothesis()

    def is_set(self, parameter: int) -> bool:
        """Whether the learner holds a value for the parameter."""
        return self.grammar != UNSET

    def leaning(self) -> int:
        """The values that the learner holds now, for those parameters that are set."""
        return self.grammar

    @property
    def stops(self) -> bool:
        """Whether learning ends once the learner has decided, even on a wrong grammar."""
        return False

    def check(self, domain: Domain) -> None:
        """Raise an `InputError` if this learner cannot work in the domain."""
        if self.needs_parameters and not domain.parametric:
            raise InputError(
                f"{self.name} sets parameters, but the grammars of {domain.name} are only named."
            )

    @property
    def label(self) -> str:
        """The title with the options, such as `VL rate=0.5`."""
        return " ".join([self.title, *(f"{key}={value}" for key, value in self._shown().items())])

    # Grammars

    def value(self, grammar: int, parameter: int) -> int:
        """The value, 0 or 1, that a grammar gives a parameter."""
        return grammar >> self._place(parameter) & 1

    def flip(self, grammar: int, parameter: int) -> int:
        """The grammar with one parameter changed."""
        return grammar ^ 1 << self._place(parameter)

    def with_value(self, grammar: int, parameter: int, value: int) -> int:
        """The grammar with one parameter at the given value."""
        place = self._place(parameter)
        return grammar & ~(1 << place) | (1 if value else 0) << place

    def opposite(self, grammar: int) -> int:
        """The grammar with every parameter changed."""
        return grammar ^ (1 << self.parameters) - 1

    def distance(self, grammar: int, other: int) -> int:
        """The number of parameters on which two grammars differ."""
        differences = 0
        for parameter in range(self.parameters):
            differences += self.value(grammar ^ other, parameter)
        return differences

    def legal(self, grammar: int) -> bool:
        """Whether the domain allows this combination of values."""
        return self._all_legal or self._legal[grammar] != 0

    def nth_grammar(self, index: int) -> int:
        """One of the legal grammars, counting from 0."""
        return index if self._all_legal else self._legal_grammars[index]

    # Sentences

    def parses(self, grammar: int, sentence: int) -> bool:
        """Whether a grammar licenses the sentence. An illegal grammar licenses nothing."""
        if self._tabulated:
            byte: int = self._table[sentence * self._row_bytes + (grammar >> 3)]
            return byte >> (grammar & 7) & 1 != 0
        for parse in range(self._parse_start[sentence], self._parse_start[sentence + 1]):
            if grammar & self._parse_used[parse] == self._parse_values[parse]:
                return True
        return False

    # Chance. All of it comes from `choose`, `coin` and `sample`, whose outcomes can be enumerated.

    def choose(self, count: int) -> int:
        """One of the numbers 0 to `count - 1`, each as likely."""
        if count < 1:
            raise ValueError("choose(count) needs a count of at least 1")
        return below(self._draw(), count)

    def coin(self, probability: float) -> bool:
        """True with the given probability."""
        return uniform(self._draw()) < probability

    def sample(self, weights: list[float]) -> int:
        """A grammar in which each parameter is 1 with the probability that its weight gives."""
        grammar = bits = 0
        for parameter in range(self.parameters):
            # One draw serves two parameters.
            bits = low(bits) << 32 if parameter & 1 else self._draw()
            grammar = grammar << 1 | (fraction(high(bits)) < weights[parameter])
        return grammar

    def random_parameter(self) -> int:
        """Any parameter."""
        return self.choose(self.parameters)

    def random_grammar(self) -> int:
        """Any legal grammar."""
        return self.nth_grammar(self.choose(self.grammars))

    def other_grammar(self, grammar: int) -> int:
        """Any legal grammar but the given one."""
        if self.grammars == 1:
            return grammar
        other = self.nth_grammar(self.choose(self.grammars - 1))
        return self.nth_grammar(self.grammars - 1) if other == grammar else other

    # The layer below

    _named: ClassVar[bool] = False
    _position = state(0)
    _tabulated: bool
    _all_legal: bool
    _row_bytes: int

    def _draw(self) -> int:
        self._position = following(self._position, 1)
        return draw(self._position)

    def _place(self, parameter: int) -> int:
        if not 0 <= parameter < self.parameters:
            raise IndexError("no such parameter")
        return self.parameters - 1 - parameter

    @table
    def _table(self, domain: Domain) -> NDArray[Any]:
        return domain.table.reshape(-1) if domain.tabulated else np.zeros(0, np.uint8)

    @table
    def _legal(self, domain: Domain) -> NDArray[Any]:
        return domain.legal.view(np.uint8) if domain.tabulated else np.zeros(0, np.uint8)

    @table
    def _legal_grammars(self, domain: Domain) -> NDArray[Any]:
        return domain.grammars if domain.tabulated else np.zeros(0, np.int64)

    _parse_start = table(lambda self, domain: domain.parses.start)
    _parse_used = table(lambda self, domain: domain.parses.used)
    _parse_values = table(lambda self, domain: domain.parses.values)
