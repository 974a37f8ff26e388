"""What saves time or memory in a large run changes no result."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from population import simulate, success
from population.engines.compiled.batches import CompiledGroup
from population.engines.search import traps
from population.randomness import below
from population.run import Run


@pytest.mark.parametrize("engine", ["mesa", "compiled"])
@pytest.mark.parametrize("noise", [0, 0.2])
def test_verdicts_without_a_table_equal_those_with_one(engine, noise, nested, monkeypatch):
    options = {"size": 300, "seed": 1, "max_inputs": 60, "noise": noise, "engine": engine}
    tabled = simulate("vl:rate=0.5,threshold=0.2", nested, **options)
    monkeypatch.setattr(success, "LARGE_TABLE", 0)
    assert success.verdict_table(nested, [0], "target", success.TRAPPED).size == 0
    untabled = simulate("vl:rate=0.5,threshold=0.2", nested, **options)
    assert tabled.learners["status"].nunique() > 1
    pd.testing.assert_frame_equal(untabled.learners, tabled.learners)
    pd.testing.assert_frame_equal(untabled.curve, tabled.curve)


def test_a_large_table_is_kept_where_other_grammars_succeed(nested, monkeypatch):
    monkeypatch.setattr(success, "LARGE_TABLE", 0)
    table = success.verdict_table(nested, [0], "superset", success.TRAPPED)
    assert np.flatnonzero(table[0, 1:] == success.CONVERGED).tolist() == [0b000, 0b010, 0b100]


def test_learners_out_of_step_are_counted_at_the_same_ages(nested):
    """An illegal proposal costs a variational learner a round of the compiled engine."""
    options = {"size": 600, "seed": 2, "max_inputs": 80, "per_parameter": True}
    mesa, compiled = (
        simulate("vl:rate=0.3", nested, engine=engine, **options) for engine in ("mesa", "compiled")
    )
    pd.testing.assert_frame_equal(compiled.parameter_curves, mesa.parameter_curves)


def test_mesa_proves_the_same_traps_once_it_compiles_its_search(monkeypatch):
    options = {"target": "english", "size": 24, "seed": 1, "max_inputs": 1100, "engine": "mesa"}
    compiled, compile_search = [], traps.compiled
    monkeypatch.setattr(traps, "compiled", lambda *b: compiled.append(b) or compile_search(*b))
    monkeypatch.setattr(traps, "PATIENCE", float("inf"))
    patient = simulate("tla", "colag", **options)
    assert not compiled
    monkeypatch.setattr(traps, "PATIENCE", 0)
    impatient = simulate("tla", "colag", **options)
    assert len(compiled) == 1
    assert patient.shares.trapped > 0
    pd.testing.assert_frame_equal(impatient.learners, patient.learners)


@given(st.integers(1, 200_000), st.integers(1, 9))
def test_batches_hold_each_learner_once(size, jobs):
    run = Run("tla", size=size, seed=1)
    batches = CompiledGroup(run, run.groups[0])._batches(jobs, range(size))
    assert np.array_equal(np.concatenate(list(batches)), np.arange(size))


@given(st.integers(0, 2**64 - 1), st.integers(1, 2000))
def test_a_choice_is_the_draws_share_of_the_count(bits, count):
    assert below(bits, count) == pytest.approx(Fraction(bits >> 11, 2**53) * count - 0.5, abs=0.5)
    assert below(bits, count) < count
    assert below(bits - 2**64, count) == below(bits, count)
