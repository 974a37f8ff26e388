"""The migration of format 1, whose results keep their numbers and the way they were counted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from population.results.curve import Curve
from population.results.figures import Mean
from population.results.infinite_curve import InfiniteCurve, Span


def about(old: Mapping[str, Any]) -> dict[str, Any]:
    """What a result or a row said about itself, with what format 2 adds."""
    more = {"among": "untrapped", "can_leave": not old["steady"], "draws_grammars": False}
    more |= {
        "oracle": "",
        "strict": old["label"] * old["counts_failures"],
        "target_name": "",
        "start_name": "",
        "format": 1,
    }
    return {**old, **more, **({} if old["steady"] else {"among": "all"})}


def sweep_details(manifest: Mapping[str, Any]) -> dict[str, Any]:
    def row(old: dict[str, Any]) -> dict[str, Any]:
        missing = "not reached" if old["unfinished"] else "never"
        outcome = missing if old["score99"] is None else "reached"
        return about(old) | {"score99_lost": None, "outcome": outcome, "use": None}

    rows = manifest["rows"]
    return {"rows": list(map(row, rows)), "lines": manifest.get("lines") or _lines(rows)}


def _lines(rows: list[dict[str, Any]]) -> list[str]:
    """Release 0.1.0 saved a sweep's labels only with the swept options in them."""
    swept = tuple(f"{key[8:]}=" for key in rows[0] if key.startswith("learner."))
    parted = (re.split(r" (?=\w+=|\+ |in the mix$)", row["label"]) for row in rows)
    return [" ".join(part for part in parts if not part.startswith(swept)) for parts in parted]


def run_details(manifest: Mapping[str, Any]) -> dict[str, Any]:
    def result(old: dict[str, Any]) -> dict[str, Any]:
        trapped = old["shares"][1] * old["size"]
        return old | {
            "about": about(old["about"]),
            "mean": old["mean"] | {"capped": old["mean"]["lower_bound"]},
            "trapped": trapped if old["about"]["engine"] == "exact" else round(trapped),
            **{"doubtful": 0, "provisional": False, "names": {}},
        }

    return {"results": list(map(result, manifest["results"])), "differences": []}


@dataclass(frozen=True, kw_only=True)
class StayingCurve(Curve):
    """Its score is the count from which it stays up, and its mean the stored one."""

    expected: Mean

    def _first(self, rows: NDArray[np.bool_]) -> int | None:
        return super()._first(np.logical_and.accumulate(rows[::-1])[::-1])

    def mean(self, confidence: float = 0.95) -> Mean:
        return self.expected


class InfiniteStayingCurve(InfiniteCurve):
    """Likewise, for an exact result."""

    def _crossing(self, allowed: float, after: int, upward: bool) -> Span:
        below = self.inputs[self.ending.converged - self.converged > allowed + 1e-15]
        return super()._crossing(allowed, max([after, *below[-1:].tolist()]), upward)
