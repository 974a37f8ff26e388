"""Structural Triggers Learners that parse in parallel (Fodor 1998; Sakas & Nishimoto 2002)."""

from domain import Domain, Parse, Treelet
from population.learners.base import Learner
from population.learners.declarations import state, table
from population.learners.primitives import (
    UNSET,
    Treelets,
    conflicts,
    in_both,
    in_either,
    includes,
    parameters_of,
    treelets_from,
    with_treelets,
)


class STL(Learner):
    """What all STLs share. Subclass it and write `learn`.

    The grammar is a collection of treelets, at first only the domain's defaults. A default gives
    way when an adopted tree needs the other value, and comes back only if one needs the default.
    """

    has_start = False
    adopted = state(0)
    """The set of parameters for which a treelet has been adopted."""

    def begin(self) -> None:
        self.grammar = self.__defaults[1]

    def listen(self, sentence: int) -> None:
        if not self.has_treelets_for(sentence):
            self.learn(sentence)

    def learn(self, sentence: int) -> None:
        """Parse a sentence that the current treelets cannot, with all that UG offers."""
        raise NotImplementedError("A structural learner needs a learn(self, sentence) method.")

    def has_treelets_for(self, sentence: int) -> bool:
        """Whether some tree of the sentence is built wholly from treelets that are held."""
        if self.hypothesis() != UNSET:
            return self.parses(self.grammar, sentence)
        held = self.held_treelets()
        for parse in self.parses_of(sentence):
            if includes(held, self.treelets_of(parse)):
                return True
        return False

    def adopt(self, treelets: Treelets) -> None:
        """Take these treelets, in place of any that conflict with them."""
        self.adopted = parameters_of(in_either(self.adopted_treelets(), treelets))
        self.grammar = with_treelets(self.grammar, treelets)
        if not self.legal(self.grammar):
            # Give up as few of the older treelets as the new ones allow.
            older = self.adopted_treelets()
            self.grammar = self.nearest_legal(self.grammar, parameters_of(treelets), self.adopted)
            self.adopted = parameters_of(in_both(older, self.adopted_treelets()))

    def adopted_treelets(self) -> Treelets:
        """The treelets that sentences have given it."""
        return treelets_from(self.grammar, self.adopted)

    def held_treelets(self) -> Treelets:
        """The adopted treelets, and the defaults that still stand."""
        return treelets_from(self.grammar, self.set_parameters())

    def set_parameters(self) -> int:
        """Those that have a value: the adopted ones, and those with a default."""
        return self.adopted | self.__defaults[0]

    def is_set(self, parameter: int) -> bool:
        return self.is_among(parameter, self.set_parameters())

    def hypothesis(self) -> int:
        return self.grammar if self.set_parameters() == self.all_parameters() else UNSET

    @table
    def __defaults(self, domain: Domain) -> Parse:
        """The set of parameters that have a default, and a grammar with those defaults."""
        defaults = enumerate(parameter.default for parameter in domain.parameters)
        treelets = [Treelet(parameter, value) for parameter, value in defaults if value is not None]
        return Parse.of(treelets, len(domain.parameters))


class SSTL(STL):
    """The strong STL: parses in parallel and adopts the treelets that are in every tree."""

    name = "sstl"
    title = "SSTL"

    def learn(self, sentence: int) -> None:
        self.adopt(self.shared_treelets(sentence))


class SO(STL):
    """The strong oracle: adopts the parse that changes the fewest values; ties go by chance."""

    name = "so"
    title = "SO"

    def learn(self, sentence: int) -> None:
        self.adopt(self.treelets_of(self.nearest_parse(sentence)))

    def changes(self, parse: int) -> int:
        """How many of the values that it holds the parse would change."""
        return self.how_many(conflicts(self.held_treelets(), self.treelets_of(parse)))

    def nearest_parse(self, sentence: int) -> int:
        """One of the parses with the fewest changes, each as likely."""
        fewest, ties = self.parameters + 1, 0
        for parse in self.parses_of(sentence):
            changes = self.changes(parse)
            if changes < fewest:
                fewest, ties = changes, 0
            ties += changes == fewest
        lot, nearest = self.choose(ties), 0
        for nearest in self.parses_of(sentence):
            lot -= self.changes(nearest) == fewest
            if lot < 0:
                break
        return nearest
