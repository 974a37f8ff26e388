"""What every command ends in: one way to print, to give JSON and to save."""

from typing import TYPE_CHECKING, Any

from scenarios.report.base import Report, ScenarioReport

if TYPE_CHECKING:
    from scenarios.report.runs import RunReport

__all__ = ["Report", "RunReport", "ScenarioReport"]


def __getattr__(name: str) -> Any:
    """A command that only describes a domain need not wait for the learners to be imported."""
    if name != "RunReport":
        raise AttributeError(name)
    from scenarios.report.runs import RunReport

    return RunReport
