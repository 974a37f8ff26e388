"""The twelve heuristics of the 2002 paper on CoLAG's English, French, German and Japanese.

A grammar whose language includes the target's counts as success, as is usual on CoLAG.
"""

from scenarios import Scenario

scenario = Scenario(
    title="The twelve heuristics on four languages of CoLAG",
    learners=[
        *("edbg", "tla-no-svc", "tla-no-greed", "tla", "vl:rate=0.5", "edvl:rate=0.1"),
        *("sstl", "wstl", "so", "rc", "mc", "lac"),
    ],
    domain="colag",
    success="superset",
    size=512,
    sweep={"target": ["english", "french", "german", "japanese"]},
)

if __name__ == "__main__":
    scenario.run().show("colag-languages")
