import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain import InputError, load_domain
from domain.analysis.gloss import gloss
from population import Run, Stage, simulate
from population.learners import TLA, Learner, built_in_learners, per_parameter, state
from population.trace import trace


def ending(account):
    end = account.ending
    return account.start, account.target, end.status, end.inputs, end.grammar


def row(result, number):
    return tuple(result.learners.loc[number, ["start", "target", "status", "inputs", "grammar"]])


@pytest.mark.parametrize("name", built_in_learners())
def test_every_learner_is_the_same_child_as_in_a_run(name):
    options = {"seed": 5, "max_inputs": 60}
    result = simulate(name, size=18, engine="mesa", **options)
    for number in (0, 3, 17):
        account = trace(name, number=number, limit=60, **options)
        assert ending(account) == row(result, number)
        assert [step.input for step in account.steps] == list(range(1, account.ending.inputs + 1))
        assert all(step.events or step.changes for step in account.steps)
        json.dumps(account.to_dict(), allow_nan=False)


def test_it_is_the_compiled_engines_child_too():
    result = simulate("tla", size=3000, seed=1, engine="compiled")
    for number in result.learners.groupby("status", observed=True)["inputs"].idxmax():
        assert ending(trace("tla", number=number, seed=1)) == row(result, number)


@pytest.mark.parametrize(
    "options",
    [
        {"noise": 0.1, "max_inputs": 30},
        {"target": "english", "speakers": {"german": 0.3}, "max_inputs": 30},
        {"stages": [Stage(5, input="length:base=0.2")], "max_inputs": 30},
        {"input": "zipf", "success": "superset"},
        {"domain": "gw8", "target": "L5", "start": ["L1", "L3"]},
        {"domain": "synthetic:parameters=20,frames=30", "target": "id5", "max_inputs": 200},
        {"learner": {"tla": 1, "sstl": 1}},
        {"learner": "edbg", "domain": "yang-dutch"},
    ],
    ids=str,
)
def test_the_same_child_under_other_options(options):
    run = Run(**{"learner": "tla", "size": 8, "seed": 2} | options)
    result = simulate(run, engine="mesa")
    for number in range(8):
        assert ending(trace(run, number=number)) == row(result, number)


@given(seed=st.integers(0, 10**6), number=st.integers(0, 10**6))
def test_the_account_of_a_tla_obeys_gibson_and_wexler(seed, number):
    domain = load_domain("sn16")
    account = trace("tla", target="german", seed=seed, number=number, limit=1000)
    held = domain.grammar(account.start)
    for step in account.steps:
        now = step.state["grammar"]
        assert step.parsed == (step.sentence in domain.language(held))
        assert bool(step.changes) == (now != held)
        if now != held:
            assert not step.parsed
            assert (now ^ held).bit_count() == 1
            assert step.sentence in domain.language(now)
            flipped = domain.parameters[4 - (now ^ held).bit_length()].name
            assert step.events[1] == f"picks a parameter at random: {flipped}"
        held = now


def test_typed_sentences_set_a_structural_learner():
    account = trace("sstl", sentences=["s  v o1 ", "Adv S Aux V O1", "V"], target="english", seed=0)
    first, second, third = account.steps
    assert (first.sentence, first.holds) == ("S V O1", "g???0")
    assert second.gloss == "often the child has thrown the ball"
    assert second.events[-1] == "adopts spec-initial, comp-final, -V2"
    assert second.holds == "g0100 (english)"
    assert [step.foreign for step in account.steps] == [False, False, True]
    assert third.changes == ("g0100 (english) → g0101: now +Null",)


def test_without_a_target_nobody_is_judged():
    account = trace("tla", start="english", sentences="S V", seed=0)
    assert (account.target, account.ending.status) == (None, None)
    assert account.ending.text == "Holds g0100 (english) after 1 sentence."


def test_a_learner_that_stops_says_what_it_did_not_hear():
    account = trace("vl:rate=1", sentences=["S V"] * 3, seed=0)
    assert len(account.steps) == 1
    assert "stopped before the last 2 sentences" in account.ending.text


def test_the_weights_told_are_bush_and_mostellers():
    for step in (
        trace("vl:rate=0.2", seed=3, max_inputs=1).steps
        + trace("vl:rate=0.2", seed=3, max_inputs=1, number=1).steps
    ):
        bits = step.events[0].split()[1][1:]
        toward = [(bit == "1") == step.parsed for bit in bits]
        assert step.state["weights"] == pytest.approx([0.6 if up else 0.4 for up in toward])
        assert step.events[2].startswith("rewards" if step.parsed else "punishes")


def test_a_serial_learner_tells_its_choices():
    (step,) = trace("mc", sentences="Adv Aux V S", seed=0).steps
    assert "-V2, at cost 0) and (+V2, at cost 1), takes number 1" in step.events[1]
    (step,) = trace("wstl", sentences="Adv V O1 O2 S", seed=0).steps
    assert step.events[-1].endswith("gives the sentence up")


class Patient(Learner):
    """Changes <b>only</b> after two failures."""

    failures = state(0)
    tried = per_parameter(0)

    def listen(self, sentence):
        if not self.parses(grammar=self.grammar, sentence=sentence):
            self.failures += 1
            if self.failures == 2:
                self.despair()

    def despair(self):
        """Try something else."""
        self.tried[self.pick()] += 1
        self.failures = 0

    def pick(self):
        return 2 + self.choose(1)


