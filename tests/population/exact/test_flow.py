"""The exact engine against published values and closed forms, and simulation against it."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from domain import Domain, InputError, Parameter, Parse
from domain.parameters import Parses
from population import Stage, simulate
from population.exact.anatomy import Anatomy
from population.learners import TLA, Learner, state

VALUES = [
    ("edbg", "uniform", 86, 16.0792, 0.25),
    ("tla-no-svc", "uniform", 116, 19.7568, 0.25),
    ("tla-no-greed", "uniform", 102, 19.8503, 0.25),
    ("tla", "uniform", 218, 23.7043, 0.29448),
    ("blind-guess", "uniform", 72, 16, 0),
    ("edbg", "length:base=0.5", 108, 20.2233, 0.25),
    ("tla-no-svc", "length:base=0.5", 174, 27.9674, 0.25),
    ("tla-no-greed", "length:base=0.5", 127, 24.7853, 0.25),
    ("tla", "length:base=0.5", 132, 23.5556, 0.29857),
    ("blind-guess", "length:base=0.5", 72, 16, 0),
]
every_value = pytest.mark.parametrize(("learner", "skew", "score", "mean", "trapped"), VALUES)


@every_value
def test_exact_values(learner, skew, score, mean, trapped):
    result = simulate(learner, engine="exact", input=skew)
    assert result.score().value == score
    assert result.mean.value == pytest.approx(mean, abs=1e-4)
    assert round(result.shares.trapped, 5) == trapped
    assert result.shares.unfinished == 0


@every_value
def test_simulation_is_within_sampling_error(learner, skew, score, mean, trapped):
    result = simulate(learner, input=skew, size=256_000, seed=11)
    interval, average = result.score(confidence=0.999), result.counts.mean(0.999)
    assert interval.low <= score <= interval.high
    assert average.low <= mean <= average.high
    assert result.shares.trapped == pytest.approx(trapped, abs=3.3 * math.sqrt(0.21 / 256_000))


def test_gibson_and_wexlers_failures():
    result = simulate("tla", "gw8", engine="exact")
    name = {
        result.run.domain.label(g): n for n, g in result.run.domain.names.items() if n[0] == "L"
    }
    failing = {
        f"{name[pair.start]}>{name[pair.target]}": Fraction(pair.trapped).limit_denominator(100)
        for pair in result.by_pair.itertuples()
        if pair.trapped
    }
    certain = dict.fromkeys(["L6>L3", "L8>L3", "L2>L5", "L4>L5", "L2>L7", "L4>L7"], "1")
    others = {"L5>L3": "1/2", "L7>L3": "1/7", "L1>L5": "1/3", "L3>L5": "3/5", "L1>L7": "1/3"}
    assert {k: str(v) for k, v in failing.items()} == certain | others | {"L3>L7": "1/13"}
    anatomy = Anatomy(result.chain)
    row = anatomy.matrix("L5").loc["g110"]
    assert row[row > 0].to_dict() == pytest.approx({"g110": 1 / 2, "g111": 1 / 6, "g010": 1 / 3})
    kinds = anatomy.of_target("L5")[0].set_index("state")["kind"]
    assert (kinds["g111"], kinds["g101"], kinds["g010"]) == ("local maximum", "doomed", "success")


@pytest.mark.parametrize(("share", "worst"), [(1 / 12, 101), (0.9, 941), (0.9999, 943_180)])
def test_one_skewed_sentence(share, worst):
    options = {"target": "L1", "input": f"feature:word=^Adv V S$,share={share}", "engine": "exact"}
    result = simulate("tla", "gw8", **options)
    pair = result.by_pair.sort_values("score99").iloc[-1]
    assert pair["score99"] == worst
    assert simulate("tla", "gw8", start=pair["start"], **options).score().value == worst
    assert len(result.curve) < 5000


@pytest.mark.parametrize("percentile", [0.5, 0.99, 1 - 1e-6, 1 - 2**-40])
def test_the_blind_guess_is_geometric_into_the_far_tail(percentile):
    expected = math.ceil(math.log(1 - percentile) / math.log(15 / 16))
    assert simulate("blind-guess", engine="exact").score(percentile).value == expected


def test_a_cap_leaves_some_unfinished():
    result = simulate("blind-guess", engine="exact", max_inputs=20)
    assert result.shares.unfinished == pytest.approx((15 / 16) ** 20)
    times = np.arange(1, 21)
    assert result.mean.value == pytest.approx(np.average(times, weights=(15 / 16) ** times))
    assert result.mean.lower_bound
    assert str(result.score()) == "not reached by 20 (20 or more)"


@pytest.mark.parametrize(
    "options",
    [
        {"noise": 0.05},
        {"speakers": {"0110": 0.3}, "target": "0100"},
        {"noise": 0.3, "stages": [Stage(10, input="length"), Stage(25, noise=0)]},
    ],
)
def test_simulation_follows_the_exact_curve_under_any_speaker(options):
    mix, options = {"tla": 1, "rc": 1}, options | {"max_inputs": 120, "per_parameter": True}
    exact = simulate(mix, engine="exact", **options)
    simulated = simulate(mix, size=102_400, seed=1, **options)
    assert np.abs(simulated.counts.fraction - exact.counts.fraction).max() < 0.007
    assert simulated.mean.value == pytest.approx(exact.mean.value, rel=0.02)
    gap = simulated.parameter_curves["right"] - exact.parameter_curves["right"]
    assert gap.abs().max() < 0.007
    for ours, truth in zip(simulated.groups, exact.groups, strict=True):
        assert ours.shares.converged == pytest.approx(truth.shares.converged, abs=0.01)


class Patient(Learner):
    """Moves only on every second failure, and then only by a coin."""

    failed = state(False)

    def listen(self, sentence):
        if not self.parses(self.grammar, sentence):
            self.failed = not self.failed
            if not self.failed and self.coin(0.7):
                self.grammar = self.other_grammar(self.grammar)


def random_domain(seed):
    """Four parameters, as in sn16, so that the compiled rules are the same."""
    rng = np.random.default_rng(seed)
    masks = rng.integers(1, 16, size=(int(rng.integers(6, 14)), 2))
    parses = [[Parse(int(m), int(m & rng.integers(16))) for m in pair] for pair in masks]
    parses.append([Parse(0, 0)])
    parameters = [Parameter(name) for name in "abcd"]
    return Domain("random", parameters, [f"s{n}" for n in range(len(parses))], Parses.of(parses))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(["tla", "edbg", "tla-no-greed", "so", Patient]))
def test_simulation_is_within_sampling_error_on_random_domains(seed, learner):
    domain, rng = random_domain(seed), np.random.default_rng(seed)
    weights = dict(zip(domain.sentences, rng.uniform(0.2, 2, len(domain.sentences)), strict=True))
    options = {"input": weights.get, "target": int(rng.integers(16)), "max_inputs": 300}
    exact = simulate(learner, domain, engine="exact", **options).counts
    counts = simulate(learner, domain, size=16_000, seed=seed, **options).counts
    at = np.arange(301)
    truth, ours = (
        c.converged[c.inputs.searchsorted(at, "right") - 1] / c.size for c in (exact, counts)
    )
    # The Dvoretzky-Kiefer-Wolfowitz bound, at one in 100,000.
    bound = math.sqrt(math.log(2e5) / (2 * 16_000))
    assert np.abs(ours - truth).max() < bound
    assert counts.shares.trapped == pytest.approx(exact.shares.trapped, abs=bound)


def test_the_interval_covers_the_exact_score_as_often_as_it_claims():
    covered = []
    for number in range(12):
        domain, learner = random_domain(number), ("tla", "edbg", "tla-no-greed")[number % 3]
        truth = simulate(learner, domain, engine="exact", target=number).score().value
        for seed in range(25):
            score = simulate(learner, domain, target=number, size=4000, seed=seed, jobs=1).score()
            covered.append(score.low <= truth and (score.high is None or truth <= score.high))
    assert sum(covered) >= stats.binom.ppf(0.01, len(covered), 0.95)


class Counting(TLA):
    heard = state(0)

    def listen(self, sentence):
        self.heard += 1


def test_refusals_name_the_engine_to_use(monkeypatch):
    with pytest.raises(InputError, match=r"not finite. Use --engine compiled"):
        simulate("edvl", engine="exact")
    monkeypatch.setattr("population.exact.chain.MAX_STATES", 500)
    with pytest.raises(InputError, match=r"more than 500 states.*--engine compiled"):
        simulate(Counting, "gw8", engine="exact", target="L1")


class Cycling(Learner):
    def listen(self, sentence):
        if not self.parses(self.grammar, sentence):
            self.grammar = self.flip(self.grammar, 0)


def test_a_closed_class_of_two_states_is_found_and_is_a_trap():
    options = {"target": "L5", "start": "L8"}
    classes = Anatomy(simulate(Cycling, "gw8", engine="exact", **options).chain).closed_classes
    assert classes.to_numpy().tolist() == [["g010", "closed class", "g001 g101"]]
    result = simulate(Cycling, "gw8", engine="mesa", size=5, **options)
    assert (result.shares.trapped, result.inputs, result.score().text) == (1, 0, "never")
