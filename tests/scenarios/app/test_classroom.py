"""The app without a browser."""

import gc
import io
import socket
import weakref
import zipfile
from dataclasses import replace
from importlib.metadata import PackageNotFoundError

import pandas as pd
import pytest

from domain import InputError
from domain.catalog import domain_recipes
from population import simulate
from population.learners import built_in_learners
from scenarios.app import classroom, panels, server
from scenarios.app.classroom import Classroom
from scenarios.app.form import Form


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(classroom, "sleep", lambda seconds: None)


def opened(**changes):
    return Classroom(replace(Form(size="64"), **changes).scenario())


def drawn(room):
    results = room.results()
    return "".join(
        [
            panels.curves(results),
            panels.scores(results),
            panels.spread(room.runs[0], room.spreads()),
            panels.input_distribution(room.runs[0], 0),
            panels.story(*room.follow(0, 1)),
        ]
    )


@pytest.mark.parametrize("pace", classroom.PACES)
def test_no_result_depends_on_the_pace(pace):
    room = opened(learners=("tla", "vl"), target="all")
    room.pace = pace
    while room.running:
        room.step()
    for result, name in zip(room.results(), ("tla", "vl:rate=0.5"), strict=True):
        assert result.row() == simulate(name, size=64, seed=1, engine="mesa").row()


@pytest.mark.parametrize("name", built_in_learners())
def test_the_learner_followed_is_the_one_in_the_population(name):
    room = opened(learners=(name,), size="8", noise="10%")
    for _ in range(3):
        room.step()
    follower, steps = room.follow(0, 5)
    assert repr(follower.agent.mind) == repr(room.models[0].learners[5].mind)
    assert [step.input for step in steps] == [1, 2, 3][: room.models[0].learners[5].inputs]
    assert len(steps) == 3 or follower.learner.stops_on_target
    assert '<span id="heard">3</span>' in drawn(room)


@pytest.mark.parametrize("name", [name for name in domain_recipes() if name != "colag"])
def test_every_domain_opens(name):
    room = Classroom(Form(learners=("edbg",), size="8").in_domain(name).scenario())
    room.step()
    assert drawn(room).count("★") == 2  # In the key, and on the target's row.


def test_the_traps_marked_are_gibson_and_wexlers():
    room = opened(domain="gw8", target="L5", learners=("tla",))
    (spread,) = room.spreads()
    assert {room.runs[0].domain.name_of(each) for each in spread.traps} == {"L2", "L4"}
    assert sum(spread.holding.values()) == 64
    assert sum(spread.trapped.values()) == 16


def test_only_the_controls_that_apply():
    assert Form(learners=("tla",)).has_start
    assert not Form(learners=("sstl", "vl")).has_start
    assert Form(learners=("vl",)).has_rate
    assert not Form(learners=("tla",), rate="nonsense").has_rate
    assert Form().has_success
    assert not Form().in_domain("gw8").has_success
    assert "trigger" not in Form().in_domain("yang-dutch").skews


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"size": "5001"}, "at most 5,000"),
        ({"size": "many"}, "whole number"),
        ({"noise": "150"}, "at most 100"),
        ({"learners": ()}, "1 to 4 learners"),
        ({"learners": ("mine.py:Mine",)}, "Unknown learner"),
        ({"domain": "mine.csv"}, "Unknown domain"),
        ({"skew": "zipf", "amount": "1 * mine.py:weight"}, "must be a number"),
        ({"skew": "trigger", "amount": "0.1", "parameter": "null"}, "cannot hold"),
        ({"domain": "synthetic", "target": "all"}, "Choose one as the target"),
    ],
)
def test_impossible_settings(changes, message):
    with pytest.raises(InputError, match=message):
        opened(**changes)


def test_the_memory_of_a_tab_is_capped(monkeypatch):
    monkeypatch.setattr(classroom, "MAX_STATE", 100)
    with pytest.raises(InputError, match="room for 50"):
        opened(learners=("tla",))


def test_a_discarded_classroom_stops_and_is_freed():
    room = opened()
    room.follow(0, 1)
    room.close()
    assert not room.running
    model = weakref.ref(room.models[0])
    del room
    gc.collect()
    assert model() is None


def test_a_download_midway_repeats_up_to_there(cli, tmp_path):
    room = opened(learners=("tla",), target="german")
    for _ in range(5):
        room.step()
    zipfile.ZipFile(io.BytesIO(room.archive())).extractall(tmp_path / "saved")
    (again,) = cli("run", "saved/scenario.toml", "--engine", "mesa", "--json").json
    saved = pd.read_csv(tmp_path / "saved" / "summary.csv").iloc[0]
    assert again["unfinished"] > 0
    for column in ("converged", "trapped", "unfinished", "inputs", "mean"):
        assert again[column] == pytest.approx(saved[column])


def test_users_text_stays_text():
    results = opened().results()
    results[0].label = "<b>mine</b>"
    assert "&lt;b&gt;mine" in panels.scores(results)


def test_without_the_extra_serve_says_how_to_get_it(cli, monkeypatch):
    def absent(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(server, "version", absent)
    ran = cli("serve")
    assert ran.code == 2
    assert 'pip install ".[app]"' in ran.err


def test_a_port_in_use(cli, monkeypatch):
    monkeypatch.setattr(server, "EXTRA", ())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("serve", "--port", taken.getsockname()[1], "--no-open")
    assert ran.code == 2
    assert "Choose another --port" in ran.err
