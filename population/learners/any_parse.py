"""The Any-Parse learner of Sakas, Yang & Berwick (2017)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError
from domain.licensing import unpacked
from population.learners.base import Learner
from population.learners.declarations import table
from population.learners.whole_grammars import require_listed_grammars

MAX_LISTED = 100_000_000
"""The most entries in the lists of licensing grammars, which take two bytes each."""


class AnyParse(Learner):
    """On a parse failure, takes any grammar that licenses the sentence."""

    name = "any-parse"
    title = "Any-Parse"
    needs_parameters = False

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            self.grammar = self.licensing_grammar(sentence)

    def licensing_grammar(self, sentence: int) -> int:
        """One of the grammars that license the sentence, each as likely."""
        kind = self.__kind_of[sentence]
        first, end = self.__list_start[kind], self.__list_start[kind + 1]
        return self.__licensing[first + self.choose(end - first)]

    def check_domain(self, domain: Domain) -> None:
        super().check_domain(domain)
        require_listed_grammars(self, domain)
        if (listed := int(_list_lengths(domain).sum())) > MAX_LISTED:
            raise InputError(
                f"{self.name} lists the grammars that license each kind of sentence. "
                f"For {domain.name} that takes {listed:,} entries; the limit is {MAX_LISTED:,}."
            )

    @table
    def __licensing(self, domain: Domain) -> NDArray[Any]:
        """The grammars that license each kind of sentence, one list after another."""
        rows = (unpacked(domain.kinds.rows[block]) for block in domain.kinds.blocks())
        return np.concatenate(
            [(np.flatnonzero(each) % each.shape[1]).astype(np.uint16) for each in rows]
        )

    __list_start = table(lambda self, domain: np.append(0, np.cumsum(_list_lengths(domain))))
    __kind_of = table(lambda self, domain: domain.kinds.kind_of)


def _list_lengths(domain: Domain) -> NDArray[np.int64]:
    kinds = domain.kinds
    return np.concatenate(
        [np.count_nonzero(unpacked(kinds.rows[block]), axis=1) for block in kinds.blocks()]
    )
