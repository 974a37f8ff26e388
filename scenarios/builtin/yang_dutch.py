"""Yang's Dutch: five whole grammars compete, and Hebrew is the last to lose.

The input has the frequencies that Yang (2002) reports. Hebrew fails only on OVS, which is 1.3% of
it, so learners that stop as soon as one grammar leads often stop on Hebrew. The figure
`grammar-weights` shows each grammar's mean weight over time, among those that go on.
"""

from functools import partial

from scenarios import Scenario
from scenarios.competition import grammar_weights, plot_grammar_weights
from scenarios.report import RunReport

scenario = Scenario(
    title="Five grammars compete for Dutch input",
    learners=["grammar-vl:rate=0.1,stop=target", "grammar-vl:rate=0.1"],
    domain="yang-dutch",
    target="dutch",
    input={"S V O": 64.7, "X V S O": 34, "O V S": 1.3},
    size=10_000,
)


def finish(report: RunReport) -> None:
    weights = grammar_weights(report.scenario, learners=200, inputs=8_000)
    if weights is not None:
        report.more_tables["grammar_weights"] = weights.reset_index()
        report.more_figures["grammar-weights"] = partial(plot_grammar_weights, weights)
        last = weights.iloc[-1].nlargest(5).items()
        listed = ", ".join(f"{name} {weight:.3f}" for name, weight in last)
        report.conclusion = f"Mean weights after {weights.index[-1]:,} sentences: {listed}."


if __name__ == "__main__":
    scenario.run().show("yang-dutch", finish)
