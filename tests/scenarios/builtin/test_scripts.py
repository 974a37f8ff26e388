import runpy
from pathlib import Path

import pytest

from scenarios import Scenario, load_results
from scenarios.builtin import built_in_names, built_in_script


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_script_ends_in_a_figure_and_a_table(name, cli, monkeypatch, capsys):
    """It runs as a user's copy would, but small, and on Mesa to spare the compiling."""
    run = Scenario.run

    def small(scenario, *_):
        changes = {"size": 8, "sweep": {k: v[:2] for k, v in scenario.sweep.items()}}
        if scenario.engine != "exact":
            changes["engine"] = "mesa"
        if not scenario.evolve:
            changes["max_inputs"] = 30
        return run(scenario.replace(**changes), jobs=1)

    monkeypatch.setattr(Scenario, "run", small)
    runpy.run_path(built_in_script(name).__file__, run_name="__main__")
    folder = Path("results", name)
    assert str(folder) in capsys.readouterr().out
    assert list(folder.glob("*.png"))
    assert len(load_results(folder).table()) > 0


def test_a_built_in_runs_by_name_and_options_override_it(cli):
    rows = cli("run", "zipf", "--learner", "sstl", "--size", 64, "--jobs", 1, "--json").json
    assert {(row["learner"], row["size"]) for row in rows} == {("sstl", 64)}
    assert len(rows) == 5
    ran = cli("run", "local-maxima", "--target", "L5")
    assert "Target g010: local maximum at g111" in ran.out
    assert Path("results/local-maxima/chain-g010.png").exists()
