"""What every learner has to satisfy. A new built-in learner is tested here without being listed."""

import pickle

import numpy as np
import pandas as pd
import pytest

from domain import load_domain
from domain.inputs.options import option_values
from population import PopulationModel, Run, simulate
from population.engines.reach import Reach
from population.learners import built_in_learners, load_learner
from population.learners.binding import CHANCE, Rule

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


TRAPPING = {
    "batch-vl": {"learner": "batch-vl:rate=0.7"},
    "bayes": {"learner": "bayes:confidence=0.4"},
    "psm": {"learner": "psm:w=1,k=1"},
    "sstl": {"target": "english", "input": {"S V": 1, "Adv S V": 1}},
    "wstl": {"target": "english", "input": {"S V": 1, "Adv S V": 1}},
    "mc": {"target": "german", "input": {"S V": 1, "S V O1": 1}},
    "vl": {"learner": "vl:rate=0.7"},
    **{name: {"learner": f"{name}:rate=0.7"} for name in ("grammar-vl", "reward-only-vl")},
    "edl": {"learner": "edl:rate=0.7,patience=5"},
}
"""Settings under which learners are trapped, for those that the defaults hardly trap."""


@every_learner
def test_a_trapped_learner_has_stopped_wrongly_or_would_never_succeed(name):
    options = {"learner": name, "size": 256, "max_inputs": 130} | TRAPPING.get(name, {})
    model = PopulationModel(**options, rng=2)
    model.run_model()
    trapped = [agent for agent in model.learners if agent.status.name == "TRAPPED"]
    assert bool(trapped) == (name != "blind-guess")  # Its next guess can always be right.
    for agent in trapped[:30]:
        assert agent.mind.decided()
        for _ in range(0 if agent.mind.stops else 200):
            agent.step()
            assert agent.grammar != agent.target
        assert agent.grammar != agent.target


@every_learner
def test_a_rule_is_closed_and_describes_itself(name):
    learner = load_learner(name)
    reach = Reach(Rule(learner, load_domain("sn16")))
    assert (reach.obstacle, reach.tested) == ("", True)
    assert type(learner).__doc__
    assert option_values(load_learner(str(learner))) == option_values(learner)


@every_learner
def test_a_mind_holds_its_rule_and_nothing_of_an_engine(name):
    learner = load_learner(name)
    (agent,) = PopulationModel(learner, size=1, rng=1).learners
    assert set(dir(agent.mind)) - set(dir(learner)) == {CHANCE, "__deepcopy__"}
    assert type(agent.mind).__mro__[1:] == type(learner).__mro__


@every_learner
def test_a_child_by_hand_is_the_first_learner_of_its_seed(name):
    run = Run(name, target="german", start="english", size=1, seed=3, noise=0.1, max_inputs=20)
    (agent,) = PopulationModel(run).learners
    child = load_learner(name).child("sn16", start="english", seed=3)
    for _ in range(20):
        child.listen(run.domain.sentences[agent.speaker.speak(agent)])
        agent.step()
        child = pickle.loads(pickle.dumps(child))
        assert repr(child) == repr(agent.mind)
