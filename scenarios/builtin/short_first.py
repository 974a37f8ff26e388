"""Footnote 7 of the 2002 paper: all twelve heuristics, when short sentences are more frequent.

The paper says that such skews always slow learning. Base 1 is uniform input. The TLA is an
exception, and the VL only seems to be one: it gains speed by stopping on wrong grammars.
"""

from scenarios import Scenario

scenario = Scenario(
    title="Short sentences first: a sentence of n words weighs base^n",
    learners=[
        *("edbg", "tla-no-svc", "tla-no-greed", "tla", "vl:rate=0.5", "edvl:rate=0.1"),
        *("sstl", "wstl", "so", "rc", "mc", "lac"),
    ],
    input="length",
    sweep={"input.base": [1.0, 0.75, 0.5, 0.25]},
)

if __name__ == "__main__":
    scenario.run().show("short-first")
