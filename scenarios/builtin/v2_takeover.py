"""V2 takes over: children of speakers without V2 sometimes get stuck with it, never the reverse.

An infinite population of TLA learners, as in Niyogi & Berwick. Give it a size and the compiled
engine to see a finite one.
"""

from scenarios import Scenario

scenario = Scenario(
    title="From VOS without V2 (L1) to VOS with it (L2)",
    learners=["tla"],
    domain="gw8",
    engine="exact",
    evolve={"first": "L1", "generations": 30, "sentences": 128},
)

if __name__ == "__main__":
    scenario.run().show("v2-takeover")
