"""Running a population on the engine that suits it."""

import logging
import os
from collections.abc import Callable
from typing import Any

from domain import Domain
from domain.errors import unknown
from domain.options import Option
from population.engines.outcomes import Outcomes
from population.engines.programs import NotCompilable
from population.results.result import Result
from population.results.simulated import SimulatedResult
from population.run import LearnerLike, Mix, Run

log = logging.getLogger("triggerlab")

ENGINES = ("auto", "mesa", "compiled", "exact")
BYTES_PER_LEARNER = 32

Progress = Callable[[float], None]
"""Told now and then, from any thread, what further fraction of the work has been done."""


def simulate(
    learner: LearnerLike | Mix | Run,
    domain: str | Domain = "sn16",
    *,
    engine: str = "auto",
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Run a population to the end. `options` are those of `Run`, such as `size` and `seed`.

    `jobs` is the number of cores to use, by default all. The result does not depend on it, and is
    the same on the `mesa` and the `compiled` engine. The `exact` engine computes the curve of an
    infinite population instead.
    """
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)
    jobs = check_jobs(jobs)
    run = learner if isinstance(learner, Run) else Run(learner, domain, **options)
    report = progress or (lambda _: None)
    if engine == "exact":
        from population.exact import Chain, ExactResult

        result = ExactResult(Chain(run))
        report(1.0)
        return result
    if engine != "mesa":
        try:
            outcomes = compiled_outcomes(run, jobs, report)
            return SimulatedResult(run, list(zip(run.groups, outcomes, strict=True)), "compiled")
        except NotCompilable as reason:
            names = " + ".join(group.learner.name for group in run.groups)
            log.warning("%s runs on Mesa, since it cannot be compiled: %s.", names, reason)
    return _on_mesa(run, report)


def check_jobs(jobs: int | None) -> int:
    """The number of cores to use."""
    if jobs is not None:
        return int(Option(1, at_least=1, at_most=1024).check("jobs", jobs))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def compiled_outcomes(run: Run, jobs: int, report: Progress = lambda _: None) -> list[Outcomes]:
    """How the learners of each group end on the compiled engine."""
    run.require_memory(BYTES_PER_LEARNER)
    from population.engines.compiled import CompiledGroup

    ready = [CompiledGroup(run, group) for group in run.groups]
    return [each.simulate(jobs, lambda done: report(done / run.size)) for each in ready]


def _on_mesa(run: Run, report: Progress) -> Result:
    from population.model import PopulationModel

    model = PopulationModel(run)
    done = 0.0
    try:
        while model.running:
            model.step()
            listening = sum(len(cohort.listening) for cohort in model.cohorts) / run.size
            before, done = done, 1 - listening * (1 - model.inputs / run.max_inputs)
            report(done - before)
        return model.result()
    finally:
        model.release()
