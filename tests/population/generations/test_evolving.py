import networkx as nx
import numpy as np
import pytest

from domain import Domain, InputError, Parameter, Parse
from domain.parameters import Parses
from population import evolve
from population.generations.model import GenerationsModel

TWO = Domain(
    "two",
    [Parameter("p")],
    ["shared", "first", "second"],
    Parses.of([[Parse(0, 0)], [Parse(1, 0)], [Parse(1, 1)]]),
)


def sharing(a, b):
    """The input in which the two grammars say their shared sentence with these probabilities."""
    return {"shared": 1, "first": (1 - a) / a, "second": (1 - b) / b}


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("L1", {"g111": 0.860, "g011": 0.094}),
        ("L5", {"g111": 0.995}),
        ("L7", {"g111": 0.534, "g101": 0.430}),
    ],
)
def test_niyogi_and_berwicks_populations(first, expected):
    last = evolve("tla", "gw8", first=first, engine="exact").shares.iloc[30]
    assert last[list(expected)].round(3).to_dict() == expected


@pytest.mark.parametrize("first", ["g001", "g011", "g101", "g111"])
def test_a_population_with_v2_stays_put(first):
    assert evolve("tla", "gw8", first=first, engine="exact").shares[first].min() > 0.99


def test_the_closed_form_for_two_languages():
    options = {"generations": 1, "sentences": 5, "input": sharing(0.3, 0.6), "engine": "exact"}
    history = evolve("tla", TWO, first={"0": 0.37, "1": 0.63}, **options)
    assert round(history.shares.loc[1, "g0"], 7) == 0.5066578


def test_variational_learners_follow_yangs_s_curve():
    options = {"generations": 4, "sentences": 300, "input": sharing(0.6, 0.8), "size": 40_000}
    shares = evolve("vl:rate=0.05", TWO, first={"0": 0.1, "1": 0.9}, seed=1, **options).shares["g0"]
    p = shares.to_numpy()[:-1]
    penalties = 0.4 * p + 0.2 * (1 - p)
    limit = 0.4 * p / penalties
    expected = limit - (1 - 0.05 * penalties) ** 300 * (limit - 0.5)
    assert shares.to_numpy()[1:] == pytest.approx(expected, abs=0.008)


def test_a_large_population_follows_the_infinite_one():
    options = {"first": {"0100": 0.7, "0010": 0.3}, "generations": 5, "sentences": 20}
    infinite = evolve("tla", engine="exact", **options).shares
    finite = evolve("tla", size=100_000, seed=1, **options).shares
    # Each generation adds a binomial error of at most 0.5 / sqrt(size).
    assert (
        finite.reindex_like(infinite).fillna(0) - infinite
    ).abs().max().max() < 3 * 0.0016 * 5**0.5


@pytest.mark.parametrize("learner", ["tla", "wstl", "vl:rate=0.5", {"tla": 1, "edvl": 1}])
def test_mesa_and_compiled_give_the_same_history(learner):
    options = {"first": {"0100": 0.5, "0010": 0.5}, "generations": 3, "sentences": 9, "size": 90}
    mesa, compiled = (evolve(learner, engine=e, seed=4, **options) for e in ("mesa", "compiled"))
    assert mesa.rows == compiled.rows
    assert np.allclose(mesa.shares.sum(axis=1), 1)


def test_on_a_graph_a_child_hears_only_its_neighbours():
    options = {"first": {"0": 0.5, "1": 0.5}, "generations": 3, "sentences": 60, "rng": 1}
    alone = GenerationsModel("tla", TWO, graph=nx.empty_graph(40), **options)
    founders = alone.grammars.tolist()
    alone.run_model()
    assert alone.grammars.tolist() == founders
    together = GenerationsModel("tla", TWO, graph=nx.complete_graph(40), **options)
    together.run_model()
    assert together.grammars.tolist() != founders
    assert list(together.datacollector.get_model_vars_dataframe()["generation"]) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"first": {"L1": 0.5}}, "add up to 0.5"),
        ({"graph": "rng"}, "'ring'"),
        ({"graph": "grid", "size": 10}, "square size"),
        ({"graph": "ring", "size": 10, "engine": "exact"}, "mesa engine"),
        ({"generations": 0}, "at least 1"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(InputError, match=message):
        evolve("tla", "gw8", **{"first": "L1"} | options)
