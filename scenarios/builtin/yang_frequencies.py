"""Yang's 7% against 1.2%: frequent evidence is learnt from early, rare evidence late.

Yang (2002) finds unambiguous evidence for French verb raising in 7% of the input, and children
have it by 1;8. For English expletive subjects it is 1.2%, and they take until about 3;0. Here both
shares are given to one parameter, V2, so that only the frequency differs.
"""

from scenarios import Scenario

scenario = Scenario(
    title="Unambiguous evidence in 7% of the input, against 1.2%",
    learners=["sstl", "wstl", "edvl:rate=0.1"],
    domain="gw8",
    target="L6",
    input="trigger:parameter=V2",
    sweep={"input.share": [0.07, 0.012]},
)

if __name__ == "__main__":
    scenario.run().show("yang-frequencies")
