"""A rare trigger: unambiguous evidence for V2, from 10% of the input down to 0.1%.

The target is German. Every learner's score grows in inverse proportion to the share.
"""

from scenarios import Scenario

scenario = Scenario(
    title="Learning German as unambiguous evidence for V2 gets rare",
    learners=["tla", "edvl:rate=0.1", "sstl", "rc"],
    target="german",
    input="trigger:parameter=V2",
    sweep={"input.share": [0.1, 0.03, 0.01, 0.003, 0.001]},
)

if __name__ == "__main__":
    scenario.run().show("rare-trigger")
