import json
from pathlib import Path

import pytest

from domain import load_domain
from domain.corpus import generate_speech

WORDS = ("--verbs", "can,will,wanted,liked,needed", "--pronouns", "I,we,you")


@pytest.fixture
def speech(tmp_path):
    path = tmp_path / "a $b$ [c].txt"
    path.write_text("\n".join(generate_speech(load_domain("sn16"), "0010", 600)))
    return path


def names(folder):
    return {path.name for path in Path(folder).iterdir()}


def test_the_demo_saves_speech_that_gives_the_same_result(cli):
    demo = cli("corpus", "demo", "--out", "demo", "--json").json
    again = cli("corpus", "v2", "demo/speech.txt", *WORDS, "--json").json
    assert demo["verdict"] == "v2"
    assert len(demo["windows"]) == 10
    assert again | {"corpus": None} == demo | {"corpus": None}
    assert names("demo") == {"speech.txt", "summary.json", "v2.png"}
    assert json.loads(Path("demo/summary.json").read_text()) == demo
    assert "not empty" in cli("corpus", "demo", "--out", "demo").err


def test_v2_prints_its_reasons_and_warns_of_a_missing_seed(cli, speech):
    ran = cli("corpus", "v2", speech, *WORDS, "--verbs", "can,will,wnated")
    assert "Verdict: v2" in ran.out
    assert "over 50%: inversion" in " ".join(ran.out.split())
    assert speech.name in ran.out
    assert "'wnated' never occurs" in ran.err
    assert "'wanted'" in ran.err


def test_a_corpus_with_next_to_nothing_in_it_is_still_reported(cli):
    Path("a.txt").write_text("oh dear\n" * 400 + "I can\n")
    ran = cli("corpus", "v2", "a.txt", *WORDS, "--out", "out", "--format", "svg")
    assert "Verdict: undecided" in ran.out
    assert "Too little text" in Path("out/v2.svg").read_text("utf-8")


def test_clitics(cli, speech):
    Path("verbs.txt").write_text("can\nwill\n")
    options = ("--pronouns", "I,you,him,her", "--verb-list", "verbs.txt", "--mixture", "I=you+him")
    ran = cli("corpus", "clitics", speech, *options, "--out", "out", "--format", "svg")
    assert "Stickiness to 2 given verbs" in ran.out
    assert {"pronouns.csv", "profiles.svg", "correlations.svg", "dendrogram.svg"} < names("out")
    (mixture,) = cli("corpus", "clitics", speech, *options, "--json").json["mixtures"]
    assert (mixture["pronoun"], mixture["first"], mixture["second"]) == ("i", "you", "him")


def test_population(cli, speech):
    options = ("--size", 10, "--seed", 3, "--out", "out", "--json")
    row = cli("corpus", "population", speech, *WORDS, *options).json
    assert (row["size"], row["converged"], row["target"]) == (10, 1, "v2")
    assert names("out") == {"curve.csv", "curve.png", "learners.csv", "summary.json"}


def test_read(cli, speech):
    assert cli("corpus", "read", speech, "--json").json["utterances"] == 600


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("v2",), "Give --language, or both"),
        (("v2", "--language", "germna"), "Did you mean 'german'"),
        (("v2", "--language", "de"), "None of the seed verbs"),
        (("v2", "--language", "fr", "--verbs", "j'ai"), "counts as 2 words"),
        (("v2", "--language", "en", "--verbs", "we"), "both as a verb and"),
        (("v2", "missing.txt", *WORDS), "There is no file missing.txt"),
        (("clitics", "--language", "en", "--mixture", "we"), "as in --mixture"),
        (("population", *WORDS, "--size", 0), "size must be at least 1"),
    ],
)
def test_mistakes(cli, speech, arguments, message):
    ran = cli("corpus", *arguments, speech)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
