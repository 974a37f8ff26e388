import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from population import simulate
from scenarios.report import paper

COMMAND = str(Path(sys.executable).with_name("triggerlab"))


def test_reproduce_meets_the_paper_but_for_the_one_miss(cli):
    rows = cli("reproduce", "--skip-slow", "--json", "--format", "png").json
    assert len(rows) == 15
    assert [row["learner"] for row in rows if not row["agrees"]] == ["rc"]
    exact = [row for row in rows if row["exact_score99"]]
    assert len(exact) == 10
    assert all(row["mean"] == pytest.approx(row["exact_mean"], rel=0.01) for row in exact)
    assert list(pd.read_csv("results/reproduce/summary.csv")["score99"]) == [
        r["score99"] for r in rows
    ]


def test_reproduce_prints_the_slow_row_last_and_says_where_it_disagrees(cli):
    ran = cli("reproduce", "--size", 512)
    places = [ran.out.index(text) for text in ("Table 1", "Table 5", "\nVL rate=0.1 ", "disagree")]
    assert places == sorted(places)
    assert "> 100,000  not reached" in ran.out
    assert "RC: the 99% score is" in ran.out
    for name in ("curves.png", "curves.svg", "curves.pdf", "scores.png", "curves.csv"):
        assert Path("results/reproduce", name).stat().st_size > 1000


def test_the_slow_row_agrees_with_the_paper():
    assert not paper.PUBLISHED[paper.SLOW].differences(simulate(paper.SLOW, size=1024, seed=1))
    assert paper.PUBLISHED[paper.SLOW].differences(simulate("vl:rate=0.5", size=1024, seed=1))


def test_run_prints_what_python_gives(cli):
    arguments = ("--learner", "tla", "--learner", "vl:rate=0.5", "--size", 600, "--seed", 4)
    rows = cli("run", *arguments, "--target", "g0100", "--target", "id2", "--json").json
    assert rows[1] == simulate("vl:rate=0.5", size=600, seed=4, target=[2, 4]).row()
    assert {
        "learner",
        "size",
        "score99",
        "mean",
        "converged",
        "trapped",
        "unfinished",
        "inputs",
    } <= set(rows[0])
    assert not list(Path().iterdir())


def test_a_score_that_is_not_reached_is_null(cli):
    (row,) = cli("run", "--max-inputs", 3, "--size", 300, "--json").json
    assert (row["score99"], row["mean_is_lower_bound"]) == (None, True)


def test_a_drawn_seed_is_shown_and_repeats_the_run(cli):
    first = cli("run", "--size", 300).out
    seed = " ".join(first.split()).partition("seed ")[2].partition(".")[0]
    assert cli("run", "--size", 300, "--seed", seed).out == first


def test_speakers_and_mixes(cli):
    arguments = ("--mix", "tla@0.5", "--mix", "vl:rate=0.5@50%", "--speaker", "0110@0.2")
    rows = cli("run", *arguments, "--noise", "1%", "--size", 100, "--max-inputs", 9, "--json").json
    assert [row["size"] for row in rows] == [100, 50, 50]
    assert rows[0]["input"] == "uniform, 20% g0110, 1% noise"


def test_domain_and_list(cli):
    assert (
        "Adv S Aux V O1" in cli("domain", "sn16", "--grammar", "0100", "--json").json["sentences"]
    )
    listed = cli("list", "--json").json
    assert {"tla", "lac", "blind-guess"} <= {entry["name"] for entry in listed["learners"]}
    assert "rate=0.1" in cli("list", "learners").out


def test_an_input_can_be_previewed(cli):
    rows = cli("input", "feature:share=0", "--target", "english", "--plot", "p.svg", "--json").json
    assert [row["probability"] for row in rows] == pytest.approx([1 / 6] * 6 + [0] * 6)
    assert "S Aux V" in Path("p.svg").read_text()
    assert "exists" in cli("input", "zipf", "--target", "english", "--plot", "p.svg").err


