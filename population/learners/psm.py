"""The Parameter Setting Machine (Kapur & Clark 1994, "Parameter Setting Proposal")."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain
from domain.inputs.options import option
from population.learners.base import Learner
from population.learners.declarations import per_parameter, state, table
from population.learners.primitives import UNSET, Treelets, in_either, treelets_from, without
from population.learners.psm_options import given_groups, given_phenomena

RANDOM = "random"


class PSM(Learner):
    """The Parameter Setting Machine: sets a value whose phenomena recur, window after window.

    It works on one group of parameters at a time, keeps tallies and no sentences, and never takes
    a value back. A test is `k` windows of `w` sentences.
    """

    name = "psm"
    title = "PSM"
    has_start = False
    counts_failures = True
    w = option(8, "sentences in a window", at_least=1)
    k = option(4, "windows in a test", at_least=1)
    m = option(2, "the number of groups, where they are random", at_least=1)
    groups = option(RANDOM, "or the groups in order, such as V2/specifier+complement")
    phenomena = option("", "in place of unambiguous evidence, such as +V2:^Adv V S/+V2:^O1 V")

    group_of = per_parameter(0)
    group = state(0)
    """The group under test."""
    fixed = state(0)
    """The set of parameters that have their values."""
    heard = state(0)
    """Sentences so far in this test."""
    seen_0, seen_1 = state(0), state(0)
    """The set of parameters with a phenomenon of that value in this window."""
    tally_0, tally_1 = per_parameter(0), per_parameter(0)
    """In how many windows of this test that has been so."""

    def begin(self) -> None:
        self.grammar = 0
        for parameter in range(self.parameters):
            if self.groups != RANDOM:
                self.group_of[parameter] = self.__given_groups[parameter]
            else:
                # A shuffle, so that the groups are of equal size, or as near as can be.
                other = self.choose(parameter + 1)
                self.group_of[parameter] = self.group_of[other]
                self.group_of[other] = parameter % self.m

    def listen(self, sentence: int) -> None:
        if self.decided():
            return
        self.note(self.evidence(sentence, self.fixed_treelets()))
        self.heard += 1
        if self.heard % self.w == 0:
            self.close_window()
            if self.heard // self.w == self.k:
                self.close_test()

    def note(self, evidence: Treelets) -> None:
        self.seen_0, self.seen_1 = in_either((self.seen_0, self.seen_1), evidence)

    def close_window(self) -> None:
        for parameter in range(self.parameters):
            if self.under_test(parameter):
                self.tally_0[parameter] += self.is_among(parameter, self.seen_0)
                self.tally_1[parameter] += self.is_among(parameter, self.seen_1)
        self.seen_0 = self.seen_1 = 0

    def close_test(self) -> None:
        """Set what can be set. Once the whole group is, go on to the next."""
        tested_with = self.fixed_treelets()
        # What was heard goes before what was not, in case the two make an illegal grammar.
        for parameter in range(self.parameters):
            if self.under_test(parameter):
                self.settle(parameter, self.by_recurrence(parameter))
        still_open = False
        for parameter in range(self.parameters):
            if self.under_test(parameter):
                self.settle(parameter, self.by_absence(parameter, tested_with))
                still_open |= not self.is_set(parameter)
            self.tally_0[parameter] = self.tally_1[parameter] = 0
        self.heard = 0
        self.group += not still_open

    def recurs(self, tally: int) -> bool:
        """The one-half rule: the hypothesis that these phenomena do not occur has failed."""
        return 2 * tally >= self.k

    def by_recurrence(self, parameter: int) -> int:
        """The value whose phenomena recur while the other's do not, or `UNSET`."""
        recurs_0 = self.recurs(self.tally_0[parameter])
        recurs_1 = self.recurs(self.tally_1[parameter])
        return int(recurs_1) if recurs_0 != recurs_1 else UNSET

    def by_absence(self, parameter: int, tested_with: Treelets) -> int:
        """If nothing recurs, the value that has no phenomena; if neither has, the default."""
        if self.recurs(max(self.tally_0[parameter], self.tally_1[parameter])):
            return UNSET
        has_0 = self.has_phenomena(parameter, 0, tested_with)
        has_1 = self.has_phenomena(parameter, 1, tested_with)
        if has_0 != has_1:
            return int(has_0)
        return UNSET if has_0 else self.__default[parameter]

    def settle(self, parameter: int, value: int) -> None:
        """Set the value, unless it is `UNSET`. Where only one value is legal, set that one."""
        for tried in range(2):
            if not self.can_be_legal(
                in_either(self.fixed_treelets(), self.treelet(parameter, tried))
            ):
                value = 1 - tried
        if value != UNSET:
            self.grammar = self.with_value(self.grammar, parameter, value)
            self.fixed = self.with_parameter(self.fixed, parameter)

    def evidence(self, sentence: int, given: Treelets) -> Treelets:
        """The values of which the sentence is a phenomenon.

        They are those that every parse needs, of the parses that fit the `given` values, except
        where the user has named a value's phenomena.
        """
        needed = self.shared_treelets(sentence, given)
        if self.phenomena == "":
            return needed
        return in_either(without(needed, self.__named_for(-1)), self.__named_for(sentence))

    def has_phenomena(self, parameter: int, value: int, given: Treelets) -> bool:
        """Whether any sentence of the domain could have counted for this value."""
        for entry in range(len(self.__examples)):
            if self.has_treelet(self.evidence(self.__examples[entry], given), parameter, value):
                return True
        return False

    def fixed_treelets(self) -> Treelets:
        return treelets_from(self.grammar, self.fixed)

    def under_test(self, parameter: int) -> bool:
        return self.group_of[parameter] == self.group and not self.is_set(parameter)

    def is_set(self, parameter: int) -> bool:
        return self.is_among(parameter, self.fixed)

    def decided(self) -> bool:
        return self.fixed == self.all_parameters()

    def hypothesis(self) -> int:
        return self.grammar if self.decided() else UNSET

    @property
    def stops(self) -> bool:
        return True

    def check_domain(self, domain: Domain) -> None:
        super().check_domain(domain)
        if self.groups != RANDOM:
            given_groups(self.groups, domain)
        given_phenomena(self.phenomena, domain)

    def __named_for(self, sentence: int) -> Treelets:
        """The values that the user names the sentence for. Sentence -1 has all that are named."""
        return self.__named[0, sentence], self.__named[1, sentence]

    __named = table(lambda self, domain: given_phenomena(self.phenomena, domain))
    __default = table(
        lambda _, domain: [UNSET if p.default is None else p.default for p in domain.parameters]
    )

    @table
    def __given_groups(self, domain: Domain) -> NDArray[np.int64]:
        return np.zeros(0, np.int64) if self.groups == RANDOM else given_groups(self.groups, domain)

    @table
    def __examples(self, domain: Domain) -> NDArray[Any]:
        """One sentence for each way in which sentences can differ as evidence."""
        kinds = domain.kinds.kind_of if domain.tabulated else np.arange(len(domain.sentences))
        if not self.phenomena:
            return np.unique(kinds, return_index=True)[1]
        marks = np.vstack([kinds, given_phenomena(self.phenomena, domain)[:, :-1]])
        return np.unique(marks, axis=1, return_index=True)[1]
