"""What the scenarios conclude from their results."""

from types import SimpleNamespace

import numpy as np
import pytest

from population import simulate
from scenarios.builtin import ambiguity, colag_2017, noise, psm_superset, two_dialects, yang_dutch
from scenarios.competition import grammar_weights


def verdict(scores, trapped=()):
    """The conclusion from each learner's 99% scores at two levels, each within 10%."""
    rows = [
        {
            "learner": name,
            ambiguity.AXIS: level,
            "score99_low": score and score * 0.9,
            "score99_high": score and score * 1.1,
            "trapped": 0.5 * ((name, level) in trapped),
            "max_inputs": 30_000,
        }
        for name, pair in zip(ambiguity.scenario.learners, scores, strict=True)
        for level, score in zip((0.0, 0.9), pair, strict=True)
    ]
    scenario = ambiguity.scenario.replace(sweep={ambiguity.AXIS: [0.0, 0.9]})
    report = SimpleNamespace(rows=lambda: rows, axes=[ambiguity.AXIS], scenario=scenario)
    ambiguity.finish(report)
    return report.conclusion


def test_the_verdict_on_the_conjecture_follows_the_results():
    foiled = [(100, 50), (30, 20), (5, 90), (5, None), (5, 5)]
    assert verdict(foiled, trapped=[("mc", 0.9)]).startswith("The conjecture holds,")
    assert "holds in part" in verdict(foiled)
    assert "overtakes MC: nowhere" in verdict(foiled)
    assert "not borne out" in verdict([(100, 95), (30, 30), (5, 5), (5, 5), (5, 5)])


def test_the_2017_table_is_compared_only_in_its_own_setting():
    small = colag_2017.scenario.replace(size=4, max_inputs=20, engine="mesa", learners=["tla"])
    for changes, expected in (({}, "published mean 550"), ({"target": "german"}, "not the")):
        report = small.replace(**changes).run()
        colag_2017.finish(report)
        assert expected in report.conclusion


def test_only_the_machine_escapes_the_superset():
    report = psm_superset.scenario.replace(size=64, seed=1, engine="mesa").run()
    machine, *others = report.results
    assert machine.score().value == 64
    assert all(each.shares.trapped > 0.3 and each.score().value is None for each in others)


def ended(script):
    report = script.scenario.replace(size=2000, seed=1).run()
    script.finish(report)
    return report


def test_what_the_noise_scenario_says_is_so():
    report = ended(noise)
    tla, sstl, vl, reward_only = report.results
    assert 0.94 < sstl.use < tla.use < 0.99
    assert (reward_only.use, reward_only.shares.converged) == (1, 1)
    assert (vl.shares.converged, vl.use) == (0, pytest.approx(0.29, abs=0.04))
    clean = simulate(vl.run, noise=0)
    assert clean.use == pytest.approx(vl.use, abs=0.04)
    assert f"{vl.use:.1%} of the time ({clean.use:.1%} without noise)" in report.conclusion


def test_what_the_two_dialects_scenario_says_is_so():
    report = ended(two_dialects)
    tla, vl, reward_only = report.results
    assert (tla.use, reward_only.use) == pytest.approx((0.8, 1), abs=0.06)
    last = vl.parameter_curves.groupby("parameter").last()
    assert (list(last["right"]), list(last["set"])) == ([1] * 3, [0] * 3)
    # The two dialects differ in V2 alone, and have specifiers first and complements last.
    assert (1 - last["mean_weight"]["specifier"]) * last["mean_weight"]["complement"] < 0.5
    assert "100% lean right and 0% set it" in report.conclusion


def test_dutch_weights_follow_their_expectation_and_hebrew_lasts_longest():
    weights = grammar_weights(yang_dutch.scenario.replace(seed=1), learners=300, inputs=60)
    failing = np.array([0, 0.013, 0.353, 0.66, 0.987])
    expected = np.full(5, 0.2)
    for _ in range(60):
        lost = 0.1 * failing * expected
        # On average, only what failures cost is moved, in equal parts to the four rivals.
        expected += (lost.sum() - lost) / 4 - lost
    assert list(weights.iloc[-1]) == pytest.approx(expected, abs=0.04)
    assert set(weights.iloc[-1].nlargest(2).index) == {"dutch", "hebrew"}
    assert grammar_weights(yang_dutch.scenario.replace(learner="edbg"), 10, 10) is None
