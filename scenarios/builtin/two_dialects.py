"""Two dialects: four sentences in five come from SVO speakers with V2, and one from those without.

The curves show who holds the majority's grammar, and the per-parameter curves where the doubt is.
"""

from scenarios import Scenario

scenario = Scenario(
    title="Two dialects: 80% with V2, 20% without",
    learners=["tla", "vl:rate=0.01"],
    domain="gw8",
    target="L6",
    speakers={"L5": 0.2},
    size=10_000,
    max_inputs=2_000,
    per_parameter=True,
)

if __name__ == "__main__":
    scenario.run().show("two-dialects")
