"""A run is frozen, and no option beside it or on its learner is ignored."""

import pickle

import pytest

from population import InputError, PopulationModel, Run, Stage, evolve, simulate
from population.generations import Lineage
from population.learners import VL, Learner, option, state
from population.trace import trace
from scenarios import Scenario, load_results

SMALL = {"size": 40, "seed": 1, "max_inputs": 30}


def test_options_beside_a_ready_run_take_effect():
    run = Run("tla", **SMALL)
    changes = {"size": 7, "target": "L5"}
    expected = simulate("tla", "gw8", engine="mesa", **SMALL | changes)
    assert simulate(run, "gw8", engine="mesa", **changes).row() == expected.row()
    assert PopulationModel(run, rng=9).run.seed == trace(run, seed=9).seed == 9
    lineage = Lineage("tla", first="english", generations=5, size=9, seed=1)
    assert len(evolve(lineage, generations=2, engine="mesa").shares) == 3
    for wrong, message in (({"sise": 7}, "Did you mean 'size'"), ({"size": 0}, "at least 1")):
        with pytest.raises(InputError, match=message):
            simulate(run, **wrong)


def test_a_run_cannot_be_changed_and_neither_can_a_result_through_its_learner():
    learner = VL(rate=0.5)
    run = Run(learner, **SMALL)
    with pytest.raises(AttributeError, match=r"Run.of\(old, size="):
        run.size = 5
    result = simulate(run, engine="mesa")
    learner.rate = "90%"
    assert set(result.learners["group"]) == {"VL rate=0.5"}
    changed, fresh = (simulate(each, engine="mesa", **SMALL) for each in (learner, "vl:rate=0.9"))
    assert changed.row() == fresh.row()


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("rate", 7, "at most 1"),
        ("stop", "setled", "Did you mean 'settled'"),
        ("rat", 0.5, "Did you mean 'rate'"),
        ("weights", [0.9] * 4, r"\.child\(\)"),
    ],
)
def test_what_is_assigned_to_a_learner_is_checked(name, value, message):
    with pytest.raises(InputError, match=message):
        setattr(VL(), name, value)


def test_a_subclass_keeps_the_type_and_the_limits_of_an_option():
    class Bold(VL):
        rate = 1

    assert Bold(rate="0.5").rate == 0.5
    with pytest.raises(InputError, match="at most 1"):
        Bold(rate=2)


@pytest.mark.parametrize("declared", [{"decided": state(False)}, {"name": option("x")}])
def test_a_declaration_cannot_hide_what_engines_ask(declared):
    with pytest.raises(InputError, match="Rename it"):
        type("Mine", (Learner,), declared)


@pytest.mark.parametrize("engine", ["mesa", "compiled", "exact"])
def test_runs_results_and_reports_pickle(engine, tmp_path):
    options = SMALL | {"input": lambda sentence: len(sentence), "per_parameter": True}
    run = pickle.loads(pickle.dumps(Run("tla", stages=[Stage(5, noise=0.1)], **options)))
    report = Scenario(learner="tla", stages=[Stage(5, noise=0.1)], engine=engine, **options).run()
    report.save(tmp_path / "out", formats=[])
    for each in (report, load_results(tmp_path / "out")):
        twin = pickle.loads(pickle.dumps(each))
        assert twin.rows() == report.rows() == [simulate(run, engine=engine).row()]
        assert twin.results[0].by_pair.equals(each.results[0].by_pair)
        assert twin.results[0].parameter_curves.equals(each.results[0].parameter_curves)


@pytest.mark.parametrize(
    "kind", [{"sweep": {"size": [3, 4]}}, {"evolve": {"first": "english", "generations": 2}}]
)
def test_other_reports_pickle(kind):
    report = Scenario(learner="tla", size=5, engine="mesa", **kind).run(jobs=1)
    twin = pickle.loads(pickle.dumps(report))
    assert (twin.rows(), twin.scenario) == (report.rows(), report.scenario)
