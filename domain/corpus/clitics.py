"""Kapur & Clark's tests for clitics: entropy profiles, their clusters, and stickiness."""

from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from domain.corpus.core import FIRST_WORD, Corpus, Ids
from domain.corpus.entropy import Floats, entropy
from domain.corpus.estimates import Share
from domain.corpus.lexicons import Words, absent, given_words, lexicon
from domain.corpus.v2 import check_size
from domain.corpus.verbs import bootstrap_further
from domain.inputs.errors import InputError, unknown
from domain.inputs.options import Option

OFFSETS = (-3, -2, -1, 1, 2, 3)
MAX_PRONOUNS = 40
MAX_SEEDS = 200
RARE = 30
ALIKE = 0.8
"""Clusters are joined while the mean correlation between them is at least this."""


class Stickiness(NamedTuple):
    """Of the verbs within three words of a pronoun, those next to it. `chance`: of all words."""

    share: Share
    chance: float

    @property
    def reading(self) -> str:
        """`clitic` clearly above chance; `free` at most at chance, and clearly under a half."""
        if self.share.above(self.chance, 1.96):
            return "clitic"
        loose = self.share.above(0.5, 1.96) is False and not self.share.above(self.chance, 0)
        return "free" if loose else "unclear"


class Mixture(NamedTuple):
    """The profile of `pronoun` as `weight` of `first` and the rest of `second`.

    `correlation` is the fit of the blend, and `alone` that of the better of the two by itself.
    """

    pronoun: str
    first: str
    second: str
    weight: float
    correlation: float
    alone: float


