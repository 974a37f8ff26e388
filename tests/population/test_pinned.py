"""A seed keeps giving the same learners. `pinned.json` was written by release 0.1.0.

Add to that file when a learner or a domain is added. Never write it anew.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from domain.inputs.options import options_of, with_options
from population import InputError, evolve, simulate
from population.learners import BlindGuess, label_of, load_learner
from population.learners.binding import Rule

PINNED = json.loads(Path(__file__).with_name("pinned.json").read_text())


def digest(table):
    return sha256(table.round(9).to_csv(lineterminator="\n").encode()).hexdigest()[:12]


class GuessingOn(BlindGuess):
    title = BlindGuess.title
    stops_on_target = False


def as_counted_then(learner):
    """Under noise, release 0.1.0 stopped nobody, and judged what a learner's weights favoured."""
    if learner == "blind-guess":
        return GuessingOn()
    if "stop" not in options_of(type(described := load_learner(learner))):
        return described
    if learner.startswith("bayes"):
        return with_options(described, stop="never")
    return with_options(described, stop="never", threshold=1 if "grammar" in learner else 0.5)


def outcome(learner, setting, engine):
    options = PINNED["settings"][setting] | {"engine": engine}
    noisy = "noise" in options
    try:
        if "first" in options:
            return {"history": digest(evolve(learner, **options).table)}
        result = simulate(
            as_counted_then(learner) if noisy else learner, success="target", **options
        )
    except InputError:
        return "refused"
    assert result.about.engine == engine
    learners = result.learners.assign(group=label_of(load_learner(learner)))
    if not noisy:
        del learners["first_arrival"]
    elif learner.startswith("psm"):  # It went on hearing, to no effect, once it had stopped.
        learners["inputs"] = options["max_inputs"]
    found = {"inputs": learners["inputs"].sum(), "learners": digest(learners)}
    assert noisy or result.inputs == found["inputs"]
    if options.get("per_parameter"):
        found["parameters"] = digest(result.parameter_curves.drop(columns="set"))
        if (
            not noisy
            and result.shares.trapped
            and Rule(result.run.mix[0][0], result.run.domain).moves_when_trapped
        ):
            del found["parameters"]  # Release 0.1.0 froze the trapped, which was wrong.
    return found


def check(learner, setting, engine):
    found, pinned = outcome(learner, setting, engine), PINNED["outcomes"][learner][setting]
    assert found == (pinned if found == "refused" else {key: pinned[key] for key in found})


@pytest.mark.parametrize("setting", PINNED["settings"])
@pytest.mark.parametrize("learner", PINNED["outcomes"])
def test_on_mesa(learner, setting):
    check(learner, setting, "mesa")


@pytest.mark.parametrize(
    ("learner", "setting"),
    [(learner, "sn16") for learner in PINNED["outcomes"]]
    + [(learner, "colag") for learner in ("tla", "vl:rate=0.5", "so", "psm:w=6,k=2")]
    + [(learner, "30 parameters") for learner in ("edvl:rate=0.3", "vl:rate=0.5")],
)
def test_compiled(learner, setting):
    check(learner, setting, "compiled")
