"""What every learner has to satisfy. A new built-in learner is tested here without being listed."""

import numpy as np
import pandas as pd
import pytest

from domain import load_domain
from population import PopulationModel, simulate
from population.engines.binding import Binding
from population.engines.reading import Reading
from population.engines.traps import RULE
from population.learners import built_in_learners, load_learner

every_learner = pytest.mark.parametrize("name", list(built_in_learners()))


@every_learner
def test_engines_agree_learner_by_learner(name, capfd):
    options = {"size": 530, "seed": 7, "max_inputs": 150, "per_parameter": True}
    mesa = simulate(name, engine="mesa", **options)
    for jobs in (1, 3):
        compiled = simulate(name, engine="compiled", jobs=jobs, **options)
        assert compiled.about.engine == "compiled"
        pd.testing.assert_frame_equal(compiled.learners, mesa.learners)
        pd.testing.assert_frame_equal(compiled.curve, mesa.curve)
        pd.testing.assert_frame_equal(compiled.parameter_curves, mesa.parameter_curves)
    assert capfd.readouterr().err == ""  # LLVM writes its own warnings there.


@every_learner
def test_engines_agree_under_noise(name):
    options = {"size": 48, "seed": 8, "max_inputs": 60, "noise": 0.1}
    mesa, compiled = (simulate(name, engine=engine, **options) for engine in ("mesa", "compiled"))
    pd.testing.assert_frame_equal(compiled.learners, mesa.learners)
    pd.testing.assert_frame_equal(compiled.curve, mesa.curve)


@every_learner
def test_results_add_up(name):
    result = simulate(name, size=512, seed=1, max_inputs=3000)
    learners = result.learners
    assert sum(result.shares) == pytest.approx(1)
    assert result.shares.converged > 0
    assert np.all(np.diff(result.curve["converged"]) >= 0)
    assert result.inputs == learners["inputs"].sum()
    converged = learners[learners["status"] == "converged"]
    assert list(converged["grammar"]) == list(converged["target"])
    assert (learners[learners["status"] == "unfinished"]["inputs"] == 3000).all()


@every_learner
def test_a_learner_is_the_same_child_in_any_population(name):
    few, many, other = (
        simulate(name, size=size, seed=seed, max_inputs=400).learners
        for size, seed in ((40, 5), (300, 5), (40, 6))
    )
    assert few.astype(str).equals(many[:40].astype(str))
    assert not few.astype(str).equals(other.astype(str))


@every_learner
def test_no_trapped_learner_would_have_succeeded(name):
    model = PopulationModel(name, size=96, rng=2, max_inputs=130)
    model.run_model()
    for agent in model.learners:
        if agent.status.name == "TRAPPED" and not agent.mind.stops:
            for _ in range(200):
                agent.step()
                assert agent.grammar != agent.target


@every_learner
def test_a_rule_cannot_see_the_target_and_describes_itself(name):
    learner = load_learner(name)
    reading = Reading(Binding.of(learner, load_domain("sn16")), RULE)
    assert not reading.obstacle
    assert not {"_targets", "_verdicts", "_verdict"} & reading._seen
    assert type(learner).__doc__
    assert load_learner(str(learner)).settings == learner.settings
