"""Zipfian input: the steeper the fall from common to rare sentences, the longer the wait.

Sentences are ranked shortest first. Exponent 0 is uniform input.
"""

from scenarios import Scenario

scenario = Scenario(
    title="Zipfian input, short sentences first",
    learners=["tla", "edvl:rate=0.1", "sstl", "wstl"],
    input="zipf:ranking=short-first",
    sweep={"input.exponent": [0.0, 0.5, 1.0, 1.5, 2.0]},
)

if __name__ == "__main__":
    scenario.run().show("zipf")
