"""Yang's S-curve: of two grammars, the one with more sentences that the other cannot parse wins.

Here that is 30% of the new grammar's sentences, against 20% of the old one's. Yang (2002) derives
p' = αp / (αp + βq) for the new grammar's share, which is printed beside the simulated one.
"""

from domain import Domain, Parameter, Parse
from domain.parameters import Parses
from scenarios import Scenario
from scenarios.evolution import EvolutionReport

ALPHA, BETA, FIRST = 0.3, 0.2, 0.02


def two_grammars() -> Domain:
    parses = Parses.of([[Parse(0, 0)], [Parse(1, 0)], [Parse(1, 1)]])
    sentences = ["either", "old only", "new only"]
    return Domain("two grammars", [Parameter("new")], sentences, parses, names={"old": 0, "new": 1})


scenario = Scenario(
    title="A new grammar spreads among variational learners",
    learners=["vl:rate=0.2"],
    domain=f"{__file__}:two_grammars",
    input={"either": 1, "old only": BETA / (1 - BETA), "new only": ALPHA / (1 - ALPHA)},
    size=100_000,
    evolve={"first": {"old": 1 - FIRST, "new": FIRST}, "generations": 20, "sentences": 200},
)


def finish(report: EvolutionReport) -> None:
    shares = report.history.shares
    middle = len(shares) // 2
    odds = FIRST / (1 - FIRST) * (ALPHA / BETA) ** middle
    if "g1" in shares:
        report.conclusion = (
            f"In generation {middle}, the new grammar has {shares['g1'][middle]:.1%}. "
            f"From {FIRST:.0%}, Yang's formula gives {odds / (1 + odds):.1%}."
        )


if __name__ == "__main__":
    scenario.run().show("yang-s-curve", finish)
