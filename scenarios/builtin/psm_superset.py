"""The Parameter Setting Machine escapes the superset trap, by noticing what it does not hear.

The target is English, which has no null subjects. An error-driven learner that holds +Null parses
all of English, so nothing corrects it. The machine sets -Null when null subjects fail to recur.
The figure `everyone` keeps the trapped learners in the denominator.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from population.results.result import Result
from scenarios import Scenario
from scenarios.report import RunReport

scenario = Scenario(
    title="Learning English, whose +Null twin parses all of it",
    learners=["psm", "edbg", "tla", "edvl:rate=0.1"],
    target="english",
)


def plot_everyone(report: RunReport, ax: Any = None) -> Any:
    """The usual curves set trapped learners aside, which hides the difference that matters here."""
    from population.plots import plot_curves

    return plot_curves([counting_everyone(each) for each in report.results], ax=ax)


def counting_everyone(result: Result) -> Result:
    about = replace(result.about, counts_failures=True)
    return Result(about, replace(result.counts, set_aside=0), result.inputs)


def finish(report: RunReport) -> None:
    report.more_figures["everyone"] = partial(plot_everyone, report)
    ends = (f"{each.label} {each.shares.converged:.1%}" for each in report.results)
    report.conclusion = f"Of all learners, these succeed: {', '.join(ends)}."


if __name__ == "__main__":
    scenario.run().show("psm-superset", finish)
