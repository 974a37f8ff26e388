"""Synthetic domains, and Yang's five grammars."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain import InputError, Parse, Survey, irrelevance_strings, load_domain
from population import simulate


@given(
    st.integers(4, 8), st.integers(1, 4), st.sampled_from([0, 0.25, 0.5, 0.75]), st.integers(0, 99)
)
def test_the_options_mean_what_they_say(parameters, expressed, ambiguity, seed):
    domain = load_domain(f"synthetic:{parameters=},{expressed=},{ambiguity=},{seed=},frames=32")
    assert set(domain.language_sizes.tolist()) == {32}
    assert len(Survey(domain).equivalence_classes) == 2**parameters
    assert set(np.bitwise_count(domain.parses.used).tolist()) == {expressed}
    strings = irrelevance_strings(domain)
    heard = "".join(strings[each] for each in domain.language_ids(seed % domain.size))
    assert heard.count("0") + heard.count("1") == 32 * expressed * (1 - ambiguity)
    clear = [32 - heard[parameter::parameters].count("~") for parameter in range(parameters)]
    assert max(clear) - min(clear) <= 1


def test_trees_spell_their_sentence_and_use_its_parses():
    domain = load_domain("synthetic:parameters=48,ambiguity=0.5,frames=30")
    assert len(set(domain.sentences)) == len(domain.sentences)
    for number, sentence in enumerate(domain.sentences):
        trees = domain.trees(number)
        assert {tree.sentence() for tree in trees} == {sentence}
        assert sorted(Parse.of(t.all_treelets(), 48) for t in trees) == domain.parses_of(number)


def test_a_large_domain_has_no_table_and_pickles():
    domain = pickle.loads(pickle.dumps(load_domain("synthetic:parameters=30")))
    assert domain.size == 2**30
    assert len(domain.language("1" * 30)) == 120
    assert domain.trees(0)
    with pytest.raises(InputError, match="too many"):
        domain.licensing(0)


@pytest.mark.parametrize("learner", ["rc", "mc", "lac", "wstl", "sstl"])
def test_structural_learners_set_thirty_parameters(learner):
    result = simulate(
        learner, domain="synthetic:parameters=30", target="01" * 15, size=5, engine="mesa", seed=1
    )
    assert result.row()["converged"] == 1


def test_setting_one_parameter_a_sentence_is_the_coupon_collectors_problem():
    domain = "synthetic:parameters=6,expressed=1,ambiguity=0,frames=6"
    result = simulate("sstl", domain=domain, target="010011", engine="exact")
    assert result.row()["mean"] == pytest.approx(6 * sum(1 / n for n in range(1, 7)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("parameters=3", "expressed must be at most parameters"),
        ("parameters=49", "at most 48"),
        ("ambiguity=1", "below 1"),
        ("parameters=30,ambiguity=0.95", "frames=150"),
        ("parameters=30,expressed=16", "the limit is"),
        ("ambiguty=0.5", "Did you mean 'ambiguity'"),
    ],
)
def test_impossible_options(options, message):
    with pytest.raises(InputError, match=message):
        load_domain(f"synthetic:{options}")


def test_yangs_grammars_are_named_and_have_no_parameters():
    domain = load_domain("yang-dutch")
    licensing = {
        s: [domain.label(g) for g in domain.licensing(s)] for s in domain.language("dutch")
    }
    assert licensing == {
        "S V O": ["dutch", "hebrew", "english"],
        "X V S O": ["dutch", "hebrew", "irish"],
        "O V S": ["dutch", "hixkaryana"],
    }
    with pytest.raises(InputError, match="only named"):
        simulate("tla", domain=domain)
