"""The whole V2 analysis of a corpus: our verdict, beside each of the paper's tests."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from domain.corpus.core import Corpus
from domain.corpus.entropy import EntropyTest, Sides, entropy_test
from domain.corpus.estimates import Share
from domain.corpus.lexicons import Words, absent, given_words, lexicon
from domain.corpus.verdict import SURE, Evidence, Value
from domain.inputs.errors import InputError

MIN_UTTERANCES = 100
MAX_GIVEN = 200
WINDOWS, WINDOW = 10, 300
"""The paper's ten windows of 300 utterances."""
LONG = 40
"""At more words than this on average, the utterances are likely to be paragraphs."""


def looks(limit: int) -> Iterator[int]:
    """The counts at which a listener takes stock: every 100 at first, then up to a fifth apart."""
    heard = 0
    while heard < limit:
        heard = min(heard + 100 * max(heard // 500, 1), limit)
        yield heard


def reading(sides: Sides | None) -> Value:
    """The paper's test: V2 if there is more entropy on the left of the verbs."""
    return _value(sides.left_higher(0) if sides else None)


def _value(answer: bool | None) -> Value:
    return "undecided" if answer is None else "v2" if answer else "not-v2"


class Stop(NamedTuple):
    """When a stopping rule first fired, if it did, and what it said then."""

    utterances: int | None
    verdict: Value


class V2Analysis:
    """Is this corpus verb-second? See `verdict` and `reasons`.

    verbs: a few frequent finite verbs, the seeds.
    pronouns: the first- and second-person subject pronouns.
    language: takes whichever of the two is not given from the built-in lists.
    """

    def __init__(
        self,
        corpus: Corpus,
        verbs: Words | None = None,
        pronouns: Words | None = None,
        language: str | None = None,
    ) -> None:
        self.corpus = corpus
        self.given_verbs, self.given_pronouns = v2_words(verbs, pronouns, language)
        check_size(corpus)
        self.warnings = [
            *absent(corpus, "seed verb", self.given_verbs),
            *absent(corpus, "pronoun", self.given_pronouns, needed=False),
        ]
        if corpus.word_count > LONG * len(corpus):
            self.warnings.append("The utterances are very long. Put one sentence on each line.")
        self.evidence = self.evidence_in(corpus)
        self.verdict, self.reasons = self.evidence.verdict()
        if not corpus.questions.any():
            self.reasons.append("No utterance has a question mark, so all count as statements.")

    def evidence_in(self, sample: Corpus) -> Evidence:
        """The evidence for someone who is given the same words and hears only this sample."""
        return Evidence(sample, sample.ids_of(self.given_verbs), sample.ids_of(self.given_pronouns))

    @property
    def seeds(self) -> list[str]:
        return self.corpus.spelled(self.evidence.seeds)

    @property
    def bootstrapped(self) -> list[str]:
        return self.corpus.spelled(self.evidence.verbs[len(self.evidence.seeds) :])

    @property
    def entropy(self) -> EntropyTest:
        return self.evidence.entropy

    @cached_property
    def windows(self) -> list[EntropyTest]:
        """The test in each of the first ten windows, as far as the corpus fills them."""
        ends = range(WINDOW, min(len(self.corpus), WINDOWS * WINDOW) + 1, WINDOW)
        return [entropy_test(self.corpus[end - WINDOW : end], self.evidence.verbs) for end in ends]

    def window_tally(self, estimator: str) -> tuple[Share, Value]:
        """The windows with less entropy on the left. V2 stands if they are fewer than half."""
        readings = [reading(getattr(window, estimator)) for window in self.windows]
        against = Share(readings.count("not-v2"), len(readings) - readings.count("undecided"))
        return against, _value(2 * against.hits < WINDOWS if against.cases == WINDOWS else None)

    @cached_property
    def pronoun_sides(self) -> tuple[int, int]:
        """How often a given pronoun is just left of a verb, and just right of one."""
        places = self.corpus.places(self.evidence.verbs)
        is_pronoun = self.corpus.among(self.evidence.pronouns)
        left, right = (int(is_pronoun[self.corpus.neighbours(places, n)].sum()) for n in (-1, 1))
        return left, right

    @property
    def pronoun_ratio(self) -> float | None:
        """Right to left. The paper expects 2 or more under V2, and 1/2 or less without."""
        left, right = self.pronoun_sides
        return right / left if left else None

    @cached_property
    def _listening(self) -> tuple[dict[int, Sides | None], Stop, Stop]:
        history: dict[int, Sides | None] = {}
        ours = papers = Stop(None, "undecided")
        last = 0
        for heard in looks(len(self.corpus)):
            # Far out, looks a fifth apart would cost several times the rest of the analysis.
            if heard > 20_000 and heard < min(2 * last, len(self.corpus)):
                continue
            whole, last = heard == len(self.corpus), heard
            evidence = self.evidence if whole else self.evidence_in(self.corpus[:heard])
            sides = history[heard] = evidence.entropy.corrected
            if not ours.utterances and (settled := evidence.settled()) != "undecided":
                ours = Stop(heard, settled)
            if not papers.utterances and sides and sides.left_higher(SURE) is not None:
                papers = Stop(heard, reading(sides))
        return history, ours, papers

    @property
    def history(self) -> dict[int, Sides | None]:
        """The corrected entropies after so many utterances, with verbs found from those alone."""
        return self._listening[0]

    @property
    def enough(self) -> Stop:
        """The first look at which the figures behind the verdict were clear of their errors."""
        return self._listening[1]

    @property
    def enough_for_entropy(self) -> Stop:
        """The same rule, applied to the difference in entropy alone."""
        return self._listening[2]

    def summary(self) -> dict[str, Any]:
        """Everything, as plain values."""
        order, (left, right) = self.evidence.order, self.pronoun_sides
        shares = {
            "verb_final": order.final,
            "verb_first": order.first,
            "inversion": order.inversion,
            "pronoun_inversion": self.evidence.pronoun_inversion,
        }
        return {
            "verdict": self.verdict,
            "reasons": self.reasons,
            "warnings": self.warnings,
            "corpus": self.corpus.summary(),
            "seeds": self.seeds,
            "bootstrapped": self.bootstrapped,
            "pronouns": self.corpus.spelled(self.evidence.pronouns),
            "openers": self.corpus.spelled(order.openers),
            "order": {
                name: {**share._asdict(), "share": share.value, "interval": share.interval()}
                for name, share in shares.items()
            },
            "entropy": _plain(self.entropy),
            "windows": [_plain(window) for window in self.windows],
            "window_verdicts": {name: self.window_tally(name)[1] for name in EntropyTest._fields},
            "pronoun_ratio": {"left": left, "right": right, "ratio": self.pronoun_ratio},
            "enough": self.enough._asdict(),
            "enough_for_entropy": self.enough_for_entropy._asdict(),
        }

    def __repr__(self) -> str:
        return f"<V2Analysis of {self.corpus.name}: {self.verdict}>"


def check_size(corpus: Corpus) -> None:
    if len(corpus) < MIN_UTTERANCES:
        raise InputError(
            f"{corpus.name} is too small to judge: it has {len(corpus):,} utterances to use. "
            f"It takes at least {MIN_UTTERANCES}, and usually about 3,000."
        )


def v2_words(
    verbs: Words | None, pronouns: Words | None, language: str | None
) -> tuple[list[str], list[str]]:
    """The seed verbs and subject pronouns, checked."""
    if language is not None:
        built_in = lexicon(language)
        verbs = built_in.verbs if verbs is None else verbs
        pronouns = built_in.subjects if pronouns is None else pronouns
    if verbs is None or pronouns is None:
        raise InputError(
            "Give --language, or both --verbs (about five frequent finite verbs) and --pronouns "
            '(the words for "I", "we" and "you").'
        )
    seeds, subjects = given_words("verbs", verbs), given_words("pronouns", pronouns)
    if max(len(seeds), len(subjects)) > MAX_GIVEN:
        raise InputError(f"The V2 test takes at most {MAX_GIVEN} verbs, and as many pronouns.")
    if both := set(seeds) & set(subjects):
        raise InputError(f"{min(both)!r} is given both as a verb and as a pronoun.")
    return seeds, subjects


def _plain(test: EntropyTest) -> dict[str, Any]:
    return {
        estimator: sides
        and {"verdict": reading(sides)}
        | {name: {"bits": b.value, "interval": b.interval} for name, b in sides._asdict().items()}
        for estimator, sides in test._asdict().items()
    }
