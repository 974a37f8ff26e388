"""A run in shards is the run, learner by learner."""

import pandas as pd
import pytest

from population import Run, Stage, shards, simulate
from population.executors import Workers
from population.identity import run_key
from population.learners import TLA, table
from population.simulation import simulate_on

RUNS = {
    "plain": ("tla", {"per_parameter": True}),
    "mix": ({"tla": 1, "vl:rate=0.5": 2, "psm": 1}, {"per_parameter": True}),
    "noise": ({"tla": 1, "vl:rate=0.5": 1}, {"stages": [Stage(9, noise=0.1)], "max_inputs": 40}),
    "searched traps": ("edvl", {"max_inputs": 50}),
    "many targets": ("sstl", {"domain": "synthetic:parameters=9", "max_inputs": 30}),
}


class Shelf(dict):
    def kept(self, key):
        return dict(self.get(key, {}))

    def keep(self, key, name, content):
        self.setdefault(key, {})[name] = content


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(shards, "GROWTH", 1)
    monkeypatch.setattr(shards, "WORTH_KEEPING", 0)


def assert_same(ours, theirs):
    assert ours.row() == theirs.row()
    for name in ("learners", "curve", "use_curve", *["parameter_curves"] * ours.run.per_parameter):
        pd.testing.assert_frame_equal(getattr(ours, name), getattr(theirs, name))


@pytest.mark.parametrize(("engine", "size"), [("compiled", 2100), ("mesa", 150)])
@pytest.mark.parametrize("name", RUNS)
def test_shards_join_to_the_whole_and_a_resumed_run_redoes_only_the_missing(name, engine, size):
    learner, options = RUNS[name]
    run, shelf, done = Run(learner, size=size, seed=1, **options), Shelf(), []
    whole = simulate(run, engine=engine)
    assert_same(simulate_on(Workers(1), run, engine, done.append, shelf), whole)
    assert sum(done) == pytest.approx(1)
    pieces = next(iter(shelf.values()))
    first, second, *others = list(pieces)
    del pieces[first]
    pieces[second] = pieces[second][:-40]
    before = {name: pieces[name] for name in others}
    assert_same(simulate_on(Workers(1), run, engine, done.append, shelf), whole)
    assert all(pieces[name] is content for name, content in before.items())


def test_a_key_follows_what_was_computed_and_not_what_it_is_called():
    def key(patience=0, weight=1, **options):
        class Mine(TLA):
            wait = table(lambda self, domain: [patience])

            def listen(self, sentence):
                if self.wait[0] == 0:
                    TLA.listen(self, sentence)

        heard = {"S V": weight, "S V O1": 1}
        return run_key(
            Run(Mine(), **{"target": "english", "input": heard, "seed": 1} | options), "auto"
        )

    assert key() == key()
    others = [key(1), key(weight=2), key(seed=2), key(size=7), key(start="id3"), key(noise=0.1)]
    assert len({key(), *others}) == 7
