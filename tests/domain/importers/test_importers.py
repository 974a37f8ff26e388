"""Domains from tables, CoLAG files and Python functions."""

import os
from itertools import product
from pathlib import Path

import cloudpickle
import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain import InputError, Tree, Treelet, domain_from_function, load_domain
from domain.catalog import domain_files
from domain.grammars import small
from domain.importers.listing import from_sentences
from domain.parameters import numbered_parameters
from population import simulate

TABLE = "grammar,sentence\n00,S V O\n00,S V\n01,S O V\n01,S V\n10,V O S\n11,O V S\n"
LANGUAGES = {"g00": ["S V", "S V O"], "g01": ["S V", "S O V"], "g10": ["V O S"], "g11": ["O V S"]}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_and_load(text, name="mine.csv"):
        Path(name.partition(":")[0]).write_bytes(text.encode())
        return load_domain(name)

    return write_and_load


def languages(domain):
    return {domain.label(each): domain.language(each) for each in domain.grammars.tolist()}


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace(",", "\t"),
        "My domain;\n;\n" + TABLE.replace(",", ";").title() + ";\n",
        TABLE.replace(",", " , ").replace("S V", "S\xa0 V"),
        TABLE.replace("\n0", "\ng0").replace("\n1", "\n'1"),
        TABLE.replace("\n01", '\n="01"'),
        "".join(f'x,"{b}",{a},\n' for a, b in (row.split(",") for row in TABLE.splitlines())),
        TABLE + "g11,O V S\n",
    ],
)
def test_spreadsheet_forms_read_the_same(load, text):
    assert languages(load(text)) == LANGUAGES


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("100,A\n1100,B", "line 2: the grammar 100 is shorter than 1100 .line 3.*leading zeros"),
        ("0,A\n1,B\n10,C\n11,D", "line 2.*leading zeros"),
        ("01,A\n1.001E+12,B", "line 3.*turned into a number"),
        ("010,A\n011,B\n0l0,C", "line 4: '0l0' is not a string of bits"),
        ("01,A\n10,", "line 3: the language of 10 is empty"),
        ("dutch,A\nirish,,gaelic", "line 3: the language of irish is empty"),
        ("01,A\n01,", "line 3 has no sentence"),
        ("01,A\n,B", "line 3 has no grammar"),
        ("01,A,dutch\n10,B,Dutch", "line 3: the name 'Dutch' is a duplicate of 'dutch' .line 2"),
        ("dutch,A\nirish,B\nDutch.,C", "line 4: the name 'Dutch.' is a duplicate"),
        ("01,A,g10\n10,B", "line 2: the name 'g10' would be read as bits"),
        ("0" * 17 + ",A", "line 2.*at most 16"),
        ("", "no rows"),
    ],
)
def test_mistakes_in_a_table_are_named_with_their_line(load, rows, message):
    with pytest.raises(InputError, match=message):
        load(f"grammar,sentence,name\n{rows}\n")


def test_names_illocutions_and_illegal_grammars(load):
    domain = load("name,grammar,illocution,sentence\ndutch,01,Q,V S\n,01,DEC,S V\n,10,DEC,V S\n")
    assert domain.language("Dutch") == ["DEC S V", "Q V S"]
    with pytest.raises(InputError, match="not a legal grammar"):
        domain.grammar("11")


def test_named_grammars_suit_only_learners_without_parameters(load):
    domain = load("grammar,sentence\n" + "".join(f"G{n},word{n}\n" for n in range(1, 13)))
    assert domain.language("G10") == ["word10"]
    assert simulate("edbg", domain=domain, engine="exact").row()["converged"] == pytest.approx(1)
    with pytest.raises(InputError, match="only named"):
        simulate("tla", domain=domain)


def test_a_table_of_sn16_is_learnt_as_sn16_is(load):
    sn16 = load_domain("sn16")
    rows = (f"{label},{each}\n" for label, own in languages(sn16).items() for each in own)
    domain = load("grammar,sentence\n" + "".join(rows))
    assert [each.default for each in domain.parameters] == [None, None, None, 0]
    assert simulate("tla", domain=domain, engine="exact").row()["score99"] == 218
    assert simulate("sstl", domain=domain, engine="exact").row()["converged"] == pytest.approx(1)
    with pytest.raises(InputError, match=r"needs trees, which mine\.csv lacks"):
        simulate("rc", domain=domain)


@given(st.sets(st.integers(0, 15), min_size=1))
def test_parses_are_the_smallest_partial_grammars_that_license_the_sentence(licensing):
    listed = {grammar: ["A" if grammar in licensing else "B"] for grammar in range(16)}
    domain = from_sentences("toy", numbered_parameters(4), listed)
    completions = {
        (used, values): {grammar for grammar in range(16) if grammar & used == values}
        for used, values in product(range(16), repeat=2)
        if values & ~used == 0
    }
    fitting = {parse: each for parse, each in completions.items() if each <= licensing}
    smallest = [p for p, each in fitting.items() if not any(each < b for b in fitting.values())]
    assert domain.parses_of("A") == smallest


def test_an_edited_file_is_read_again(load, tmp_path):
    assert load(TABLE) is load_domain("mine.csv")
    before = Path("mine.csv").stat()
    Path("mine.csv").write_text(TABLE.replace("V O S", "V S O"))
    os.utime("mine.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load_domain("mine.csv").language("10") == ["V S O"]
    assert load_domain(tmp_path / "mine.csv").name == "mine.csv"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("colga", "Did you mean 'colag'"),
        ("no.csv", "Cannot read no.csv"),
        ("no.py", "FILE.py:NAME"),
    ],
)
def test_what_is_not_there(given, message):
    with pytest.raises(InputError, match=message):
        load_domain(given)


