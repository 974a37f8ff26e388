"""The states that a population can reach, and the chance of each move between them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from population.engines.programs import Backend, Pace, interpreted
from population.engines.reach import Reach
from population.engines.search.branches import BIRTH, TOO_MANY_BRANCHES, Charter, Explorer, Script
from population.learners.binding import Binding, Rule
from population.run import Run
from population.speech.sampling import Weighted
from population.success import CONVERGED

Ints = NDArray[np.int64]
QUICK, FEW_STATES = 6_000, 2_000
"""With so few grammar/sentence pairs and states, Python is done before Numba would be."""


class CannotFollow(Exception):  # noqa: N818
    """A rule's branches cannot all be followed. The message goes after "its chain"."""


def explorer(
    kind: type[Explorer],
    run: Run,
    rule: Rule,
    judge: Binding,
    heard: Sequence[Weighted] | None = None,
    **shared: Any,
) -> Binding:
    """An explorer of a rule, with what each target's learners hear in each period."""
    periods, targets = range(len(run.speech.periods)), range(len(run.targets))
    lists = list(heard or (run.speech.heard(p, target) for p in periods for target in targets))
    lists.append(Weighted(np.array([BIRTH]), np.ones(1)))
    shared["heard_start"] = np.cumsum([0, *(len(each.items) for each in lists)], dtype=np.int64)
    shared["heard"] = np.concatenate([each.items for each in lists])
    shared["heard_chance"] = np.concatenate([each.probabilities for each in lists])
    script = Binding(Script)
    parts = {"script": script, "child": rule.choosing_by(script), "judge": judge}
    return Binding(kind, {"width": rule.width + 1, "continuous": rule.continuous}, shared, parts)


def node_tables(rule: Rule, limit: int) -> dict[str, Any]:
    """Room for `limit` nodes, as an explorer reads it."""
    return {
        "limit": limit,
        "nodes": np.zeros((limit + 1) * (rule.width + 1), dtype=np.int64),
        "answers": np.zeros(limit, dtype=np.int64),
        "index": np.zeros(1 << (2 * limit).bit_length(), dtype=np.int64),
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
    target_numbers: Ints
    states: Ints
    answers: Ints
    statuses: NDArray[np.uint8]
    rights: Ints
    set_rights: Ints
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
    reach: Reach,
    judge: Binding,
    backend: Backend,
    max_states: int,
    max_moves: int,
    heard: Sequence[Weighted] | None = None,
) -> Graph:
    """Follow a rule from every start/target pair to every state that it can reach.

    `heard` stands in for the run's own periods, where the run has one target.
    """
    rule, lists = reach.rule, heard or run.speech.lists
    if (
        run.domain.size * sum(len(each.items) for each in lists) <= QUICK
        and max_states > FEW_STATES
    ):
        with suppress(CannotFollow):
            return chart(run, reach, judge, interpreted, FEW_STATES, max_moves, heard)
    starts = run.starts if rule.learner.has_start else run.starts[:1]
    unborn, periods = len(run.targets) * len(starts), len(heard or run.speech.periods)
    too_many = CannotFollow(f"has more than {max_states:,} states or {max_moves:,} moves")
    if unborn > max_states:
        raise too_many
    limit = unborn + max_states
    tables: dict[str, Any] = node_tables(rule, limit) | {
        "edge_start": np.zeros(limit * periods + 1, dtype=np.int64),
        "edge_to": np.zeros(max_moves, dtype=np.int32),
        "edge_chance": np.zeros(max_moves),
        "edge_of": np.zeros(limit, dtype=np.int64),
        "statuses": np.zeros(limit, dtype=np.uint8),
        "rights": np.zeros(limit, dtype=np.int64),
        "set_rights": np.zeros(limit, dtype=np.int64),
    }
    nodes = tables["nodes"].reshape(limit + 1, -1)
    nodes[:unborn, 0] = np.repeat(np.arange(len(run.targets)), len(starts))
    nodes[:unborn, 1:] = rule.initial_words()
    nodes[:unborn, 1 + rule.fields["grammar"].column] = np.tile(starts, len(run.targets))
    retires = run.counting.retires(rule.learner)
    sizes: dict[str, Any] = {"unborn": unborn, "periods": periods, "retires": retires}
    program = backend(explorer(Charter, run, rule, judge, heard, **tables, **sizes), reach)()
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
    edge_start = tables["edge_start"][: count * periods + 1]
    return Graph(
        unborn,
        periods,
        nodes[:count, 0],
        nodes[:count, 1:],
        tables["answers"][:count],
        tables["statuses"][:count],
        tables["rights"][:count],
        tables["set_rights"][:count],
        edge_start,
        tables["edge_to"][: edge_start[-1]],
        tables["edge_chance"][: edge_start[-1]],
    )
