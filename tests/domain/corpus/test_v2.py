import math
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from benchmarks import corpus_verdicts
from domain import InputError, load_domain
from domain.corpus import Corpus, V2Analysis, generate_speech
from domain.corpus.entropy import entropy_test
from domain.corpus.estimates import Share
from domain.corpus.generated import LEXICON, PRONOUNS, SEED_VERBS
from domain.corpus.lexicons import LEXICONS
from domain.corpus.order import word_order
from domain.corpus.v2 import v2_words


def analysed(grammar, utterances=3000):
    speech = generate_speech(load_domain("sn16"), grammar, utterances)
    return V2Analysis(Corpus.of(speech), SEED_VERBS, PRONOUNS)


def chao_shen(words):
    counts, n = Counter(words).values(), len(words)
    coverage = 1 - min(sum(count == 1 for count in counts), n - 1) / n
    shares = [coverage * count / n for count in counts]
    return -sum(p * math.log2(p) / (1 - (1 - p) ** n) for p in shares)


def test_entropies_against_their_definitions():
    random = np.random.default_rng(1)
    lines = [[f"l{random.zipf(2)}", "uvv"[n % 3], f"r{random.integers(4)}"] for n in range(200)]

    def direct(rows, side):
        by_verb = [[row[side] for row in rows if row[1] == verb] for verb in "uv"]
        plain = sum(len(w) * stats.entropy(list(Counter(w).values()), base=2) for w in by_verb)
        return np.array([plain / len(rows), np.mean([chao_shen(w) for w in by_verb])])

    corpus = Corpus.of(map(" ".join, lines))
    test = entropy_test(corpus, corpus.ids_of("vu"))
    assert [sides.left.value for sides in test] == pytest.approx(direct(lines, 0))
    assert [sides.right.value for sides in test] == pytest.approx(direct(lines, 2))
    without = [lines[:n] + lines[n + 10 :] for n in range(0, 200, 10)]
    differences = np.array([direct(rows, 0) - direct(rows, 2) for rows in without])
    errors = np.sqrt(19 / 20 * ((differences - differences.mean(0)) ** 2).sum(0))
    assert [sides.difference.error for sides in test] == pytest.approx(errors)


def test_the_interval_covers_the_true_difference():
    random, covered = np.random.default_rng(2), 0
    left, right = np.array([4, 2, 1, 1]) / 8, np.array([3, 1]) / 4
    truth = 1.75 - stats.entropy(right, base=2)
    for _ in range(200):
        pairs = zip(random.choice(4, 400, p=left), random.choice(2, 400, p=right), strict=True)
        corpus = Corpus.of(f"{a} v {b}" for a, b in pairs)
        low, high = entropy_test(corpus, corpus.ids_of("v")).corrected.difference.interval
        covered += low < truth < high
    assert 180 <= covered <= 198


def test_a_share_has_wilsons_interval():
    expected = stats.binomtest(7, 30).proportion_ci(method="wilson")
    assert Share(7, 30).interval() == pytest.approx(expected, abs=1e-4)
    assert [Share(7, 30).above(t, 1.96) for t in (0.11, 0.12, 0.4, 0.42)] == [
        True,
        None,
        None,
        False,
    ]
    assert Share(9, 9).above(0.2, 1) is None


def test_word_order_counts():
    corpus = Corpus.of(
        [
            *["it has rained"] * 3,
            "now has it rained",  # Inverted.
            "now has I sung and I has danced",  # Inverted; only the first subject counts.
            "and I has sung",  # Upright.
            "why has I sung ?",
            "xxx has I sung",
            "that has I",
            "has rained",  # First.
            "has I sung",
            "rain it has",  # Upright, and final.
        ]
    )
    order = word_order(corpus, corpus.ids_of(["has"]), corpus.ids_of(["i"]))
    assert corpus.spelled(order.openers) == ["it"]
    assert order[:3] == (Share(1, 12), Share(1, 4), Share(2, 4))


@pytest.mark.parametrize("grammar", range(16))
def test_the_verdict_finds_the_parameter_of_every_grammar(grammar):
    truth = "v2" if "+V2" in load_domain("sn16").describe(grammar) else "not-v2"
    assert analysed(grammar).verdict == truth


def test_the_other_figures_on_generated_speech():
    german, english = analysed("0010"), analysed("0100")
    finite = set(f"{LEXICON['finite']} {LEXICON['Aux']}".split())
    assert len(german.bootstrapped) == 15
    assert set(german.bootstrapped) <= finite - set(german.seeds)
    verbs, pronouns = {*german.seeds, *german.bootstrapped}, PRONOUNS.lower().split()
    pairs = [pair for n in range(3000) for pair in pairwise(german.corpus.text(n).split())]
    left = sum(a in pronouns and b in verbs for a, b in pairs)
    right = sum(a in verbs and b in pronouns for a, b in pairs)
    assert german.pronoun_ratio == right / left > 1
    assert english.pronoun_ratio == 0
    assert german.window_tally("corrected")[1] == "v2"
    assert english.window_tally("corrected")[1] == "not-v2"
    assert analysed("0010", 2999).window_tally("corrected")[1] == "undecided"


def test_enough_is_the_first_look_that_settles():
    speech = generate_speech(load_domain("sn16"), "0010", 500)
    analysis = V2Analysis(Corpus.of(["oh dear"] * 700 + speech), SEED_VERBS, PRONOUNS)
    assert analysis.enough == (800, "v2")


def test_no_verdict_from_nothing():
    analysis = V2Analysis(Corpus.of(["oh dear"] * 500 + ["now can I go"]), "can,wil", "I")
    assert analysis.verdict == "undecided"
    assert analysis.enough.utterances is None
    assert analysis.entropy == (None, None)
    assert "'wil' never occurs" in analysis.warnings[0]
    with pytest.raises(InputError, match="None of the seed verbs occurs"):
        V2Analysis(analysis.corpus, language="de")
    with pytest.raises(InputError, match="too small to judge: it has 99"):
        V2Analysis(analysis.corpus[:99], "can", "I")


def test_renaming_the_words_changes_nothing():
    def renamed(text):
        return text.lower().translate({code: code + 0x3CF for code in range(97, 123)})

    speech = generate_speech(load_domain("sn16"), "0110", 600)
    other = V2Analysis(Corpus.of(map(renamed, speech)), renamed(SEED_VERBS), renamed(PRONOUNS))
    assert other.reasons == analysed("0110", 600).reasons


def test_every_built_in_list_is_well_formed():
    for each in LEXICONS:
        assert len(v2_words(None, None, each.name)[0]) == 5


def test_verdicts_on_real_text_and_the_table_in_the_docs(shared_data):
    samples = corpus_verdicts.samples_in(shared_data / "corpora")
    marks = Counter(sample.mark(sample.analysis.verdict) for sample in samples)
    assert marks["right"] >= 0.9 * len(samples)
    assert marks["wrong"] <= 0.03 * len(samples)
    docs = Path(__file__).parents[3] / "docs" / "corpus.md"
    assert corpus_verdicts.table(samples) in docs.read_text("utf-8")
