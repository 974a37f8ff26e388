"""What a rule can reach decides whether it is closed, and any edit to that takes effect."""

import subprocess
import sys
from textwrap import indent

import numpy as np
import pytest

from domain import load_domain
from population import InputError, PopulationModel, simulate
from population.engines.reach import Reach
from population.learners import TLA, Learner, per_parameter, state
from population.learners.binding import Rule

OPTIONS = {"size": 200, "seed": 1, "max_inputs": 40}

SURROUNDINGS = """
import collections, functools, itertools, math, os, random, time, types
import numpy as np
from population.learners import TLA, VL, per_parameter, state
from scipy import special, stats
LIST, NESTED, TABLE, WORDS = [1, 2], [[1], [2]], {1: 2}, {"a": [1]}
CUES = {'S', 'Adv'}
ARRAY, GRID, PAIR = np.ones(4), np.ones((2, 2)), (1, [2])
CONFIG, COUNTER = types.SimpleNamespace(rate=0.5, seen=[]), itertools.count()
DEFAULTS, GENERATOR = collections.defaultdict(int), np.random.default_rng(1)
def helper(n, scale=2): return n * scale + LIST[0]
def remembering(n, seen=[]): seen.append(n)
def counting():
    global CALLS
    CALLS += 1
def closure():
    calls = 0
    def count():
        nonlocal calls
        calls += 1
    return count
count = closure()
@functools.cache
def constant(): return math.sqrt(2)
@functools.cache
def store(): return [0]
@functools.cache
def first_held(child): return child.grammar
class Other:
    total = 0
    def roll(self): return random.random()
other = Other()
"""


def rule_with(line, method="listen(self, sentence)"):
    scope = {"__name__": "notebook"}
    body = f"n = state(0)\nw = per_parameter(0.0)\nshared = [0]\ndef {method}:\n{indent(line, ' ')}"
    exec(f"{SURROUNDINGS}class Mine(TLA):\n{indent(body, ' ')}", scope)
    return Reach(Rule(scope["Mine"](), load_domain("sn16")))


