"""Score against the number of parameters, up to the 2^30 grammars that the 2002 paper has in mind.

Each sentence expresses four parameters, and leaves a quarter of them ambiguous. The SSTL and RC
slow down gently. The EDVL passes the cap by 20 parameters. The hybrid lies between, and still
learns 30.
"""

from scenarios import Scenario

scenario = Scenario(
    title="From 32 grammars to a billion",
    learners=["edvl:rate=0.1", "hybrid", "rc", "sstl"],
    domain="synthetic",
    size=1_024,
    max_inputs=20_000,
    sweep={"domain.parameters": [5, 10, 20, 30]},
)

if __name__ == "__main__":
    scenario.run().show("many-parameters")
