"""Work on other processes gives the local numbers or a message, and stops when it is told to."""

import json
import os
import signal
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

from population import InputError, Run, simulate
from population.learners import TLA
from scenarios import Scenario, load_results

pytestmark = [
    pytest.mark.filterwarnings("ignore::ResourceWarning"),
    pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning"),
]

ENDLESS = ("--learner", "vl:rate=0.0001", "--max-inputs", 2_000_000_000, "--size", 512)
LONG = ("--learner", "vl", "--target", "english", "--max-inputs", 30_000, "--size", 100_000)
MINE = """
from pathlib import Path
import helper
from population.learners import TLA, table

class Mine(TLA):
    deaf_to = table(lambda self, domain: [int(Path("deaf.txt").read_text())])

    def listen(self, sentence):
        if sentence != self.deaf_to[0] and sentence != helper.ALSO:
            TLA.listen(self, sentence)

class Reading(TLA):
    def listen(self, sentence):
        self.grammar = int(Path("deaf.txt").read_text())
"""


@pytest.fixture(scope="module")
def cluster(cluster_of, tmp_path_factory):
    """Its workers are in a folder whose files have the same names as the tests' own."""
    elsewhere = tmp_path_factory.mktemp("workers")
    (elsewhere / "d.csv").write_text("grammar,sentence\ng0,a\ng1,a\n")
    (elsewhere / "deaf.txt").write_text("1")
    with cluster_of(2) as made, made.get_client() as client:
        client.run(os.chdir, elsewhere)
        yield made


def busy(cluster):
    return sum(
        cluster.get_client().run(lambda dask_worker: len(dask_worker.active_threads)).values()
    )


@pytest.mark.parametrize(
    "options",
    [
        {"learner": {"tla": 1, "vl:rate=0.5": 1}, "per_parameter": True},
        {"learner": "tla", "noise": 0.05, "max_inputs": 60},
        {"learner": "sstl", "engine": "mesa", "size": 300},
    ],
)
def test_a_sharded_run_equals_the_unsharded_one(cluster, options):
    options = {"size": 20_000, "seed": 1} | options
    here, there = (simulate(**options, scheduler=at) for at in (None, cluster.scheduler_address))
    assert here.row() == there.row()
    for name in here.tables:
        pd.testing.assert_frame_equal(here.tables[name](), there.tables[name]())


def test_a_relative_path_is_the_clients(cluster, cli):
    Path("d.csv").write_text("grammar,sentence\ng0,a\ng0,b\ng1,c\n")
    sweep = ("sweep", "--domain", "d.csv", "--vary", "size=40,50", "--seed", 1, "--json")
    assert (
        cli(*sweep, "--scheduler", cluster.scheduler_address).json == cli(*sweep, "--jobs", 1).json
    )


def test_all_that_a_worker_needs_travels_with_the_job(cluster, cli):
    Path("d.csv").write_text("grammar,sentence\ng0,a\ng0,b\ng1,c\ng1,d\ng1,e\n")
    Path("mine.py").write_text(MINE)
    Path("helper.py").write_text("ALSO = 2")
    Path("deaf.txt").write_text("3")
    options = ("--domain", "d.csv", "--size", 600, "--seed", 1, "--json")
    there = ("--scheduler", cluster.scheduler_address)
    for command in (("run",), ("sweep", "--vary", "start=g0,g1"), ("run", "--engine", "exact")):
        arguments = (*command, *options, "--learner", "mine.py:Mine")
        assert cli(*arguments, *there).json == cli(*arguments, "--jobs", 1).json
    Path("deaf.txt").write_text("0")
    for command in (("run",), ("sweep", "--vary", "start=g0,g1", "--learner", "tla")):
        arguments = (
            *command,
            *options,
            "--learner",
            "mine.py:Reading",
            "--target",
            "g0",
            "--jobs",
            1,
        )
        ran = cli(*arguments, "--max-inputs", 9, *there)
        assert (ran.json[-1]["converged"], "runs on this machine" in ran.err) == (1, True)


def test_a_learner_that_a_program_has_patched_is_not_sent_away(cluster, monkeypatch):
    monkeypatch.setattr(TLA, "listen", lambda self, sentence: None)
    grid = Scenario(learner="tla", engine="mesa", seed=1, max_inputs=9, sweep={"size": [32, 48]})
    rows = grid.run(jobs=1).rows()
    assert grid.run(jobs=2).rows() == grid.run(scheduler=cluster.scheduler_address).rows() == rows


