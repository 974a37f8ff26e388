"""What noise or a dialect costs each learner, against the same run without it."""

from typing import Any

from population.labels import percent
from population.simulation import simulate
from scenarios.report import RunReport


def use_beside_clean_input(report: RunReport, without: str) -> list[str]:
    """A line for each learner: its use of the target, with and `without` what else it hears."""
    clean: dict[str, Any] = {
        "noise": 0.0,
        "speakers": {},
        "stages": [],
        "per_parameter": False,
        "among": "all",
    }
    others = [
        simulate(each.run, engine=each.about.engine, max_inputs=each.about.max_inputs, **clean)
        for each in report.results
    ]
    return [
        f"{ours.label} uses the target {percent(ours.use)} of the time ({percent(theirs.use)} "
        f"without {without}), and {percent(ours.shares.converged)} hold it."
        for ours, theirs in zip(report.results, others, strict=True)
        if ours.use is not None and theirs.use is not None
    ]
