import numpy as np
import pytest
from scipy import stats

from domain import InputError
from domain.corpus import CliticAnalysis, Corpus, read_corpus
from domain.corpus.estimates import Share


def invented():
    """ka and ke stand before the verb; mo and mu three words after it; zi does either."""
    random = np.random.default_rng(0)

    def word(kind, choices):
        return f"{kind}{random.integers(choices)}"

    def line(pronoun, clitic):
        before = [word("a", 16), word("a", 16)]
        if clitic:
            return [*before, word("a", 16), pronoun, word("v", 2), word("b", 8), word("b", 16)]
        return [word("v", 2), word("a", 4), word("p", 1), pronoun, word("b", 16), *before]

    kinds = [("ka", 1), ("ke", 1), ("mo", 0), ("mu", 0), ("zi", 1), ("zi", 0)]
    return Corpus.of(" ".join(line(*kind)) for kind in kinds for _ in range(300))


@pytest.fixture(scope="module")
def analysis():
    return CliticAnalysis(invented(), "ka ke mo mu zi", verb_list="v0 v1")


def test_profiles_are_the_entropies_of_the_frames(analysis):
    assert analysis.profiles[0] == pytest.approx([4, 4, 4, 1, 3, 4], abs=0.08)
    assert analysis.profiles[2] == pytest.approx([1, 2, 0, 4, 4, 4], abs=0.08)
    expected = stats.pearsonr(*analysis.profiles[[0, 2]]).statistic
    assert analysis.correlations[0, 2] == pytest.approx(expected)


def test_pairs_clusters_and_stickiness(analysis):
    assert analysis.pairs == [("ka", "ke"), ("mo", "mu")]
    assert analysis.clusters[:2] == [["ka", "ke"], ["mo", "mu"]]
    assert analysis.stickiness["zi"] == (Share(300, 600), pytest.approx(1 / 3))
    assert [analysis.stickiness[word].reading for word in ("ka", "mo")] == ["clitic", "free"]
    assert len(CliticAnalysis(analysis.corpus, "ka ke mo mu", "v0", clusters=1).clusters) == 1


def test_an_ambiguous_pronoun_is_a_mixture(analysis):
    (fit,) = analysis.best_mixtures()
    assert (fit.pronoun, fit.first[0], fit.second[0]) == ("zi", "k", "m")
    assert 0.4 < fit.weight < 0.7
    assert fit.correlation > fit.alone + 0.2


def test_bootstrapping_finds_the_other_verb(analysis):
    found = CliticAnalysis(analysis.corpus, "ka mo", "v0")
    assert found.corpus.spelled(found.verbs[:2]) == ["v0", "v1"]


def test_what_cannot_be_compared(analysis):
    with pytest.raises(InputError, match=r"two pronouns.*'ko' never occurs"):
        CliticAnalysis(analysis.corpus, "ka ko", "v0")
    with pytest.raises(InputError, match="Stickiness needs verbs"):
        CliticAnalysis(analysis.corpus, "ka mo")
    with pytest.raises(InputError, match="Did you mean 'zi'"):
        analysis.mixture("zii", "ka", "mo")


def test_french_pronouns_pair_up(shared_data):
    found = CliticAnalysis(read_corpus(shared_data / "corpora/fra.cds.txt"), language="fr")
    assert found.pairs == [("je", "tu"), ("me", "te"), ("moi", "toi")]
    readings = [found.stickiness[word].reading for pair in found.pairs for word in pair]
    assert readings == ["clitic"] * 4 + ["free"] * 2


def test_french_clitics_are_stickier(shared_data):
    corpus = read_corpus(shared_data / "transcripts/fr_parisstories-ud-test.conllu", tags=True)
    found = CliticAnalysis(corpus, language="fr")
    sticky = {word: each.share.value for word, each in found.stickiness.items()}
    assert found.verb_source == "tagged"
    assert min(sticky[w] for w in ("je", "tu", "me", "te")) > max(sticky["moi"], sticky["toi"])
