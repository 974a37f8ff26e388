"""The reports on a domain, against the same things worked out with plain sets."""

from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain import Survey, irrelevance_strings, load_domain
from domain.analysis import survey
from domain.importers.listing import from_sentences
from domain.parameters import numbered_parameters
from scenarios.storage.tables import read_csv

LANGUAGES = st.dictionaries(
    st.integers(0, 15), st.frozensets(st.sampled_from("ABCD"), min_size=1), min_size=1
)


def domain_of(languages):
    return from_sentences("toy", numbered_parameters(4), languages)


@given(LANGUAGES)
def test_equivalents_and_subsets(languages):
    found = Survey(domain_of(languages))
    pairs = sorted((a, b) for a, b in permutations(languages, 2) if languages[a] < languages[b])
    assert [tuple(int(g[1:], 2) for g in row.values()) for row in found.subsets] == pairs
    assert found.subset_pairs == len(pairs)
    assert len(found.equivalence_classes) == len(set(languages.values()))
    for row in found.languages:
        own = languages[row["id"]]
        others = [each for grammar, each in languages.items() if grammar != row["id"]]
        assert row["size"] == len(own)
        assert row["own_sentences"] == len(own.difference(*others))
        assert row["equivalents"] == others.count(own)
        assert row["supersets"] == sum(own < each for each in others)
        assert row["subsets"] == sum(each < own for each in others)


@given(LANGUAGES)
def test_irrelevance_strings_and_triggers(languages):
    def mark(sentence, bit):
        licensing = {grammar for grammar, each in languages.items() if sentence in each}
        if len(values := {int(grammar & bit > 0) for grammar in licensing}) == 1:
            return str(*values)
        return "*" if any(g ^ bit in languages.keys() - licensing for g in licensing) else "~"

    domain, bits = domain_of(languages), (8, 4, 2, 1)
    assert irrelevance_strings(domain) == [
        "".join(mark(s, b) for b in bits) for s in domain.sentences
    ]
    for number, row in enumerate(Survey(domain).triggers):
        triggers = {s for s in domain.sentences if mark(s, bits[number // 2]) == str(number % 2)}
        assert row["sentences"] == len(triggers)
        assert row["grammars_with_trigger"] == sum(bool(triggers & e) for e in languages.values())


@given(LANGUAGES)
def test_smoothness(languages):
    rows, correlation, _ = Survey(domain_of(languages)).smoothness
    pairs = list(combinations(languages.items(), 2))
    distance = np.array([(a ^ b).bit_count() for (a, _), (b, _) in pairs])
    overlap = np.array([len(a & b) / len(a | b) for (_, a), (_, b) in pairs])
    means = {each: overlap[distance == each].mean() for each in set(distance.tolist())}
    assert {row["distance"]: row["mean_overlap"] for row in rows} == pytest.approx(means)
    if len(set(distance)) > 1 and len(set(overlap)) > 1:
        assert correlation == pytest.approx(np.corrcoef(distance, overlap)[0, 1], abs=1e-9)
    else:
        assert correlation is None


def test_what_is_cut_short_says_so(cli, monkeypatch):
    monkeypatch.setattr(survey, "MAX_COMPARED", 6)
    assert "From a sample of 6 grammars" in " ".join(cli("domain").out.split())
    monkeypatch.setattr(survey, "MAX_LISTED_PAIRS", 7)
    found = Survey(load_domain("sn16"))
    assert (found.subset_pairs, found.subsets) == (8, [])


def test_the_report_as_json(cli):
    report = cli("domain", "sn16", "--json").json
    assert (report["sentences"], report["distinct_languages"], report["subset_pairs"]) == (
        108,
        16,
        8,
    )
    assert [row["size"] for row in report["languages"]] == [12, 24, 18, 30] * 4
    assert len(report["ambiguity"]) == 108


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gw8", "Proper subset pairs: 0"),
        ("yang-dutch", "hebrew < dutch"),
        ("synthetic:parameters=30", "1,073,741,824 grammars"),
        ("colag", "Distinct languages: 1,840"),
    ],
)
def test_the_report_as_text(cli, name, expected):
    assert expected in cli("domain", name).out


def test_a_language(cli):
    english = cli("domain", "sn16", "--grammar", "english", "--json").json
    assert "Adv S Aux V O1" in english["sentences"]
    assert (english["size"], english["supersets"]) == (12, ["g0101"])
    long = "synthetic:parameters=30,expressed=11,frames=4,ambiguity=0"
    assert cli("domain", long, "--grammar", "id5").out.splitlines()[1:] == load_domain(
        long
    ).language(5)


def test_a_sentence(cli):
    found = cli("domain", "gw8", "--sentence", "s v  o", "--json").json
    # Gibson & Wexler's example: any V2 grammar gives this order, and English does.
    assert found["grammars"] == ["g001", "g010", "g011", "g101", "g111"]
    assert len(found["trees"]) == 5
    one = cli("domain", "gw8", "--sentence", "S V O", "--grammar", "english").out
    assert "[IP S [I' [I V] [VP t(V) O]]]" in one
    assert "Tree 2" not in one
    assert "does not license" in cli("domain", "gw8", "--sentence", "S V O", "--grammar", "L1").out
    assert "dutch, hixkaryana" in cli("domain", "yang-dutch", "--sentence", "O V S").out
    wrong = cli("domain", "gw8", "--sentence", "S V Obj")
    assert (wrong.code, wrong.out) == (2, "")
    assert "Did you mean 'S V O'" in wrong.err


def test_a_sentence_of_a_domain_too_large_to_list(cli):
    name = "synthetic:parameters=30"
    found = cli("domain", name, "--sentence", load_domain(name).sentences[0], "--json").json
    assert {row["grammars"] for row in found["trees"]} == {2**26}


def test_out_keeps_text_as_text_and_overwrites_nothing(cli):
    Path("t.csv").write_text("grammar,sentence,name\n0,=1+1,$a_$\n1,=1+1,\n1,B,\n")
    assert cli("domain", "t.csv", "--out", "report", "--format", "svg").code == 0
    assert {each.stem for each in Path("report").glob("*.svg")} == {
        "sizes", "subsets", "sentences", "parameters", "triggers", "smoothness",
    }  # fmt: skip
    assert "'=1+1" in Path("report/sentences.csv").read_text()
    assert read_csv(Path("report/subsets.csv")).to_numpy().tolist() == [["g0", "g1"]]
    again = cli("domain", "t.csv", "--out", "report")
    assert again.code == 2
    assert "--overwrite" in again.err


def test_out_draws_a_sentences_trees(cli):
    assert cli("domain", "--sentence", "Adv S V O1", "--out", "trees", "--format", "svg").code == 0
    assert ">t(V)<" in Path("trees/tree-1.svg").read_text()
