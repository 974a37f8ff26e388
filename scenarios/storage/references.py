"""The files and Python objects that a scenario refers to."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from domain import Domain, InputError
from domain.catalog import domain_recipes
from population.learners import Learner, built_in_learners, load_learner
from population.speech.catalog import NAMED_INPUTS, load_input
from population.speech.distributions import Distribution, Product
from population.speech.explicit import Weights
from scenarios.scenario import ScenarioData

S = TypeVar("S", bound=ScenarioData)

FROM_PYTHON = "<python> "
"""Marks, in a saved scenario, an object that only the user's own program can supply."""

Rewrite = Callable[[str, Any], Any]
"""Given "learner", "input" or "domain" and such a thing, gives what is to stand in its place."""


def rewritten(scenario: S, rewrite: Rewrite) -> S:
    """The scenario with every learner, input and domain passed through `rewrite`."""
    kinds = {"learner": "learner", "learners": "learner", "input": "input", "domain": "domain"}
    return scenario.replace(
        domain=rewrite("domain", scenario.domain),
        learners=[rewrite("learner", each) for each in scenario.learners],
        mix={rewrite("learner", each): share for each, share in scenario.mix.items()},
        input=rewrite("input", scenario.input),
        stages=[
            stage if stage.input is None else dict(stage) | {"input": rewrite("input", stage.input)}
            for stage in scenario.stages
        ],
        sweep={
            key: [rewrite(kinds[key], each) for each in values] if key in kinds else values
            for key, values in scenario.sweep.items()
        },
    )


def with_paths(scenario: S, move: Callable[[Path], Path]) -> S:
    """The scenario with the path of every file that it names passed through `move`."""

    def rewrite(kind: str, given: Any) -> Any:
        if not isinstance(given, str) or given.startswith(FROM_PYTHON):
            return given
        if kind == "input" and "*" in given:
            return " * ".join(rewrite(kind, part.strip()) for part in given.split("*"))
        file, script, rest = given.partition(".py:")
        if script:
            return f"{move(Path(file + '.py').expanduser()).as_posix()}:{rest}"
        named = NAMED_INPUTS if kind == "input" else domain_recipes()
        name = given.partition(":")[0].strip().lower()
        if kind == "learner" or name in named or not Path(name).suffix:
            return given
        return move(Path(given).expanduser()).as_posix()

    return rewritten(scenario, rewrite)


def as_text(scenario: ScenarioData) -> ScenarioData:
    """The scenario with objects spelt as a file spells them, or else marked `FROM_PYTHON`."""

    def rewrite(kind: str, given: Any) -> Any:
        if isinstance(given, str | Path):
            return str(given)
        if isinstance(given, Mapping):
            return {str(sentence): float(weight) for sentence, weight in given.items()}
        if isinstance(given, Domain):
            return FROM_PYTHON + given.name
        if kind == "learner":
            learner = load_learner(given)
            ours = built_in_learners().get(learner.name) is type(learner)
            return FROM_PYTHON * (not ours) + str(learner)
        distribution = load_input(given)
        if isinstance(distribution, Weights):
            entries = {entry.sentence: entry.weight for entry in distribution.entries}
            return str(distribution.path) if distribution.path else entries
        if isinstance(distribution, Product):
            parts = [rewrite(kind, part) for part in distribution.parts()]
            if all(isinstance(part, str) and not part.startswith(FROM_PYTHON) for part in parts):
                return " * ".join(parts)
        return FROM_PYTHON * (type(distribution) not in NAMED_INPUTS.values()) + str(distribution)

    return rewritten(scenario, rewrite)


def refuse_python_marks(kind: str, given: Any) -> Any:
    """A `Rewrite` that changes nothing, but stops at an object that was not saved."""
    if isinstance(given, str) and given.startswith(FROM_PYTHON):
        raise InputError(
            f"The {kind} {given.removeprefix(FROM_PYTHON)!r} was an object in a Python program, "
            "which a scenario file cannot hold. Run that program, or name it as FILE.py:NAME."
        )
    return given


def loaded(kind: str, given: Any) -> Learner | Distribution | Any:
    """A `Rewrite` that reads learners and inputs, so that other machines need none of the files."""
    return {"learner": load_learner, "input": load_input}.get(kind, lambda same: same)(given)
