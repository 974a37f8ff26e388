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
        order, reasons = self.order, list[str]()

        def ask(wording: _Wording, share: Share, threshold: float) -> Answer:
            answer = share.above(threshold, margin)
            reasons.append(_told(wording, answer, share, threshold))
            return answer

        if final := ask(_FINAL, order.final, limits.final):
            return Verdict("not-v2", reasons)

        first = ask(_FIRST, order.first, MOST)
        subjects, pronouns = order.inversion, self.pronoun_inversion
        if pronouns.above(MOST, margin):
            inverts, mostly = ask(_PRONOUNS, pronouns, MOST), True
        elif subjects.above(MOST, margin) and pronouns.above(limits.inversion, 0) is not False:
            inverts, mostly = ask(_SUBJECTS, subjects, MOST), True
        elif first:
            return Verdict("not-v2", reasons)
        else:
            inverts, mostly = ask(_PRONOUNS, pronouns, limits.inversion), False
            # Openers need not be subjects, so they cannot outvote pronouns that do not invert.
            if inverts is not False:
                wider = ask(_SUBJECTS, subjects, limits.inversion)
                if wider is not None or subjects.above(limits.inversion, 0) is False:
                    inverts = wider

        # Free word order inverts too, and often has the verb first. So does spoken German, which
        # drops its topics. The paper's test tells the two apart.
        doubt = first if mostly else order.first.above(limits.often_first, margin)
        if inverts is not False and doubt is not False and (inverts or doubt):
            sides = self.entropy.corrected
            left_higher = sides.left_higher(margin) if sides else None
            reasons.append(
                f"The verb {'is' if doubt else 'may be'} first often enough for free word order, so"
                f" entropy is asked too: {_ENTROPY[left_higher]}"
                + (f" ({sides.difference.value:+.2f} bits)." if sides else ".")
            )
            inverts = all_of(inverts, either(negated(doubt), left_higher))
        answer = all_of(negated(final), inverts, mostly or negated(first))
        return Verdict("undecided" if answer is None else "v2" if answer else "not-v2", reasons)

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
    "the verb mostly comes first",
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
