"""A folder holds the very files that made its numbers, and asks nothing of whoever opens it."""

import json
import os
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from population import InputError
from population.speech import load_input
from scenarios import Scenario, load_results, read_scenario

QUICK = ("--target", "english", "--seed", 1, "--jobs", 1, "--engine", "mesa", "--json")
SWEEP = ("sweep", "--vary", "size=50,60", "--max-inputs", 30, "--out", "out", *QUICK)
SCRIPT = """
from pathlib import Path
import helper
from population.learners import Learner, table

HERE = Path(__file__).parent
AT_THE_TOP = int((HERE / "data/top.txt").read_text())
with open("ran.log", "a") as log:
    log.write("x")

class Mine(Learner):
    guess = table(lambda self, domain: [int((HERE / "table.txt").read_text())])

    def listen(self, sentence):
        self.grammar = self.guess[0] + AT_THE_TOP + helper.MORE

def weight(sentence):
    return (1 + helper.MORE) ** len(sentence)
"""


def weights(path, first):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"sentence,weight\nS V,{first}\nAdv S V O1,1\nS Aux V,1\n")


@pytest.fixture
def project(cli):
    files = {"mine.py": SCRIPT, "helper.py": "MORE = 0", "data/top.txt": "0", "table.txt": "4"}
    Path("p/data").mkdir(parents=True)
    for name, text in files.items():
        Path("p", name).write_text(text)
    return files


@pytest.mark.parametrize(
    ("file", "typed"),
    [("C:/data/counts.csv",) * 2, ("data/counts.csv", r"data\counts.csv"), ("counts", "counts")],
)
def test_an_edited_file_gives_new_numbers_however_its_path_is_spelt(cli, file, typed):
    weights(file, 1)
    first = cli(*SWEEP, "--input", typed).json
    weights(file, 900)
    assert "another scenario" in cli(*SWEEP, "--input", typed).err
    second = cli(*SWEEP, "--input", typed, "--overwrite").json
    assert second != first
    assert Path("out/files", Path(file).name).read_text() == Path(file).read_text()
    Path(file).unlink()
    assert cli("sweep", "out", "--json", "--jobs", 1).json == second


@pytest.mark.parametrize(
    "edit", [("table.txt", "3"), ("data/top.txt", "1"), ("helper.py", "MORE = 1")]
)
def test_what_a_script_reads_is_kept_and_an_edit_to_it_takes_effect(cli, project, edit):
    def converged(*more):
        return [row["converged"] for row in cli(*SWEEP, "--learner", "p/mine.py:Mine", *more).json]

    assert converged() == [1, 1]
    assert Path("ran.log").read_text() == "x"
    assert {name: Path("out/files", name).read_text() for name in project} == project
    Path("p", edit[0]).write_text(edit[1])
    assert "another scenario" in cli(*SWEEP, "--learner", "p/mine.py:Mine").err
    assert [row["converged"] for row in cli("run", "out", "--trust", "--json").json] == [1, 1]
    assert max(converged("--overwrite")) < 0.2


GUESSER = """
from pathlib import Path
from population.learners import Learner

GUESS = int(Path("guess.txt").read_text())

class Mine(Learner):
    def listen(self, sentence):
        self.grammar = GUESS
"""


def test_a_learners_data_file_is_read_anew(cli):
    Path("mine.py").write_text(GUESSER)
    for guess, converged in ((4, 1), (3, 0)):
        Path("guess.txt").write_text(str(guess))
        rows = cli(*SWEEP, "--learner", "mine.py:Mine", "--start", "id0", "--overwrite").json
        assert [row["converged"] for row in rows] == [converged] * 2


def test_a_colleagues_python_does_not_run_unannounced(cli):
    Path("theirs").mkdir()
    script = "from pathlib import Path\nfrom population.learners import TLA\nPath('ran').touch()"
    Path("theirs/s.py").write_text(script)
    cli("run", "--learner", "theirs/s.py:TLA", "--size", 5, "--out", "out", *QUICK)
    Path("ran").unlink()
    assert (cli("run", "out").code, Path("ran").exists()) == (2, False)
    Path("out/about.json").unlink()
    assert (cli("run", "out/scenario.toml").code, Path("ran").exists()) == (2, False)
    assert (cli("run", "out", "--trust").code, Path("ran").exists()) == (0, True)


def test_a_copy_never_reads_a_changed_file_in_place_of_its_own(cli):
    Path("mine.py").write_text(GUESSER)
    Path("guess.txt").write_text("4")
    rows = cli(*SWEEP, "--learner", "mine.py:Mine").json
    assert cli("run", "out", "--trust", "--json").json == rows
    Path("guess.txt").write_text("3")
    assert "differs from its folder's copy" in cli("run", "out", "--trust").err


def test_a_script_has_its_own_helper_whatever_the_program_has_imported(cli, project, monkeypatch):
    Path("helper.py").write_text("MORE = 1")
    monkeypatch.syspath_prepend(Path.cwd())
    helper = __import__("helper")
    try:
        report = Scenario(learner="p/mine.py:Mine", target="english", size=5).run(out="out")
        assert sys.modules["helper"] is helper
    finally:
        del sys.modules["helper"]
    assert report.results[0].shares.converged == 1
    assert Path("out/files/helper.py").read_text() == "MORE = 0"


def test_other_numbers_never_replace_those_of_the_same_scenario(cli, monkeypatch):
    Path("f.py").write_text("import os\nw = lambda s: int(os.environ['BASE']) ** len(s)")
    arguments = ("run", "--input", "f.py:w", "--size", 50, *QUICK)
    for base, code in (("1", 0), ("2", 2)):
        monkeypatch.setenv("BASE", base)
        assert cli(*arguments, "--out", "out").code == code
        read_scenario("out/scenario.toml", trust=True).run().show("mine")
    assert load_results("out").rows() == load_results("results/mine").rows()
    assert load_results("out").rows() != load_results("results/mine-2").rows()


