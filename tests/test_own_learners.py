"""Learners in the user's own script, prompt or notebook."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest

from population import InputError, randomness, simulate
from population.learners import TLA, Learner, per_parameter, state

OPTIONS = {"size": 200, "seed": 1, "max_inputs": 40}

CELL = """
from population.learners import Learner
def pick(learner):
    return learner.nth_grammar(ANSWER)
class Stubborn(Learner):
    def listen(self, sentence):
        self.grammar = pick(self)
"""


def test_an_edit_in_a_notebook_never_runs_a_stale_copy():
    notebook = {"__name__": "__main__"}
    exec(CELL, notebook)
    for answer in (3, 9):
        notebook["ANSWER"] = answer  # Only a global of a helper changes.
        result = simulate(notebook["Stubborn"], target=answer, start="0000", **OPTIONS)
        assert (result.about.engine, result.shares.converged) == ("compiled", 1)


def test_an_edit_to_an_imported_file_never_runs_a_stale_copy(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import helper\nfrom population import simulate\n"
        + CELL.replace("ANSWER", "helper.answer()")
        + "r = simulate(Stubborn, target='0001', start='0000', size=1, max_inputs=1, noise=0.1)\n"
        + "print(r.about.engine, r.learners['grammar'][0])"
    )
    for answer in (1, 2):
        (tmp_path / "helper.py").write_text(f"def answer():\n    return {answer}\n")
        ran = subprocess.run([sys.executable, "-B", "mine.py"], cwd=tmp_path, capture_output=True)
        assert ran.stdout.split() == [b"compiled", f"g{answer:04b}".encode()], ran.stderr


LINKED = """
import logging, math
import numpy as np
from population import simulate
from population.learners import TLA
class Linked(TLA):
    def listen(self, sentence):
        seen = {sentence: np.ones(3).sum() + math.lgamma(sentence + 1) + hash((sentence, 0.5))}
        TLA.listen(self, sentence * len(seen))
logging.basicConfig(level="INFO")
r = simulate(Linked, size=64, seed=1, max_inputs=9, noise=0.1)
print(r.about.engine, r.learners["grammar"].tolist())
"""


def test_a_cached_rule_finds_all_that_it_links_to_without_the_compiler(tmp_path):
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "capture_output": True}
    cold, warm = (subprocess.run([sys.executable, "-c", LINKED], **options) for _ in range(2))
    assert (b"Compiling" in cold.stderr, warm.stderr) == (True, b"")
    assert cold.stdout.startswith(b"compiled")
    assert warm.stdout == cold.stdout


class WithADict(TLA):
    def listen(self, sentence):
        TLA.listen(self, WITH.get(sentence, sentence))


WITH = {}


class WithMemory(TLA):
    def begin(self):
        self.heard = []


class WithRandom(TLA):
    def random_parameter(self):
        return random.randrange(4)


class Printing(TLA):
    def begin(self):
        print(self.grammar)


def down(n):
    return 0 if n == 0 else down(n - 1)


class Recursive(TLA):
    def begin(self):
        self.grammar += down(3)


class Rounding(TLA):
    tally = state(0)

    def begin(self):
        self.tally = 0.5


@pytest.mark.parametrize(
    ("learner", "reason"),
    [
        (WithADict, "WITH"),
        (WithMemory, "self.heard, which is not declared"),
        (Printing, "it prints"),
        (Recursive, "calls itself"),
        (WithRandom, "self.choose"),
        (Rounding, "self.tally is declared as int64 but is given a float64"),
    ],
)
def test_what_numba_cannot_compile_runs_on_mesa_with_one_line(learner, reason, caplog):
    result = simulate(learner, **OPTIONS)
    (line,) = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    assert result.about.engine == "mesa"
    assert reason in line
    assert "\n" not in line
    assert result.shares.converged > 0.3


def test_an_uncompiled_rule_still_has_its_traps_found():
    assert simulate(WithADict, **OPTIONS).shares == simulate("tla", **OPTIONS).shares


def test_no_trap_is_claimed_for_a_rule_with_hidden_state():
    assert simulate(WithMemory, **OPTIONS).shares.trapped == 0


class Collecting(Learner):
    def __init__(self):
        self.heard = np.zeros(1)

    def listen(self, sentence):
        self.heard[0] += 1
        self.grammar = int(self.heard[0])


def test_what_init_makes_belongs_to_each_child_alone():
    result = simulate(Collecting, target=5, start=0, size=3)
    assert list(result.learners["inputs"]) == [5, 5, 5]


class Straying(Learner):
    counts = per_parameter(0)

    def listen(self, sentence):
        self.counts[-1] += 1
        if self.grammar == 0:
            self.counts[self.parameters] = 1
        self.grammar = 99


@pytest.mark.parametrize("engine", ["mesa", "compiled"])
def test_a_rule_that_strays_gets_an_error_on_both_engines(engine):
    options = {"engine": engine, "target": "1111", "size": 3, "noise": 0.1}
    with pytest.raises(IndexError):
        simulate(Straying, start="0000", **options)
    with pytest.raises(ValueError, match="not a grammar"):
        simulate(Straying, start="0001", **options)


def test_a_learner_needs_a_rule():
    with pytest.raises(InputError, match="needs a listen"):
        simulate(type("Empty", (Learner,), {}))


def test_the_generator_is_splitmix64():
    first = [randomness.draw(randomness.following(1234567, step)) for step in (1, 2, 3)]
    assert first == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_streams_of_neighbouring_seeds_and_learners_are_unrelated():
    keys = [(seed, n, kind) for seed in range(20) for n in range(100) for kind in range(3)]
    values = np.array([randomness.uniform(randomness.draw(randomness.stream(*k))) for k in keys])
    assert len(set(values)) == len(values)
    for lag in (1, 3, 300):
        assert abs(np.corrcoef(values[lag:], values[:-lag])[0, 1]) < 0.05
