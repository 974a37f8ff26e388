"""Tables of scores are counted one way, compare their rows, and are saved whole."""

import json
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.image import imread

from population import compare, simulate
from scenarios import Scenario, load_results, sweep

TWO = ("--learner", "tla", "--learner", "tla-no-svc", "--input", "length:base=0.5", "--seed", 1)


def test_run_compares_each_row_with_the_first_and_ends_with_a_sentence(cli):
    first, second = cli("run", *TWO, "--compare", "--json", "--out", "out").json
    runs = (simulate(name, input="length:base=0.5", seed=1) for name in ("tla", "tla-no-svc"))
    expected = compare(*runs)
    assert {key: second[key] for key in expected} == dict(expected)
    assert {first[key] for key in expected} == {None}
    for command in (("run", *TWO, "--compare"), ("replot", "out", "--out", "again")):
        assert " ".join(cli(*command).out.split()).endswith(str(expected))
    assert load_results("again").rows() == [first, second]
    assert dict(compare(*load_results("out").results)) == dict(expected)
    for kind in ("md", "tex"):
        assert str(first["score99"]) in Path(f"out/summary.{kind}").read_text("utf-8")
        assert "measures disagree" in Path(f"out/comparison.{kind}").read_text("utf-8")
    assert "needs two rows" in cli("run", "--compare").err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_sweep_compares_with_its_first_row_or_with_the_first_learner_at_each_point(jobs):
    inputs = ["uniform", "zipf"]
    grid = Scenario(learners=["tla", "sstl"], size=600, seed=1, sweep={"input": inputs})
    alone = [simulate(name, input=i, size=600, seed=1) for i in inputs for name in grid.learners]
    for key, bases in (("compare", (0, 0, 0, 0)), ("compare_learners", (0, 0, 2, 2))):
        report = sweep(grid.replace(**{key: True}), jobs=jobs)
        for number, (row, base) in enumerate(zip(report.rows(), bases, strict=True)):
            found = dict(compare(alone[base], alone[number]))
            del found["compared_with"]
            assert {k: row[k] for k in found} == (dict.fromkeys(found) if base == number else found)
    assert report.verdict == (
        "Against the first learner at each point, SSTL at input=uniform and SSTL at input=zipf "
        "are ahead."
    )


def test_a_resumed_sweep_still_has_the_row_that_it_compares_with(tmp_path):
    grid = Scenario(learner="tla", size=300, seed=1, compare=True, sweep={"noise": [0, 0.1, 0.2]})
    whole = sweep(grid, out=tmp_path, jobs=1).rows()
    next(tmp_path.glob("cells/*-2.json")).unlink()
    assert sweep(grid, out=tmp_path, jobs=1).rows() == whole


def test_if_any_row_counts_all_learners_all_rows_do(cli):
    rows = cli("sweep", "--vary", "noise=0,0.01", "--size", 300, "--seed", 1, "--json").json
    assert [(row["among"], row["score99"]) for row in rows] == [("all", None)] * 2
    assert rows[0] == {"noise": 0} | simulate("tla", size=300, seed=1, among="all").row()
    assert "counted one way" in cli("sweep", "--vary", "among=all,untrapped").err


def test_rows_with_different_caps_show_them():
    report = Scenario(learners=["tla", "vl:rate=0.5"], noise=0.1, size=50).run()
    table = report.for_papers()["summary"]
    assert [row[table.header.index("Cap")] for row in table.rows] == ["1,000", "100,000"]


def test_a_note_names_only_the_groups_that_it_is_true_of():
    def note(mix, **more):
        return Scenario(mix=dict.fromkeys(mix, 1), size=20, **more).run().markdown()

    assert "For PSM, learners that stop" in note(["vl:rate=0.5", "psm"])
    assert "An oracle stops Blind guess on" in note(["tla", "blind-guess"], noise=0.1)


def test_the_table_says_whose_share_a_score_is(cli):
    def note(*options):
        return " ".join(cli("run", "--learner", "tla", "--size", 64, *options).out.split())

    assert "among learners not trapped" in note()
    assert "among all learners" in note("--among", "all")
    assert "For PSM, learners that stop on a wrong grammar stay in" in note("--learner", "psm")


def test_the_single_learners_are_saved_or_the_reason_is_given(cli, monkeypatch):
    four = [each for name in ("tla", "edbg", "sstl", "so") for each in ("--learner", name)]
    assert "left out" not in cli("run", *four, "--out", "all", "--format", "svg").err
    assert len(pd.read_csv("all/learners.csv")) == 4 * 25_600
    monkeypatch.setattr("scenarios.report.runs.MAX_LEARNERS", 99)
    ran = cli("run", "--size", 100, "--out", "few", "--format", "svg")
    assert "learners.csv is left out: it would have 100 rows" in ran.err
    assert "learners" in json.loads(Path("few/about.json").read_text())["left_out"]
    monkeypatch.setattr("scenarios.report.runs.MAX_LEARNERS", 100)
    assert "learners.csv is left out" in cli("replot", "few", "--out", "again").err


def test_use_and_a_lost_score_survive_saving(tmp_path):
    stages = [{"after": 60, "noise": 0.05}]
    scenario = Scenario(learners=["sstl", "vl:rate=0.3"], stages=stages, size=700, max_inputs=99)
    for engine, learners in (("compiled", scenario.learners), ("exact", ["sstl"])):
        report = scenario.replace(engine=engine, learners=learners, seed=1).run()
        report.save(tmp_path / engine, ["svg"])
        loaded = load_results(tmp_path / engine)
        assert loaded.rows() == report.rows()
        assert loaded.rows()[0]["outcome"] == "lost"
        pd.testing.assert_frame_equal(loaded.results[-1].use_curve, report.results[-1].use_curve)


def test_figures_take_a_title_and_a_journals_width(cli):
    assert cli("run", "--size", 64, "--out", "a", "--columns", 1, "--title", "One").code == 0
    assert {imread(each).shape[1] for each in Path("a").glob("*.png")} == {680}
    cli("replot", "a", "--out", "b", "--columns", 2, "--title", "Two $x$", "--format", "svg")
    assert all("Two $x$" in each.read_text("utf-8") for each in Path("b").glob("*.svg"))
    assert 'width="504pt"' in Path("b/curves.svg").read_text("utf-8")
