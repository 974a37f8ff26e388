"""Running a population on the engine that suits it."""

import os
from collections.abc import Callable
from typing import Any

from domain import Domain
from domain.inputs.options import Option
from population.engines.compiled.batches import CompiledGroup
from population.engines.programs import compiled_or
from population.labels import joint_label
from population.outcomes import Outcomes, checkpoint_from
from population.results.result import Result
from population.results.simulated import simulated_result
from population.run import LearnerLike, Mix, Run
from population.settings import checked
from population.success import TRAPPED

BYTES_PER_LEARNER = 32

Progress = Callable[[float], None]
"""Told now and then, from any thread, what further fraction of the work has been done."""


def simulate(
    learner: LearnerLike | Mix | Run,
    domain: str | Domain | None = None,
    *,
    engine: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Run a population to the end. `options` are those of `Run`, such as `size` and `seed`.

    `jobs` is the number of cores to use, by default all. The result does not depend on it, and is
    the same on the `mesa` and the `compiled` engine. The `exact` engine computes the curve of an
    infinite population instead.
    """
    engine, cores = checked("engine", engine), check_jobs(jobs)
    run, done = Run.of(learner, domain, **options), [0.0]

    def report(fraction: float) -> None:
        done[0] += fraction
        if progress:
            progress(fraction)

    def on_mesa() -> Result:
        from population.model import PopulationModel

        model = PopulationModel(run)
        try:
            while model.running:
                model.step()
                listening = sum(len(cohort.listening) for cohort in model.cohorts) / run.size
                report(1 - listening * (1 - model.inputs / run.max_inputs) - done[0])
            return model.result()
        finally:
            model.release()

    def compiled() -> Result:
        outcomes = compiled_outcomes(run, cores, report)
        return simulated_result(run, list(zip(run.groups, outcomes, strict=True)), "compiled")

    if engine == "exact":
        from population.exact import Chain, exact_result

        result = exact_result(Chain(run))
        report(1.0)
        return result
    names = joint_label(group.learner.name for group in run.groups)
    return (
        on_mesa() if engine == "mesa" else compiled_or(on_mesa, compiled, f"{names} runs on Mesa")
    )


def check_jobs(jobs: int | None) -> int:
    """The number of cores to use."""
    if jobs is not None:
        return int(Option(1, at_least=1, at_most=1024).check("jobs", jobs))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def compiled_outcomes(run: Run, jobs: int, report: Progress = lambda _: None) -> list[Outcomes]:
    """How the learners of each group end on the compiled engine."""
    run.require_memory(BYTES_PER_LEARNER)
    ready = [CompiledGroup(run, group) for group in run.groups]
    ended = [each.simulate(jobs, lambda done: report(done / run.size)) for each in ready]
    for group, compiled, outcomes in zip(run.groups, ready, ended, strict=True):
        if run.per_parameter and compiled.rule.moves_when_trapped and TRAPPED in outcomes.status:
            # The trapped go on setting parameters, so those are tallied in a run that follows them.
            end = checkpoint_from(max(int(each.inputs.max()) for each in ended), run.max_inputs)
            free = CompiledGroup(
                run.changed(max_inputs=max(end, 1)), group, only_traps_at_rest=True
            )
            tallied = free.simulate(jobs, lambda _: None)
            outcomes.marks, outcomes.tallies = tallied.marks, tallied.tallies
    return ended
