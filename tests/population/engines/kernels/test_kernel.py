"""Whatever keeps a rule from compiling hands it to Mesa, with one line. Kernels are cached."""

import os
import signal
import subprocess
import sys
import threading

import numba
import pytest

from population import InputError, evolve, simulate
from population.learners import TLA, Learner, per_parameter, state

OPTIONS = {"size": 200, "seed": 1, "max_inputs": 40}
WITH = {}


class WithADict(TLA):
    def listen(self, sentence):
        TLA.listen(self, WITH.get(sentence, sentence))


class WithSuper(TLA):
    def listen(self, sentence):
        super().listen(sentence)


class Printing(TLA):
    def begin(self):
        print(self.grammar)


def down(n):
    return 0 if n == 0 else down(n - 1)


class Recursive(TLA):
    def begin(self):
        self.grammar += down(3)


class Catching(TLA):
    def begin(self):
        try:
            self.grammar //= 0
        except ZeroDivisionError:
            return


class Rounding(TLA):
    tally = state(0)

    def begin(self):
        self.tally = 0.5


class WithMemory(TLA):
    def begin(self):
        self.heard = []


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(
    ("learner", "reason", "closed"),
    [
        (WithADict, "WITH.get(sentence, sentence))` does not compile (test_kernel.py, line", True),
        (WithSuper, "super()", True),
        (Printing, "it prints", True),
        (Recursive, "down(n - 1)` does not compile", True),
        (Catching, "begin()", True),
        (Rounding, "a fraction is put where a whole number is declared", False),
        (WithMemory, "self.heard, which is not declared", False),
    ],
)
def test_what_does_not_compile_runs_on_mesa_with_one_line(learner, reason, closed, caplog, capsys):
    result, tla = simulate(learner, **OPTIONS), simulate("tla", **OPTIONS)
    (line,) = warnings_in(caplog)
    assert result.about.engine == "mesa"
    assert reason in line
    assert "\n" not in line
    assert result.shares.converged == tla.shares.converged
    assert result.shares.trapped == tla.shares.trapped * closed
    assert capsys.readouterr().out.count("\n") == 200 * (learner is Printing)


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
    with pytest.raises(InputError, match="not a grammar"):
        simulate(Straying, start="0001", **options)


def test_any_failure_inside_numba_falls_back(monkeypatch, caplog, tmp_path):
    class Unseen(TLA):
        def begin(self):
            self.grammar += 0

    monkeypatch.setenv("TRIGGERLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(numba, "cfunc", lambda *_: {}["a part of Numba that has moved"])
    assert simulate(Unseen, **OPTIONS).curve.equals(simulate("tla", engine="mesa", **OPTIONS).curve)
    assert warnings_in(caplog) == ["unseen runs on Mesa: the compiler failed with KeyError."]


def test_with_the_compiler_switched_off_every_engine_falls_back(monkeypatch, caplog):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert simulate("tla", **OPTIONS).about.engine == "mesa"
    assert len(evolve("tla", first="english", size=5, generations=1).shares) == 2
    assert simulate("tla", "synthetic:parameters=6", target=1, engine="exact").shares.converged > 0
    assert [line.endswith("NUMBA_DISABLE_JIT is set.") for line in warnings_in(caplog)] == [
        True
    ] * 3


BAYES = """
import logging, sys
from population import simulate
logging.getLogger("triggerlab").setLevel("INFO")
logging.basicConfig(format="%(message)s")
r = simulate("bayes:confidence=0.9", size=64, seed=1, max_inputs=9)
print(r.about.engine, r.learners["inputs"].tolist())
print("numba" in sys.modules, file=sys.stderr)
"""


def test_a_cached_kernel_needs_no_numba_and_a_damaged_one_is_rebuilt(tmp_path):
    def run():
        environment = os.environ | {"TRIGGERLAB_CACHE": str(tmp_path)}
        ran = subprocess.run([sys.executable, "-c", BAYES], env=environment, capture_output=True)
        return ran.stdout.decode(), ran.stderr.decode()

    cold, warm = run(), run()
    assert cold[0].startswith("compiled")
    assert (cold[1], warm) == (
        "Compiling bayes; later runs reuse this.\nTrue\n",
        (cold[0], "False\n"),
    )
    (kernel,) = tmp_path.iterdir()
    whole = kernel.read_bytes()
    kernel.write_bytes(whole[:2000] + bytes(100) + whole[2100:])
    rebuilt = run()
    assert rebuilt[0] == cold[0]
    assert "damaged" in rebuilt[1]
    assert run() == warm


ENDLESS = """
import signal, sys, threading, time
from population import simulate
from population.learners import Learner, option
signal.signal(signal.SIGINT, signal.default_int_handler)
class Endless(Learner):
    stuck = option(False)
    def listen(self, sentence):
        while self.stuck and not self.parses(self.grammar, sentence):
            self.grammar = self.flip(self.grammar, 0)
options = {"size": 2000, "seed": 1, "domain": "synthetic:parameters=7", "target": 5}
for more in ({"noise": 0.1, "jobs": 1}, {"noise": 0.1, "jobs": 2}, {"engine": "exact"}):
    assert simulate(Endless(), max_inputs=2, **options, **more).about.engine != "mesa"
    threading.Timer(0.5, print, ["spinning"], {"flush": True}).start()
    try:
        simulate(Endless(stuck=True), **options, **more)
    except KeyboardInterrupt:
        print("stopped", flush=True)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_stops_an_endless_rule():
    with subprocess.Popen([sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE) as process:
        killer = threading.Timer(240, process.kill)
        killer.start()
        for _ in range(3):
            assert process.stdout.readline() == b"spinning\n"
            process.send_signal(signal.SIGINT)
            assert process.stdout.readline() == b"stopped\n"
        killer.cancel()
    assert process.returncode == 0
