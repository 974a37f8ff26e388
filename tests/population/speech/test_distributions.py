import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from population import InputError, Run, Stage
from population.speech import Feature, Length, Trigger, Weights, Zipf, load_input
from population.speech.sampling import AliasTables, Weighted


def probabilities(distribution, target="english"):
    return load_input(distribution).table(target).set_index("sentence")["probability"]


@given(st.lists(st.sampled_from([0, 1, 2, 3]) | st.floats(1e-9, 1e3), min_size=1).filter(any))
def test_an_alias_table_holds_exactly_its_weights(weights):
    tables = AliasTables.of([Weighted.of(np.arange(len(weights)), np.array(weights, dtype=float))])
    kept = tables.cut / 2**32
    held = np.bincount(tables.items, np.stack([kept, 1 - kept], axis=1).ravel(), len(weights))
    assert held / len(kept) == pytest.approx(np.array(weights) / sum(weights), abs=1e-9)


def test_length():
    p = probabilities("length:base=0.5")
    assert p["S V"] == pytest.approx(2 * p["S V O1"]) == pytest.approx(16 * p["Adv S Aux V O1 O2"])


def test_zipf():
    harmonic = sum(1 / rank for rank in range(1, 13))
    assert list(probabilities(Zipf())) == pytest.approx([1 / r / harmonic for r in range(1, 13)])
    assert list(probabilities(Zipf()).index[:2]) == ["S V", "Adv S V"]
    assert probabilities("zipf:ranking=long-first").index[0] == "Adv S Aux V O1 O2"
    assert list(probabilities("zipf:first=S V O1/s aux v").index[:3]) == [
        "S V O1",
        "S Aux V",
        "S V",
    ]


def test_shares_hold_whatever_they_are_combined_with():
    p = probabilities(Feature("Adv", 0.05) * Length(0.3) * Feature("O2", 0.4))
    assert p[p.index.str.contains("Adv")].sum() == pytest.approx(0.05)
    assert p[p.index.str.contains("O2")].sum() == pytest.approx(0.4)
    assert p["S Aux V"] / p["S V"] == pytest.approx(0.3)


def test_a_trigger_is_a_sentence_that_no_grammar_with_the_other_value_licenses():
    domain, p = Run("tla").domain, probabilities(Trigger("V2", 0.012), "german")
    triggers = [s for s in p.index if all(grammar & 0b10 for grammar in domain.licensing(s))]
    assert p[triggers].sum() == pytest.approx(0.012)


def test_a_function_and_explicit_weights():
    assert probabilities(lambda sentence: sentence == "S V")["S V"] == 1
    p = probabilities({"S V": 3, "s  v o1": 1})
    assert (p["S V"], p["S V O1"], p["Adv S V"]) == (0.75, 0.25, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"input": "lenght"}, "'length'"),
        ({"input": "length:bse=2"}, "'base'"),
        ({"input": "length:base=0,5"}, "point, not a comma"),
        ({"input": "feature:word=Never"}, "none of the sentences"),
        ({"input": "trigger:parameter=null"}, "cannot hold for g0000"),
        ({"input": "trigger:parameter=V3"}, "'V2'"),
        ({"input": "feature:word=O2,share=0.9 * feature:word=O1,share=0.1"}, "cannot all hold"),
        ({"input": lambda sentence: -1}, "weight -1"),
        ({"input": lambda sentence: None}, "weight None"),
        ({"input": lambda sentence: 0}, "weight 0"),
        ({"input": "missing.csv"}, "Cannot read missing.csv"),
        ({"noise": 1.5}, "at most 1"),
        ({"speakers": {"0100": 0.7, "0010": 0.7}}, "more than 1"),
        ({"stages": [Stage(5), Stage(5)]}, "order of age"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        Run("tla", **options)


SAVED = {
    "clean": "sentence,weight\nS V,0.625\nS V O1,0.375\n",
    "counts": "Sentence,Count\nS V,5\nS V O1,3",
    "european": "\ufeffsentence;weight\r\nS V;0,625\r\nS V O1;0,375\r\n;\r\n",
    "tabs": "sentence\tweight\nS V\t6.25e-1\nS V O1\t.375\n",
    "title": "My counts, 2027,\n,,\n,SENTENCE , Weight\n\n, s  v , 62.5%\n,S V O1,37.5 %\n",
    "quoted": '"sentence","weight"\n"S V","0,625"\n"S V O1","0,375"\n',
    "reordered": "note,weight,sentence\nx,5,S V\n,3,S\u00a0V O1\n",
    "thousands": 'sentence,weight\nS V,"1,000,000"\nS V O1,"600,000"\n',
    "spaced": "sentence;weight\nS V;1 000\nS V O1;600\n",
    "headerless": "S V,5\nS V O1,3\n",
    "excel hint": "sep=;\nsentence;weight\nS V;5\nS V O1;3\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_weights_file_as_a_spreadsheet_saves_it(form, tmp_path):
    (tmp_path / "w.csv").write_bytes(SAVED[form].encode())
    p = probabilities(str(tmp_path / "w.csv"))
    assert p[p > 0].to_dict() == pytest.approx({"S V": 0.625, "S V O1": 0.375})


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("S V,1\nS Auxx V,1", r"line 3: .*Did you mean 'S Aux V'"),
        ("S V,1\n\nS O1 V,1", r"line 4: 'S O1 V' is not in the language.*nearest that is: 'S V"),
        ("S V,-1", "line 2: the weight must be at least 0"),
        ("S V,1\nS V O1,", "line 3: the weight is missing"),
        ("S V,1\nS V O1", "line 3: the weight is missing"),
        ("S V,1\n,1", "line 3: the sentence is missing"),
        ("S V,0\nS V O1,0", "line 2.*no sentence has a weight above 0"),
        ("S V,many", "line 2: the weight 'many' is not a number"),
        ("S V,nan", "line 2: the weight 'nan' is not a number"),
        ("S V,1\ns v,2", "line 3: 's v' is listed twice"),
        ("S V,0,5", "line 2 has more cells"),
        ("S V,1.250\nS V O1,300", "line 2: 1.250 may be a decimal"),
        ('S V,0.5\nS V O1,"0,5"', "decimal comma"),
        ("S V,50%\nS V O1,0.5", "line 3: 0.5 has no % sign"),
        ("", "no sentence has a weight"),
    ],
)
def test_a_bad_weights_file_names_its_line(rows, message, tmp_path):
    (tmp_path / "w.csv").write_text(f"sentence,weight\n{rows}")
    with pytest.raises(InputError, match=message):
        Run("tla", target="english", input=Weights(tmp_path / "w.csv"))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"\x81\x8d\xff", "UTF-8"), (b"sentence,wieght\nS V,1", "line 1.*'wieght'")],
)
def test_a_file_that_is_no_weights_file(content, message, tmp_path):
    (tmp_path / "w.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Weights(tmp_path / "w.csv")
