"""A seed keeps giving the same learners. `pinned.json` was written by release 0.1.0.

Add to that file when a learner or a domain is added. Never write it anew.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from population import InputError, evolve, simulate

PINNED = json.loads(Path(__file__).with_name("pinned.json").read_text())


def digest(table):
    return sha256(table.round(9).to_csv(lineterminator="\n").encode()).hexdigest()[:12]


def outcome(learner, setting, engine):
    options = PINNED["settings"][setting] | {"engine": engine}
    try:
        if "first" in options:
            return {"history": digest(evolve(learner, **options).table)}
        result = simulate(learner, success="target", **options)
    except InputError:
        return "refused"
    assert result.about.engine == engine
    found = {"inputs": result.inputs, "learners": digest(result.learners)}
    if options.get("per_parameter"):
        found["parameters"] = digest(result.parameter_curves)
    return found


@pytest.mark.parametrize("setting", PINNED["settings"])
@pytest.mark.parametrize("learner", PINNED["outcomes"])
def test_on_mesa(learner, setting):
    assert outcome(learner, setting, "mesa") == PINNED["outcomes"][learner][setting]


@pytest.mark.parametrize(
    ("learner", "setting"),
    [(learner, "sn16") for learner in PINNED["outcomes"]]
    + [(learner, "colag") for learner in ("tla", "vl:rate=0.5", "so", "psm:w=6,k=2")]
    + [(learner, "30 parameters") for learner in ("edvl:rate=0.3", "vl:rate=0.5")],
)
def test_compiled(learner, setting):
    assert outcome(learner, setting, "compiled") == PINNED["outcomes"][learner][setting]
