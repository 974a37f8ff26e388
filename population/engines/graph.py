"""The states that a population can reach, and the chance of each move between them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from population.engines.binding import Binding, CannotFollow
from population.engines.branches import BIRTH, TOO_MANY_BRANCHES, Charting
from population.engines.programs import Backend, Pace, interpreted
from population.run import Run
from population.speech.sampling import Weighted
from population.success import CONVERGED

Ints = NDArray[np.int64]
QUICK, FEW_STATES = 6_000, 2_000
"""With so few grammar/sentence pairs and states, Python is done before Numba would be."""


def heard_tables(run: Run, heard: Sequence[Weighted] | None = None) -> dict[str, NDArray[Any]]:
    """What each target's learners hear in each period, as `Branching` reads it."""
    periods, audiences = range(len(run.speech.periods)), range(len(run.targets))
    lists = list(
        heard or (run.speech.heard(p, audience) for p in periods for audience in audiences)
    )
    lists.append(Weighted(np.array([BIRTH]), np.ones(1)))
    return {
        "_heard_start": np.cumsum([0, *(len(each.items) for each in lists)], dtype=np.int64),
        "_heard": np.concatenate([each.items for each in lists]),
        "_heard_chance": np.concatenate([each.probabilities for each in lists]),
    }


def node_tables(binding: Binding, limit: int) -> dict[str, Any]:
    """Room for `limit` nodes, as `Branching` reads it."""
    return {
        "_limit": limit,
        "_nodes": np.zeros((limit + 1) * (binding.rule_width + 1), dtype=np.int64),
        "_answers": np.zeros(limit, dtype=np.int64),
        "_index": np.zeros(1 << (2 * limit).bit_length(), dtype=np.int64),
    }


@dataclass(frozen=True)
class Graph:
    """A Markov chain over nodes, each of them a target's number and a state of the rule.

    The first `unborn` nodes are the start/target pairs before `begin`. The moves of node `n` in
    period `p` are the edges from `edge_start[n * periods + p]` on. Where learners retire, a node
    that has a status stays where it is.
    """

    unborn: int
    periods: int
    audiences: Ints
    states: Ints
    answers: Ints
    statuses: NDArray[np.uint8]
    rights: Ints
    edge_start: Ints
    edge_to: NDArray[np.int32]
    edge_chance: NDArray[np.float64]

    @cached_property
    def hopeful(self) -> NDArray[np.bool_]:
        """For each node, whether it can reach success."""
        hopeful: NDArray[np.bool_] = self.statuses == CONVERGED
        firsts = self.edge_start[: -1 : self.periods]
        while True:
            wider = hopeful | np.logical_or.reduceat(hopeful[self.edge_to], firsts)
            if np.array_equal(wider, hopeful):
                return hopeful
            hopeful = wider


def chart(
    run: Run,
    binding: Binding,
    backend: Backend,
    max_states: int,
    max_moves: int,
    heard: Sequence[Weighted] | None = None,
) -> Graph:
    """Follow a judged learner from every start/target pair to every state that it can reach.

    `heard` stands in for the run's own periods, where the run has one target.
    """
    lists = heard or run.speech.lists
    if (
        run.domain.size * sum(len(each.items) for each in lists) <= QUICK
        and max_states > FEW_STATES
    ):
        with suppress(CannotFollow):
            return chart(run, binding, interpreted, FEW_STATES, max_moves, heard)
    starts = run.starts if binding.learner.has_start else run.starts[:1]
    unborn, periods = len(run.targets) * len(starts), len(heard or run.speech.periods)
    too_many = CannotFollow(f"has more than {max_states:,} states or {max_moves:,} moves")
    if unborn > max_states:
        raise too_many
    limit = unborn + max_states
    tables: dict[str, Any] = node_tables(binding, limit) | {
        "_edge_start": np.zeros(limit * periods + 1, dtype=np.int64),
        "_edge_to": np.zeros(max_moves, dtype=np.int32),
        "_edge_chance": np.zeros(max_moves),
        "_edge_of": np.zeros(limit, dtype=np.int64),
        "_statuses": np.zeros(limit, dtype=np.uint8),
        "_rights": np.zeros(limit, dtype=np.int64),
    }
    nodes = tables["_nodes"].reshape(limit + 1, -1)
    nodes[:unborn, 0] = np.repeat(np.arange(len(run.targets)), len(starts))
    nodes[:unborn, 1:] = binding.initial_words()[: binding.rule_width]
    nodes[:unborn, 1 + binding.fields["grammar"].column] = np.tile(starts, len(run.targets))
    settings: dict[str, Any] = (
        tables | heard_tables(run, heard) | {"_unborn": unborn, "_periods": periods}
    )
    program = backend(binding.mixed(Charting, {}, **settings))()
    done, count = 0, unborn
    pace = Pace(16)
    while done < count:
        with pace.step(count - done) as amount:
            count = program(done, amount, 0)
        if count == -TOO_MANY_BRANCHES:
            raise CannotFollow("has too many random choices on one sentence to follow")
        if count < 0:
            raise too_many
        done += amount
    edge_start = tables["_edge_start"][: count * periods + 1]
    return Graph(
        unborn,
        periods,
        nodes[:count, 0],
        nodes[:count, 1:],
        tables["_answers"][:count],
        tables["_statuses"][:count],
        tables["_rights"][:count],
        edge_start,
        tables["_edge_to"][: edge_start[-1]],
        tables["_edge_chance"][: edge_start[-1]],
    )
