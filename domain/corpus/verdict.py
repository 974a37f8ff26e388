"""Whether a corpus is verb-second: one procedure for all languages, from the text and few words."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from domain.corpus.core import Corpus, Ids
from domain.corpus.entropy import EntropyTest, entropy_test
from domain.corpus.estimates import MIN_CASES, Answer, Share, all_of, either, negated
from domain.corpus.order import Order, after_opening, inversion, word_order
from domain.corpus.verbs import bootstrap

Value = Literal["v2", "not-v2", "undecided"]

CLEAR = 1.0
"""A figure counts for a verdict when it is so many standard errors from its threshold."""
SURE = 2.58
"""A learner stops listening when its figures are so many errors clear: 99%, at a single look."""


class Thresholds(NamedTuple):
    """Round shares, the same for every language. benchmarks/corpus_verdicts.py varies them."""

    final: float = 2 / 5
    often_first: float = 1 / 4
    inversion: float = 1 / 5


THRESHOLDS = Thresholds()
MOST = 1 / 2


class Verdict(NamedTuple):
    value: Value
    reasons: list[str]


class Evidence:
    """What a corpus shows about the given verbs and pronouns. Each part is counted on demand."""

    def __init__(self, corpus: Corpus, seeds: Ids, pronouns: Ids) -> None:
        self.corpus, self.seeds, self.pronouns = corpus, seeds, pronouns

    @cached_property
    def verbs(self) -> Ids:
        """The seeds, and then the bootstrapped verbs."""
        return np.append(self.seeds, bootstrap(self.corpus, self.seeds, self.pronouns))

    @cached_property
    def order(self) -> Order:
        """Around the seeds alone, which are known to be finite verbs."""
        return word_order(self.corpus, self.seeds, self.pronouns)

    @cached_property
    def pronoun_inversion(self) -> Share:
        """Of the given pronouns alone, which are known to be subjects, around all the verbs."""
        # A conjunction among the bootstrapped words would make "that I" look like inversion.
        finite = after_opening(self.corpus, self.pronouns, self.verbs)
        return inversion(self.corpus, np.append(self.seeds, finite), self.pronouns)

    @cached_property
    def entropy(self) -> EntropyTest:
        return entropy_test(self.corpus, self.verbs)

    def verdict(self, margin: float = CLEAR, limits: Thresholds = THRESHOLDS) -> Verdict:
        """A V2 verb is neither last nor first, and its subject follows it when a topic precedes."""
        order = self.order
        final = order.final.above(limits.final, margin)
        reasons = [_told(_FINAL, final, order.final, limits.final)]
        if final:
            return Verdict("not-v2", reasons)

        first = order.first.above(MOST, margin)
        reasons.append(_told(_FIRST, first, order.first, MOST))
        if first:
            return Verdict("not-v2", reasons)

        pronouns = self.pronoun_inversion
        if inverts := pronouns.above(MOST, margin):
            reasons.append(_told(_PRONOUNS, inverts, pronouns, MOST))
        else:
            inverts = self._subjects_invert(margin, limits, reasons)
        answer = all_of(negated(final), negated(first), inverts)
        return Verdict("undecided" if answer is None else "v2" if answer else "not-v2", reasons)

    def _subjects_invert(self, margin: float, limits: Thresholds, reasons: list[str]) -> Answer:
        subjects, pronouns = self.order.inversion, self.pronoun_inversion
        inverts = subjects.above(limits.inversion, margin)
        reasons.append(_told(_SUBJECTS, inverts, subjects, limits.inversion))
        if inverts is None:
            inverts = pronouns.above(limits.inversion, margin)
            reasons.append(_told(_PRONOUNS, inverts, pronouns, limits.inversion))
            if inverts is not None and subjects.above(limits.inversion, 0) == (not inverts):
                reasons.append("These two counts point different ways.")
                inverts = None
        # Free word order inverts too. It shows in verbs that often come first, but so does the
        # dropped topic of spoken German, and the paper's test tells the two apart.
        often_first = self.order.first.above(limits.often_first, margin)
        if inverts is False or often_first is False:
            return inverts
        sides = self.entropy.corrected
        left_higher = sides.left_higher(margin) if sides else None
        reasons.append(
            f"The verb {'is' if often_first else 'may be'} first in over {limits.often_first:.0%},"
            f" as under free word order, so entropy is asked too: {_ENTROPY[left_higher]}"
            + (f" ({sides.difference.value:+.2f} bits)." if sides else ".")
        )
        return all_of(inverts, either(negated(often_first), left_higher))

    def settled(self) -> Value:
        """The verdict if more text is unlikely to change it, and otherwise `undecided`."""
        sure = self.verdict(SURE).value
        return sure if sure == "undecided" or sure == self.verdict().value else "undecided"


class _Wording(NamedTuple):
    counted: str
    above: str
    below: str


_FINAL = _Wording("Given verbs that end a statement", "verb-final", "not verb-final")
_FIRST = _Wording(
    "Statements that open with the verb, not with subject + verb",
    "subjects are dropped, or the verb comes first",
    "something precedes the verb",
)
_SUBJECTS = _Wording(
    "Subjects that follow the verb when something else is first", "inversion", "no inversion"
)
_PRONOUNS = _SUBJECTS._replace(counted=_SUBJECTS.counted.replace("Subjects", "Given pronouns"))
_ENTROPY = {
    True: "it is higher on the left, as under V2",
    False: "it is higher on the right, against V2",
    None: "it does not tell",
}


def _told(wording: _Wording, answer: Answer, share: Share, threshold: float) -> str:
    if answer is None:
        finding = "too few" if share.cases < MIN_CASES else f"too near {threshold:.0%}"
        return f"{wording.counted}: {share}, {finding} to tell."
    side, finding = ("over", wording.above) if answer else ("under", wording.below)
    return f"{wording.counted}: {share}, {side} {threshold:.0%}: {finding}."
