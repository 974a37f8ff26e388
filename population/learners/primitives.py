"""The verbs that rules are written in. Every bit trick is here, and nowhere else.

A grammar is a whole number with a bit for each parameter, the first parameter leftmost. So is a set
of parameters. Everything here runs both as plain Python and compiled.
"""

from typing import Any

import numpy as np

from population.learners.chance import Stream
from population.learners.declarations import Declared, table

UNSET = -1
"""The hypothesis of a learner that does not hold a whole grammar."""

Treelets = tuple[int, int]
"""Some parameter values: the set of parameters with the value 0, and the set with the value 1."""
NO_TREELETS: Treelets = (0, 0)
_NONE = np.zeros(0, dtype=np.uint8)


def in_both(first: Treelets, second: Treelets) -> Treelets:
    """The treelets that both have."""
    return first[0] & second[0], first[1] & second[1]


def in_either(first: Treelets, second: Treelets) -> Treelets:
    """The treelets of both together."""
    return first[0] | second[0], first[1] | second[1]


def without(treelets: Treelets, others: Treelets) -> Treelets:
    """The treelets that are not among the others."""
    return treelets[0] & ~others[0], treelets[1] & ~others[1]


def includes(treelets: Treelets, others: Treelets) -> bool:
    """Whether all the others are among the treelets."""
    return others[0] & ~treelets[0] | others[1] & ~treelets[1] == 0


def conflicts(first: Treelets, second: Treelets) -> int:
    """The set of parameters to which the two give different values."""
    return first[0] & second[1] | first[1] & second[0]


def parameters_of(treelets: Treelets) -> int:
    """The set of parameters that the treelets give a value."""
    return treelets[0] | treelets[1]


def treelets_from(grammar: int, parameters: int) -> Treelets:
    """A grammar's values for a set of parameters."""
    return parameters & ~grammar, parameters & grammar


def with_treelets(grammar: int, treelets: Treelets) -> int:
    """The grammar with these values in place of its own."""
    return grammar & ~treelets[0] | treelets[1]


def _place_of(text: str, texts: Any) -> int:
    for place in range(len(texts)):
        if texts[place] == text:
            return place
    raise ValueError(f"no sentence of this domain has {text}; they have {' '.join(texts[:40])}")


