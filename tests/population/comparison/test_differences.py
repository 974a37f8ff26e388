import numpy as np
import pytest
from scipy import stats

from population import InputError, Run, compare, simulate

MEASURES = ("score99", "converged", "capped_mean")


def ends(comparison, measure):
    low, high = (comparison[f"{measure}_diff_{end}"] for end in ("low", "high"))
    return -np.inf if low is None else low, np.inf if high is None else high


def test_exact_results_compare_exactly():
    """A blind guess among n grammars takes a geometric time."""
    small, large = (simulate("blind-guess", name, engine="exact") for name in ("gw8", "sn16"))
    found = compare(small, large, cap=20)
    assert found.score99_diff == stats.geom.ppf(0.99, 1 / 16) - stats.geom.ppf(0.99, 1 / 8)
    assert found.converged_diff == pytest.approx((7 / 8) ** 20 - (15 / 16) ** 20)
    means = [n * (1 - (1 - 1 / n) ** 20) for n in (8, 16)]
    assert found.capped_mean_diff == pytest.approx(means[1] - means[0])
    assert all(ends(found, each) == (found[f"{each}_diff"],) * 2 for each in MEASURES)
    assert str(found).startswith("The first is ahead of the second Blind guess on the 99% score, ")


def test_the_differences_are_those_of_the_single_learners():
    a, b = (simulate(name, size=5000, seed=1) for name in ("tla", "edbg"))
    found = compare(a, b, cap=150)
    ours, theirs = (r.learners["first_arrival"].astype(float).fillna(np.inf) for r in (a, b))
    paired = stats.ttest_rel(theirs.clip(upper=150), ours.clip(upper=150)).confidence_interval()
    assert ends(found, "capped_mean") == pytest.approx(tuple(paired), abs=0.01)
    assert found.converged_diff == pytest.approx((theirs <= 150).mean() - (ours <= 150).mean())
    assert found.score99_diff == b.score().value - a.score().value


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ("tla", "tla-no-svc", {"input": "length:base=0.5", "size": 2000}),
        ("sstl", "wstl", {"size": 500}),
        ("sstl", "so", {"size": 1000}),
        ("tla-no-svc", "edbg", {"target": "0101", "noise": 0.0005, "size": 3000}),
        ("tla", "tla-no-greed", {"noise": 0.05, "size": 300}),
    ],
)
def test_intervals_cover_the_exact_differences(first, second, options):
    runs = [Run(name, max_inputs=400, **options) for name in (first, second)]
    truth = compare(*(simulate(run, engine="exact") for run in runs))
    found = [compare(*(simulate(run, seed=seed) for run in runs)) for seed in range(120)]
    for measure in MEASURES:
        if (value := truth[f"{measure}_diff"]) is not None:
            hits = [ends(each, measure)[0] <= value <= ends(each, measure)[1] for each in found]
            assert stats.binom.cdf(sum(hits), len(hits), 0.95) > 0.001, measure


def test_pairing_narrows_the_interval_and_needs_one_seed():
    a, b, other = (
        simulate(name, seed=seed, max_inputs=400)
        for name, seed in (("edvl:rate=0.1", 1), ("edvl:rate=0.11", 1), ("edvl:rate=0.11", 2))
    )
    for measure in MEASURES[1:]:
        assert np.ptp(ends(compare(a, b), measure)) < 0.6 * np.ptp(ends(compare(a, other), measure))
    assert {ends(compare(a, a), measure) for measure in MEASURES} == {(0, 0)}


def test_the_sentence_says_who_is_ahead_or_that_the_measures_disagree():
    tla, free, sstl = (
        simulate(name, input="length:base=0.5", seed=1) for name in ("tla", "tla-no-svc", "sstl")
    )
    assert str(compare(tla, free)) == (
        "The measures disagree: TLA-SVC is ahead on the share converged and the capped mean, "
        "and TLA on the 99% score."
    )
    assert str(compare(tla, sstl)) == str(compare(sstl, tla))
    assert str(compare(tla, sstl)).startswith("SSTL is ahead of TLA on the 99% score, the share")
    few = (simulate(name, size=20, seed=1) for name in ("edbg", "tla-no-svc"))
    assert str(compare(*few)) == "Neither EDBG nor TLA-SVC is clearly ahead on any measure."


def test_a_score_that_never_comes_is_behind_by_no_known_amount():
    tla, sstl = simulate("tla", seed=1, size=2000), simulate("sstl", among="all", seed=1, size=2000)
    found = compare(sstl, tla)
    assert (found.score99_diff, found.score99_diff_high) == (None, None)
    assert "SSTL is ahead of TLA on the 99% score" in str(found)


def test_scores_with_different_denominators_decide_nothing():
    tla, psm = (simulate(name, size=2560, seed=1) for name in ("tla", "psm:w=2,k=3"))
    assert min(tla.shares.trapped, psm.shares.trapped) > 0.1
    assert "99% score" not in str(compare(tla, psm))
    assert compare(tla, simulate("psm", size=256, seed=1)).score99_diff < 0


def test_a_cap_past_the_end_of_a_run_is_refused():
    result = simulate("tla", size=10, max_inputs=50)
    with pytest.raises(InputError, match="up to 50 sentences"):
        compare(result, result, cap=51)
