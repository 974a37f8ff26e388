"""Finding a learner by name. There is no registry: every class in this package is found."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from domain import InputError
from domain.inputs.errors import unknown
from domain.inputs.options import split_options
from domain.inputs.scripts import load_from_script
from population.learners.base import Learner, sets_its_name


@cache
def built_in_learners() -> dict[str, type[Learner]]:
    """The learners of this package by name: the classes that set a `name`."""
    found = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        for each in vars(importlib.import_module(f"{__package__}.{module.name}")).values():
            if sets_its_name(each):
                found[each.name] = each
    return found


def load_learner(learner: str | Learner | type[Learner]) -> Learner:
    """A learner from `vl:rate=0.5`, from `my_file.py:MyLearner:option=1`, or from its class."""
    if isinstance(learner, Learner):
        return learner
    kind: object = learner
    options: dict[str, str] = {}
    if isinstance(learner, str):
        if ".py" in learner:
            kind, options = load_from_script(learner)
        else:
            name, options = split_options(learner)
            if (kind := built_in_learners().get(name.lower())) is None:
                raise unknown("learner", name, built_in_learners())
    if not (isinstance(kind, type) and issubclass(kind, Learner)):
        raise InputError(f"{learner!r} is not a learner: it has to be a subclass of Learner.")
    return kind(**options)
