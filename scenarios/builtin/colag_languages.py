"""The twelve heuristics of the 2002 paper on CoLAG's English, French, German and Japanese.

A grammar whose language includes the target's counts as success, as is usual on CoLAG. The
structural learners are far ahead, except that the two that never guess cannot learn English. The
EDVL, which does well on 16 languages, is slower here than the error-driven blind guess.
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
    size=1_024,
    sweep={"target": ["english", "french", "german", "japanese"]},
)

if __name__ == "__main__":
    scenario.run().show("colag-languages")
