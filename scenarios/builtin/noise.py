"""Noise: one sentence in fifty comes from outside the language.

The figure `use` shows how often the learners use German. Each stray sentence can knock the TLA or
the SSTL off it, so they level off a little below 99%. The reward-only VL never punishes German, and
ends by using nothing else. The VL hardly notices the noise, but only because it never learns: its
weights lean toward German, and it goes on using other grammars most of the time, noise or none.
"""

from scenarios import Scenario
from scenarios.report import RunReport
from scenarios.robustness import use_beside_clean_input

scenario = Scenario(
    title="Learning German with 2% noise",
    learners=["tla", "sstl", "vl:rate=0.02,stop=never", "reward-only-vl:rate=0.02,stop=never"],
    domain="gw8",
    target="german",
    noise=0.02,
    size=10_000,
    max_inputs=2_000,
)


def finish(report: RunReport) -> None:
    report.conclusion = "\n".join(use_beside_clean_input(report, "noise"))


if __name__ == "__main__":
    scenario.run().show("noise", finish)
