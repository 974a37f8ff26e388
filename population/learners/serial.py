"""Structural Triggers Learners that parse left to right (Sakas & Nishimoto 2002, Tables 4 and 5).

They walk a sentence's choice points (`domain.choices`), and differ only in what they do at one.
"""

from domain import Domain, InputError
from population.learners.declarations import table
from population.learners.primitives import Treelets, conflicts, treelets_from
from population.learners.structural import STL

GIVE_UP = -1
"""What `pick` returns to learn nothing from the sentence."""


class SerialSTL(STL):
    """An STL with a serial parser. Subclass it and write `pick`."""

    def learn(self, sentence: int) -> None:
        point = sentence  # A sentence's first choice point has the sentence's own number.
        while self.__ways[point] > 0:
            point = self.pick(point)
            if point == GIVE_UP:
                return
        self.adopt(self.__treelets_at(point))

    def pick(self, point: int) -> int:
        """One of `self.alternatives(point)`, or `GIVE_UP`."""
        raise NotImplementedError("A serial learner needs a pick(self, point) method.")

    def alternatives(self, point: int) -> range:
        """The ways to attach the next word, those with the value 0 first."""
        return range(self.__first[point], self.__first[point] + self.__ways[point])

    def any_alternative(self, point: int) -> int:
        """One of the alternatives, each as likely."""
        return self.__first[point] + self.choose(self.__ways[point])

    def fits_adopted(self, alternative: int) -> bool:
        """Whether the parse can be finished this way without giving up an adopted treelet."""
        adopted = self.adopted_treelets()
        if self.__ways[alternative] == 0:
            return not conflicts(self.__treelets_at(alternative), adopted)
        for point in range(self.__first[alternative], self.__end[alternative]):
            if self.__ways[point] == 0 and not conflicts(self.__treelets_at(point), adopted):
                return True
        return False

    def __treelets_at(self, point: int) -> Treelets:
        """The treelets of a finished parse, which is a point with no ways on."""
        return treelets_from(self.__values[point], self.__used[point])

    def check_domain(self, domain: Domain) -> None:
        super().check_domain(domain)
        if not domain.has_trees:
            raise InputError(
                f"{self.name} parses left to right and needs trees, which {domain.name} lacks."
            )

    movements = table(lambda self, domain: domain.choice_points.movements)
    """For each alternative, how many movements it posits."""
    attachment_distance = table(lambda self, domain: domain.choice_points.distance)
    """For each alternative, how many constituents it closes and opens to attach the word."""
    __first = table(lambda self, domain: domain.choice_points.first)
    __ways = table(lambda self, domain: domain.choice_points.alternatives)
    __end = table(lambda self, domain: domain.choice_points.end)
    __used = table(lambda self, domain: domain.choice_points.used)
    __values = table(lambda self, domain: domain.choice_points.values)


class WSTL(SerialSTL):
    """The waiting STL: learns nothing from a sentence that has a choice point.

    An alternative that contradicts an adopted treelet is no choice.
    """

    name = "wstl"
    title = "WSTL"

    def pick(self, point: int) -> int:
        only = GIVE_UP
        for alternative in self.alternatives(point):
            if self.fits_adopted(alternative):
                if only != GIVE_UP:
                    return GIVE_UP
                only = alternative
        return only


class RC(SerialSTL):
    """Random choice: at a choice point, takes any alternative."""

    name = "rc"
    title = "RC"

    def pick(self, point: int) -> int:
        return self.any_alternative(point)


class PreferringSTL(SerialSTL):
    """A serial learner that takes the cheapest alternative. Subclass it and write `cost`.

    The paper says that these learners are not stochastic. So a tie goes to an alternative that
    keeps the adopted treelets, and then to the first.
    """

    def pick(self, point: int) -> int:
        best, least = GIVE_UP, 0
        for alternative in self.alternatives(point):
            rank = 2 * self.cost(alternative) + (not self.fits_adopted(alternative))
            if best == GIVE_UP or rank < least:
                best, least = alternative, rank
        return best

    def cost(self, alternative: int) -> int:
        raise NotImplementedError("This learner needs a cost(self, alternative) method.")


class MC(PreferringSTL):
    """Minimal chain: at a choice point, posits as little movement as it can."""

    name = "mc"
    title = "MC"

    def cost(self, alternative: int) -> int:
        return self.movements[alternative]


class LAC(PreferringSTL):
    """Local attachment: at a choice point, attaches the word nearest the current constituent."""

    name = "lac"
    title = "LAC"

    def cost(self, alternative: int) -> int:
        return self.attachment_distance[alternative]
