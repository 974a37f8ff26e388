import subprocess
import sys
from pathlib import Path
from types import ModuleType

import psutil
import pytest

from population import simulate
from population.engines.kernels import kernel
from scenarios import Scenario, load_results, sweep
from scenarios.storage.format_1 import _lines
from scenarios.sweeps.job import Job

RATES = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
GRID = Scenario(
    learner="vl", size=300, seed=5, sweep={"learner.rate": RATES, "input": ["uniform", "length"]}
)


@pytest.fixture(scope="module")
def rows():
    return sweep(GRID, jobs=1).rows()


def test_a_row_is_the_run_of_its_cell(rows):
    expected = simulate("vl:rate=0.4", input="length", size=300, seed=5).row()
    assert len(rows) == 12
    assert rows[3] == expected | {"learner.rate": 0.4, "input": "length"}


def test_no_rate_compiles_anew(rows):
    before = len(kernel._loaded)
    sweep(GRID.replace(sweep={"learner.rate": [0.35, 1], "learner.threshold": [0.02, 0.1]}), jobs=1)
    assert len(kernel._loaded) == before


def test_two_jobs_give_the_same_rows(rows):
    assert sweep(GRID, jobs=2).rows() == rows


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_dask_cluster_gives_the_same_rows_though_a_worker_is_killed(rows, cluster_of):
    cluster = cluster_of(2)
    with cluster:
        workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values()]
        assert sweep(GRID, scheduler=cluster.scheduler_address).rows() == rows
        # Longer cells, so that some are under way when the first is done.
        longer, done = GRID.replace(size=100_000), []

        def kill_one(fraction):
            done.append(fraction)
            if len(done) == 3:
                workers[0].kill()

        survived = sweep(longer, scheduler=cluster.scheduler_address, progress=kill_one)
        assert not workers[0].is_running() or workers[0].status() == "zombie"
    assert survived.rows() == sweep(longer, jobs=1).rows()


@pytest.fixture
def cells_run(monkeypatch):
    seen, real = [], Job.__call__
    monkeypatch.setattr(Job, "__call__", lambda job, *more: seen.append(job) or real(job, *more))
    return seen


KILLED = """
import os, sys
from scenarios import Scenario, sweep
done = []
def progress(fraction):
    done.append(fraction)
    if sum(done) > 0.401:
        os._exit(9)
grid = Scenario(learner="tla", sweep={"size": list(range(10, 20))})
sweep(grid, out="out", jobs=1, progress=progress)
"""


def test_a_killed_sweep_redoes_only_its_unfinished_cells(cli, cells_run):
    assert subprocess.run([sys.executable, "-c", KILLED]).returncode == 9
    Path("out/cells/.torn.json.1.partial").write_text("[{")
    rows = cli("sweep", "--vary", "size=10..19", "--out", "out", "--jobs", 1, "--json").json
    assert len(cells_run) == 6
    assert load_results("out").rows() == rows
    assert cli("sweep", "out", "--jobs", 1, "--json").json == rows


def test_a_changed_scenario_never_reuses_old_cells(cli, cells_run):
    def run(weight, *more):
        Path("w.csv").write_text(f"sentence,weight\nS V,{weight}\nAdv S V O1,1\n")
        options = ("--target", "english", "--input", "w.csv", "--seed", 1, "--jobs", 1, "--json")
        return cli("sweep", "--vary", "size=50,60", "--out", "out", *options, *more)

    first = run(1).json
    assert run(1).json == first
    assert len(cells_run) == 2
    assert "another scenario" in run(9).err
    assert run(9, "--overwrite").json != first
    assert len(cells_run) == 4


def test_an_edit_to_a_helper_of_a_rule_never_reuses_old_cells(cli, cells_run, monkeypatch):
    Path("mine.py").write_text(
        "import sweep_helper\nfrom population.learners import Learner\n"
        "class Mine(Learner):\n    def listen(self, sentence):\n"
        "        self.grammar = sweep_helper.guess()\n"
    )
    monkeypatch.setitem(sys.modules, "sweep_helper", helper := ModuleType("sweep_helper"))
    options = "--learner mine.py:Mine --target id3 --start id0 --engine mesa --seed 1 --jobs 1"

    def converged(guess, *more):
        helper.guess = guess
        ran = cli("sweep", *options.split(), "--vary", "size=2,3", "--out", "out", "--json", *more)
        return [row["converged"] for row in ran.json]

    assert (converged(lambda: 3), converged(lambda: 3), len(cells_run)) == ([1, 1], [1, 1], 2)
    assert converged(lambda: 4, "--overwrite") == [0, 0]


@pytest.mark.parametrize(
    ("options", "axis", "column", "expected"),
    [
        (
            "",
            "learner=tla,vl:rate=0.5,threshold=0.1",
            "learner",
            ["tla", "vl:rate=0.5,threshold=0.1"],
        ),
        ("", "target=0100,0010", "target", ["0100", "0010"]),
        ("", "max-inputs=5,6", "max_inputs", [5, 6]),
        ("", "noise=1%,0.5", "noise", [0.01, 0.5]),
        ("--input zipf", "input.exponent=0,2", "input", ["zipf:exponent=0.0", "zipf:exponent=2.0"]),
        ("", "speakers.g0110=0.1", "input", ["uniform, 10% g0110"]),
    ],
)
def test_any_option_can_be_an_axis(cli, options, axis, column, expected):
    rows = cli("sweep", *options.split(), "--vary", axis, "--size", 30, "--jobs", 1, "--json").json
    assert [row[column] for row in rows] == expected


def test_one_axis_gives_lines_and_two_a_heat_map(rows):
    assert sweep(GRID, jobs=1).plot().images
    lines = sweep(GRID.replace(sweep={"learner.rate": RATES}), jobs=1).plot().lines
    assert list(lines[0].get_ydata()) == [row["score99"] for row in rows[::2]]


def test_what_the_workers_have_to_say_is_said_once(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TRIGGERLAB_CACHE", str(tmp_path / "empty"))
    ran = cli("sweep", "--learner", "edbg", "--size", 16, "--vary", "seed=1..4", "--jobs", 2)
    assert ran.err == "Compiling edbg; later runs reuse this.\n"


@pytest.mark.parametrize(
    ("learners", "axis", "lines"),
    [
        ({"learner": "vl:threshold=0.1"}, {"learner.rate": [1]}, ["VL threshold=0.1"]),
        ({"learner": "psm:w=4"}, {"learner.phenomena": ["+V2:^Adv V S"]}, ["PSM w=4"]),
        (
            {"mix": {"vl": 1, "tla": 1}},
            {"learner.rate": [0.5]},
            ["VL + TLA", "VL in the mix", "TLA in the mix"],
        ),
        ({"learner": "vl:rate=0.5"}, {"noise": [0.1]}, ["VL rate=0.5"]),
    ],
)
def test_a_line_is_labelled_without_the_swept_option(learners, axis, lines):
    report = Scenario(**learners, sweep=axis, size=4, max_inputs=2, engine="mesa").run(jobs=1)
    assert report.details()["lines"] == lines
    assert _lines(report.rows()) == lines