@pytest.mark.parametrize(
    "line",
    [
        "self.n = LIST[sentence % 2] + NESTED[0][0] + WORDS['a'][0] + PAIR[1][0] + self.shared[0]",
        "self.n = LIST[0 if sentence else 1] + len(LIST) + sum(LIST) + (3 in LIST) + len(NESTED)",
        "self.n = TABLE.get(sentence, 0) + helper(2) + constant() + CONFIG.rate + Other.total",
        "self.w[0] += ARRAY[1] + GRID[0, 1] + GRID[0][1] + ARRAY.sum() + GRID.shape[0]",
        "for each in LIST:\n self.n += each",
        "tried = [self.flip(self.grammar, p) for p in range(4)]\ntried.sort(key=lambda g: -g)",
        "self.n = int(np.argmax(self.w)) + special.expit(1) + math.comb(4, 2)",
        "import math\nself.n = math.floor(2.5)",
        "super().listen(sentence)",
        "self.n = isinstance(self, VL)",
        "self.n = (TABLE.get(sentence) is None) + LIST[-1]",
        "raise ValueError(f'no {sentence}')",
        "self.n = ('S' in CUES) + ('V' in {'S', 'V'}) + len(CUES)",
        "self.n += 1\nprint(f'now {self.n}', str(self.n))",
    ],
)
def test_a_rule_that_only_reads_is_closed(line):
    assert rule_with(line).obstacle == ""


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("LIST[0] += 1", "LIST"),
        ("LIST.append(1)", "LIST"),
        ("alias = LIST\nalias += [1]", "LIST"),
        ("NESTED[0][0] = 1", "NESTED"),
        ("for row in NESTED:\n row[0] += 1", "NESTED"),
        ("WORDS.get('a').append(1)", "WORDS"),
        ("PAIR[1].append(1)", "PAIR"),
        ("view = ARRAY[1:]\nview[0] = 2", "ARRAY"),
        ("row = GRID[0]\nrow[0] = 2", "GRID"),
        ("column = GRID[:, 0]\ncolumn[0] = 2", "GRID"),
        ("np.add(1, 2, out=ARRAY)", "ARRAY"),
        ("self.shared[0] = 1", "self.shared"),
        ("Mine.n += 1", "Mine"),
        ("type(self).n = 1", "type"),
        ("self.__class__.n = 1", "__class__"),
        ("Other.total = 1", "Other"),
        ("CONFIG.n = 1", "CONFIG"),
        ("CONFIG.seen.append(1)", "CONFIG.seen"),
        ("self.heard = []", "self.heard"),
        ("setattr(self, 'heard', 1)", "setattr"),
        ("vars(self)['heard'] = 1", "vars"),
        ("self.n = next(COUNTER)", "COUNTER"),
        ("self.n = DEFAULTS[sentence]", "DEFAULTS"),
        ("remembering(1)", "remembering"),
        ("counting()", "CALLS"),
        ("count()", "calls"),
        ("self.n = first_held(self)", "first_held"),
        ("store()[0] += 1", "store"),
        ("self.n = random.randrange(2)", "random.randrange"),
        ("self.n = np.random.rand()", "np.random.rand"),
        ("self.n = GENERATOR.integers(2)", "GENERATOR"),
        ("self.n = stats.bernoulli.rvs(0.5)", "stats.bernoulli"),
        ("self.n = other.roll()", "other.roll"),
        ("self.n = time.time_ns() + os.urandom(1)[0]", "time"),
        ("self.n = id(self) + hash('a')", "id"),
        ("from random import random", "random"),
        ("self.n = len(open('notes').read())", "open"),
        ("self.n = self._Primitives__chance.position", "chance"),
        ("self.n = self.target", "target"),
        # A search keeps a state's numbers, but not which list they were in, or what type they had.
        ("self.w = tuple(self.w)", "self.w"),
        ("self.w = self.weights", "self.w"),
        ("self.n = self.n is True", "`is`"),
        ("self.n = len(str(self.n))", "into text"),
        ("self.n = f'{self.n}' == 'True'", "into text"),
        ("for word in CUES: self.n = len(word)", "order is left to chance"),
        ("for word in {'S', 'Adv'}: self.n = len(word)", "order is left to chance"),
        ("for word in set(WORDS): self.n = len(word)", "order is left to chance"),
        ("self.n = '{}'.format(self.n) == '%s' % self.n", "into text"),
        ("self.n = isinstance(self.n, bool)", "type of a number"),
        ("self.n = math.copysign(1, self.w[0]) < 0", "copysign"),
    ],
)
def test_anything_else_leaves_a_rule_open(line, named):
    assert named in rule_with(line).obstacle


@pytest.mark.parametrize("line", ["self.coin(0.5)", "self.n += 1", "self.w[0] = 1.0"])
def test_a_hypothesis_that_changes_the_child_leaves_a_rule_open(line):
    assert "hypothesis()" in rule_with(line, "hypothesis(self)").obstacle


class Wavering(TLA):
    def hypothesis(self):
        return self.grammar if self.coin(0.5) else self.opposite(self.grammar)


def test_looking_at_a_child_never_changes_it():
    plain = simulate(Wavering, **OPTIONS)
    watched = PopulationModel(
        Wavering, **OPTIONS, per_parameter=True, agent_reporters={"g": "grammar"}
    )
    watched.run_model()
    assert watched.result().learners.equals(plain.learners)
    converged = plain.learners.query("status == 'converged'")
    assert list(converged["grammar"]) == list(converged["target"]) != []


CELL = """
from population.learners import Learner
def pick(learner):
    return learner.nth_grammar(ANSWERS[0])
class Stubborn(Learner):
    def listen(self, sentence):
        self.grammar = pick(self)
"""


