"""Score against ambiguity: does the conjecture in the last section of the 2002 paper hold?

It is that ambiguity helps the EDVL, that it may foil the guessing STLs, and that a hybrid would
then do well. The verdict is worked out from the results. LAC is left out, since in this domain it
is the same learner as MC.
"""

import math
from typing import Any

from scenarios import Scenario
from scenarios.sweeps.report import SweepReport

AXIS = "domain.ambiguity"
EDVL, HYBRID = "edvl:rate=0.1", "hybrid:rate=0.1"
GUESSERS = ("so", "rc", "mc")

scenario = Scenario(
    title="Twelve parameters, six in each sentence, ever more of them ambiguous",
    learners=[EDVL, HYBRID, *GUESSERS],
    domain="synthetic:parameters=12,expressed=6",
    size=2_048,
    max_inputs=30_000,
    sweep={AXIS: [0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95]},
)


def beats(row: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether one 99% score is lower beyond doubt. A learner that traps over 1% has none."""
    high = row["score99_high"] if row["trapped"] <= 0.01 else None
    low = other["score99_low"] if other["trapped"] <= 0.01 else math.inf
    return high is not None and high < (other["max_inputs"] if low is None else low)


def finish(report: SweepReport) -> None:
    rows = {(row["learner"], row.get(AXIS)): row for row in report.rows()}
    if report.axes != [AXIS] or not {EDVL, HYBRID, *GUESSERS} <= {key[0] for key in rows}:
        report.conclusion = "The conjecture is judged only with this scenario's learners and axis."
        return
    levels = sorted(report.scenario.sweep[AXIS])

    def where(better: str, *worse: str) -> list[float]:
        return [a for a in levels if all(beats(rows[better, a], rows[w, a]) for w in worse)]

    helped = [a for a in levels if beats(rows[EDVL, a], rows[EDVL, levels[0]])]
    claims = {f"The EDVL is faster than at ambiguity {levels[0]}": helped}
    claims |= {f"The EDVL overtakes {name.upper()}": where(EDVL, name) for name in GUESSERS}
    claims["The hybrid beats both its parts, the EDVL and RC"] = where(HYBRID, EDVL, "rc")
    held = sum(map(bool, claims.values()))
    verdict = "holds" if held == len(claims) else "holds in part" if held else "is not borne out"
    lines = [f"The conjecture {verdict}, by 99% scores whose 95% intervals do not overlap."]
    for claim, found in claims.items():
        lines.append(f"  {claim}: {'at ' + ', '.join(map(str, found)) if found else 'nowhere'}.")
    report.conclusion = "\n".join(lines)


if __name__ == "__main__":
    scenario.run().show("ambiguity", finish)
