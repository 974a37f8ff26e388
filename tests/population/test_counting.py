"""One meaning of converged, under every input and on every engine."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from population import InputError, PopulationModel, Run, Stage, simulate
from population.learners import TLA, VL, built_in_learners, load_learner, state
from population.trace import trace

FAST = {"vl", "batch-vl", "reward-only-vl", "edl", "grammar-vl"}
LEARNERS = [f"{name}:rate=0.5" if name in FAST else name for name in built_in_learners()]
LEARNERS += [
    "vl:rate=0.5,stop=target",
    "vl:rate=0.5,stop=never",
    "bayes:confidence=0.9",
    "bayes:stop=never",
]
SEEDS = st.integers(0, 10**6)


def as_often_as_claimed(hits):
    """Whether so few hits are not a one in a thousand event for a true 95% interval."""
    return stats.binom.cdf(sum(hits), len(hits), 0.95) > 0.001


def covers(low, high, truth):
    return (low is None or low <= truth) and (high is None or truth <= high)


# A vanishing amount of noise


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("heard", ["uniform", "zipf:exponent=3"])
def test_vanishing_noise_changes_neither_who_converges_nor_when(learner, heard):
    options = {
        "size": 48,
        "seed": 1,
        "input": heard,
        "max_inputs": 70,
        "among": "all",
        "engine": "mesa",
    }
    clean, noisy = (simulate(learner, noise=noise, **options) for noise in (0, 1e-9))
    assert clean.learners["first_arrival"].equals(noisy.learners["first_arrival"])
    assert (clean.learners["status"] == "converged").equals(noisy.learners["status"] == "converged")
    counts = np.arange(71)
    for name in ("converged", "arrived"):
        ours, theirs = (getattr(r.counts, name)[r.counts.row_at(counts)] for r in (clean, noisy))
        assert list(ours) == list(theirs)
    assert clean.mean.value == noisy.mean.value
    for percentile in (0.3, 0.5, 0.99):
        a, b = clean.score(percentile), noisy.score(percentile)
        assert (a.value, a.low, a.high) == (b.value, b.low, b.high)


@given(st.sampled_from(["tla", "vl:rate=0.3", "vl:rate=0.3,stop=target", "psm", "sstl"]), SEEDS)
def test_nor_does_it_on_the_compiled_engine(learner, seed):
    options = {"size": 600, "seed": seed, "max_inputs": 400}
    clean, noisy = (simulate(learner, noise=noise, **options).learners for noise in (0, 1e-9))
    assert clean["first_arrival"].equals(noisy["first_arrival"])
    assert (clean["status"] == "converged").equals(noisy["status"] == "converged")


@pytest.mark.parametrize("learner", ["blind-guess", "sstl", "tla-no-svc"])
def test_nor_on_the_exact_one(learner):
    options = {"engine": "exact", "target": "0101", "max_inputs": 300}
    clean, noisy = (simulate(learner, noise=noise, **options) for noise in (0, 1e-9))
    assert clean.score().value == noisy.score().value
    assert clean.mean.value == pytest.approx(noisy.mean.value, rel=1e-6)


def test_weights_that_barely_lean_have_not_converged():
    options = {"domain": "gw8", "target": "001", "size": 200, "seed": 1}
    for noise in (0, 1e-6):
        result = simulate("vl:rate=0.005", noise=noise, **options)
        assert (str(result.score()), result.shares.unfinished) == ("not reached by 100,000", 1)
    favoured = simulate("vl:rate=0.005,threshold=0.5,stop=never", noise=1e-6, **options)
    assert 100 < favoured.score().value < 400


@pytest.mark.parametrize(
    "heard",
    [
        {"noise": 0.1},
        {"speakers": {"0110": 0.3}},
        {"stages": [Stage(9, noise=0.2), Stage(30, "zipf")]},
    ],
)
@pytest.mark.parametrize("learner", ["vl:rate=0.5", {"psm:w=3,k=2": 1, "tla": 1, "vl:rate=0.6": 1}])
def test_a_rule_that_stops_does_so_under_every_input_on_both_engines(learner, heard):
    options = heard | {"size": 300, "seed": 3, "max_inputs": 90, "per_parameter": True}
    mesa, compiled = (simulate(learner, engine=each, **options) for each in ("mesa", "compiled"))
    for name in ("learners", "curve", "use_curve", "parameter_curves", "by_pair"):
        pd.testing.assert_frame_equal(getattr(mesa, name), getattr(compiled, name))
    stopping = compiled.groups[-1].learners
    done = stopping[stopping["status"] != "unfinished"]
    assert set(done["status"]) == {"converged", "trapped"}
    assert done["inputs"].median() < 90


class Hasty(TLA):
    """Stops on whatever it holds after five sentences."""

    heard = state(0)
    stops = True

    def listen(self, sentence):
        self.heard += 1
        TLA.listen(self, sentence)

    def decided(self):
        return self.heard >= 5


@pytest.mark.parametrize("heard", [{"noise": 0.2}, {"stages": [Stage(2, noise=0.4)]}])
def test_the_exact_engine_stops_it_too(heard):
    options = heard | {"domain": "gw8", "target": "L6", "engine": "exact"}
    stopped, going_on = simulate(Hasty(), **options), simulate("tla", **options)
    at_five = going_on.curve["converged"][5]
    assert stopped.shares == pytest.approx((at_five, 1 - at_five, 0))
    assert (stopped.score().text, stopped.mean.value) == ("never", pytest.approx(5))
    assert simulate(Hasty(), among="untrapped", **options).score().value == 5


# The score


def test_under_noise_the_score_is_the_first_crossing_whatever_the_cap():
    options = {"target": "0101", "noise": 0.0021, "seed": 2}
    exact = simulate("tla-no-svc", engine="exact", **options).score().value
    short, long = (simulate("tla-no-svc", max_inputs=n, **options).score() for n in (None, 4000))
    assert (exact, short.value, short.low) == (187, long.value, long.low)
    assert abs(short.value - exact) < 20
    assert long.lost is None


@pytest.mark.parametrize(
    ("noise", "size"), [(0.0005, 2000), (0.001, 8000), (0.0021, 4000), (0.0024, 2000)]
)
def test_under_noise_intervals_cover_the_exact_score(noise, size):
    """At the last noise the true curve levels off just under 99%, and samples wander across it."""
    run = Run("tla-no-svc", target="0101", noise=noise, size=size, max_inputs=600)
    truth = simulate(run, engine="exact").score()
    scores = [simulate(run, seed=seed).score() for seed in range(120)]
    assert as_often_as_claimed([covers(s.low, s.high, float(truth)) for s in scores])
    assert truth.value is None or as_often_as_claimed([s.lost is None for s in scores])


def test_a_curve_that_falls_again_is_lost_where_the_exact_one_is():
    options = {"target": "german", "stages": [Stage(100, noise=0.002)], "max_inputs": 400}
    exact = simulate("sstl", engine="exact", **options)
    curve = exact.curve.set_index("inputs")["fraction"]
    assert exact.score().lost == curve[100:].lt(0.99).idxmax()
    sampled = simulate("sstl", seed=1, **options).score()
    assert sampled.outcome == "lost"
    assert 0 <= sampled.lost - exact.score().lost < 10


# Bounds


class Counting(TLA):
    """The TLA with a counter, so that no trap of its can be proved."""

    heard = state(0)

    def listen(self, sentence):
        self.heard += 1
        TLA.listen(self, sentence)


def assert_not_contradicted(short, long):
    score, later = short.score(), long.score()
    assert score.low is None or score.low <= float(later)
    assert (score.least or 0) <= float(later)
    assert score.value is None or later.value <= score.value
    assert score.outcome != "never" or later.outcome == "never"
    if short.mean.lower_bound and long.mean.value is not None:
        assert float(str(short.mean)[2:].replace(",", "")) <= long.mean.value + 1e-9


@given(
    st.sampled_from(["tla", "edvl", "vl:rate=0.4", "psm", {"tla": 1, "psm": 1}]),
    st.sampled_from([{}, {"among": "all"}, {"noise": 0.002}, {"target": "0101"}]),
    st.integers(1, 300),
    SEEDS,
)
def test_no_bound_at_a_small_cap_is_contradicted_at_a_larger_one(learner, options, cap, seed):
    run = Run(learner, size=500, seed=seed, **options)
    short, long = (simulate(run, max_inputs=n) for n in (cap, 3000))
    assert_not_contradicted(short, long)
    bounded = short.by_pair["mean_is_lower_bound"]
    assert not (short.by_pair["mean"] > long.by_pair["mean"] + 1e-9)[bounded].any()


@pytest.mark.parametrize("cap", [1, 7, 60, 200, 400])
def test_nor_on_the_exact_engine(cap):
    short, long = (simulate("tla", engine="exact", max_inputs=n) for n in (cap, None))
    assert_not_contradicted(short, long)


def test_nor_where_traps_are_found_late_or_never():
    run = Run("tla", "colag", target="english", success="superset", size=2000, seed=1)
    short, long = simulate(run, max_inputs=1000), simulate(run)
    assert (short.score().text, long.score().value) == ("not reached", 723)
    assert_not_contradicted(short, long)
    options = {"size": 512, "max_inputs": 1000, "seed": 1}
    assert_not_contradicted(simulate(Counting(), **options), simulate("tla", **options))


# Success, and the denominator


def test_by_default_any_grammar_with_the_targets_language_succeeds():
    options = {"domain": "colag", "target": "english", "size": 300, "seed": 1}
    assert simulate("so", **options).shares.converged == 1
    assert simulate("so", success="target", **options).shares.trapped == 1
    assert Run("tla", "synthetic:parameters=30").success == "target"


def test_languages_are_told_apart_alike_without_a_table_of_verdicts(monkeypatch):
    run = Run("so", "colag", target=["english", "french"], size=200, seed=1)
    with_table = simulate(run).learners
    monkeypatch.setattr("population.success.LARGE_TABLE", 0)
    assert simulate(run).learners.equals(with_table)


@pytest.mark.parametrize("engine", ["mesa", "compiled", "exact"])
def test_among_all_the_trapped_stay_in_the_denominator(engine):
    options = {"size": 512, "seed": 1, "engine": engine}
    usual, everyone = simulate("tla", **options), simulate("tla", among="all", **options)
    assert everyone.counts.fraction[-1] == pytest.approx(usual.shares.converged, abs=1e-5)
    assert (usual.row()["among"], everyone.row()["among"]) == ("untrapped", "all")
    assert everyone.score().text == "never"
    assert everyone.score(0.5) == usual.among_all().score(0.5) != usual.score(0.5)


def test_nobody_is_set_aside_where_the_target_can_be_lost():
    assert Run("vl", noise=0.1).counting.among == "all"
    with pytest.raises(InputError, match="scores are among all"):
        Run("tla", noise=0.1, among="untrapped")


# When a trap was proved


def test_no_curve_or_trace_dates_a_trap_by_its_proof():
    model = PopulationModel("edvl", size=200, rng=1)
    model.run_model()
    result = model.result()
    trapped = result.learners.query("status == 'trapped'")
    for table in (result.curve, model.datacollector.get_model_vars_dataframe()):
        assert set(table["trapped"]) == {len(trapped)} != {0}
        assert set(table[["converged", "trapped", "unfinished"]].sum(axis=1)) == {200}
    ending = trace("edvl", seed=1, number=int(trapped.index[0])).ending
    assert ending.text.startswith("Trapped")
    assert "after" not in ending.text


@pytest.mark.parametrize("count", [3, 11, 20])
@pytest.mark.parametrize(
    ("learner", "options"),
    [("edvl", {}), ("vl:rate=0.7", {}), ("tla", {"noise": 0.1}), ("tla", {"domain": "synthetic"})],
)
def test_a_paused_run_has_the_numbers_of_one_that_stopped_there(learner, options, count):
    run = Run(learner, size=100, seed=1, target="id5", per_parameter=True, **options)
    model, stopped = PopulationModel(run), simulate(run, max_inputs=count)
    for _ in range(count):
        model.step()
        paused = model.result()
    for name in ("learners", "curve", "use_curve", "by_pair", "parameter_curves"):
        pd.testing.assert_frame_equal(getattr(paused, name), getattr(stopped, name))
    assert (paused.mean, paused.score().low) == (stopped.mean, stopped.score().low)
    assert model.trapped == stopped.counts.trapped
    if count == 3:  # Looking has changed nothing.
        model.run_model()
        assert model.result().learners.equals(simulate(run).learners)


# Use, and the parameters


@pytest.mark.parametrize("count", [0, 8, 64])
def test_use_is_the_chance_that_the_weights_give_the_target(count):
    model = PopulationModel("vl:rate=0.2", "gw8", target="001", size=3000, rng=1)
    for _ in range(count):
        model.step()
    weights = np.array([agent.mind.weights for agent in model.learners])
    chance = np.prod(np.abs([1, 1, 0] - weights), axis=1).mean()
    assert model.result().use == pytest.approx(chance, abs=3 * math.sqrt(chance / 3000))


def test_a_learner_without_weights_uses_what_it_holds():
    result = simulate("tla", size=500, seed=1)
    assert list(result.use_curve["use"]) == list(result.curve["converged"] / 500)


class Fidget(VL):
    """Choosing a grammar to speak changes it."""

    def adult_grammar(self):
        self.weights[0] = 0.5
        return self.propose()


def test_asking_for_a_grammar_to_use_never_changes_a_learner():
    ours, plain = (simulate(each, size=50, seed=1) for each in (Fidget(rate=0.5), VL(rate=0.5)))
    assert ours.learners.drop(columns="group").equals(plain.learners.drop(columns="group"))


def test_a_parameter_leans_at_once_and_is_set_only_near_0_or_1():
    options = {"target": "0101", "size": 200, "per_parameter": True, "max_inputs": 32}
    model = PopulationModel("vl:rate=0.4", rng=1, **options)
    model.run_model()
    gaps = np.abs(np.array([agent.mind.weights for agent in model.learners]) - [0, 1, 0, 1])
    last = model.result().parameter_curves.tail(4)
    assert list(last["right"]) == pytest.approx((gaps < 0.5).mean(axis=0))
    assert list(last["set"]) == pytest.approx((gaps < load_learner("vl").threshold).mean(axis=0))
    curves = simulate("sstl", engine="exact", **options).parameter_curves
    assert curves["set"].equals(curves["right"])


@pytest.mark.parametrize("engine", ["mesa", "compiled", "exact"])
@pytest.mark.parametrize("learner", ["tla", "lac", {"tla": 1, "sstl": 1}])
def test_the_trapped_go_on_setting_parameters(learner, engine):
    run = Run(learner, target="english", size=128, seed=1, per_parameter=True)
    steady = simulate(run, engine=engine)
    curves = steady.parameter_curves
    noisy = simulate(run, engine=engine, noise=1e-12, max_inputs=curves["inputs"].max())
    assert steady.shares.trapped or learner == "lac"
    pd.testing.assert_frame_equal(curves, noisy.parameter_curves, atol=1e-8)
    assert engine == "exact" or steady.learners.equals(simulate(run, per_parameter=False).learners)


# Groups, stages and speakers


class Restless(TLA):
    never_stops = True


@pytest.mark.parametrize("engine", ["mesa", "compiled", "exact"])
def test_a_group_is_counted_as_it_would_be_alone(engine):
    options = {"engine": engine, "seed": 1, "max_inputs": 60, "among": "all"}
    in_mix = simulate({"tla": 1, Restless(): 1}, size=128, **options).groups[0]
    assert in_mix.shares == pytest.approx(simulate("tla", size=64, **options).shares)
    assert in_mix.shares.trapped > 0.1


def test_the_default_cap_reaches_past_the_last_stage():
    assert Run("tla", stages=[{"after": 2000, "noise": 0.1}]).max_inputs == 3000
    assert Run("tla", stages=[Stage(200, noise=0.1)]).max_inputs == 1000
    with pytest.raises(InputError, match="A stage has after"):
        Run("tla", stages=[{"noise": 0.1}])


def test_a_speaker_of_the_target_itself_is_steady_input():
    run = Run("tla", target="english", size=100, seed=1)
    assert simulate(run, speakers={"english": 0.3}).learners.equals(simulate(run).learners)
