"""The scenario that a command line asks for."""

from contextlib import nullcontext
from typing import Any

from domain import load_domain
from domain.inputs.errors import InputError, unknown
from domain.inputs.files import looks_like_a_path, typed_path
from population.learners import load_learner
from population.run import Run
from population.settings import OF_GENERATIONS
from scenarios.builtin import built_in_names, built_in_script
from scenarios.cli.output import tell
from scenarios.running import Scenario, read_scenario
from scenarios.storage.commits import MANIFEST
from scenarios.storage.origin import Origin
from scenarios.storage.record import SCENARIO
from scenarios.storage.references import refuse_python_marks, rewritten
from scenarios.storage.scenario_files import located

TARGETS_LOOKED_AT = 16


def chosen(name: str | None, given: dict[str, Any], trust: bool = False) -> Scenario:
    """The named scenario, or the default one, under the settings that a command was given.

    It is checked, and an error is traced to its line of the scenario's file, where there is one.
    """
    path = None
    if name is None:
        scenario = Scenario(learners=["tla"])
    elif name in built_in_names():
        scenario = built_in_script(name).scenario
    elif typed_path(name).exists() or looks_like_a_path(name):
        path = typed_path(name)
        path = Origin.of(path).file(SCENARIO) if (path / MANIFEST).exists() else path
        path = path / SCENARIO if path.is_dir() else path
        scenario = read_scenario(path, trust)
    else:
        raise unknown("scenario", name, built_in_names())
    scenario = _overridden(scenario, given)
    with located(path, given) if path else nullcontext():
        rewritten(scenario, refuse_python_marks)
        if scenario.sweep:
            load_domain(scenario.domain)  # Building one has a progress bar of its own.
        elif scenario.evolve:
            scenario.lineage()
        else:
            _mention_equivalents(scenario.runs()[0])
        if scenario.start:
            for learner in map(load_learner, (*scenario.learners, *scenario.mix)):
                if not learner.has_start:
                    tell(f"{learner.name} has no start grammar, so the start does not apply to it.")
    return scenario


def _mention_equivalents(run: Run) -> None:
    """No sentence tells equivalent grammars apart, so learners that hold one seem to fail."""
    domain = run.domain
    if run.success != "target" or not domain.tabulated:
        return
    for target in run.targets[:TARGETS_LOOKED_AT].tolist():
        if others := [each for each in domain.equivalents(target).tolist() if each != target]:
            tell(
                f"{domain.label(target)} has the same sentences as {domain.label(others[0])}, but "
                "only the target itself succeeds. --success language accepts either."
            )
            return


def _overridden(scenario: Scenario, given: dict[str, Any]) -> Scenario:
    changes = {key: value for key, value in given.items() if key not in OF_GENERATIONS}
    if "evolve" in changes:
        changes["evolve"] = dict(scenario.evolve or {}) | {
            k: given[k] for k in OF_GENERATIONS if k in given
        }
        if "first" not in changes["evolve"]:
            raise InputError("Give the first generation's grammar, as in --first english.")
    if "learners" in changes or "mix" in changes:
        changes = {"learners": [], "mix": {}} | changes
    # An option that is given is no longer swept.
    fixed = {*changes, *(["learner"] if "learners" in changes else [])}
    axes = {key: values for key, values in scenario.sweep.items() if key not in fixed}
    return scenario.replace(**changes | {"sweep": axes | changes.get("sweep", {})})
