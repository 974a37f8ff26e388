"""Who learns: learners, speakers, the Mesa model, the engines, and the results."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

# Look without importing: the user's own domain.py may itself import this package.
_found = find_spec("domain")
if _found and not any(
    Path(folder, "choices.py").exists() for folder in _found.submodule_search_locations or ()
):
    raise ImportError(
        f"{_found.origin or 'A folder named domain'} hides triggerlab's own `domain` package. "
        "Rename it, for example to my_domain.py."
    )

if TYPE_CHECKING:
    from domain import InputError
    from population.agents import LearnerAgent, Speaker
    from population.comparison import compare
    from population.generations import evolve
    from population.model import PopulationModel
    from population.results.result import Result
    from population.run import Run
    from population.simulation import simulate
    from population.speech import Stage

# Mesa takes most of a second to import, so nothing is imported until it is asked for.
_HOMES = {
    "InputError": "domain",
    "LearnerAgent": "population.agents",
    "PopulationModel": "population.model",
    "Result": "population.results.result",
    "Run": "population.run",
    "Speaker": "population.agents",
    "Stage": "population.speech",
    "compare": "population.comparison",
    "evolve": "population.generations",
    "simulate": "population.simulation",
}
__all__ = [
    "InputError",
    "LearnerAgent",
    "PopulationModel",
    "Result",
    "Run",
    "Speaker",
    "Stage",
    "compare",
    "evolve",
    "simulate",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'population' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
