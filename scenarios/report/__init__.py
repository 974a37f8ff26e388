"""What every command ends in: one way to print, to give JSON and to save."""

from scenarios.report.base import Report, ScenarioReport
from scenarios.report.runs import RunReport

__all__ = ["Report", "RunReport", "ScenarioReport"]
