"""The VL's rate against speed and failure: fast learners more often stop on a wrong grammar."""

from scenarios import Scenario

scenario = Scenario(
    title="The variational learner: speed against failure",
    learners=["vl"],
    size=5_120,
    sweep={"learner.rate": [0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9]},
)

if __name__ == "__main__":
    scenario.run().show("vl-rate")