def test_an_edit_to_what_an_input_imports_takes_effect(cli, project):
    first = cli(*SWEEP, "--input", "p/mine.py:weight").json
    Path("p/helper.py").write_text("MORE = 9")
    assert cli(*SWEEP, "--input", "p/mine.py:weight", "--overwrite").json != first


@pytest.mark.parametrize("sweep", [{}, {"size": [20, 30]}])
@pytest.mark.parametrize("as_object", [False, True])
def test_a_file_that_changes_during_a_run_is_saved_as_it_was_read(cli, sweep, as_object):
    weights("w.csv", 1)
    heard = load_input("w.csv") if as_object else "w.csv"
    scenario = Scenario(learner="tla", target="english", input=heard, size=99, seed=1, sweep=sweep)
    expected = scenario.run(1).rows()
    report = scenario.run(1, lambda _: weights("w.csv", 900))
    report.save("out", [])
    assert report.rows() == expected == read_scenario("out/scenario.toml").run(1).rows()


def test_files_named_in_any_axis_are_copied(cli):
    weights("w.csv", 1)
    stage = {"after": 3, "input": "w.csv"}
    for axis in ({"stages.1.input": ["w.csv"]}, {"stages": [[stage]]}):
        options = {"target": "english", "size": 5, "max_inputs": 9, "stages": [{"after": 3}]}
        Scenario(learner="tla", sweep=axis, **options).run(1, out="out", overwrite=True, formats=[])
        assert "files/w.csv" in Path("out/scenario.toml").read_text()


def test_a_folders_python_runs_only_with_trust(cli, project, monkeypatch):
    cli("run", "--learner", "p/mine.py:Mine", "--size", 5, "--out", "out", *QUICK)
    Path("ran.log").unlink()
    for command in ("run", "sweep", "trace", "chain", "evolve"):
        for name in ("out", "out/scenario.toml"):
            ran = cli(command, name)
            assert (ran.code, "--trust" in ran.err) == (2, True)
    assert cli("replot", "out", "--out", "again").code == 0
    for attempt in (lambda: read_scenario("out/scenario.toml"), load_results("out").scenario.run):
        with pytest.raises(InputError, match="trust"):
            attempt()
    with monkeypatch.context() as patch:
        patch.chdir("out")
        assert "--trust" in cli("run", "scenario.toml").err
    assert not list(Path().rglob("ran.log"))
    shutil.rmtree("p")
    assert cli("run", "again", "--trust", "--json").json[0]["converged"] == 1


@pytest.mark.parametrize("how", ["relative", "absolute", "link", "table"])
def test_nothing_outside_a_folder_is_read(cli, how):
    weights("w.csv", 1)
    Path("private.txt").write_text("sentence,weight\nS V,31337\n")
    cli("run", "--input", "w.csv", "--size", 5, "--out", "out", *QUICK)
    manifest, file = json.loads(Path("out/about.json").read_text()), Path("out/scenario.toml")
    if how == "link":
        Path("out/files/w.csv").unlink()
        Path("out/files/w.csv").symlink_to(Path("private.txt").absolute())
    elif how == "table":
        shutil.copy("private.txt", "private.csv")
        manifest["more_tables"] = ["../private"]
    else:
        name = "../private.txt" if how == "relative" else Path("private.txt").absolute().as_posix()
        file.write_text(file.read_text().replace("files/w.csv", name))
        manifest["files"][file.name] = sha256(file.read_bytes()).hexdigest()
    Path("out/about.json").write_text(json.dumps(manifest))
    ran = cli("replot", "out", "--out", "new", "--format", "svg")
    assert ran.code == (2 if how in ("link", "table") else 0)
    assert not any("31337" in each.read_text() for each in Path("new").rglob("*.*"))
    assert how == "table" or "--trust" in cli("run", "out", "--out", "new", "--overwrite").err


def test_an_edited_scenario_is_not_passed_off_as_the_one_that_made_the_numbers(cli):
    cli("run", "--size", 5, "--out", "out", *QUICK)
    file = Path("out/scenario.toml")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("replot", "out", "--out", "fine").code == 0
    file.write_text(file.read_text().replace("size = 5", "size = 6"))
    assert "has been changed" in cli("replot", "out", "--out", "mixed").err


@pytest.mark.parametrize("path", [r"C:\Users\me\w.csv", r"data\w.csv", r"data\new.csv"])
def test_a_backslash_mistake_in_toml_gets_a_hint(cli, path):
    Path("s.toml").write_text(f'learners = ["tla"]\ninput = "{path}"')
    ran = cli("run", "s.toml")
    assert (ran.code, "single quotes" in ran.err, "line 2" in ran.err) == (2, True, True)


@pytest.mark.parametrize("code_page", ["cp1252", "cp437", "ascii"])
def test_redirected_output_keeps_its_meaning_in_any_code_page(started, code_page):
    def told(encoding):
        trace = ("trace", "--start", "english", "--target", "german", "--seed", 1)
        env = os.environ | {"PYTHONIOENCODING": encoding}
        return started(*trace, env=env, encoding=encoding, stderr=subprocess.DEVNULL).communicate()[
            0
        ]

    full, plain = told("utf-8"), told(code_page)
    assert (plain.count("->"), plain.count("=>")) == (full.count("→"), full.count("⇒")) != (0, 0)
    assert plain.isascii()
    assert plain.count("?") == full.count("?")
