"""What noise or a dialect costs each learner, against the same run without it."""

from population.labels import percent
from scenarios.report import RunReport


def use_beside_clean_input(report: RunReport, without: str) -> list[str]:
    """A line for each learner: its use of the target, with and `without` what else it hears."""
    clean = {"noise": 0.0, "speakers": {}, "stages": [], "per_parameter": False, "among": "all"}
    cap = report.results[0].about.max_inputs
    others = report.scenario.replace(**clean, max_inputs=cap).run().results
    return [
        f"{ours.label} uses the target {percent(ours.use)} of the time ({percent(theirs.use)} "
        f"without {without}), and {percent(ours.shares.converged)} hold it."
        for ours, theirs in zip(report.results, others, strict=True)
        if ours.use is not None and theirs.use is not None
    ]
