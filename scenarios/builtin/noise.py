"""Noise: one sentence in fifty comes from outside the language.

An error-driven learner is knocked off the target by each of them, so its curve levels off below
99%. A slow variational learner averages the noise away.
"""

from scenarios import Scenario

scenario = Scenario(
    title="Learning with 2% noise",
    learners=["tla", "sstl", "edvl:rate=0.1", "vl:rate=0.005"],
    domain="gw8",
    target="german",
    noise=0.02,
    size=10_000,
    max_inputs=2_000,
)

if __name__ == "__main__":
    scenario.run().show("noise")
