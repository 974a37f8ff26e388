"""Where the verb and its subject stand in statements, counted from the bare text."""

from typing import NamedTuple

import numpy as np

from domain.corpus.core import EDGE, FIRST_WORD, Corpus, Ids
from domain.corpus.estimates import Share

OPENERS = 5
MIN_OPENINGS = 3


class Order(NamedTuple):
    """Three shares. Questions are left out, since they invert in many languages without V2.

    final: of the verbs, those that end a statement.
    first: of the statements that open with a verb or with subject + verb, those with the verb
        first and no pronoun after it.
    inversion: of the subjects that are beside a verb when something else comes first, those that
        follow it: "today have I ..." against "today I have ...".
    openers: the words that served as subjects beside the given pronouns.
    """

    final: Share
    first: Share
    inversion: Share
    openers: Ids


def word_order(corpus: Corpus, verbs: Ids, pronouns: Ids) -> Order:
    tokens, is_verb = corpus.tokens, corpus.among(verbs)
    places = _in_statements(corpus, verbs)
    before, after = tokens[places - 1], tokens[places + 1]

    # Prose has little "I" or "you". Its "it", "there" and "he" show by opening statements.
    opening = before[(tokens[places - 2] == EDGE) & (before >= FIRST_WORD) & ~is_verb[before]]
    words, counts = np.unique(opening, return_counts=True)
    best = np.argsort(-counts, kind="stable")[:OPENERS]
    openers = words[best[counts[best] >= MIN_OPENINGS]]
    subjects = np.append(pronouns, openers)

    verb_first = int(((before == EDGE) & ~corpus.among(pronouns)[after]).sum())
    subject_first = int(corpus.among(subjects)[opening].sum())

    return Order(
        Share(int((after == EDGE).sum()), len(places)),
        Share(verb_first, verb_first + subject_first),
        inversion(corpus, verbs, subjects),
        openers,
    )


def inversion(corpus: Corpus, verbs: Ids, subjects: Ids) -> Share:
    """Statements with "X verb subject", among those with that or "X subject verb"."""
    tokens, is_verb = corpus.tokens, corpus.among(verbs)
    places = _in_statements(corpus, subjects)
    # Later subjects are mostly in subordinate clauses, where V2 languages do not invert either.
    places = places[np.diff(corpus.utterance_at(places), prepend=-1) > 0]
    left, right = tokens[places - 1], tokens[places + 1]
    # A subject that ends the statement may be there for focus, as in Spanish "lo hago yo".
    inverted = int((is_verb[left] & (tokens[places - 2] >= FIRST_WORD) & (right != EDGE)).sum())
    upright = int((is_verb[right] & (left >= FIRST_WORD) & ~is_verb[left]).sum())
    return Share(inverted, inverted + upright)


def after_opening(corpus: Corpus, subjects: Ids, words: Ids) -> Ids:
    """Those words that recur just after a subject that opens a statement: a finite verb's place."""
    places = _in_statements(corpus, subjects)
    following = corpus.tokens[places[corpus.tokens[places - 1] == EDGE] + 1]
    return words[np.bincount(following, minlength=len(corpus.words))[words] >= 2]


def _in_statements(corpus: Corpus, words: Ids) -> Ids:
    places = corpus.places(words)
    return places[~corpus.questions[corpus.utterance_at(places)]]