SENTENCES = "0\tDEC\tS Verb    \r\n1\tQ  \tVerb S    \r\n"
IDS = "611\t0\t7\r\n611\t0\t8\r\n584\t1\t9\r\n584\t0\t7\r\n"
TWO = {"g0001001001000": ["DEC S Verb", "Q Verb S"], "g0001001100011": ["DEC S Verb"]}


@pytest.mark.parametrize(
    "row",
    [
        "{0}\t{1}\t{2}\n",
        "{0},{1},{2},\n\n",
        "{0:013b}\t{1:3}\t{2:50}\r\n",
        '{0}\t5\t"{1}"\t"{2}"\t9\r\n',
    ],
)
def test_colag_files(load, row):
    rows = [(611, "DEC", "S Verb")] * 2 + [(584, "Q", "Verb S"), (584, "DEC", "S Verb")]
    domain = load("".join(row.format(*each) for each in rows), "four.txt")
    assert languages(domain) == TWO
    assert domain.names == {"english": 611, "french": 584}


def test_colag_ids_take_their_sentences_from_the_file_beside_them(load, caplog):
    assert load(IDS, "COLAG_2011_ids.txt").language("english") == ["DEC Adv Aux Never Verb"]
    assert "There is no COLAG_2011_sents.txt" in caplog.text
    with pytest.raises(InputError, match="only numbers the sentences"):
        load(SENTENCES, "COLAG_2011_sents.txt")
    assert languages(load_domain("COLAG_2011_ids.txt")) == TWO
    assert domain_files(Path("COLAG_2011_ids.txt"))[1:] == [Path("COLAG_2011_sents.txt")]
    with pytest.raises(InputError, match=r"line 5: .* has no sentence 2"):
        load(IDS + "611\t2\t1\n", "COLAG_2011_ids.txt")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0001001100011\tDEC\tS\n1001100011\tDEC\tS\n", "line 2.*leading zeros"),
        ("1001100011\tDEC\tS\n", "line 1.*leading zeros"),
        ("0100\tDEC\tS\n", "line 1.*not a CoLAG id"),
        ("611\tDECL\tS\n611\tDEC\tS\n", "line 1.*Did you mean 'DEC'"),
        ("611\tDEC\tS\n611\tDEC\n", "line 2.*3 cells"),
    ],
)
def test_mistakes_in_a_colag_file(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text, "four.txt")


SCRIPT = """
from domain import domain_from_function

def language(head_final, null_subject=0):
    predicate = "O V" if head_final else "V O"
    yield f"S {predicate}"
    if null_subject:
        yield predicate

def by_tuple(values):
    return None if all(values) else [f"W{n}={value}" for n, value in enumerate(values)]

def make(size=2):
    return domain_from_function(by_tuple, size, names={"first": 0})

ready = make(4)
"""


def test_a_function_names_its_parameters_by_its_arguments(load):
    domain = load(SCRIPT, "domain.py:language")
    assert domain.name == "domain.py:language"
    assert domain.language("11") == ["O V", "S O V"]
    assert domain.describe("10") == ["+head_final", "-null_subject"]
    assert [each.default for each in domain.parameters] == [None, 0]
    assert load(SCRIPT.replace("O V", "O Verb"), "domain.py:language").language("10") == [
        "S O Verb"
    ]


@pytest.mark.parametrize(
    ("name", "size"), [("by_tuple:parameters=3", 7), ("make", 3), ("make:size=3", 7), ("ready", 15)]
)
def test_what_else_a_script_may_hold(load, name, size):
    domain = cloudpickle.loads(cloudpickle.dumps(load(SCRIPT, f"mine.py:{name}")))
    assert domain.size == size
    assert domain.language(0)[0] == "W0=0"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("langauge", "Did you mean 'language'"),
        ("by_tuple", "parameters=4"),
        ("make:sise=3", "Did you mean 'size'"),
        ("by_tuple:parameters=30", "at most 16"),
    ],
)
def test_mistakes_in_naming_a_function(load, name, message):
    with pytest.raises(InputError, match=message):
        load(SCRIPT, f"mine.py:{name}")


def test_a_function_of_trees_serves_the_serial_learners():
    domain = domain_from_function(small.sn16_trees, small.PARAMETERS)
    rows = [simulate("rc", domain=each, engine="exact").row() for each in (domain, "sn16")]
    assert rows[0]["mean"] == rows[1]["mean"]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a: [1 / a], r"\(a=0\) failed: ZeroDivisionError"),
        (lambda a: [("S", "V")], "A sentence is text"),
        (lambda a: [" "], "no words"),
        (lambda a: None, "no sentences"),
        (lambda a=2: ["S"], "must be 0 or 1"),
        (lambda a=0: ["S"] * a, "defaults .* illegal"),
        (lambda a: ["S", Tree("S", word="S")], "both text and trees"),
        (lambda a: [Tree("S", word="SV"[a])], "Add the treelet"),
        (lambda a: [Tree("S", word="S", treelets=(Treelet(0, 1),))], "which that grammar lacks"),
    ],
)
def test_mistakes_in_a_function(function, message):
    with pytest.raises(InputError, match=message):
        domain_from_function(function)
