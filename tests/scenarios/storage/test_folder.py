import csv
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from population import InputError, Stage
from population.learners import VL, Learner
from population.speech import Length, Zipf
from scenarios import Scenario, load_results, read_scenario
from scenarios.storage.tables import csv_bytes, read_csv, replacing

STORED = Path(__file__).parents[2] / "stored"

FILE = """
title = "Mine"
learners = ["tla", "mine.py:Still"]
target = "english"
input = "weights.csv * length"
size = 200
max_inputs = 40
per_parameter = true

[mix]
tla = 0.5
"vl:rate=0.5" = 0.5

[[stages]]
after = 10
noise = "5%"
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "weights.csv").write_text("sentence,weight\nS V,3\nAdv S V O1,1\n")
    (folder / "mine.py").write_text(
        "from population.learners import Learner\n"
        "class Still(Learner):\n    def listen(self, sentence):\n        pass\n"
    )
    (folder / "mine.toml").write_text(FILE)
    return folder


def test_a_results_folder_stands_alone_loads_whole_and_repeats(cli, project):
    rows = cli("run", project / "mine.toml", "--engine", "mesa", "--out", "out", "--json").json
    shutil.rmtree(project)
    manifest = json.loads(Path("out/about.json").read_text())
    assert (manifest["format"], manifest["seed"]) == (2, rows[0]["seed"])
    assert manifest["triggerlab"]
    assert cli("run", "out/scenario.toml", "--trust", "--json").json == rows
    loaded, fresh = load_results("out"), read_scenario("out/scenario.toml", trust=True).run()
    assert loaded.rows() == rows
    for old, new in zip(loaded.with_groups, fresh.with_groups, strict=True):
        assert list(old.learners["inputs"]) == list(new.learners["inputs"])
        for name in ("curve", "by_pair", "parameter_curves"):
            pd.testing.assert_frame_equal(getattr(old, name), getattr(new, name), check_dtype=False)


def test_an_exact_result_loads_with_its_exact_score(tmp_path):
    report = Scenario(
        learner="tla",
        domain="gw8",
        target="L1",
        engine="exact",
        input="feature:word=^Adv V S$,share=0.999",
    ).run()
    report.save(tmp_path / "out")
    loaded = load_results(tmp_path / "out")
    assert loaded.rows() == report.rows()
    between = loaded.results[0].score(0.9)
    assert between.low <= report.results[0].score(0.9).value <= between.high


@pytest.mark.parametrize(
    "folder", sorted(STORED.glob("*/*/about.json")), ids=lambda p: "/".join(p.parts[-3:-1])
)
def test_folders_of_every_released_format_open_whole_and_replot(cli, folder):
    assert cli("replot", folder.parent, "--out", "new", "--format", "svg").code == 0
    assert list(Path("new").glob("*.svg"))
    assert load_results("new").rows() == load_results(folder.parent).rows()
    for file in folder.parent.glob("*.csv"):
        stored = read_csv(file)
        again = read_csv(Path("new", file.name))[stored.columns]
        pd.testing.assert_frame_equal(again, stored, check_dtype=False)


@pytest.mark.parametrize("name", ["run", "capped", "chain", "sweep", "evolve"])
def test_under_steady_input_a_stored_scenario_gives_the_same_learners(cli, name):
    stored = read_csv(STORED / "format-1" / name / "summary.csv")
    again = pd.DataFrame(cli("run", STORED / "format-1" / name, "--json").json)
    for column in {"score99", "converged", "trapped", "inputs", "share"} & set(stored):
        expected = pytest.approx(list(stored[column]), nan_ok=True)
        assert list(again[column].astype(float)) == expected


def test_format_1_is_put_in_words_that_were_true_of_it(cli):
    def shown(name):
        ran = cli("replot", STORED / "format-1" / name, "--out", name, "--format", "svg")
        return " ".join(ran.out.split())

    assert "the count from which the curve stayed up" in shown("noisy-sweep")
    assert "a VL held the grammar that its weights favoured" in shown("noisy")
    assert "TLA 40 not reached 16 or more 7.45 capped" in shown("capped")
    assert "Success: the target grammar itself" in shown("sweep")


def test_a_file_of_format_1_keeps_its_success_rule(tmp_path):
    for first_line, rule in (
        ("format = 1", "target"),
        ("format = 2", "language"),
        ("", "language"),
    ):
        (tmp_path / "s.toml").write_text(f'{first_line}\nlearners = ["tla"]')
        assert read_scenario(tmp_path / "s.toml").runs()[0].success == rule


def test_objects_are_saved_as_text_where_they_can_be(tmp_path):
    scenario = Scenario(
        learner=VL(rate=0.5),
        input=Length() * Zipf(),
        stages=[Stage(3, input={"S V": 1})],
        target="english",
        size=20,
        max_inputs=9,
    )
    report = scenario.run()
    report.save(tmp_path / "out")
    assert read_scenario(tmp_path / "out/scenario.toml").run().rows() == report.rows()


def test_an_object_that_cannot_be_saved_still_replots_and_says_why_it_cannot_rerun(cli):
    class Mine(Learner):
        def listen(self, sentence):
            pass

    Scenario(learner=Mine(), input=len, size=20, engine="mesa").run().save("out")
    assert load_results("out").results[0].label == "mine"
    assert "was an object in a Python program" in cli("run", "out").err


def test_a_folder_in_use_is_never_overwritten_unless_asked(cli):
    def run(*more):
        return cli(
            "run", "--size", 20, "--target", "0100", "--start", "0000", "--out", "out", *more
        )

    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    assert "already holds other files" in run("--seed", 1).err
    assert [file.name for file in Path("out").iterdir()] == ["notes.txt"]
    assert run("--seed", 1, "--overwrite", "--format", "svg").code == 0
    before = Path("out/summary.csv").read_bytes()
    assert "another scenario" in run("--seed", 2).err
    assert "another scenario" in run().err
    assert Path("out/summary.csv").read_bytes() == before
    Path("out/summary.csv").write_text("my own edit")
    assert "has been changed" in run("--seed", 1).err
    assert run("--seed", 2, "--overwrite").code == 0
    assert Path("out/notes.txt").read_text() == "mine"
    assert not Path("out/curves.svg").exists()  # It showed the other seed.
    assert "Cannot write" in cli("run", "--out", "out/notes.txt").err


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")

    def fail():
        with replacing(tmp_path / "a") as partial:
            partial.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a", "old")]


def test_text_survives_a_spreadsheet_and_pandas(tmp_path):
    labels = ["+V2", "-Null", "=1+1", "@x", "0100", "1e5", "NA", "true", "'q", " =a", 'é, "x"']
    path = tmp_path / "t.csv"
    path.write_bytes(csv_bytes(pd.DataFrame({"label": labels, "n": -1})))
    cells = [row[0] for row in csv.reader(path.read_text("utf-8-sig").splitlines())][1:]
    assert cells == [f"'{label}" for label in labels[:-1]] + labels[-1:]
    assert list(pd.read_csv(path)["label"]) == cells
    assert read_csv(path).to_dict("list") == {"label": labels, "n": [-1] * len(labels)}


def test_grammars_and_a_dollar_in_a_label_come_through(tmp_path):
    report = Scenario(title="$x^{$", learner="tla", size=300, per_parameter=True).run()
    report.results[0].label = r"_$\bad$ +V2"
    report.save(tmp_path / "out", formats=["svg"])
    assert "g0100" in set(pd.read_csv(tmp_path / "out/pairs.csv")["target"])
    assert r"_$\bad$ +V2" in (tmp_path / "out/curves.svg").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('learner = "tla"\nsise = 10', "line 2: Unknown key 'sise'. Did you mean 'size'?"),
        ('learner = "tla"\n[[stages]]\nafter = 1\nnoyse = 0.1', "line 4: Unknown key 'noyse'"),
        ('size = 5\nlearners = [\n  "tla",\n  "tal",\n]', "line 4: Unknown learner 'tal'"),
        ('learner = "tla"\ntarget = 1100', "line 2: target should be a grammar in quotes"),
        ('learner = "tla"\ntarget = 0100', "go in quotes"),
        ("learner = “tla”", "straight quotes"),
        ('learner = "tla"\nsize = "many"', "line 2: size should be a valid integer"),
        ('learner = "tla"\nsize = 0', "line 2: size must be at least 1"),
        ('learner = "tla"\nnoise = "lots%"', "line 2: noise"),
        ('learner = "tla"\nnoise = 0,05', "decimal point"),
        ('learner = "tla"\n[input]\n"S V" = 1\n"S Vv" = 1', "line 4: The weights: Unknown"),
        ('learner = "tla"\n[input]\n"S V" = -1', "line 3: The weight of 'S V' must be at least 0"),
        ("size = 5", "at least one learner"),
        ("format = 3", "later release"),
    ],
)
def test_a_bad_scenario_file_names_its_line(cli, text, message):
    Path("s.toml").write_text(text)
    ran = cli("run", "s.toml")
    assert ran.code == 2
    assert message in ran.err


def test_a_scenario_file_from_notepad(tmp_path):
    (tmp_path / "s.toml").write_bytes(b'\xef\xbb\xbflearner = "tla"\r\nsize = 1e3\r\n')
    assert read_scenario(tmp_path / "s.toml") == Scenario(learners=["tla"], size=1000)


def test_a_damaged_folder_is_not_misread(tmp_path):
    Scenario(learner="tla", size=20, start="0000", target="0100").run().save(tmp_path / "out")
    curves = tmp_path / "out/curves.csv"
    curves.write_text("\n".join(curves.read_text().splitlines()[:3]))
    with pytest.raises(InputError, match="damaged"):
        load_results(tmp_path / "out")
    with pytest.raises(InputError, match="not a results folder"):
        load_results(tmp_path)


def test_letters_that_the_font_lacks_get_one_notice_and_stay_text_in_svg(cli, tmp_path):
    (tmp_path / "s.toml").write_text('title = "語順の獲得"\nlearners = ["tla"]', encoding="utf-8")
    ran = cli("run", "s.toml", "--size", 16, "--target", "english", "--out", "png")
    assert (ran.code, ran.err.count("font lacks")) == (0, 1)
    ran = cli("replot", "png", "--out", "svg", "--format", "svg")
    assert (ran.code, ran.err.count("font lacks")) == (0, 0)
    assert "語順の獲得" in (tmp_path / "svg/curves.svg").read_text(encoding="utf-8")