def test_a_users_own_learner_is_told_by_its_calls_state_and_docstrings():
    account = trace(Patient, start="english", sentences=["V S", "V S"], seed=0)
    first, second = account.steps
    assert first.changes == ("failures: 0 → 1",)
    assert second.events[1:] == ("despair: try something else",)
    assert second.changes == ("failures: 1 → 0", "tried: V2 0 → 1")
    assert "&lt;b&gt;only" in account._repr_html_()


def test_the_account_follows_the_rule_when_the_rule_changes(monkeypatch):
    monkeypatch.setattr(TLA, "random_parameter", lambda self: 0, raising=False)
    (step,) = trace(TLA, start="english", sentences="V S", seed=0).steps
    assert step.events[1:] == ("picks a parameter at random: specifier", "g1100 parses it")


def test_a_window_says_what_it_leaves_out():
    options = {"seed": 1, "max_inputs": 50}
    whole, part = trace("vl", limit=50, **options), trace("vl", first=10, limit=2, **options)
    assert part.steps == (*whole.steps[9:11], whole.steps[-1])
    assert "9 sentences not shown" in str(part)
    assert "38 sentences not shown" in str(part)
    assert part.ending == whole.ending
    assert list(part.table()["input"]) == [10, 11, 50]


def test_changes_only():
    options = {"seed": 1, "noise": 0.1, "max_inputs": 200, "limit": 200}
    changed = [step for step in trace("tla", **options).steps if step.changes]
    assert 0 < len(changed) < 200
    assert list(trace("tla", changes_only=True, **options).steps) == changed


def test_traps_are_explained():
    superset = trace("tla", target="english", start="0101", seed=0).ending
    assert superset.status == "trapped"
    assert "a superset" in superset.text
    assert "superset" not in trace("tla", "gw8", target="L5", start="L2", seed=0).ending.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sentences": ["S V O3"]}, "Did you mean"),
        ({"number": -1}, "at least 0"),
        ({"limit": 10**9}, "at most 100,000"),
        ({"learner": {"tla": 1, "vl": 1}, "size": 10, "number": 10}, "at most 9"),
        ({"learner": "edbg", "domain": "yang-dutch", "trees": True}, "no trees"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        trace(**{"learner": "tla"} | options)


@pytest.mark.parametrize(
    ("sentence", "english"),
    [
        ("Adv S Aux V O1 O2", "often the child has given the ball to the dog"),
        ("S O V", "the child the ball throws"),
        ("DEC S Aux Never Verb P O3", "the child has never slept in the garden"),
        ("Q O1[+WH][+WA] S Verb ka", "what-wa the child throws ka?"),
        ("IMP Verb O1", "throw the ball!"),
        ("X V S O", "then throws the child the ball"),
        ("S V Prt", "the child sleeps Prt"),
        ("w1 w2", ""),
        ("", ""),
    ],
)
def test_glosses(sentence, english):
    assert gloss(sentence) == english


def test_command_line_json_matches_python(cli):
    (printed,) = cli(
        "trace", "--learner", "so", "--seed", 4, "--number", 17, "--trees", "--json"
    ).json
    account = trace("so", seed=4, number=17, trees=True)
    assert printed == json.loads(json.dumps(account.to_dict()))
    assert printed["steps"][0]["trees"][0].startswith("[CP ")


def test_learners_side_by_side_hear_the_same_sentences(cli):
    slow, other = cli(
        "trace", "--learner=vl", "--learner=vl:rate=0.01", "--max-inputs=9", "--json"
    ).json
    assert len(slow["steps"]) == 9
    assert [s["sentence"] for s in slow["steps"]] == [s["sentence"] for s in other["steps"]]


def piped(text):
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")


def test_sentences_from_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", piped("\ufeffS V O1\r\n\r\nAdv S V O1\r\n"))
    ran = cli("trace", "--learner", "sstl", "--target", "english", "--ask")
    assert ran.out.endswith("SSTL: Converged on g0100 (english) after 2 sentences.\n")
    monkeypatch.setattr("sys.stdin", piped("S V\nS V Q\n"))
    ran = cli("trace", "--ask")
    assert ran.code == 2
    assert "Line 2: Unknown sn16 sentence" in ran.err


def test_a_sweep_cannot_be_traced(cli):
    ran = cli("trace", "vl-rate")
    assert ran.code == 2
    assert "sweeps over" in ran.err


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("psm", "it is evidence for spec-initial, comp-initial"),
        ("psm:w=1,k=1,m=1", "the test of V2 goes to +V2"),
        ("any-parse", "of the grammars that parse it, 2 in all, picks g001"),
        ("bayes", "tries 16 grammars, of which 2 parse it"),
        ("bayes", "takes g0010 (german) as the most probable"),
        ("edl", "samples 10 grammars by the weights"),
        ("grammar-vl", "samples g"),
    ],
)
def test_each_kind_of_learner_is_told_in_its_own_terms(name, event):
    # Only German, with or without null topics, has this sentence.
    (step,) = trace(name, start="english", sentences="Adv V S O2 O1", seed=0).steps
    assert any(each.startswith(event) for each in step.events)
