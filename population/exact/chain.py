"""A run's Markov chain, derived from the learner's own rule."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from domain import InputError
from population.engines.judge import judge_of
from population.engines.programs import Backend, compiled, compiled_or, interpreted
from population.engines.reach import Reach
from population.engines.search.graph import CannotFollow, Graph, chart
from population.exact.powers import MAX_DENSE, Powers, Vector
from population.learners import UNSET, Learner
from population.learners.binding import Rule, WrongState
from population.run import Group, Run
from population.speech.sampling import Weighted
from population.success import CONVERGED, TRAPPED

MAX_STATES = 50_000
"""Over all targets together."""
MAX_MOVES = 12_000_000
INSTEAD = "Use --engine compiled."


def charted(
    run: Run, learner: Learner, heard: Sequence[Weighted] | None = None
) -> tuple[Rule, Graph]:
    """The learner's graph, or an `InputError` that says why it has none and what to use instead."""
    rule = run.rule(learner)
    refusal = f"The exact engine cannot run {learner.name}:"
    if rule.continuous:
        raise InputError(f"{refusal} it keeps weights, so its states are not finite. {INSTEAD}")
    if (reach := Reach(rule)).obstacle:
        raise InputError(f"{refusal} {reach.obstacle}. Use --engine mesa.")

    def by(backend: Backend) -> Callable[[], Graph]:
        return lambda: chart(run, reach, judge_of(run, rule), backend, MAX_STATES, MAX_MOVES, heard)

    try:
        if len(run.targets) * run.domain.size > 20 * MAX_STATES:
            raise CannotFollow(f"could have more than {MAX_STATES:,} states")
        notice = f"{learner.name} is followed in Python"
        return rule, compiled_or(by(interpreted), by(compiled), notice)
    except WrongState:
        raise InputError(
            f"{refusal} its state outgrows the type that it declares. Use --engine mesa."
        ) from None
    except CannotFollow as reason:
        fewer = " Or name fewer targets." if len(run.targets) > 1 else ""
        raise InputError(
            f"{refusal} on {run.domain.name} its chain {reason}. {INSTEAD}{fewer}"
        ) from None


def transition_matrix(graph: Graph, period: int) -> Any:
    """Rows for all of a graph's nodes, columns for the born ones."""
    nodes = len(graph.target_numbers)
    moves = (graph.edge_chance, graph.edge_to - graph.unborn, graph.edge_start)
    every = sparse.csr_array(moves, shape=(nodes * graph.periods, nodes - graph.unborn))
    return every[period :: graph.periods] if graph.periods > 1 else every


class GroupChain(NamedTuple):
    group: Group
    rule: Rule
    graph: Graph


class Chain:
    """The states of every group and target, numbered together, and the moves between them.

    `births` has a row for each start/target pair of each group: where its learners are before the
    first sentence. `matrices` has the moves in each period of the input.
    """

    def __init__(self, run: Run, parts: Sequence[GroupChain] | None = None) -> None:
        self.run = run
        self.parts = parts or [
            GroupChain(group, *charted(run, group.learner)) for group in run.groups
        ]
        graphs = [part.graph for part in self.parts]

        def joined(matrices: list[Any]) -> Any:
            return matrices[0] if len(graphs) == 1 else sparse.block_diag(matrices, format="csr")

        periods = range(len(run.speech.periods))
        moves = [[transition_matrix(graph, period) for graph in graphs] for period in periods]
        self.births = joined([m[: g.unborn] for m, g in zip(moves[0], graphs, strict=True)])
        self.matrices = [
            joined([m[g.unborn :] for m, g in zip(each, graphs, strict=True)]) for each in moves
        ]
        self.target_numbers = self._born("target_numbers")
        self.rights, self.set_rights = self._born("rights"), self._born("set_rights")
        self.converged = self._born("statuses") == CONVERGED
        self.trapped = self._born("statuses") == TRAPPED
        born = [len(graph.target_numbers) - graph.unborn for graph in graphs]
        self.part_of = np.repeat(np.arange(len(graphs)), born)
        final = np.array([run.counting.retires(part.group.learner) for part in self.parts])
        if len(periods) == 1 and final.any():
            self.trapped = ~self._born("hopeful") & final[self.part_of]
        block = self.part_of * len(run.targets) + self.target_numbers
        order = np.argsort(block, kind="stable")
        self.blocks = np.split(order, np.flatnonzero(np.diff(block[order])) + 1)

        unborn = [graph.unborn for graph in graphs]
        sizes = np.array([len(part.group.members) for part in self.parts])
        self.pair_shares = np.repeat(sizes / sizes.sum() / unborn, unborn)
        self.pair_part = np.repeat(np.arange(len(graphs)), unborn)
        self.pair_targets = run.targets[
            np.concatenate([g.target_numbers[: g.unborn] for g in graphs])
        ]
        self.pair_starts = np.concatenate(
            [
                graph.states[: graph.unborn, rule.fields["grammar"].column]
                if group.learner.has_start
                else np.full(graph.unborn, UNSET)
                for group, rule, graph in self.parts
            ]
        )

    def _born(self, name: str) -> NDArray[Any]:
        return np.concatenate([getattr(p.graph, name)[p.graph.unborn :] for p in self.parts])

    def powers(self, period: int, frozen: NDArray[np.bool_], stay: float = 1.0) -> Powers:
        """The moves of a period, with learners in the `frozen` states staying there, or removed."""
        moving = sparse.diags_array((~frozen).astype(np.float64)) @ self.matrices[period]
        return Powers(sparse.csr_array(moving + sparse.diags_array(stay * frozen)), self.blocks)

    @cached_property
    def prospects(self) -> tuple[Vector, Vector]:
        """Under steady input, for each state that is still learning: the probability of success,
        and the expected sentences until success times that probability."""
        matrix = self.matrices[0]
        moves = sparse.csr_array(matrix - sparse.diags_array(matrix.diagonal()))
        # 1 minus the chance of staying would lose digits where a learner hardly ever moves.
        system = sparse.csr_array(sparse.diags_array(moves.sum(axis=1)) - moves)
        arrives = moves @ self.converged.astype(np.float64)
        success, time = np.zeros((2, len(arrives)))
        for block in self.blocks:
            if len(learning := block[~(self.converged | self.trapped)[block]]):
                solve = _solver(system[learning][:, learning])
                success[learning] = solve(arrives[learning])
                time[learning] = solve(success[learning])
        return success.clip(0, 1), time


def _solver(system: Any) -> Any:
    if system.shape[0] > MAX_DENSE:
        from scipy.sparse.linalg import splu

        return splu(system.tocsc()).solve
    from scipy.linalg import lu_factor, lu_solve

    factors = lu_factor(system.toarray())
    return lambda values: lu_solve(factors, values)
