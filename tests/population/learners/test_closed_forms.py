"""The learners from outside the 2002 paper, against closed forms and exact values."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from domain import InputError, domain_from_languages, load_domain
from population import PopulationModel, simulate
from population.learners import UNSET, any_parse, load_learner
from population.run import Run

LATER = ["psm:w=2,k=2", "reward-only-vl", "batch-vl", "any-parse", "edl:samples=2", "bayes"]
LATER += ["hybrid", "grammar-vl"]


def child_of(learner, domain, seed=0):
    return load_learner(learner).child(domain, seed=seed)


@pytest.mark.parametrize(
    ("learner", "mean", "score", "succeed"),
    [("any-parse", 40.02, 191, 1), ("tla", 181.59, 683, 0.4065)],
)
def test_colag_english_matches_the_exact_values(learner, mean, score, succeed):
    result = simulate(learner, "colag", target="english", success="superset", size=61_440, seed=1)
    assert result.about.engine == "compiled"
    assert result.mean.value == pytest.approx(mean, rel=0.02)
    assert result.score().value == pytest.approx(score, rel=0.04)
    assert result.shares.converged == pytest.approx(succeed, abs=0.006)
    assert result.shares.unfinished == 0


def test_psm_by_default_succeeds_on_every_language_of_sn16():
    learners = simulate("psm", size=32_000, seed=2).learners
    right = learners["status"] == "converged"
    assert right.mean() > 0.999
    assert right.groupby(learners["target"], observed=True).mean().min() > 0.99


@pytest.mark.parametrize(("w", "k", "share"), [(8, 4, 0.1), (3, 5, 0.3), (1, 2, 0.2)])
def test_psm_misses_a_rare_trigger_as_often_as_the_binomial_says(w, k, share):
    result = simulate(
        f"psm:w={w},k={k},groups=null",
        target="0101",
        input=f"trigger:parameter=null,share={share}",
        size=20_000,
        seed=3,
    )
    missed = (result.learners["grammar"].astype(str).str[-1] == "0").mean()
    assert missed == pytest.approx(binom.cdf((k - 1) // 2, k, 1 - (1 - share) ** w), abs=0.012)
    assert result.score().value is None  # Those that are wrong stay in the denominator.


def test_psm_draws_every_even_division_into_groups_equally_often():
    divisions = Counter()
    for lots in product(*map(range, (1, 2, 3, 4))):
        child = child_of("psm", "sn16")
        child.choose = lambda count, lots=lots: lots[count - 1]
        child.begin()
        divisions[tuple(child.group_of)] += 1
    assert divisions == {each: 4 for each in product((0, 1), repeat=4) if sum(each) == 2}


def test_psm_with_given_groups_and_phenomena_is_the_same_on_both_engines():
    learner = "psm:w=3,k=2,groups=V2/null,phenomena=+V2:^O1/+V2:^Adv V S/-V2:"
    options = {"size": 96, "seed": 1, "max_inputs": 60}
    mesa, compiled = (simulate(learner, engine=e, **options) for e in ("mesa", "compiled"))
    assert compiled.about.engine == "compiled"
    pd.testing.assert_frame_equal(mesa.learners, compiled.learners)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("groups=V2/specifer", "Did you mean 'specifier'"),
        ("groups=V2+null/v2", "names v2 twice"),
        ("groups=V2//null", "name is missing"),
        ("phenomena=+V2", "VALUE:WORDS"),
        ("phenomena=+V3:Adv", "Unknown sn16 value"),
        ("phenomena=V2=2:Adv", "0 or 1"),
        ("phenomena=+V2:^Adverb", "no sentence of sn16"),
        ("w=0", "w must be at least 1"),
    ],
)
def test_psm_refuses_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        Run(f"psm:{options}")


def test_two_competing_grammars_follow_the_closed_form():
    domain = domain_from_languages({"first": ("both", "a"), "second": ("both", "b")})
    fail_first, fail_second, rate, steps = 0.1, 0.3, 0.1, 25
    rng, weights = np.random.default_rng(1), []
    ids = [domain.sentence_id(each) for each in ("b", "a", "both")]
    for heard in rng.choice(ids, (1500, steps), p=[fail_first, fail_second, 0.6]).tolist():
        child = child_of(f"grammar-vl:rate={rate}", domain, rng.integers(1 << 62))
        for sentence in heard:
            child.listen(sentence)
        weights.append(child.grammar_weights[domain.grammar("first")])
    limit = fail_second / (fail_first + fail_second)
    expected = limit - (1 - rate * (fail_first + fail_second)) ** steps * (limit - 0.5)
    assert np.mean(weights) == pytest.approx(expected, abs=0.012)


def test_a_grown_grammar_vl_speaks_each_grammar_as_often_as_its_weight():
    child = child_of("grammar-vl", load_domain("yang-dutch"))
    child.grammar_weights = [0.4, 0.0, 0.1, 0.2, 0.3]
    spoken = np.bincount([child.adult_grammar() for _ in range(5000)]) / 5000
    assert spoken == pytest.approx(child.grammar_weights, abs=0.02)
    assert spoken[1] == 0


def test_a_batch_of_one_is_the_vl():
    options = {"size": 32, "seed": 4, "max_inputs": 200, "engine": "mesa"}
    batch, plain = (simulate(n, **options) for n in ("batch-vl:rate=0.5,batch=1", "vl:rate=0.5"))
    pd.testing.assert_frame_equal(batch.curve, plain.curve)


def test_edl_with_many_samples_finds_the_true_posterior():
    domain, weights = load_domain("sn16"), np.array([0.3, 0.6, 0.2, 0.5])
    child = child_of("edl:rate=1,samples=4000", domain)
    child.weights = weights.tolist()
    child.listen(domain.sentence_id("S V O1"))
    values = np.array([[int(bit) for bit in domain.bits(g)] for g in domain.licensing("S V O1")])
    prior = np.where(values, weights, 1 - weights).prod(axis=1)
    assert child.weights == pytest.approx(prior @ values / prior.sum(), abs=0.02)


@given(st.lists(st.integers(0, 107), min_size=1, max_size=8))
def test_bayes_holds_a_grammar_of_greatest_posterior(heard):
    domain = load_domain("sn16")
    child = child_of("bayes:noise=0.05", domain)
    posterior = np.ones(16)
    languages = [set(domain.language_ids(grammar).tolist()) for grammar in range(16)]
    for sentence in heard:
        child.listen(sentence)
        posterior *= [0.95 * (sentence in each) / len(each) + 0.05 / 108 for each in languages]
    posterior /= posterior.sum()
    assert posterior[child.hypothesis()] == pytest.approx(posterior.max())
    assert child.certainty() == pytest.approx(posterior.max())


def test_bayes_is_sure_of_a_language_that_two_grammars_share():
    domain = domain_from_languages({"one": ("a",), "twin": ("a",), "wide": ("a", "b")})
    options = {"target": "one", "success": "language", "size": 8, "seed": 1, "engine": "mesa"}
    result = simulate("bayes:confidence=0.9", domain, **options)
    # The odds are 2 to 1/2^n, which pass 9 to 1 at the third sentence.
    assert set(result.learners["inputs"]) == {3}
    assert result.shares.converged == 1


@pytest.mark.parametrize("learner", [each for each in LATER if each != "hybrid"])
def test_no_illegal_grammar_is_held_even_under_noise(learner, nested):
    model = PopulationModel(learner, nested, size=24, rng=1, noise=0.4, max_inputs=40)
    held = set()
    while model.running:
        model.step()
        held |= {agent.grammar for agent in model.learners}
        if "weights" not in vars(model.learners[0].mind):
            held |= {agent.mind.hypothesis() for agent in model.learners}
    assert len(held) > 2
    assert held <= {UNSET, *range(6)}


def test_psm_sets_no_value_that_makes_the_grammar_illegal(nested):
    domain = nested
    child = child_of("psm:w=3,k=1,m=1", domain)
    for sentence in ("a", "b", "c"):
        child.listen(domain.sentence_id(sentence))
    assert child.hypothesis() == 0b101


def test_psm_lets_what_it_hears_overrule_what_it_does_not():
    """Japanese shows +NS at once, but the +OPT that this entails only once TM is set."""
    options = {"target": "japanese", "size": 2, "seed": 1, "engine": "mesa", "max_inputs": 800}
    assert simulate("psm:w=100,m=1", "colag", **options).shares.converged == 1


def test_the_hybrid_holds_only_legal_grammars_of_colag():
    model = PopulationModel("hybrid", "colag", target="japanese", size=12, rng=1, max_inputs=60)
    while model.running:
        model.step()
        assert all(model.domain.legal[agent.mind.grammar] for agent in model.learners)


@pytest.mark.parametrize("learner", ["any-parse", "bayes", "grammar-vl"])
def test_learners_of_whole_grammars_need_a_list_and_no_parameters(learner):
    with pytest.raises(InputError, match="needs a table over all grammars"):
        Run(learner, "synthetic:parameters=30")
    options = {"target": "dutch", "size": 10, "seed": 1, "engine": "mesa", "max_inputs": 1000}
    assert simulate(learner, "yang-dutch", **options).shares.converged == 1


def test_any_parse_refuses_lists_that_are_too_long(monkeypatch):
    monkeypatch.setattr(any_parse, "MAX_LISTED", 10)
    with pytest.raises(InputError, match="the limit is 10"):
        Run("any-parse")


@pytest.mark.parametrize("learner", ["psm:w=20", "hybrid", "edl:samples=2,rate=0.5"])
def test_some_learn_thirty_parameters(learner):
    options = {"size": 2, "seed": 1, "engine": "mesa", "max_inputs": 5000}
    assert simulate(learner, "synthetic:parameters=30", **options).shares.converged == 1
