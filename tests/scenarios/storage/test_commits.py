"""A results folder is never lost or mixed, whenever its command ends and whoever else writes."""

import errno
import os
import shutil
import sys
from contextlib import suppress
from contextvars import Context
from pathlib import Path

import pytest

from population import InputError, shards
from scenarios import Scenario, load_results
from scenarios.report import RunReport
from scenarios.sweeps.report import SweepReport

SMALL = ("--size", 20, "--target", "english", "--start", "german")
SCENARIOS = {
    "run": Scenario(learner="sstl", size=48, engine="mesa", target="english"),
    "sweep": Scenario(learner="sstl", engine="mesa", target="english", sweep={"size": [5, 6, 7]}),
}
at_each_change = []


def _audit(event, arguments):
    writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if at_each_change and (writing or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")):
        action = at_each_change.pop()
        try:
            Context().run(action, event)  # Not as a part of the run.
        finally:
            at_each_change.append(action)


sys.addaudithook(_audit)


@pytest.fixture
def quick(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shards, "WORTH_KEEPING", 0)
    for kind in (RunReport, SweepReport):
        monkeypatch.setattr(kind, "figures", lambda self: {})
    yield
    at_each_change.clear()


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


@pytest.mark.usefixtures("quick")
@pytest.mark.parametrize("over_others", [False, True])
@pytest.mark.parametrize("kind", SCENARIOS)
def test_killed_before_any_change_to_the_disk_it_opens_whole_or_resumes(kind, over_others):
    scenario, options = SCENARIOS[kind].replace(seed=2), {"jobs": 1, "overwrite": over_others}
    old = scenario.replace(seed=1).run(1, out="out") if over_others else None
    whole, moments = [contents("out")] if old else [], []

    def remember(_):
        if Path("out").exists():
            moments.append(shutil.copytree("out", f"at-{len(moments)}"))

    at_each_change.append(remember)
    new = scenario.run(out="out", **options)
    at_each_change.clear()
    whole.append(contents("out"))
    assert len(moments) > 25
    for folder in moments:
        with suppress(*[InputError] * (not old)):
            assert load_results(folder).rows() in (new.rows(), old and old.rows())
            assert any(each.items() <= contents(folder).items() for each in whole)
        scenario.run(out=folder, **options)
        assert contents(folder) == whole[-1]


@pytest.mark.usefixtures("quick")
@pytest.mark.parametrize("kind", SCENARIOS)
def test_on_a_full_disk_the_old_results_stay_and_the_same_command_finishes(kind):
    old = SCENARIOS[kind].replace(seed=1).run(1, out="old")
    for room in range(100):
        shutil.copytree("old", folder := f"room-{room}")
        writes = iter(range(room))

        def fill(event, writes=writes):
            if event in ("open", "os.mkdir") and next(writes, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        at_each_change.append(fill)
        try:
            SCENARIOS[kind].run(1, out=folder, overwrite=True)
            break
        except InputError as error:
            message = str(error)
        finally:
            at_each_change.clear()
        assert "No space left" in message
        assert load_results(folder).rows() == old.rows()
        assert (
            SCENARIOS[kind].run(1, out=folder, overwrite=True).rows() == load_results(folder).rows()
        )
    assert 10 < room < 99


def test_of_two_commands_at_once_one_is_refused(started, tmp_path):
    both = [started("run", "--seed", seed, "--out", "out") for seed in (1, 2)]
    codes = [each.wait() for each in both]
    saved = load_results(tmp_path / "out")
    assert sorted(codes) == [0, 2]
    assert saved.scenario.seed == saved.rows()[0]["seed"] == 1 + codes.index(0)


def test_a_folder_in_use_is_refused_even_with_overwrite(cli):
    refusals = []

    def meanwhile(_):
        if not refusals:
            for more in ((), ("--overwrite",)):
                refusals.append(cli("run", *SMALL, "--seed", 2, "--out", "out", *more))

    first = Scenario(learner="tla", size=20, seed=1).run(1, meanwhile, out="out")
    assert [(each.code, "in use" in each.err) for each in refusals] == [(2, True)] * 2
    assert (load_results("out").scenario.seed, load_results("out").rows()) == (1, first.rows())


@pytest.mark.parametrize(
    "command", [("run", *SMALL), ("reproduce", "--skip-slow", "--size", 16, "--engine", "mesa")]
)
def test_a_closed_pipe_loses_nothing(started, tmp_path, command):
    process = started(*command, "--out", "out", "--format", "svg")
    process.stdout.close()
    process.stderr.close()
    assert process.wait() == 0
    assert load_results(tmp_path / "out").rows()


def test_replotting_a_folder_into_itself_only_adds_figures(cli):
    cli("run", *SMALL, "--seed", 1, "--out", "out")
    before = contents("out")
    for _ in range(2):
        assert cli("replot", "out", "--out", "out", "--format", "pdf").code == 0
    assert "already holds curves.png" in cli("replot", "out", "--out", "out", "--columns", 1).err
    assert cli("run", *SMALL, "--seed", 1, "--out", "out", "--format", "svg").code == 0
    del before["about.json"]
    assert before.items() < contents("out").items()
    assert {"curves.pdf", "curves.svg"} <= contents("out").keys()
    cli("run", *SMALL, "--seed", 2, "--out", "out", "--overwrite")
    assert not {"curves.pdf", "curves.svg"} & contents("out").keys()


def test_a_file_of_the_users_is_not_replaced_by_a_new_format(cli):
    cli("run", *SMALL, "--seed", 1, "--out", "out")
    Path("out/curves.svg").write_text("my drawing")
    assert cli("run", *SMALL, "--seed", 1, "--out", "out", "--format", "svg").code == 2
    assert Path("out/curves.svg").read_text() == "my drawing"


def test_a_mistake_leaves_no_folder_behind(cli):
    assert cli("sweep", "--vary", "noise=0,2", "--out", "a/b").code == 2
    assert not Path("a").exists()
