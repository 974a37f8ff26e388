import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

from domain import Domain, Parameter, Parse
from domain.parameters import Parses
from scenarios.cli import main

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs `triggerlab` in this process, in an empty folder: `cli("run", "--size", 10)`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["triggerlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared_data():
    """The folder of other people's data, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data is not at ../shared/data")
    return folder


@pytest.fixture
def nested():
    """Three parameters, of which the first and the second may not both be 1."""
    parses = [Parse(0b100, 0b100), Parse(0b010, 0b010), Parse(1, 0), Parse(1, 1), Parse(0, 0)]
    parameters = [Parameter("a", default=0), Parameter("b", default=0), Parameter("c")]
    sentences = ["a", "b", "no c", "c", "any"]
    return Domain(
        "nested", parameters, sentences, Parses.of([p] for p in parses), grammars=range(6)
    )


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")


@pytest.fixture(scope="session")
def cluster_of():
    """Makes a Dask cluster of worker processes on this machine."""
    distributed = pytest.importorskip("distributed")

    def make(workers):
        options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
        return distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            silence_logs=50,
            worker_dashboard_address="127.0.0.1:0",
            **options,
        )

    return make


@pytest.fixture
def started(tmp_path):
    """Starts `triggerlab` as a process of its own, in `tmp_path`, and ends it after the test."""
    processes = []

    def start(*arguments, **more):
        command = [sys.executable, "-m", "scenarios", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | more
        processes.append(subprocess.Popen(command, cwd=tmp_path, **pipes))
        return processes[-1]

    yield start
    for each in processes:
        with each:
            each.kill()


@pytest.fixture
def until():
    """Waits for something to become true. The limit only keeps a failing test from hanging."""

    def wait(condition, limit=120):
        end = time.monotonic() + limit
        while not (found := condition()):
            assert time.monotonic() < end, "It never came about."
            time.sleep(0.05)
        return found

    return wait
