"""The rules of `hard_rules.py`: `auto` gives what Python says, and proves only what is closed."""

import functools
from pathlib import Path

import pytest

from population import InputError, simulate
from population.learners import load_learner

RULES = Path(__file__).with_name("hard_rules.py")
OPTIONS = {"size": 512, "max_inputs": 1000, "seed": 1}


def run(name, **options):
    return simulate(f"{RULES}:{name}", **OPTIONS | options)


@pytest.mark.parametrize(
    ("name", "engine", "converged"),
    [
        ("NegativePower", "compiled", 0.746),
        ("WideShift", "mesa", 0.541),
        ("CriticalPeriod", "compiled", 0.463),
        ("Lenient", "compiled", None),
    ],
)
def test_auto_gives_mesas_result(name, engine, converged):
    options = {"max_inputs": 200} if converged is None else {}
    mesa = run(name, engine="mesa", **options)
    for jobs in (1, 2):
        auto = run(name, jobs=jobs, **options)
        assert auto.about.engine == engine
        assert auto.learners.equals(mesa.learners)
    assert converged in (None, round(mesa.shares.converged, 3))
    assert name != "NegativePower" or mesa.score().value == 789
    assert name != "WideShift" or mesa.shares.trapped == 0


@pytest.mark.parametrize(
    ("name", "noise", "error"),
    [("ShortArray", 0, IndexError), ("LogOfZero", 0, ValueError), ("Unassigned", 0.01, NameError)],
)
def test_auto_gives_pythons_error(name, noise, error, cli):
    with pytest.raises(error):
        run(name, noise=noise)
    ran = cli("run", "--learner", f"{RULES}:{name}", "--noise", noise, "--size", 512, "--seed", 1)
    assert (ran.code, ran.out) == (2, "")
    assert "Your code raised" in ran.err
    assert ran.err.count('File "') == ran.err.count(f'File "{RULES}"') == 1


@pytest.mark.parametrize("name", ["OutsideChance", "ClassList"])
def test_nothing_is_proved_about_an_open_rule(name):
    assert run(name, size=32, max_inputs=70).shares.trapped == 0
    with pytest.raises(InputError, match="exact engine cannot run"):
        run(name, engine="exact")


def test_a_redefined_helper_with_a_cache_takes_effect():
    learner = load_learner(f"{RULES}:CachedHelper")
    assert simulate(learner, **OPTIONS).shares.trapped == 0.75  # It flips two parameters of four.
    learner.listen.__globals__["reach"] = functools.lru_cache(lambda: 4)
    assert (
        simulate(learner, **OPTIONS)
        .learners.iloc[:, 2:]
        .equals(simulate("tla-no-greed", **OPTIONS).learners.iloc[:, 2:])
    )


def test_an_option_may_be_called_random():
    assert run("OptionNamedRandom").curve.equals(simulate("tla", **OPTIONS).curve)


@pytest.mark.parametrize("engine", ["mesa", "compiled", "exact"])
def test_per_parameter_curves_follow_a_learners_own_hypothesis(engine):
    result = run("OwnHypothesis", domain="gw8", target="german", per_parameter=True, engine=engine)
    assert result.about.engine == engine
    assert list(result.parameter_curves["right"])[:3] == [1, 1, 0]
    assert list(result.parameter_curves["right"][-3:]) == pytest.approx([1, 1, 1], abs=1e-5)
