import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from population import Run, simulate
from population.results.curve import COLUMNS, Curve, _binomial_quantile, rows_to_save


def curve_from(times, trapped=0, unfinished=0, cap=None):
    inputs = np.arange((cap or max(times)) + 1)
    converged = np.searchsorted(np.sort(times), inputs, side="right")
    size = len(times) + trapped + unfinished
    return Curve.of(inputs, converged, None, size, trapped, trapped, unfinished)


@given(st.lists(st.integers(0, 500), min_size=1), st.integers(1, 100), st.integers(0, 50))
def test_a_score_is_an_order_statistic_of_those_not_trapped(times, percent, trapped):
    curve = curve_from(times, trapped)
    assert curve.score(percent / 100).value == sorted(times)[-(-percent * len(times) // 100) - 1]
    assert curve.mean().value == pytest.approx(np.mean(times))


@pytest.mark.parametrize("p", [1e-6, 0.3, 0.5, 0.9, 0.99, 0.999999, 1])
@pytest.mark.parametrize("tail", [1e-9, 0.025, 0.975, 0.999999])
def test_binomial_quantiles(p, tail):
    sizes = [*range(1, 500), *np.geomspace(500, 10**9, 60).astype(int).tolist()]
    ours = np.array([_binomial_quantile(tail, n, p) for n in sizes])
    # Where a tail is met exactly, rounding may take either side.
    assert (stats.binom.cdf(ours, sizes, p) >= tail * (1 - 1e-9)).all()
    assert (stats.binom.cdf(ours - 1, sizes, p) <= tail * (1 + 1e-9)).all()


def test_with_too_few_learners_the_interval_is_open_above():
    assert curve_from(range(367)).score().interval.endswith("or more")
    assert curve_from(range(368)).score().high == 367


def test_unfinished_learners_are_never_set_aside():
    curve = curve_from([1] * 98, trapped=100, unfinished=2, cap=50)
    assert str(curve.score()) == "not reached by 50 (1 or more)"
    assert float(curve.score()) == math.inf
    assert str(curve.mean()) == "≥ 1.00"
    assert curve.shares == (0.49, 0.5, 0.01)


def test_a_curve_scores_where_it_first_gets_there_and_is_lost_only_beyond_doubt():
    def curve(*holding):
        return Curve.of(
            np.arange(len(holding)), np.array(holding), np.maximum.accumulate(holding), 1000
        )

    assert curve(0, 1000, 1000, 987, 990, 1000).score().text == "1"
    assert curve(0, 1000, 1000, 987, 960, 1000).score().text == "1, lost at 4"
    assert curve(0, 1000, 1000, 987, 960, 1000).mean().value == 1


def test_a_bound_on_the_mean_is_never_rounded_up():
    assert str(curve_from([0, 1, 1], unfinished=1, cap=5).mean()) == "≥ 0.66"


@given(st.lists(st.integers(0, 9), min_size=2, max_size=80))
def test_a_sampled_curve_keeps_every_score_and_the_mean(holding):
    holding = np.array(holding)
    columns = np.arange(len(holding)), holding, np.maximum.accumulate(holding)
    whole = Curve.of(*columns, 9)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("population.results.curve.SAVED_ROWS", 2)
        patch.setattr("population.results.curve.DENSE_ROWS", 1)
        rows = rows_to_save(whole)
    sampled = Curve(*(getattr(whole, name)[rows] for name in COLUMNS), 9)
    assert sampled.mean() == whole.mean()
    assert all(sampled.score(n / 10) == whole.score(n / 10) for n in range(1, 11))


def test_the_band_is_wilsons():
    low, high = curve_from([1] * 30 + [2] * 70).band()
    assert (low[1], high[1]) == pytest.approx(
        stats.binomtest(30, 100).proportion_ci(method="wilson")
    )


def test_the_breakdown_agrees_with_the_learners():
    result = simulate("tla", size=30_000, seed=3, max_inputs=200)
    pairs = result.by_pair.set_index(["start", "target"])
    assert len(pairs) == 256
    for key, group in list(result.learners.groupby(["start", "target"]))[::7]:
        row, counted = pairs.loc[key], group[group["status"] != "trapped"]
        assert row["trapped"] == pytest.approx(1 - len(counted) / len(group))
        if counted["first_arrival"].notna().any():
            assert row["mean"] == pytest.approx(counted["first_arrival"].mean())
            times = counted["inputs"].where(counted["status"] == "converged", np.inf)
            expected = np.sort(times)[-(-99 * len(times) // 100) - 1]
            assert pairs["score99"].astype(float).fillna(np.inf)[key] == expected


@given(st.integers(1, 900), st.integers(0, 99))
def test_learners_are_spread_evenly_over_the_pairs(size, seed):
    audiences, starts = Run("tla", seed=seed).pairs(np.arange(size))
    for counts in (
        np.bincount(audiences * 16 + starts, minlength=256),
        np.bincount(audiences, minlength=16),
    ):
        assert counts.max() - counts.min() <= 1


def test_a_long_curve_has_rows_only_where_it_moves():
    result = simulate("vl", size=64, seed=1, max_inputs=2_000_000_000, target="0101")
    assert result.curve["inputs"].max() > 1000
    assert len(result.curve) <= 1001 + 64


def test_success_rules():
    assert simulate("edbg", engine="exact", success="superset").shares.trapped == 0
    assert simulate("edbg", size=2560, seed=1, success="superset").shares.converged == 1
    assert simulate("edbg", engine="exact", success="language").shares.trapped == pytest.approx(
        0.25
    )


def test_footnote_12_never_stops_on_a_wrong_grammar():
    options = {"size": 2000, "seed": 1, "target": "0101", "max_inputs": 5000}
    assert simulate("vl:rate=0.75", **options).shares.trapped > 0.1
    assert simulate("vl:rate=0.75,stop=target", **options).shares.converged == 1


def test_a_mixed_population_is_reported_by_group():
    result = simulate({"tla": 0.25, "vl:rate=0.5": 0.75}, size=1000, seed=1)
    assert list(result.summary()["size"]) == [1000, 250, 750]
    assert result.groups[0].learners.equals(simulate("tla", size=250, seed=1).learners)
    assert result.inputs == sum(group.inputs for group in result.groups)


def test_per_parameter_curves_run_from_chance_to_the_final_grammars():
    result = simulate("tla", size=2560, seed=1, per_parameter=True, max_inputs=30, noise=0.1)
    right = result.parameter_curves.pivot(index="inputs", columns="parameter", values="right")
    assert list(right.loc[0]) == [0.5] * 4
    held, target = (result.learners[name].str[4] for name in ("grammar", "target"))
    assert right["null"].iloc[-1] == (held == target).mean()


def test_mean_weights_follow_the_linear_scheme():
    result = simulate("vl:rate=0.5", size=64_000, seed=1, target="0100", per_parameter=True)
    domain, curves = result.run.domain, result.parameter_curves
    toward = [
        grammar if grammar in domain.licensing(sentence) else 15 - grammar
        for grammar in range(16)
        for sentence in domain.language("0100")
    ]
    expected = [0.25 + 0.5 * np.mean([g >> place & 1 for g in toward]) for place in (3, 2, 1, 0)]
    assert list(curves[curves["inputs"] == 1]["mean_weight"]) == pytest.approx(expected, abs=0.004)


def test_a_users_label_stays_text_in_a_notebook():
    result = simulate("tla", size=10)
    result.label = "<script>"
    assert "&lt;script&gt;" in result._repr_html_()
