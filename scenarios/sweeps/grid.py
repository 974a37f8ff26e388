"""The cells of a sweep."""

import math
from itertools import product
from typing import Any, NamedTuple

from domain import InputError
from domain.inputs.errors import unknown
from domain.inputs.options import as_fraction, options_of, split_options, with_options
from domain.inputs.scripts import script_in
from population.labels import IN_THE_MIX, joint_label
from population.learners import label_of, load_learner
from population.settings import OF_A_TABLE
from population.speech import load_input
from population.speech.distributions import Product
from scenarios.report.scores import point_label
from scenarios.scenario import ScenarioData
from scenarios.storage.references import as_text, loaded, rewritten

MAX_CELLS = 100_000
NOTHING_TO_SWEEP = "Nothing to sweep. Give --vary OPTION=A,B,C, or a [sweep] table."
_WHOLE = {*ScenarioData.model_fields, "learner"} - {"sweep", "evolve", "among", *OF_A_TABLE}
_DOTTED = ("learner", "input", "domain", "speakers", "stages")


class Cell(NamedTuple):
    """One population at one point of the grid. `point` has the axes' values as tables show them."""

    point: dict[str, Any]
    scenario: ScenarioData

    def names(self) -> list[str]:
        """For each of its rows, a label that no other cell has."""
        return [point_label(line, self.point) for line in self.lines()]

    def lines(self) -> list[str]:
        """For each of its rows, the learner's label without the options that are swept."""
        swept = [key.partition(".")[2] for key in self.point if key.partition(".")[0] == "learner"]
        learners = map(load_learner, self.scenario.learners or self.scenario.mix)
        labels = [label_of(learner, swept) for learner in learners]
        return [joint_label(labels), *(each + IN_THE_MIX for each in labels if labels[1:])]


def cells(scenario: ScenarioData) -> list[Cell]:
    """Every cell, with the last axis changing fastest."""
    axes = scenario.sweep
    if not axes:
        raise InputError(NOTHING_TO_SWEEP)
    if scenario.evolve:
        raise InputError("A scenario cannot have both a sweep and generations.")
    for key, values in axes.items():
        if not values:
            raise InputError(f"The sweep over {key} has no values.")
        if key == "among":
            raise InputError("All rows of a sweep are counted one way, so among cannot be swept.")
        if key not in _WHOLE and key.partition(".")[0] not in _DOTTED:
            examples = ["learner.rate", "input.share", "input.base", "speakers.g0110"]
            raise unknown("sweep option", key, [*sorted(_WHOLE), *examples])
    size = math.prod(map(len, axes.values())) * max(len(scenario.populations), 1)
    if size > MAX_CELLS:
        raise InputError(f"This sweep has {size:,} cells; the limit is {MAX_CELLS:,}.")
    shown = as_text(scenario).sweep
    scenario = rewritten(scenario, loaded)
    base, found = scenario.replace(sweep={}, compare=False, compare_learners=False), []
    # Whole options first, so that `learner.rate` applies to the learners of a `learner` axis.
    order = sorted(axes, key=lambda key: "." in key)
    for indices in product(*(range(len(values)) for values in axes.values())):
        at = dict(zip(axes, indices, strict=True))
        changed = base
        for key in order:
            changed = _with(changed, key, scenario.sweep[key][at[key]])
        if not changed.populations:
            raise InputError("Name at least one learner, such as tla.")
        point = {
            key: _plain(shown[key][at[key]]) for key in axes if key not in ("learner", "learners")
        }
        parts = [{"learners": [each], "mix": {}} for each in changed.learners]
        parts += [{"learners": []}] if changed.mix else []
        found += [Cell(point, changed.model_copy(update=part)) for part in parts]
    return found


def _plain(value: Any) -> Any:
    value = as_fraction(value.item() if hasattr(value, "item") else value)
    return value if isinstance(value, int | float | str) else str(value)


def _with(scenario: ScenarioData, key: str, value: Any) -> ScenarioData:
    """The scenario with one option, or one option of an option, set."""
    head, _, name = key.partition(".")
    if not name:
        return scenario.replace(**{key: value})
    if head == "learner":
        learners = [*scenario.learners, *scenario.mix]
        changed = dict(
            zip(learners, _set(list(map(load_learner, learners)), key, value), strict=True)
        )
        mix = {changed[learner]: share for learner, share in scenario.mix.items()}
        return scenario.replace(learners=[changed[each] for each in scenario.learners], mix=mix)
    if head == "input":
        return scenario.replace(
            input=Product(*_set(load_input(scenario.input).parts(), key, value))
        )
    if head == "domain" and isinstance(scenario.domain, str):
        script = script_in(scenario.domain)
        domain, options = split_options(script[1] if script else scenario.domain)
        domain = f"{script[0]}:{domain}" if script else domain
        listed = ",".join(f"{k}={v}" for k, v in (options | {name: value}).items())
        return scenario.replace(domain=f"{domain}:{listed}")
    if head == "speakers":
        return scenario.replace(speakers=scenario.speakers | {name: value})
    number, _, name = name.partition(".")
    if head == "stages" and number.isdigit() and 1 <= int(number) <= len(scenario.stages):
        stages = [dict(stage) for stage in scenario.stages]
        stages[int(number) - 1][name] = value
        return scenario.replace(stages=stages)
    raise InputError(f"The scenario has nothing that {key!r} could set.")


def _set(things: Any, key: str, value: Any) -> list[Any]:
    """The learners or inputs, with the option set in those that have it."""
    kind, _, name = key.partition(".")
    if not any(name in options_of(type(thing)) for thing in things):
        valid = [f"{kind}.{option}" for thing in things for option in options_of(type(thing))]
        if not valid:
            raise InputError(f"Cannot sweep {key}: no {kind} of this scenario has options.")
        raise unknown("sweep option", key, valid)
    return [
        with_options(each, **{name: value}) if name in options_of(type(each)) else each
        for each in things
    ]
