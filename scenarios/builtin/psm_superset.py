"""The Parameter Setting Machine escapes the superset trap, by noticing what it does not hear.

The target is English, which has no null subjects. An error-driven learner that holds +Null parses
all of English, so nothing corrects it. The machine sets -Null when null subjects fail to recur.
Scores are among all learners, since setting the trapped ones aside would hide just that difference.
"""

from scenarios import Scenario
from scenarios.report import RunReport

scenario = Scenario(
    title="Learning English, whose +Null twin parses all of it",
    learners=["psm", "edbg", "tla", "edvl:rate=0.1"],
    target="english",
    among="all",
)


def finish(report: RunReport) -> None:
    ends = (f"{each.label} {each.shares.converged:.1%}" for each in report.results)
    report.conclusion = f"Of all learners, these succeed: {', '.join(ends)}."


if __name__ == "__main__":
    scenario.run().show("psm-superset", finish)