def test_chain_and_evolve(cli):
    chain = cli("chain", "--domain", "gw8", "--target", "L5", "--json", "--out", "c").json
    assert chain["closed_classes"] == [
        {"target": "g010", "kind": "local maximum", "states": "g111"}
    ]
    assert {
        "target": "g010",
        "from": "g110",
        "to": "g110",
        "probability": pytest.approx(0.5),
    } in chain["moves"]
    assert Path("c/chain-g010.png").exists()
    assert "Transition matrix" in cli("chain", "--domain", "gw8", "--target", "L5").out
    ran = cli("evolve", "--domain", "gw8", "--first", "L5", "--engine", "exact", "--out", "e")
    assert "99.5%" in ran.out
    assert cli("run", "e").out == ran.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --learner tal", "'tla'"),
        ("run --domain sn61", "'sn16'"),
        ("run --engine compild", "compiled"),
        ("run --success supersets", "'superset'"),
        ("run --target 010", "4 bits"),
        ("run --start 01001", "4 bits"),
        ("run --learner vl:rate=0", "above 0 and at most 1"),
        ("run --learner vl:rate=1.5", "above 0 and at most 1"),
        ("run --learner vl:rate=nan", "finite"),
        ("run --learner vl:rat=0.5", "'rate'"),
        ("run --learner tla:rate=0.5", "no options"),
        ("run --learner missing.py:X", "Cannot read"),
        ("run --size 0", "at least 1"),
        ("run --size 1000000000000", "GB of memory"),
        ("run --size 1000000000 --engine mesa", "GB of memory"),
        ("run --size 1000000000000 --out o", "GB of memory"),
        ("run --max-inputs 0", "at least 1"),
        ("run --seed -1", "at least 0"),
        ("run --jobs 0", "at least 1"),
        ("run --format gif", "png"),
        ("run --format pdf", "give --out"),
        ("chain --format pdf", "give --out"),
        ("domain --format pdf", "give --out"),
        ("run --mix tla", "with its share"),
        ("run zpif", "'zipf'"),
        ("run missing.toml", "Cannot read"),
        ("run --learner vl --engine exact", "--engine compiled"),
        ("reproduce --size 0", "at least 1"),
        ("reproduce --engine exact", "--engine compiled"),
        ("sweep", "Nothing to sweep"),
        ("sweep --vary sise=1,2", "'size'"),
        ("sweep --learner vl --vary learner.rate=0.5,2", "at most 1"),
        ("sweep --vary seed=1..999 --vary size=1..999", "the limit is"),
        ("evolve", "--first"),
        ("chain --learner edvl", "not finite"),
        ("list lerners", "'learners'"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, arguments, message):
    ran = cli(*arguments.split())
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err
    assert not list(Path().iterdir())


def test_the_command_works_beside_a_domain_py_and_python_says_what_is_wrong(tmp_path):
    (tmp_path / "domain.py").write_text("import population")
    listed = subprocess.run([COMMAND, "list", "inputs"], cwd=tmp_path, capture_output=True)
    assert b"zipf" in listed.stdout
    imported = subprocess.run(
        [sys.executable, "-c", "import population"], cwd=tmp_path, capture_output=True
    )
    assert b"domain.py hides triggerlab's own `domain` package" in imported.stderr


def test_a_target_that_no_input_can_single_out_is_mentioned(cli):
    french = ("run", "--domain", "colag", "--target", "french", "--size", 4, "--max-inputs", 4)
    assert "--success language" in cli(*french, "--success", "target").err
    assert "--success" not in cli(*french).err
    assert "--success" not in cli("run", "--size", 4).err


def test_the_papers_tables_fit_an_80_column_terminal(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    shown = cli("reproduce", "--skip-slow", "--size", 256, "--format", "svg").out
    assert "TLA-Greed" in shown
    assert shown.count("Interval") == shown.count("Learner") == shown.count("Unfin.") == 5


def test_no_figure_is_broken_in_a_narrow_terminal(cli, monkeypatch):
    sweep = ("sweep", "--learner", "vl", "--vary", "learner.rate=0.3,0.5", "--size", 2560)
    wide = cli(*sweep, "--seed", 1, "--jobs", 1).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "50")
    narrow = cli(*sweep, "--seed", 1, "--jobs", 1).out
    figures = {word for word in wide.split() if word[0].isdigit()}
    assert any(len(figure) > 8 for figure in figures)
    assert all(figure in narrow for figure in figures)


def test_help_imports_nothing_heavy():
    code = (
        "import sys, scenarios.cli; print(*{'numpy', 'pandas', 'mesa', 'numba'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.strip() == b""


def test_a_warm_run_imports_only_what_it_needs():
    timed = [sys.executable, "-X", "importtime", COMMAND, "run", "--size", "100"]
    _, warm = (subprocess.run(timed, capture_output=True, text=True, check=True) for _ in range(2))
    imported = {line.rpartition("|")[2].strip() for line in warm.stderr.splitlines()}
    assert "llvmlite.binding" in imported
    assert not imported & {"pandas", "mesa", "matplotlib", "scipy.stats", "numba"}
    special = "import sys, scipy.special; sys.exit('scipy.linalg' in sys.modules)"
    brought_along = subprocess.run([sys.executable, "-c", special]).returncode == 1
    assert ("scipy.linalg" in imported) == brought_along


INTERRUPTED = """
import signal
from population import simulate
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    options = {"size": 10**6, "max_inputs": 10**9, "jobs": 2}
    simulate("vl:rate=0.001", progress=lambda _: print(flush=True), **options)
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_run_that_would_take_days():
    command = [sys.executable, "-c", INTERRUPTED]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120)[0].endswith(b"stopped\n")