def test_a_module_of_the_users_is_sent_as_code(cluster, tmp_path, monkeypatch):
    source = "from population.learners import TLA\nclass Own(TLA):\n    pass\n"
    (tmp_path / "only_here.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    run = Run(__import__("only_here").Own(), size=100, seed=1, target="english")
    there = simulate(run, engine="mesa", scheduler=cluster.scheduler_address)
    del sys.modules["only_here"]
    assert there.row() == simulate(run, engine="mesa").row()


def test_a_worker_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("population.executors.remote.code_digest", lambda: "another")
    for scenario in (Scenario(learner="tla"), Scenario(learner="tla", sweep={"size": [1, 2]})):
        with pytest.raises(InputError, match="other triggerlab code"):
            scenario.run(scheduler=cluster.scheduler_address)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_when_the_client_goes_the_workers_stop(cluster, started, until, how):
    client = started(
        "sweep", *ENDLESS, "--vary", "seed=1..6", "--scheduler", cluster.scheduler_address
    )
    until(lambda: busy(cluster) == 2)
    client.send_signal(how)
    assert "Traceback" not in client.communicate()[1]
    until(lambda: busy(cluster) == 0)


def test_a_run_survives_a_killed_worker_and_resumes_after_a_killed_client(
    cluster_of, started, until, tmp_path
):
    with cluster_of(2) as cluster:
        arguments = ("run", *LONG, "--out", "out", "--scheduler", cluster.scheduler_address)
        client = started(*arguments)
        until(lambda: list(tmp_path.glob("out/shards/*.npz")))
        client.kill()
        client.wait()
        seed = json.loads((tmp_path / "out/about.json").read_text())["seed"]
        until(lambda: busy(cluster) == 0)
        client = started(*arguments)
        until(lambda: busy(cluster) == 2)
        psutil.Process(next(iter(cluster.workers.values())).pid).kill()
        assert client.wait() == 0, client.stderr.read()
    saved = load_results(tmp_path / "out")
    whole = saved.scenario.run().results[0]
    assert (saved.scenario.seed, saved.rows()) == (seed, [whole.row()])
    for name in ("status", "inputs", "grammar"):
        assert list(saved.results[0].learners[name]) == list(whole.learners[name])
    assert not (tmp_path / "out/shards").exists()


def test_a_cluster_that_closes_gives_a_message_and_the_finished_cells_are_kept(
    cluster_of, started, until, tmp_path
):
    with cluster_of(1) as cluster:
        caps = "max_inputs=10,2000000000"
        arguments = ("--vary", caps, "--out", "out", "--scheduler", cluster.scheduler_address)
        client = started("sweep", *ENDLESS[:2], "--size", 512, *arguments)
        until(lambda: list(tmp_path.glob("out/cells/*.json")))
        for worker in cluster.workers.values():  # It would wait for the endless cell.
            worker.auto_restart = False
            psutil.Process(worker.pid).kill()
    said = client.communicate()[1]
    assert (client.returncode, "Traceback" in said) == (2, False)
    assert "has closed" in said
    assert "kept in out" in said
    assert len(list(tmp_path.glob("out/cells/*.json"))) == 1


def test_a_scheduler_without_workers_says_so(cluster_of, cli, monkeypatch):
    monkeypatch.setenv("TRIGGERLAB_WORKER_WAIT", "1")
    with cluster_of(0) as cluster:
        ran = cli("run", "--scheduler", cluster.scheduler_address)
    assert (ran.code, ran.err.count("has no workers")) == (2, 2)


def local_workers(process):
    return [c for c in psutil.Process(process.pid).children() if "LokyProcess" in str(c.cmdline())]


@pytest.fixture
def local_sweep(started, until, tmp_path):
    caps = "max_inputs=10,2000000000,1999999999"
    process = started(
        "sweep", *ENDLESS[:2], "--size", 512, "--vary", caps, "--out", "out", "--jobs", 2
    )
    until(lambda: list(tmp_path.glob("out/cells/*.json")))
    return process, until(lambda: len(found := local_workers(process)) == 2 and found)


def test_a_killed_local_worker_gives_a_message(local_sweep, tmp_path):
    process, workers = local_sweep
    workers[0].kill()
    said = process.communicate()[1]
    assert (process.returncode, "Traceback" in said) == (2, False)
    assert "worker process was killed" in said
    assert len(list(tmp_path.glob("out/cells/*.json"))) == 1


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_local_workers_end_with_their_sweep(local_sweep, until, how):
    process, workers = local_sweep
    process.send_signal(how)

    def alive(worker):
        try:
            return worker.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    until(lambda: not any(map(alive, workers)))
    assert how == signal.SIGKILL or "Traceback" not in process.communicate()[1]
