import gc
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest
from mesa import batch_run

from population import LearnerAgent, PopulationModel, Run, Speaker, Stage, simulate
from population.agents import ChangingSpeaker, Community, NoiseSpeaker
from population.learners import TLA


def test_the_score_is_read_off_the_data_collector():
    model = PopulationModel(TLA(), domain="sn16", size=1500, rng=1)
    model.step()
    assert model.score().provisional
    assert model.result().score().provisional
    model.run_model()
    data = model.datacollector.get_model_vars_dataframe()
    assert list(data["inputs"]) == list(range(model.inputs + 1))
    reached = data["converged"] >= 0.99 * (1500 - data["trapped"].iloc[-1])
    assert model.score().value == data["inputs"][reached].min()
    assert model.score() == model.result().score() == simulate("tla", size=1500, seed=1).score()


def test_learners_that_are_done_hear_nothing_more():
    model = PopulationModel("tla", target="0100", start=["0100", "0101"], size=10, rng=1)
    assert (model.converged, model.trapped, model.running) == (5, 5, False)
    assert {agent.inputs for agent in model.learners} == {0}


def test_a_learner_is_not_trapped_for_being_quiet():
    rare = {"S V": 1, "Adv S V O1": 1e-7}
    result = simulate("tla", target="0100", start="0000", input=rare, size=20, max_inputs=500)
    assert result.shares.unfinished == 1
    never = simulate("tla", target="0100", start="0000", input={"S V": 1}, size=20)
    assert never.shares.trapped == 1


def test_each_learner_hears_its_own_sentences_whatever_its_rule():
    class Remembering(LearnerAgent):
        def listen(self, sentence):
            self.model.heard.setdefault(self.number, []).append(sentence)
            self.inputs += 1

    class Model(PopulationModel):
        learner_class = Remembering

    heard = []
    for learner in ("sstl", "vl"):
        model = Model(learner, target="0100", size=2, rng=1, max_inputs=20)
        model.heard = {}
        model.run_model()
        heard.append(model.heard)
    assert heard[0] == heard[1]
    assert heard[0][0] != heard[0][1]


def test_a_speaker_of_the_users_own_is_heard_and_no_trap_is_claimed_under_it():
    class Corrective(Speaker):
        """Its first sentences are not of its own language, and get a learner out of a trap."""

        def speak(self, listener):
            said = "Adv S O1 V" if listener.inputs < 60 else "Adv S V O1"
            self.model.said.append(said)
            return self.model.domain.sentence_id(said)

    class Model(PopulationModel):
        speaker_class = Corrective

    options = {"target": "0100", "start": "0101", "size": 50, "rng": 1, "max_inputs": 200}
    assert PopulationModel("edbg", **options).trapped == 50
    model = Model("edbg", **options)
    model.said = []
    model.run_model()
    assert len(model.said) == model.result().inputs
    assert set(model.said) == {"Adv S O1 V", "Adv S V O1"}
    assert model.trapped == 0
    assert model.converged > 10


def test_no_trap_is_claimed_for_an_agent_that_was_given_another_speaker():
    model = PopulationModel("edbg", target="0100", start="0000", size=40, rng=1, max_inputs=200)
    for agent in model.learners:
        agent.speaker = Speaker(model, 0b0100, Run("edbg", target="0100").speech.lists[0])
    model.run_model()
    assert model.trapped == 0 < model.unfinished


def test_agent_reporters_run_on_learners_and_record_values():
    reporters = {"weights": lambda agent: agent.mind.weights, "heard": "inputs"}
    model = PopulationModel("vl", size=4, rng=1, noise=0.1, agent_reporters=reporters)
    model.step()
    table = model.datacollector.get_agent_vars_dataframe()
    assert list(table["heard"]) == [0] * 4 + [1] * 4
    assert list(table.loc[0, "weights"]) == [[0.5] * 4] * 4
    assert list(table.loc[1, "weights"]) == [agent.mind.weights for agent in model.learners]


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_removed_agent_stops_learning_and_the_others_go_on_as_before(noise):
    options = {"size": 6, "seed": 1, "max_inputs": 30, "noise": noise, "per_parameter": True}
    model = PopulationModel("vl", agent_reporters={"heard": "inputs"}, **options)
    model.step()
    gone = model.learners[2]
    weights = list(gone.mind.weights)
    gone.remove()
    model.run_model()
    assert (gone.inputs, gone.mind.weights) == (1, weights)
    assert len(model.learners) == len(model.datacollector.get_agent_vars_dataframe().loc[30]) == 5
    whole = simulate("vl", engine="mesa", **options).learners
    assert model.result().learners.drop(2).astype(str).equals(whole.drop(2).astype(str))


