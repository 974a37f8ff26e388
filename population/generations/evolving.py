"""Running generations on the engine that suits them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from domain import Domain, InputError
from population.engines.programs import compiled_or
from population.generations.history import History
from population.generations.lineage import Census, Lineage, census_of
from population.labels import joint_label
from population.learners import UNSET, Learner, label_of
from population.run import LearnerLike, Mix
from population.settings import checked
from population.simulation import Progress, check_jobs, compiled_outcomes

MAX_EXACT_GRAMMARS = 256


def evolve(
    learner: LearnerLike | Mix | Lineage,
    domain: str | Domain | None = None,
    *,
    engine: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> History:
    """Let generations learn from one another. `options` are those of `Lineage`.

    The `exact` engine gives an infinite population. A graph needs the `mesa` engine.
    """
    engine, cores = checked("engine", engine), check_jobs(jobs)
    lineage = Lineage.of(learner, domain, **options)
    if lineage.graph is not None:
        if engine not in ("auto", "mesa"):
            raise InputError(f"Generations on a graph run on the mesa engine, not on {engine}.")
        engine = "mesa"

    def history(censuses: Iterator[Census]) -> History:
        rows = []
        for generation, census in enumerate(censuses):
            rows += [_row(lineage.domain, generation, *each) for each in sorted(census.items())]
            if progress and generation:
                progress(1 / lineage.generations)
        return History(rows, _note(lineage, infinite=engine == "exact"))

    if engine == "exact":
        return history(_infinite(lineage))
    if engine == "mesa":
        return history(_on_mesa(lineage))
    return compiled_or(
        lambda: history(_on_mesa(lineage)),
        lambda: history(_compiled(lineage, cores)),
        "These generations run on Mesa",
    )


def _row(domain: Domain, generation: int, grammar: int, share: float) -> dict[str, Any]:
    label, name = (
        ("unset", "") if grammar == UNSET else (domain.label(grammar), domain.name_of(grammar))
    )
    return {"generation": generation, "grammar": label, "name": name, "share": share}


def _note(lineage: Lineage, infinite: bool) -> str:
    learners = joint_label(label_of(learner) for learner, _ in lineage.mix)
    size = (
        "An infinite population" if infinite else f"{lineage.size:,} learners, seed {lineage.seed}"
    )
    where = ", who hear only their neighbours" * (lineage.graph is not None)
    return (
        f"{learners} on {lineage.domain.name}, input {lineage.input}. {size}{where}. "
        f"Each child hears {lineage.sentences:,} sentences."
    )


def _on_mesa(lineage: Lineage) -> Iterator[Census]:
    from population.generations.model import GenerationsModel

    model = GenerationsModel(lineage)
    try:
        yield model.census
        while model.running:
            model.step()
            yield model.census
    finally:
        model.release()


def _compiled(lineage: Lineage, jobs: int) -> Iterator[Census]:
    lineage.childhood(1, lineage.first).require_memory(64)
    census = census_of(lineage.founders())
    yield census
    for generation in range(1, lineage.generations + 1):
        groups = compiled_outcomes(lineage.childhood(generation, census), jobs)
        census = census_of(np.concatenate([outcomes.grammar for outcomes in groups]))
        yield census


def _infinite(lineage: Lineage) -> Iterator[Census]:
    """The chain under a mixture of speakers is that mixture of the chains under each of them."""
    from population.exact.chain import charted, transition_matrix
    from population.exact.powers import Powers

    domain, run = lineage.domain, lineage.childhood(1, lineage.first)
    if domain.size > MAX_EXACT_GRAMMARS:
        raise InputError(
            f"An infinite population needs a domain of at most {MAX_EXACT_GRAMMARS} grammars. "
            "Use --engine compiled."
        )
    grammars = domain.grammars.tolist()
    heard = [lineage.input.over(domain, each, domain.language_ids(each)) for each in grammars]
    kinds = []
    for learner, members in run.groups:
        rule, graph = charted(run, learner, heard)
        if type(learner).adult_grammar is not Learner.adult_grammar:
            raise InputError(f"{learner.name} has its own adult_grammar. Use --engine compiled.")
        moves = [transition_matrix(graph, speaker) for speaker in range(len(grammars))]
        born = moves[0][: graph.unborn].mean(axis=0) * len(members) / run.size
        child, held = rule.instance(), []
        for state in np.ascontiguousarray(graph.states[graph.unborn :]):
            rule.load(child, state, 0)
            held.append(child.hypothesis())
        kinds.append((born, [each[graph.unborn :] for each in moves], np.array(held)))
    census = lineage.first
    yield census
    for generation in range(1, lineage.generations + 1):
        (period,) = lineage.childhood(generation, census).speech.periods
        shares = np.zeros(len(domain.legal) + 1)
        for born, moves, answers in kinds:
            mixed = sum(share * moves[grammars.index(g)] for g, share in period.voices)
            grown = Powers(mixed, [np.arange(len(born))]).forward(born, lineage.sentences)
            shares += np.bincount(answers + 1, grown, len(shares))
        census = {int(at) - 1: float(shares[at] / shares.sum()) for at in np.flatnonzero(shares)}
        yield census
