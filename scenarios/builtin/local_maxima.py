"""Gibson & Wexler's local maxima: where the TLA gets stuck, computed exactly.

Three targets, all without V2, can be missed. A learner that has wrongly taken V2 may find that no
single change helps it to parse what it hears.
"""

from scenarios import Scenario
from scenarios.chains import add_chain
from scenarios.report import RunReport

scenario = Scenario(title="The TLA on gw8", learners=["tla"], domain="gw8", engine="exact")


def finish(report: RunReport) -> None:
    add_chain(report)
    if "closed_classes" in report.more_tables:
        classes = report.more_tables["closed_classes"].itertuples()
        report.conclusion = "\n".join(
            f"Target {c.target}: {c.kind} at {c.states}." for c in classes
        )


if __name__ == "__main__":
    scenario.run().show("local-maxima", finish)
