"""The price of learning from absence: a rare trigger misleads the Parameter Setting Machine.

The target has null subjects, in ever fewer of its sentences. The SSTL only has to wait longer. The
machine takes too few for none, and stops on -Null. Wider windows put that off, at the cost of more
sentences for every learner.
"""

from scenarios import Scenario

scenario = Scenario(
    title="Learning +Null as null subjects get rare",
    learners=["psm", "psm:w=80", "sstl"],
    target="0101",
    input="trigger:parameter=null",
    sweep={"input.share": [0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005]},
)

if __name__ == "__main__":
    scenario.run().show("psm-rare-trigger")
