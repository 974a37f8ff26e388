"""What a chain looks like: its states by name, its moves, and the places that it cannot leave."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from domain import InputError
from domain.core import GrammarLike
from population.exact.chain import Chain
from population.learners import UNSET, label_of

if TYPE_CHECKING:
    import pandas as pd


class Anatomy:
    """Tidy tables about the chain of one kind of learner under steady input."""

    MAX_DRAWN = 40
    """The most states that a diagram shows."""

    def __init__(self, chain: Chain) -> None:
        if not chain.run.counting.steady or chain.run.can_leave or len(chain.parts) > 1:
            raise InputError(
                "A chain is shown for one kind of learner, hearing only its target at fixed rates. "
                "For the curve under other input, use run --engine exact."
            )
        self.chain = chain
        self.domain = chain.run.domain
        self.learner = label_of(chain.parts[0].group.learner)
        self._targets = np.array([self.domain.label(each) for each in chain.run.targets.tolist()])

    @cached_property
    def names(self) -> Any:
        """Each state's grammar, with `?` for an unset parameter, and what else tells it apart."""
        _, rule, graph = self.chain.parts[0]
        child, names, details = rule.instance(), [], []
        for state in np.ascontiguousarray(graph.states[graph.unborn :]):
            rule.load(child, state, 0)
            values = ["?" if each is None else str(each) for each in rule.values_held(child)]
            whole = "?" not in values
            names.append(
                self.domain.label(int("".join(values), 2)) if whole else f"g{''.join(values)}"
            )
            others = [
                name
                for name in rule.fields
                if name != "grammar" or child.hypothesis() not in (UNSET, child.grammar)
            ]
            details.append(" ".join(f"{name}={getattr(child, name)}" for name in others))
        keys = list(zip(self.chain.target_numbers.tolist(), names, strict=True))
        count = Counter(keys)
        pairs = zip(keys, details, strict=True)
        return np.array([f"{key[1]} {more}" if count[key] > 1 else key[1] for key, more in pairs])

    @cached_property
    def states(self) -> "pd.DataFrame":
        """One row for each target and state.

        `kind` is `success`, `learning`, `local maximum` (nothing moves the learner), `closed class`
        (it moves for ever among a few states) or `doomed` (it can still move, but only to those).
        `time` is the expected number of sentences to success, for those that succeed.
        """
        import pandas as pd

        chain, moves = self.chain, self.chain.matrices[0].tocoo()
        count, component = connected_components(moves, connection="strong")
        closed = np.ones(count, dtype=np.bool_)
        closed[component[moves.row][component[moves.row] != component[moves.col]]] = False
        stuck, alone = closed[component] & chain.trapped, np.bincount(component)[component] == 1
        kinds = ["success", "local maximum", "closed class", "doomed"]
        success, time = chain.prospects
        success = success + chain.converged
        frame = pd.DataFrame(
            {
                "target": self._targets[chain.target_numbers],
                "state": self.names,
                "kind": np.select(
                    [chain.converged, stuck & alone, stuck, chain.trapped], kinds, "learning"
                ),
                "success": success,
                "time": time / np.where(success > 0, success, np.nan),
                "closed_class": np.where(stuck, component, -1),
            }
        ).sort_values(["target", "state"], ignore_index=True)
        numbers = pd.factorize(frame["closed_class"].where(frame["closed_class"] >= 0))[0]
        return frame.assign(closed_class=pd.arrays.IntegerArray(numbers + 1, numbers < 0))

    @property
    def closed_classes(self) -> "pd.DataFrame":
        """One row for each set of wrong states that no learner leaves."""
        by_class = self.states.groupby(["target", "closed_class", "kind"])["state"]
        return by_class.agg(" ".join).reset_index(name="states").drop(columns="closed_class")

    @cached_property
    def moves(self) -> "pd.DataFrame":
        """One row for each move that can happen, with its probability on one sentence."""
        import pandas as pd

        moves = self.chain.matrices[0].tocoo()
        codes, names = pd.factorize(self.names, sort=True)
        columns = {
            "target": pd.Categorical.from_codes(
                self.chain.target_numbers[moves.row], self._targets
            ),
            "from": pd.Categorical.from_codes(codes[moves.row], names),
            "to": pd.Categorical.from_codes(codes[moves.col], names),
            "probability": moves.data,
        }
        return pd.DataFrame(columns).sort_values(["target", "from", "to"], ignore_index=True)

    def of_target(self, target: GrammarLike) -> tuple["pd.DataFrame", "pd.DataFrame"]:
        """The rows of `states` and of `moves` for one target."""
        label = self.domain.label(self.domain.grammar(target))
        if label not in self._targets:
            raise InputError(f"{label} is not a target of this run.")
        return self.states[self.states["target"] == label], self.moves[
            self.moves["target"] == label
        ]

    def matrix(self, target: GrammarLike) -> "pd.DataFrame":
        """The transition matrix for one target, from the row's state to the column's."""
        states, moves = self.of_target(target)
        square = moves.astype({"from": str, "to": str}).pivot(
            index="from", columns="to", values="probability"
        )
        return square.reindex(index=states["state"], columns=states["state"]).fillna(0.0)
