"""What people run: scenarios, sweeps, results folders and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scenarios.loading import load_results
    from scenarios.report import Report
    from scenarios.running import Scenario, read_scenario, sweep

# Nothing is imported until it is asked for, so that `triggerlab --help` answers at once.
_HOMES = {
    "Report": "report",
    "Scenario": "running",
    "load_results": "loading",
    "read_scenario": "running",
    "sweep": "running",
}
__all__ = ["Report", "Scenario", "load_results", "read_scenario", "sweep"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scenarios' has no attribute {name!r}")
    return getattr(import_module(f"scenarios.{_HOMES[name]}"), name)
