"""Proving that a child can no longer succeed. That is done only for a rule that is closed.

In a small domain, the whole chain is charted beforehand, and a child is trapped the moment that it
takes a grammar from which no state leads to success. Otherwise, children that are still at it are
searched from at checkpoints. Either way the proof depends on the child's state and input count
alone, so every engine retires it at the same sentence.

A rule may raise an error on a branch that no child takes. Then nothing is proved, and the run goes
on. Compiled code leaves such a rule to Python.
"""

import pickle
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from math import inf
from threading import Lock
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from population.engines.judge import verdicts_of
from population.engines.kernels.signals import NotCompilable
from population.engines.programs import Backend, Maker, Pace, compiled, compiled_or, interpreted
from population.engines.reach import Reach
from population.engines.search.branches import Prover
from population.engines.search.graph import FEW_STATES, chart, explorer, node_tables
from population.learners import UNSET
from population.learners.binding import Binding, WrongState
from population.run import Run
from population.success import TRAPPED

SMALL_DOMAIN = 64
STATES_PER_TARGET = 256
MAX_SEARCH = 4096
PATIENCE = 1.0
"""The seconds that a Mesa model spends searching in Python. No result depends on it."""

_dead_ends: dict[bytes, tuple[NDArray[np.bool_], bool]] = {}
_lock = Lock()


class Traps:
    """The trap detection for one rule. Making it marks dead ends in the judge's verdict table.

    With `at_rest`, and for a rule with fractions, it finds only the children that nothing moves.
    """

    def __init__(
        self,
        run: Run,
        reach: Reach,
        judge: Binding,
        backend: Backend = interpreted,
        at_rest: bool = False,
    ) -> None:
        self.run, self.reach, self.judge, self.backend = run, reach, judge, backend
        self.rule = rule = reach.rule
        self._at_rest = at_rest or rule.continuous
        self._language = max(len(each.items) for each in run.speech.lists)
        self._searchers: dict[Backend, Maker] = {}
        self._known: dict[tuple[int, bytes], bool] = {}
        self._patience = PATIENCE if backend is interpreted else inf
        # The traps of a learner that stops are its wrong stops, which the verdicts already hold.
        provable = run.counting.steady and run.counting.retires(rule.learner) and not reach.obstacle
        self.searching = provable and not rule.learner.stops
        if self.searching and not self._at_rest and run.domain.size <= SMALL_DOMAIN:
            key = self._key()
            if (found := _dead_ends.get(key)) is None or reach.remembering_helper:
                if len(_dead_ends) >= 1024:
                    _dead_ends.clear()
                found = _dead_ends[key] = self._find_dead_ends()
            dead, self.searching = found
            verdicts_of(judge)[dead] = TRAPPED

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_searchers": {}}

    def _key(self) -> bytes:
        """All that the dead ends depend on. How likely a sentence is does not matter."""
        run = self.run
        facts = [self.judge.shared["verdicts"], run.starts]
        facts += [each.items for each in run.speech.lists]
        return sha256(pickle.dumps((self.reach.fingerprint(), facts))).digest()

    def _find_dead_ends(self) -> tuple[NDArray[np.bool_], bool]:
        """The verdicts at which no learner has any hope, and whether there may be other traps."""
        dead = np.zeros(verdicts_of(self.judge).shape, dtype=np.bool_)
        limit = max(STATES_PER_TARGET * len(self.run.targets), FEW_STATES + 1)
        try:
            graph = chart(self.run, self.reach, self.judge, self.backend, limit, 64 * limit)
        except NotCompilable:
            raise
        except Exception as error:
            # A rule whose state outgrows its declaration has turned out not to be closed.
            return dead, not isinstance(error, WrongState)
        targets, answers, hopeful = (
            each[graph.unborn :] for each in (graph.target_numbers, graph.answers, graph.hopeful)
        )
        dead[targets, answers + 1] = answers != UNSET
        dead[targets[hopeful], answers[hopeful] + 1] = False
        return dead, not (hopeful | dead[targets, answers + 1]).all()

    def next_check(self, age: int) -> int:
        """The first checkpoint after `age`, or else the cap.

        A search costs about a language's worth of sentences for each state, so checkpoints are the
        powers of two from that size on, and the states that a search may visit grow with them.
        """
        if not self.searching:
            return self.run.max_inputs
        return min(1 << max(age, self._language // 2).bit_length(), self.run.max_inputs)

    def among(self, children: Sequence[Any], target_numbers: Sequence[int], age: int) -> list[int]:
        """The places of those children, in plain Python, that are trapped."""
        suspects = np.zeros((len(children), self.rule.width + 1), dtype=np.int64)
        suspects[:, 0], known = target_numbers, []
        for place, child in enumerate(children):
            with suppress(WrongState):
                self.rule.save(child, suspects[place], 1)
                known.append(place)
        # A model that is shown at every step asks about the same states again and again.
        keys = {place: (self._limit(age), suspects[place].tobytes()) for place in known}
        self._known = {key: self._known[key] for key in keys.values() if key in self._known}
        if new := [place for place in known if keys[place] not in self._known]:
            proved = self.proved(suspects[new], age).tolist()
            self._known.update(zip(map(keys.__getitem__, new), proved, strict=True))
        return [place for place in known if self._known[keys[place]]]

    def _limit(self, age: int) -> int:
        """The states that a search may visit."""
        return 1 if self._at_rest else min(1 + 2 * age // self._language, MAX_SEARCH)

    def proved(self, suspects: NDArray[np.int64], age: int) -> NDArray[np.bool_]:
        """Which suspects are trapped. Each is a row: its target's number, then its state."""
        limit = self._limit(age)
        if self.rule.continuous:
            distinct, copies = suspects, np.arange(len(suspects))
        else:
            rows = np.ascontiguousarray(suspects).view(f"V{8 * suspects.shape[1]}").ravel()
            _, firsts, copies = np.unique(rows, return_index=True, return_inverse=True)
            distinct = suspects[firsts]
        proved = np.zeros(len(distinct), dtype=np.uint8)
        tables = node_tables(self.rule, limit) | {"suspects": distinct.ravel(), "proved": proved}
        done, pace = 0, Pace(4)
        while done < len(distinct):
            with pace.step(len(distinct) - done) as amount:
                self._search(tables, range(done, done + amount))
            done += amount
        return proved[copies].astype(np.bool_)

    def _search(self, tables: dict[str, Any], suspects: range) -> None:
        def in_python() -> None:
            program, began = self._searcher(interpreted, tables)(**tables), perf_counter()
            for suspect in suspects:
                with suppress(Exception):
                    program(suspect, suspect + 1, 0)
            self._patience -= perf_counter() - began

        def in_machine_code() -> None:
            self._searcher(compiled, tables)(**tables)(suspects.start, suspects.stop, 0)

        def in_python_for_good() -> None:
            self._patience = inf
            in_python()

        if self.backend is compiled:
            in_machine_code()
        elif self._patience > 0:
            in_python()
        else:
            compiled_or(in_python_for_good, in_machine_code)

    def _searcher(self, backend: Backend, tables: dict[str, Any]) -> Maker:
        with _lock:
            if backend not in self._searchers:
                prover = explorer(Prover, self.run, self.rule, self.judge, **tables)
                self._searchers[backend] = backend(prover, self.reach)
        return self._searchers[backend]