class CliticAnalysis:
    """How the pronouns of a corpus group, and which of them stick to verbs.

    Stickiness is counted against `verb_list` if given; or else the verbs that the transcript tags,
    if it was read with them; or else a hundred that are bootstrapped from the seed `verbs`.
    `language` supplies pronouns and seeds. `clusters` fixes how many clusters there are.
    """

    def __init__(
        self,
        corpus: Corpus,
        pronouns: Words | None = None,
        verbs: Words | None = None,
        language: str | None = None,
        verb_list: Words | None = None,
        clusters: int | None = None,
    ) -> None:
        self.corpus = corpus
        given, seeds = clitic_words(pronouns, verbs, language)
        check_size(corpus)
        self.warnings = absent(corpus, "pronoun", given)
        self.pronouns: list[str] = []
        self.counts: list[int] = []
        self._around: list[Ids] = []
        profiles = []
        for pronoun in corpus.ids_of(given).tolist():
            word, places = corpus.words[pronoun], corpus.places(pronoun)
            around = np.stack([corpus.neighbours(places, offset) for offset in OFFSETS])
            profile = [entropy(np.bincount(row)[FIRST_WORD:]) for row in around]
            if np.ptp(profile) < 1e-9:
                self.warnings.append(
                    f"{word!r} has a flat profile ({len(places):,} cases): left out."
                )
                continue
            if len(places) < RARE:
                self.warnings.append(
                    f"{word!r} occurs only {len(places)} times: read it with care."
                )
            self.pronouns.append(word)
            self.counts.append(len(places))
            self._around.append(around)
            profiles.append(profile)
        if len(profiles) < 2:
            raise InputError(" ".join(["It takes two pronouns to compare.", *self.warnings]))
        self.profiles: Floats = np.array(profiles)
        """For each pronoun, the entropy in bits of the word at each of `OFFSETS`."""
        self.correlations: Floats = np.asarray(np.corrcoef(self.profiles))
        limits = Option(1, at_least=1, at_most=len(profiles))
        self._cluster_count = None if clusters is None else limits.check("clusters", clusters)
        self.verb_source, self.verbs = self._verbs(verb_list, seeds, corpus.ids_of(given))

    def _verbs(self, listed: Words | None, seeds: list[str], pronouns: Ids) -> tuple[str, Ids]:
        corpus = self.corpus
        if listed is not None:
            words = given_words("listed verbs", listed)
            self.warnings += absent(corpus, "listed verb", words)
            return "given", corpus.ids_of(words)
        if len(tagged := corpus.ids_of(sorted(corpus.tagged_verbs))):
            return "tagged", tagged
        if not seeds:
            raise InputError(
                f"Stickiness needs verbs, and {corpus.name} has no tags for them. "
                "Give --verbs to bootstrap from, --language or --verb-list."
            )
        self.warnings += absent(corpus, "seed verb", seeds)
        known = corpus.ids_of(seeds)
        return "bootstrapped", np.append(known, bootstrap_further(corpus, known, pronouns))

    @cached_property
    def stickiness(self) -> dict[str, Stickiness]:
        is_verb, beside = self.corpus.among(self.verbs), np.abs(OFFSETS) == 1
        found = {}
        for pronoun, around in zip(self.pronouns, self._around, strict=True):
            verbs, words = is_verb[around].sum(1), (around >= FIRST_WORD).sum(1)
            share = Share(int(verbs[beside].sum()), int(verbs.sum()))
            found[pronoun] = Stickiness(share, float(words[beside].sum() / words.sum()))
        return found

    @cached_property
    def nearest(self) -> dict[str, str]:
        """For each pronoun, the other whose profile correlates best with its own."""
        others = (self.correlations - 3 * np.eye(len(self.pronouns))).argmax(1)
        return {word: self.pronouns[n] for word, n in zip(self.pronouns, others, strict=True)}

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The pronouns that are each other's nearest, which is the paper's criterion."""
        near = self.nearest
        return [(a, b) for a, b in combinations(self.pronouns, 2) if near[a] == b and near[b] == a]

    @cached_property
    def tree(self) -> Floats:
        """SciPy's average linkage, at the distance 1 − r."""
        from scipy.cluster.hierarchy import linkage

        return np.asarray(linkage(self.profiles, "average", "correlation")).clip(0)

    @property
    def clusters(self) -> list[list[str]]:
        from scipy.cluster.hierarchy import fcluster

        cut = (self._cluster_count, "maxclust") if self._cluster_count else (1 - ALIKE, "distance")
        found: dict[int, list[str]] = {}
        for word, label in zip(self.pronouns, fcluster(self.tree, *cut), strict=True):
            found.setdefault(label, []).append(word)
        return list(found.values())

    def mixture(self, pronoun: str, first: str, second: str) -> Mixture:
        """The blend of two profiles, in steps of 1%, that correlates best with a third."""
        names = given_words("pronouns of a mixture", [pronoun, first, second])
        if len(names) != 3:
            raise InputError("A mixture takes three different pronouns.")
        for name in names:
            if name not in self.pronouns:
                raise unknown("pronoun", name, self.pronouns)
        places = [self.pronouns.index(name) for name in names]
        rows, alone = self.profiles[places], self.correlations[places[0], places[1:]].max()
        target, a, b = rows - rows.mean(1, keepdims=True)
        weights = np.linspace(0, 1, 101)
        blends = np.outer(weights, a) + np.outer(1 - weights, b)
        lengths = np.linalg.norm(target) * np.linalg.norm(blends, axis=1)
        fits = blends @ target / np.maximum(lengths, 1e-12)
        best = int(fits.round(9).argmax())
        return Mixture(names[0], names[1], names[2], best / 100, float(fits[best]), float(alone))

    def best_mixtures(self) -> list[Mixture]:
        """The two others that fit each pronoun best, for those that have no partner in `pairs`."""
        paired = {word for pair in self.pairs for word in pair}
        found = []
        for word in self.pronouns:
            others = [other for other in self.pronouns if other != word]
            if word not in paired and len(others) > 1:
                fits = (self.mixture(word, *two) for two in combinations(others, 2))
                found.append(max(fits, key=lambda fit: round(fit.correlation, 9)))
        return found

    def rows(self) -> list[dict[str, Any]]:
        """One row for each pronoun, as plain values."""
        cluster = {word: n for n, words in enumerate(self.clusters, 1) for word in words}
        return [
            {
                "pronoun": word,
                "count": count,
                "profile": profile,
                "nearest": self.nearest[word],
                "correlation": float(row[self.pronouns.index(self.nearest[word])]),
                "cluster": cluster[word],
                "stickiness": sticky.share.value,
                "interval": sticky.share.interval(),
                "verbs_nearby": sticky.share.cases,
                "chance": sticky.chance,
                "reading": sticky.reading,
            }
            for (word, sticky), count, profile, row in zip(
                self.stickiness.items(),
                self.counts,
                self.profiles.tolist(),
                self.correlations,
                strict=True,
            )
        ]

    def summary(self, mixtures: list[Mixture] | None = None) -> dict[str, Any]:
        """Everything, as plain values."""
        return {
            "warnings": self.warnings,
            "corpus": self.corpus.summary(),
            "offsets": OFFSETS,
            "pronouns": self.rows(),
            "correlations": self.correlations.tolist(),
            "pairs": self.pairs,
            "clusters": self.clusters,
            "mixtures": [each._asdict() for each in mixtures or self.best_mixtures()],
            "verb_source": self.verb_source,
            "verbs": self.corpus.spelled(self.verbs),
        }


def clitic_words(
    pronouns: Words | None, verbs: Words | None, language: str | None
) -> tuple[list[str], list[str]]:
    """The pronouns and any seed verbs, checked."""
    if language is not None:
        built_in = lexicon(language)
        pronouns = built_in.pronouns if pronouns is None else pronouns
        verbs = built_in.verbs if verbs is None else verbs
    if pronouns is None:
        raise InputError("Give --pronouns to compare, or --language.")
    given = given_words("pronouns", pronouns)
    if len(given) > MAX_PRONOUNS:
        raise InputError(f"At most {MAX_PRONOUNS} pronouns can be compared, not {len(given):,}.")
    seeds = [] if verbs is None else given_words("verbs", verbs)
    if len(seeds) > MAX_SEEDS:
        raise InputError(f"Give at most {MAX_SEEDS} seed verbs. A full list goes in --verb-list.")
    return given, seeds
