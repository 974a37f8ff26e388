"""The verbs, against the domain's own text, and on every engine."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain import InputError, load_domain
from population import simulate
from population.learners import (
    NO_TREELETS,
    TLA,
    UNSET,
    VL,
    Learner,
    option,
    per_grammar,
    table,
    treelets_from,
    with_treelets,
)


@given(st.integers(0, 48_076))
def test_a_child_sees_the_words_of_a_sentence(sentence):
    child = colag_child()
    illocution, *forms = load_domain("colag").sentences[sentence].split()
    words = [form.split("[")[0] for form in forms]
    assert (child.illocution(sentence), child.length(sentence)) == (illocution, len(words))
    assert [child.word_at(sentence, place) for place in range(-len(words), len(words))] == words * 2
    assert [child.position(sentence, word) for word in words] == list(map(words.index, words))
    assert child.has_word(sentence, "Aux") == ("Aux" in words)
    marked = [child.feature_at(sentence, place, "+WH") for place in range(len(words))]
    assert marked == ["[+WH]" in form for form in forms]
    assert child.has_feature(sentence, "+WA") == any("[+WA]" in form for form in forms)


@cache
def colag_child():
    return TLA().child("colag")


def test_a_word_that_cannot_be_meant_is_an_error():
    child, sentence = TLA().child(), load_domain("sn16").sentence_id("S V")
    assert child.illocution(sentence) == "DEC"
    with pytest.raises(ValueError, match="has Verb; they have Adv Aux O1 O2 S V"):
        child.has_word(sentence, "Verb")
    with pytest.raises(ValueError, match="ask has_word"):
        child.position(sentence, "O1")
    with pytest.raises(IndexError, match="no word at position 2"):
        child.word_at(sentence, 2)


@pytest.mark.parametrize("name", ["sn16", "synthetic:parameters=20"])
def test_the_treelets_of_a_sentence_are_the_domains(name):
    child, domain = TLA().child(name), load_domain(name)
    for sentence in range(100):
        parses = [treelets_from(values, used) for used, values in domain.parses_of(sentence)]
        assert list(map(child.treelets_of, child.parses_of(sentence))) == parses
        assert child.shared_treelets(sentence) == tuple(domain.evidence[:, sentence])
        assert not child.parses(UNSET, sentence)


def test_a_child_is_tried_by_hand():
    child = VL(rate=0.5).child(seed=1)
    assert repr(child) == "<VL child: holds g????, weights=[0.5, 0.5, 0.5, 0.5]>"
    child.listen("S V O1")
    assert set(child.weights) <= {0.25, 0.75}
    with pytest.raises(InputError, match="Did you mean 'S V O1'"):
        child.listen("S V O")
    with pytest.raises(InputError, match=r"TLA\(\).child\(\) makes one"):
        TLA().listen(0)


class Cues(Learner):
    """Sets parameters by word order, with a word for an option and tables of 2 and 3 dimensions."""

    verb = option("V")

    @table
    def order(self, domain):
        return np.arange(24, dtype=np.uint8).reshape(2, 3, 4) * 10

    @table
    def sides(self, domain):
        return [["S", "O1"], ["Adv", "Aux"]]

    def listen(self, sentence):
        if self.illocution(sentence) == "Q" or self.word_at(sentence, 0) in {"Adv", "O2"}:
            self.grammar = self.flip(self.grammar, self.order[1, -1, 3] * 2 // 230)
        for row in range(len(self.sides)):
            word = self.sides[row][self.length(sentence) % 2]
            if self.has_word(sentence, word) and self.has_word(sentence, self.verb):
                before = self.position(sentence, word) < self.position(sentence, self.verb)
                self.grammar = self.with_value(self.grammar, self.order[0][0, row] // 10, before)


class WithFeatures(Cues):
    def listen(self, sentence):
        if self.has_feature(sentence, "+WH") and not self.feature_at(sentence, 0, "+WH"):
            Cues.listen(self, sentence)


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        (Cues(), {"domain": "gw8", "target": "german"}),
        (WithFeatures(verb="Verb"), {"domain": "colag", "target": "japanese", "noise": 0.1}),
    ],
)
def test_words_and_tables_are_the_same_on_every_engine(learner, options):
    options = options | {"size": 800, "seed": 1, "max_inputs": 12}
    mesa, compiled = (simulate(learner, engine=e, **options) for e in ("mesa", "compiled"))
    assert compiled.about.engine == "compiled"
    assert compiled.learners.equals(mesa.learners)
    assert (mesa.learners["grammar"].astype(str) != mesa.learners["start"].astype(str)).mean() > 0.3
    if options["domain"] == "gw8":
        exact = simulate(learner, engine="exact", **options)
        assert exact.shares.converged == pytest.approx(mesa.shares.converged, abs=0.06)


@pytest.mark.parametrize("values", [{1: 2}, 3, [[1], [1, 2]]])
def test_a_table_is_an_array(values):
    odd = type("Odd", (TLA,), {"mine": table(lambda self, domain: values)})
    with pytest.raises(InputError, match="table mine"):
        odd().child().mine  # noqa: B018


def test_a_table_cannot_be_written_to():
    with pytest.raises(TypeError):
        Cues().child().order[0][0][0] = 1


class SamplesGrammars(Learner):
    weights = per_grammar(0.0)

    def listen(self, sentence):
        self.grammar = self.sample(self.weights)


def test_sample_takes_no_list_of_another_length():
    with pytest.raises(ValueError, match="one probability for each parameter"):
        simulate(SamplesGrammars, size=16, seed=1)


class ComparesTreelets(Learner):
    def listen(self, sentence):
        shared = self.shared_treelets(sentence)
        if shared != NO_TREELETS and not self.parses(self.grammar, sentence):
            self.grammar = with_treelets(self.grammar, shared)
        elif shared == self.treelet(0, 1):
            self.grammar = self.random_grammar()


def test_collections_of_treelets_are_compared_in_compiled_code():
    compiled, mesa = (
        simulate(ComparesTreelets, size=64, max_inputs=30, seed=1, engine=engine)
        for engine in ("compiled", "mesa")
    )
    assert compiled.learners.equals(mesa.learners)
