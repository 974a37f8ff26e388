"""Table 2 of Sakas, Yang & Berwick (2017), "Parameter setting is feasible", beside ours.

Any-Parse agrees. Our TLA succeeds more often and sooner than theirs, and our reward-only VL is far
slower. The cause is unknown, and nothing here is tuned to hide it.
"""

from scenarios import Scenario
from scenarios.report import RunReport

PUBLISHED = {
    "any-parse": (38, None),
    "tla": (550, 0.28),
    "reward-only-vl:rate=0.001,threshold=0.02": (363_150, 1.0),
}
"""The mean number of sentences, and the share that succeeded, in 100 trials."""

scenario = Scenario(
    title="CoLAG English, as in Sakas, Yang & Berwick 2017",
    learners=list(PUBLISHED),
    domain="colag",
    target="english",
    success="superset",
    size=512,
    max_inputs=2_000_000,
)


def finish(report: RunReport) -> None:
    import pandas as pd

    setting = ("domain", "target", "start", "success", "input", "noise", "speakers", "stages")
    if any(getattr(report.scenario, key) != getattr(scenario, key) for key in setting):
        report.conclusion = "This is not the setting of the 2017 table, so nothing is compared."
        return
    lines, rows = [], []
    for result in report.results:
        if result.about.learner in PUBLISHED:
            mean, share = PUBLISHED[result.about.learner]
            theirs = f"{mean:,}" + (f" ({share:.0%} succeed)" if share else "")
            lines.append(f"{result.label}: published mean {theirs}.")
            lines.append(f"  Ours: {result.mean} ({result.shares}).")
            rows.append({"published_mean": mean, "published_converged": share} | result.row())
    if rows:
        report.more_tables["published"] = pd.DataFrame(rows)
    report.conclusion = "\n".join(lines)


if __name__ == "__main__":
    scenario.run().show("colag-2017", finish)
