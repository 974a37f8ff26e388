"""The cost of one skewed sentence: the more often `Adv V S` is said, the longer the TLA takes.

Each tenfold cut in what is left for the other sentences costs tenfold in time. The exact engine
reaches scores near a million at once.
"""

from scenarios import Scenario

scenario = Scenario(
    title="The TLA learning L1, when one sentence crowds out the rest",
    learners=["tla"],
    domain="gw8",
    target="L1",
    input="feature:word=^Adv V S$",
    engine="exact",
    sweep={"input.share": [0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999, 0.9999]},
)

if __name__ == "__main__":
    scenario.run().show("skewed-sentence")
