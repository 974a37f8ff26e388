"""Two dialects: four sentences in five come from SVO speakers with V2, and one from those without.

The figure `use` shows how often the learners use the majority's grammar. The TLA keeps changing
sides, and is on the majority's about as often as it hears it. The reward-only VL drops the
minority's grammar altogether. The VL leans the right way on every parameter but sets none, as the
per-parameter curves show, and mostly uses grammars that nobody speaks.
"""

from population.labels import percent
from scenarios import Scenario
from scenarios.report import RunReport
from scenarios.robustness import use_beside_clean_input

scenario = Scenario(
    title="Two dialects: 80% with V2, 20% without",
    learners=["tla", "vl:rate=0.01,stop=never", "reward-only-vl:rate=0.01,stop=never"],
    domain="gw8",
    target="L6",
    speakers={"L5": 0.2},
    size=10_000,
    max_inputs=4_000,
    per_parameter=True,
)


def finish(report: RunReport) -> None:
    lines = use_beside_clean_input(report, "the other dialect")
    for result in report.results:
        if "parameters" in result.tables and result.about.draws_grammars:
            last = result.parameter_curves.groupby("parameter").last()
            if "V2" in last.index:
                leaning, settled = map(percent, last.loc["V2", ["right", "set"]])
                lines.append(f"{result.label}: on V2, {leaning} lean right and {settled} set it.")
    report.conclusion = "\n".join(lines)


if __name__ == "__main__":
    scenario.run().show("two-dialects", finish)