def test_a_model_whose_learners_are_all_removed_ends():
    model = PopulationModel("vl", size=3, rng=1)
    model.remove_all_agents()
    model.run_model()
    assert (model.inputs, model.result().shares.unfinished) == (1, 1)


@pytest.mark.parametrize(
    "rng",
    [np.int64, np.random.default_rng, np.random.SeedSequence, np.random.PCG64, lambda n: [n, 2]],
)
def test_rng_takes_what_mesas_does(rng):
    first, again, other = (PopulationModel("tla", size=3, rng=rng(n)).run.seed for n in (5, 5, 6))
    assert first == again != other
    assert (first == 5) == (rng is np.int64)


def test_batch_run_gives_final_values():
    parameters = {"learner": ["tla", "sstl"], "size": 60, "seed": [1, 2], "target": "german"}
    parameters |= {"agent_reporters": [{"heard": "inputs"}]}
    rows = pd.DataFrame(batch_run(PopulationModel, parameters, display_progress=False))
    assert len(rows) == 4 * 60
    for (learner, seed), agents in rows.groupby(["learner", "seed"]):
        result = simulate(learner, size=60, seed=seed, target="german", engine="mesa")
        assert set(agents["fraction_converged"]) == {result.shares.converged}
        assert set(agents["unfinished"]) == {0}
        assert list(agents["heard"]) == list(result.learners["inputs"])


def test_a_pickled_model_goes_on_as_the_original_does():
    class Mine(TLA):
        """Is in no module, and neither are the lambdas."""

    options = {"input": lambda sentence: len(sentence), "size": 40, "rng": 1, "per_parameter": True}
    reporters = {"agent_reporters": {"held": lambda agent: agent.grammar, "heard": "inputs"}}
    model = PopulationModel({Mine: 1, "edvl": 1, "mc": 1}, **options, **reporters)
    for _ in range(20):
        model.step()
    twin = pickle.loads(pickle.dumps(model))
    for each in (model, twin):
        each.run_model()
    assert twin.result().learners.equals(model.result().learners)
    assert twin.result().parameter_curves.equals(model.result().parameter_curves)
    tables = [each.datacollector.get_agent_vars_dataframe() for each in (model, twin)]
    pd.testing.assert_frame_equal(*tables)


SPEAKERS = [
    {"input": "length:base=0.5"},
    {"input": "zipf * feature:word=Adv,share=0.05"},
    {"noise": 0.2},
    {"noise": 0.2, "success": "superset"},
    {"speakers": {"0110": 0.2, "0010": 0.1}, "target": "0100"},
    {
        "noise": 0.1,
        "stages": [Stage(7, input="length"), Stage(30, noise=0, speakers={"0000": 0.5})],
    },
]


@pytest.mark.parametrize("options", SPEAKERS)
def test_mesa_equals_compiled_under_every_kind_of_speaker(options):
    mix = {"tla": 1, "vl:rate=0.3": 1, "edvl": 1}
    options = options | {"size": 330, "seed": 3, "max_inputs": 50, "per_parameter": True}
    mesa, compiled = (simulate(mix, engine=engine, **options) for engine in ("mesa", "compiled"))
    for name in ("learners", "curve", "parameter_curves", "by_pair"):
        pd.testing.assert_frame_equal(getattr(mesa, name), getattr(compiled, name))


def test_every_kind_of_speaker_is_an_agent_and_speaks_its_share():
    stages = [Stage(1, noise=0.25, speakers={"1000": 0.4})]
    model = PopulationModel("tla", target="0100", size=8000, rng=1, stages=stages)
    assert {Speaker, NoiseSpeaker, Community, ChangingSpeaker} <= set(model.agents_by_type)
    english, other = (set(model.domain.language_ids(each)) for each in ("0100", "1000"))
    assert {agent.speaker.speak(agent) for agent in model.learners} == english
    model.step()
    said = pd.Series([agent.speaker.speak(agent) for agent in model.learners])
    assert said.isin(english).mean() == pytest.approx(0.75 * 0.6, abs=0.02)
    assert said.isin(other).mean() == pytest.approx(0.75 * 0.4 + 0.25 * 12 / 96, abs=0.02)


def test_under_noise_nobody_retires():
    result = simulate("tla", noise=0.05, size=500, seed=1, max_inputs=200)
    assert result.inputs == 500 * 200
    assert (result.curve["converged"].diff() < 0).any()
    assert result.mean.value == pytest.approx(result.learners["first_arrival"].mean())


def test_a_released_model_is_freed():
    model = PopulationModel("tla", size=5)
    model.release()
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None