class Primitives:
    """What a child can ask and do. Its private names are mangled, so a rule may use any name."""

    parameters: int = Declared()  # type: ignore[assignment]
    """The number of parameters in the domain."""
    grammars: int = Declared()  # type: ignore[assignment]
    """The number of legal grammars in the domain."""

    # Grammars

    def value(self, grammar: int, parameter: int) -> int:
        """The value, 0 or 1, that a grammar gives a parameter."""
        return grammar >> self.__place(parameter) & 1

    def flip(self, grammar: int, parameter: int) -> int:
        """The grammar with one parameter changed."""
        return grammar ^ 1 << self.__place(parameter)

    def with_value(self, grammar: int, parameter: int, value: int) -> int:
        """The grammar with one parameter at the given value."""
        place = self.__place(parameter)
        return grammar & ~(1 << place) | (1 if value else 0) << place

    def opposite(self, grammar: int) -> int:
        """The grammar with every parameter changed."""
        return grammar ^ (1 << self.parameters) - 1

    def distance(self, grammar: int, other: int) -> int:
        """The number of parameters on which two grammars differ."""
        differences = 0
        for place in range(self.parameters):
            differences += (grammar ^ other) >> place & 1
        return differences

    def legal(self, grammar: int) -> bool:
        """Whether the domain has this grammar."""
        return grammar >> self.parameters == 0 and (self.__all_legal or self.__legal[grammar])

    def nth_grammar(self, index: int) -> int:
        """One of the legal grammars, counting from 0."""
        if not 0 <= index < self.grammars:
            raise IndexError(f"there is no grammar number {index}")
        return index if self.__all_legal else self.__legal_grammars[index]

    # Sets of parameters

    def all_parameters(self) -> int:
        """The set of all parameters. The empty set is 0."""
        return (1 << self.parameters) - 1

    def is_among(self, parameter: int, parameters: int) -> bool:
        """Whether a parameter is in a set."""
        return parameters >> self.__place(parameter) & 1 == 1

    def with_parameter(self, parameters: int, parameter: int) -> int:
        """The set with one more parameter."""
        return parameters | 1 << self.__place(parameter)

    def how_many(self, parameters: int) -> int:
        """The size of a set of parameters."""
        return Primitives.distance(self, parameters, 0)

    # Sentences and their parses

    def parses(self, grammar: int, sentence: int) -> bool:
        """Whether a grammar licenses the sentence. An illegal grammar, or `UNSET`, does not."""
        if grammar >> self.parameters != 0:
            return False
        if self.__tabulated:
            byte: int = self.__licensed[sentence * self.__row_bytes + (grammar >> 3)]
            return byte >> (grammar & 7) & 1 != 0
        for parse in range(self.__first_parse[sentence], self.__first_parse[sentence + 1]):
            if grammar & self.__used[parse] == self.__values[parse]:
                return True
        return False

    def parses_of(self, sentence: int) -> range:
        """Every parse of the sentence, under any grammar."""
        return range(self.__first_parse[sentence], self.__first_parse[sentence + 1])

    def treelets_of(self, parse: int) -> Treelets:
        """The parameter values that a parse uses."""
        return self.__used[parse] ^ self.__values[parse], self.__values[parse]

    def shared_treelets(self, sentence: int, given: Treelets = NO_TREELETS) -> Treelets:
        """The treelets that every parse uses, of the parses that do not conflict with `given`."""
        shared, parsed = (-1, -1), False
        for parse in self.parses_of(sentence):
            treelets = self.treelets_of(parse)
            if not conflicts(treelets, given):
                shared, parsed = in_both(shared, treelets), True
        return shared if parsed else NO_TREELETS

    # Treelets

    def treelet(self, parameter: int, value: int) -> Treelets:
        """One value of one parameter."""
        alone = 1 << self.__place(parameter)
        return (0, alone) if value else (alone, 0)

    def has_treelet(self, treelets: Treelets, parameter: int, value: int) -> bool:
        """Whether this value of the parameter is among the treelets."""
        return (treelets[1] if value else treelets[0]) >> self.__place(parameter) & 1 == 1

    def can_be_legal(self, treelets: Treelets) -> bool:
        """Whether some legal grammar has all these treelets."""
        if self.__all_legal:
            return not conflicts(treelets, treelets)
        for index in range(self.grammars):
            if includes(treelets_from(self.__legal_grammars[index], -1), treelets):
                return True
        return False

    def nearest_legal(self, grammar: int, kept: int, dear: int) -> int:
        """The legal grammar that changes none of the `kept` parameters, and fewest of the `dear`.

        Among those, it is the first that changes the fewest parameters in all.
        """
        nearest, least = grammar, (self.parameters + 1) * (self.parameters + 1)
        for index in range(len(self.__legal_grammars)):
            changed = self.__legal_grammars[index] ^ grammar
            if changed & kept == 0:
                cost = self.how_many(changed & dear) * self.parameters + self.how_many(changed)
                if cost < least:
                    nearest, least = self.__legal_grammars[index], cost
        return nearest

    # Words

    def length(self, sentence: int) -> int:
        """The number of words in the sentence. Its illocution is not one of them."""
        return self.__first_form[sentence + 1] - self.__first_form[sentence]

    def illocution(self, sentence: int) -> str:
        """`"DEC"`, `"Q"` or `"IMP"`."""
        return self.__illocutions[sentence]

    def word_at(self, sentence: int, position: int) -> str:
        """A word without its features. Positions count from 0, or from -1 at the end."""
        return self.__vocabulary[self.__word_of[self.__form_at(sentence, position)]]

    def has_word(self, sentence: int, word: str) -> bool:
        """Whether the sentence has a word such as `"Aux"`, with or without features."""
        return self.__find(sentence, word) >= 0

    def position(self, sentence: int, word: str) -> int:
        """Where a word first stands, counting from 0. The sentence has to have it."""
        position = self.__find(sentence, word)
        if position < 0:
            raise ValueError(f"the sentence has no {word}: ask has_word before position")
        return position

    def feature_at(self, sentence: int, position: int, feature: str) -> bool:
        """Whether the word at a position has a feature such as `"+WH"`."""
        return self.__marked[
            self.__form_at(sentence, position), _place_of(feature, self.__features)
        ]

    def has_feature(self, sentence: int, feature: str) -> bool:
        """Whether any word of the sentence has the feature."""
        wanted = _place_of(feature, self.__features)
        for entry in range(self.__first_form[sentence], self.__first_form[sentence + 1]):
            if self.__marked[self.__forms[entry], wanted]:
                return True
        return False

    # Chance. All of it comes from `choose`, `coin` and `sample`, whose outcomes can be enumerated.

    def choose(self, count: int) -> int:
        """One of the numbers 0 to `count - 1`, each as likely."""
        if count < 1:
            raise ValueError("choose(count) needs a count of at least 1")
        return self.__chance.choose(int(count))

    def coin(self, probability: float) -> bool:
        """True with the given probability."""
        return self.__chance.coin(probability)

    def sample(self, weights: list[float]) -> int:
        """A grammar in which each parameter is 1 with the probability that its weight gives."""
        if len(weights) != self.parameters:
            raise ValueError("sample() takes one probability for each parameter.")
        return self.__chance.sample(weights, self.parameters)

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

    __chance: Stream
    __tabulated: bool = Declared()  # type: ignore[assignment]
    __row_bytes: int = Declared()  # type: ignore[assignment]
    __all_legal: bool = Declared()  # type: ignore[assignment]

    def __place(self, parameter: int) -> int:
        if not 0 <= parameter < self.parameters:
            raise IndexError(f"there is no parameter number {parameter}")
        return self.parameters - 1 - parameter

    def __form_at(self, sentence: int, position: int) -> int:
        first, end = self.__first_form[sentence], self.__first_form[sentence + 1]
        if not first - end <= position < end - first:
            raise IndexError(f"the sentence has no word at position {position}")
        return self.__forms[(end if position < 0 else first) + position]

    def __find(self, sentence: int, word: str) -> int:
        wanted, first = _place_of(word, self.__vocabulary), self.__first_form[sentence]
        for entry in range(first, self.__first_form[sentence + 1]):
            if self.__word_of[self.__forms[entry]] == wanted:
                return entry - first
        return -1

    __licensed = table(lambda _, domain: domain.table.ravel() if domain.tabulated else _NONE)
    __legal = table(lambda _, domain: domain.legal if domain.tabulated else _NONE > 0)
    __legal_grammars = table(lambda _, domain: domain.grammars if domain.tabulated else _NONE)
    __first_parse = table(lambda _, domain: domain.parses.start)
    __used = table(lambda _, domain: domain.parses.used)
    __values = table(lambda _, domain: domain.parses.values)
    __illocutions = table(lambda _, domain: domain.words.illocutions)
    __first_form = table(lambda _, domain: domain.words.start)
    __forms = table(lambda _, domain: domain.words.forms)
    __word_of = table(lambda _, domain: domain.words.word_of)
    __vocabulary = table(lambda _, domain: domain.words.vocabulary)
    __marked = table(lambda _, domain: domain.words.marked)
    __features = table(lambda _, domain: np.array(domain.words.features, dtype=np.str_))