def test_an_edit_in_a_notebook_never_runs_a_stale_copy():
    notebook = {"__name__": "__main__", "ANSWERS": [0]}
    exec(CELL, notebook)
    for answer, converged in ((3, 1), (9, 0)):
        notebook["ANSWERS"][0] = answer  # Only an item in a global of a helper changes.
        result = simulate(notebook["Stubborn"], target=3, start="0000", **OPTIONS)
        assert result.about.engine == "compiled"
        assert result.shares == (converged, 1 - converged, 0)


def test_an_edit_to_an_imported_file_never_runs_a_stale_copy(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import helper\nfrom population import simulate\n"
        + CELL.replace("ANSWERS[0]", "helper.answer()")
        + "r = simulate(Stubborn, target='0001', start='0000', size=1, max_inputs=1, noise=0.1)\n"
        + "print(r.about.engine, r.learners['grammar'][0])"
    )
    for answer in (1, 2):
        (tmp_path / "helper.py").write_text(f"def answer():\n    return {answer}\n")
        ran = subprocess.run([sys.executable, "-B", "mine.py"], cwd=tmp_path, capture_output=True)
        assert ran.stdout.split() == [b"compiled", f"g{answer:04b}".encode()], ran.stderr


class Collecting(Learner):
    def __init__(self):
        self.heard = np.zeros(1)

    def listen(self, sentence):
        self.heard[0] += 1
        self.grammar = int(self.heard[0])


def test_what_init_makes_belongs_to_each_child_alone():
    result = simulate(Collecting, target=5, start=0, size=3)
    assert list(result.learners["inputs"]) == [5, 5, 5]


def test_a_rule_may_use_any_name():
    names = "_age _status _target _position _draw _table _legal _run _seed _sentence _place age "
    names += "label settings options replace check child judge chance binding distance value"
    body = dict.fromkeys(names.split(), state(0))
    counting = "".join(f"    self.{name} = self.grammar\n" for name in names.split())
    exec(
        f"def listen(self, sentence):\n    TLA.listen(self, sentence)\n{counting}",
        scope := {"TLA": TLA},
    )
    greedy = type("Greedy", (TLA,), body | {"listen": scope["listen"]})
    options = OPTIONS | {"noise": 0.1, "per_parameter": True}
    expected = simulate("tla", **options)
    for engine in ("mesa", "compiled"):
        result = simulate(greedy, engine=engine, **options)
        assert result.about.engine == engine
        assert result.curve.equals(expected.curve)
        assert result.parameter_curves.equals(expected.parameter_curves)


def test_a_learner_needs_a_rule():
    with pytest.raises(InputError, match="needs a listen"):
        simulate(type("Empty", (Learner,), {}))


class TwoNames(Learner):
    first, second = per_parameter(0), per_parameter(0)

    def begin(self):
        self.second = self.first

    def listen(self, sentence):
        self.first[0] = 1
        if self.second[0]:
            self.grammar = self.random_grammar()


class MovesAnItem(Learner):
    first, second = per_parameter(0), per_parameter(0)

    def listen(self, sentence):
        if self.second:
            self.first.append(self.second.pop())
        else:
            self.grammar = self.random_grammar()


@pytest.mark.parametrize("learner", [TwoNames, MovesAnItem])
def test_lists_that_a_search_could_not_put_back_prove_nothing(learner):
    assert simulate(learner, size=32, max_inputs=1000, seed=1).shares == (1, 0, 0)
    with pytest.raises(InputError):
        simulate(learner, engine="exact")


class NoStart(TLA):
    has_start = False


@pytest.mark.parametrize("engine", ["mesa", "compiled", "exact"])
def test_without_a_start_every_child_begins_from_the_first_grammar(engine):
    options = {"target": "0001", "size": 64, "max_inputs": 50, "seed": 1, "engine": engine}
    assert simulate(NoStart, **options).curve.equals(simulate("tla", start=0, **options).curve)


class Watching(TLA):
    def __setattr__(self, key, value):
        super().__setattr__(key, value)


def test_a_rule_may_watch_its_own_assignments():
    watching, tla = (simulate(each, **OPTIONS).curve["converged"] for each in (Watching, TLA))
    assert watching.equals(tla)
