"""The files and Python objects that a scenario refers to."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from domain import Domain, InputError
from domain.catalog import domain_recipes
from domain.inputs.files import full, looks_like_a_path, sources_in_use, typed_path
from domain.inputs.scripts import script_in
from population.learners import Learner, built_in_learners, load_learner
from population.speech import Stage
from population.speech.catalog import NAMED_INPUTS, load_input
from population.speech.distributions import Distribution, Product
from population.speech.explicit import Weights
from scenarios.scenario import ScenarioData, StageTable

S = TypeVar("S", bound=ScenarioData)

FROM_PYTHON = "<python> "
"""Marks, in a saved scenario, an object that only the user's own program can supply."""
BACKSLASHES = " In a scenario file, write a path with / or put it in 'single quotes'."
"""Within double quotes, TOML takes a backslash for the start of a special character."""

Rewrite = Callable[[str, Any], Any]
"""Given "learner", "input" or "domain" and such a thing, gives what is to stand in its place."""


def rewritten(scenario: S, rewrite: Rewrite) -> S:
    """The scenario with every learner, input and domain passed through `rewrite`."""

    def stage(given: Any) -> Any:
        table = dict(vars(given) if isinstance(given, Stage) else given)
        return table | {"input": rewrite("input", table["input"])} if table.get("input") else given

    def setting(key: str, value: Any) -> Any:
        """A sweep's values have not been checked yet, so they may be of any type."""
        if key in ("learner", "learners") and isinstance(value, list | tuple):
            return [rewrite("learner", each) for each in value]
        if key == "mix" and isinstance(value, Mapping):
            return {rewrite("learner", each): share for each, share in value.items()}
        if key == "stages" and isinstance(value, list | tuple):
            kinds = Mapping | Stage | StageTable
            return [stage(each) if isinstance(each, kinds) else each for each in value]
        kind = "input" if re.fullmatch(r"stages\.\d+\.input", key) else key.removesuffix("s")
        return rewrite(kind, value) if kind in ("learner", "input", "domain") else value

    keys = ("domain", "learners", "mix", "input", "stages")
    axes = {key: [setting(key, each) for each in values] for key, values in scenario.sweep.items()}
    return scenario.replace(
        **{key: setting(key, getattr(scenario, key)) for key in keys}, sweep=axes
    )


def with_paths(scenario: S, move: Callable[[Path], Path], home: Path = Path()) -> S:
    """The scenario with the path of every file that it names passed through `move`.

    A bare word is a file's name only if `home` has such a file.
    """

    def rewrite(kind: str, given: Any) -> Any:
        if not isinstance(given, str) or given.startswith(FROM_PYTHON):
            return given
        if kind == "input" and "*" in given:
            return " * ".join(rewrite(kind, part.strip()) for part in given.split("*"))
        script, named = script_in(given), NAMED_INPUTS if kind == "input" else domain_recipes()
        by_name = kind == "learner" or given.partition(":")[0].strip().lower() in named
        if not script and (by_name or not looks_like_a_path(given.strip(), home)):
            return given
        if re.search(r"[\x00-\x1f]", given.strip()):
            raise InputError(f"The {kind} {given!r} has a control character.{BACKSLASHES}", kind)
        if script:
            return f"{move(script[0]).as_posix()}:{script[1]}"
        return move(typed_path(given.strip())).as_posix()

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
            path, sources = distribution.path, sources_in_use()
            if path and sources:  # The file may have changed since this object read it.
                content = sources.files.setdefault(full(path), distribution.content)
                path = path if content == distribution.content else None
            return str(path) if path else entries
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
    """A `Rewrite` that reads learners and inputs, so that their options can be set."""
    return {"learner": load_learner, "input": load_input}.get(kind, lambda same: same)(given)
