"""Running a population on the engine that suits it, here or on a cluster."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from domain import Domain
from domain.inputs.options import Option
from population.engines.compiled.batches import CompiledGroup
from population.engines.programs import compiled_or
from population.executors import Progress, Workers, workers
from population.identity import digest_of, run_key
from population.labels import joint_label
from population.notices import log
from population.outcomes import Outcomes, checkpoint_from
from population.results.result import Result
from population.results.simulated import simulated_result
from population.run import LearnerLike, Mix, Run
from population.settings import checked
from population.shards import Sharding, Share, Store
from population.success import TRAPPED

__all__ = ["Progress", "check_jobs", "compiled_outcomes", "simulate", "simulate_on"]

BYTES_PER_LEARNER = 32
STAYS_HERE = (
    "A rule that is not closed could give other numbers elsewhere, so it runs on this machine."
)


def simulate(
    learner: LearnerLike | Mix | Run,
    domain: str | Domain | None = None,
    *,
    engine: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Run a population to the end. `options` are those of `Run`, such as `size` and `seed`.

    `jobs` is the number of cores to use, by default all. With the address of a Dask `scheduler`,
    its workers share the learners instead. The result depends on neither, and is the same on the
    `mesa` and the `compiled` engine. The `exact` engine computes the curve of an infinite
    population instead.
    """
    engine, cores = checked("engine", engine), check_jobs(jobs)
    run, report = Run.of(learner, domain, **options), progress or (lambda _: None)
    if not scheduler:
        return Whole(run, engine)(cores, report)
    with workers(cores, scheduler) as cluster:
        return simulate_on(cluster, run.sealed(), engine, report)


def check_jobs(jobs: int | None) -> int:
    """The number of cores to use."""
    if jobs is not None:
        return int(Option(1, at_least=1, at_most=1024).check("jobs", jobs))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Whole(NamedTuple):
    """A run as one job."""

    run: Run
    engine: str

    def __call__(self, cores: int, progress: Progress) -> Result:
        run, done = self.run, [0.0]

        def report(fraction: float) -> None:
            done[0] += fraction
            progress(fraction)

        def on_mesa() -> Result:
            from population.model import run_on_mesa

            progress(-done[0])
            return run_on_mesa(run, progress).result()

        def compiled() -> Result:
            outcomes = compiled_outcomes(run, cores, report)
            return simulated_result(run, list(zip(run.groups, outcomes, strict=True)), "compiled")

        if self.engine == "exact":
            from population.exact import Chain, exact_result

            result = exact_result(Chain(run))
            progress(1.0)
            return result
        if self.engine == "mesa":
            return on_mesa()
        names = joint_label(group.learner.name for group in run.groups)
        return compiled_or(on_mesa, compiled, f"{names} runs on Mesa")


def simulate_on(
    place: Workers, run: Run, engine: str, progress: Progress, store: Store | None = None
) -> Result:
    """A sealed run in shards, on any workers. Those that the `store` has are not done again.

    An exact run is one job. An open rule may depend on anything here, so it runs here, whole.
    """
    if store is None and not place.is_elsewhere:
        return Whole(run, engine)(place.cores, progress)
    if (key := run_key(run, engine)) is None:
        if place.is_elsewhere:
            log.warning("%s", STAYS_HERE)
        return Whole(run, engine)(place.cores, progress)
    if engine == "exact":
        ((_, result),) = place.finishing([(0, Whole(run, engine), 1.0)], progress)
        return result  # type: ignore[no-any-return]
    run.require_memory(BYTES_PER_LEARNER)
    engines: set[str] = set()

    def outcomes_of(run: Run, number: int, following: bool) -> Outcomes:
        own, part = digest_of(key, number, following), len(run.groups[number].members) / run.size
        sharding = Sharding(Share(run, number, engine, following), place, store, own)
        outcomes = sharding.outcomes(lambda done: progress(done * part * (not following)))
        engines.update(sharding.engines)
        return outcomes

    parts = list(zip(run.groups, _each_group(run, outcomes_of), strict=True))
    return simulated_result(run, parts, "mesa" if "mesa" in engines else "compiled")


def compiled_outcomes(run: Run, jobs: int, report: Progress = lambda _: None) -> list[Outcomes]:
    """How the learners of each group end on the compiled engine."""
    run.require_memory(BYTES_PER_LEARNER)
    ready = [CompiledGroup(run, group) for group in run.groups]

    def outcomes_of(run: Run, number: int, following: bool) -> Outcomes:
        group = CompiledGroup(run, run.groups[number], True) if following else ready[number]
        return group.simulate(jobs, lambda done: report(done / run.size * (not following)))

    return _each_group(run, outcomes_of)


def _each_group(run: Run, outcomes_of: Callable[[Run, int, bool], Outcomes]) -> list[Outcomes]:
    """The trapped go on setting parameters, so those are tallied in a run that follows them."""
    ended = [outcomes_of(run, number, False) for number in range(len(run.groups))]
    for number, outcomes in enumerate(ended if run.per_parameter else ()):
        if run.rule(run.groups[number].learner).moves_when_trapped and TRAPPED in outcomes.status:
            end = checkpoint_from(max(int(each.inputs.max()) for each in ended), run.max_inputs)
            followed = outcomes_of(run.changed(max_inputs=max(end, 1)), number, True)
            outcomes.marks, outcomes.tallies = followed.marks, followed.tallies
    return ended
