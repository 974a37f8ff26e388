"""Structural Triggers Learners that parse in parallel (Fodor 1998; Sakas & Nishimoto 2002).

A parse is a partial grammar: `used` has a bit for each parameter that its tree uses, and `values`
has their values.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain, Parse, Treelet
from population.learners.base import UNSET, Learner
from population.learners.declarations import state, table


class STL(Learner):
    """What all STLs share. Subclass it and write `learn`.

    The grammar is a collection of treelets, at first only the domain's defaults. A default gives
    way when an adopted tree needs the other value, and comes back only if one needs the default.
    """

    has_start = False
    adopted = state(0)
    """The parameters for which a treelet has been adopted, one bit each."""

    def begin(self) -> None:
        self.grammar = self._defaults[1]

    def listen(self, sentence: int) -> None:
        if not self.has_treelets_for(sentence):
            self.learn(sentence)

    def learn(self, sentence: int) -> None:
        """Parse a sentence that the current treelets cannot, with all that UG offers."""
        raise NotImplementedError("A structural learner needs a learn(self, sentence) method.")

    def held(self) -> int:
        """The parameters that have a value, adopted or by default, one bit each."""
        return int(self.adopted | self._defaults[0])

    def is_set(self, parameter: int) -> bool:
        return self.value(self.held(), parameter) == 1

    def hypothesis(self) -> int:
        return self.grammar if self.opposite(self.held()) == 0 else UNSET

    def parses_of(self, sentence: int) -> range:
        """Every parse of the sentence, for `used_by` and `values_of`."""
        return range(self._parse_start[sentence], self._parse_start[sentence + 1])

    def used_by(self, parse: int) -> int:
        return int(self._parse_used[parse])

    def values_of(self, parse: int) -> int:
        return int(self._parse_values[parse])

    def has_treelets_for(self, sentence: int) -> bool:
        """Whether some tree of the sentence is built wholly from treelets that are held."""
        if self.hypothesis() != UNSET:
            return self.parses(self.grammar, sentence)
        for parse in self.parses_of(sentence):
            used = self.used_by(parse)
            if used & ~self.held() == 0 and self.grammar & used == self.values_of(parse):
                return True
        return False

    def adopt(self, used: int, values: int) -> None:
        """Take these treelets, in place of any that conflict with them."""
        self.adopted |= used
        self.grammar = self.grammar & ~used | values
        if not self.legal(self.grammar):
            self._give_up_conflicts(used)

    def _give_up_conflicts(self, kept: int) -> None:
        """Move to the nearest legal grammar that has the new treelets, and unset what changed."""
        nearest, least = self.grammar, self.parameters * self.parameters + self.parameters + 1
        for index in range(self.grammars):
            changed = self.nth_grammar(index) ^ self.grammar
            if changed & kept == 0:
                lost = self.distance(changed & self.adopted, 0)
                cost = lost * self.parameters + self.distance(changed, 0)
                if cost < least:
                    nearest, least = self.nth_grammar(index), cost
        self.adopted &= ~(nearest ^ self.grammar)
        self.grammar = nearest

    @table
    def _defaults(self, domain: Domain) -> NDArray[Any]:
        treelets = [
            Treelet(position, parameter.default)
            for position, parameter in enumerate(domain.parameters)
            if parameter.default is not None
        ]
        return np.array(Parse.of(treelets, len(domain.parameters)), dtype=np.int64)


class SSTL(STL):
    """The strong STL: parses in parallel and adopts the treelets that are in every tree."""

    name = "sstl"
    title = "SSTL"

    def learn(self, sentence: int) -> None:
        always_one = always_zero = self.opposite(0)
        for parse in self.parses_of(sentence):
            always_one &= self.values_of(parse)
            always_zero &= self.used_by(parse) & ~self.values_of(parse)
        self.adopt(always_one | always_zero, always_one)


class SO(STL):
    """The strong oracle: adopts the parse that changes the fewest values; ties go by chance."""

    name = "so"
    title = "SO"

    def learn(self, sentence: int) -> None:
        fewest, ties = self.parameters + 1, 0
        for parse in self.parses_of(sentence):
            changes = self.changes(parse)
            if changes < fewest:
                fewest, ties = changes, 0
            ties += changes == fewest
        lot = self.choose(ties)
        for parse in self.parses_of(sentence):
            if self.changes(parse) == fewest:
                if lot == 0:
                    self.adopt(self.used_by(parse), self.values_of(parse))
                    return
                lot -= 1

    def changes(self, parse: int) -> int:
        """The Hamming distance to a parse, over the parameters for which both have a value."""
        both = self.used_by(parse) & self.held()
        return self.distance(self.grammar & both, self.values_of(parse) & both)
