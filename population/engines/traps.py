"""Proving that a learner can no longer succeed.

In a small domain, the whole chain is charted beforehand, and a learner is trapped the moment that
it takes a grammar from which no state leads to success. Otherwise, learners that are still at it
are searched from at checkpoints. Either way the proof depends on the learner's state and input
count alone, so every engine retires it at the same sentence.
"""

import hashlib
import pickle
from contextlib import suppress
from math import inf
from threading import Lock
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from population.engines.binding import Binding, CannotFollow
from population.engines.branches import Proving
from population.engines.graph import FEW_STATES, chart, heard_tables, node_tables
from population.engines.judging import verdicts_of
from population.engines.programs import Backend, Maker, NotCompilable, Pace, compiled, interpreted
from population.engines.reading import Reading
from population.learners import UNSET
from population.run import Run
from population.success import TRAPPED

SMALL_DOMAIN = 64
STATES_PER_TARGET = 256
MAX_SEARCH = 4096
PATIENCE = 1.0
"""The seconds that a Mesa model spends searching in Python. No result depends on it."""
RULE = ("begin", "listen", "hypothesis", "decided", "is_set", "leaning")

_dead_ends: dict[bytes, tuple[NDArray[np.bool_], bool]] = {}


class Traps:
    """The trap detection of one judged learner. Making it marks dead ends in the verdict table."""

    def __init__(self, run: Run, binding: Binding, backend: Backend, enabled: bool = True) -> None:
        self.run = run
        self.binding = binding
        self.backend = backend
        self._language = max(len(each.items) for each in run.speech.lists)
        reading = Reading(binding, RULE)
        # The traps of a learner that stops are its wrong stops, which the verdicts already hold.
        self.searching = enabled and run.steady and not (binding.learner.stops or reading.obstacle)
        if self.searching and not binding.continuous and run.domain.size <= SMALL_DOMAIN:
            key = self._key(reading)
            if (found := _dead_ends.get(key)) is None:
                if len(_dead_ends) >= 1024:
                    _dead_ends.clear()
                found = _dead_ends[key] = self._find_dead_ends()
            dead, self.searching = found
            verdicts_of(binding)[dead] = TRAPPED
        self._search: Maker | None = None
        self._lock = Lock()
        self._patience = PATIENCE if backend is interpreted else inf

    def _searcher(self) -> Maker:
        """Made when it is first needed, and made again compiled once Python has taken too long."""
        with self._lock:
            if self._search is None or self._patience <= 0:
                blank = {"_suspects": np.zeros(0, np.int64), "_proved": np.zeros(0, np.uint8)}
                tables = blank | node_tables(self.binding, 1) | heard_tables(self.run)
                proving = self.binding.mixed(Proving, {}, **tables)
                if self._search is None:
                    self._search = self.backend(proving)
                else:
                    self._patience = inf
                    with suppress(NotCompilable):
                        self._search = compiled(proving)
            return self._search

    def _key(self, reading: Reading) -> bytes:
        """All that the dead ends depend on. How likely a sentence is does not matter."""
        run, shared = self.run, self.binding.shared
        facts = [shared[name] for name in (*reading.shared, "_verdicts")]
        facts += [run.starts, *(each.items for each in run.speech.lists)]
        return hashlib.sha256(pickle.dumps((reading.digest, facts))).digest()

    def _find_dead_ends(self) -> tuple[NDArray[np.bool_], bool]:
        """The verdicts at which no learner has any hope, and whether there may be other traps."""
        dead = np.zeros(verdicts_of(self.binding).shape, dtype=np.bool_)
        limit = max(STATES_PER_TARGET * len(self.run.targets), FEW_STATES + 1)
        try:
            graph = chart(self.run, self.binding, self.backend, limit, 64 * limit)
        except CannotFollow:
            return dead, True
        born = slice(graph.unborn, None)
        audiences, answers, hopeful = (
            graph.audiences[born],
            graph.answers[born],
            graph.hopeful[born],
        )
        dead[audiences, answers + 1] = answers != UNSET
        dead[audiences[hopeful], answers[hopeful] + 1] = False
        return dead, not (hopeful | dead[audiences, answers + 1]).all()

    def next_check(self, age: int) -> int:
        """The first checkpoint after `age`, or else the cap.

        A search costs about a language's worth of sentences for each state, so checkpoints are the
        powers of two from that size on, and the states that a search may visit grow with them.
        """
        if not self.searching:
            return self.run.max_inputs
        return min(1 << max(age, self._language // 2).bit_length(), self.run.max_inputs)

    def proved(self, suspects: NDArray[np.int64], age: int) -> NDArray[np.bool_]:
        """Which suspects are trapped. Each is a row: its target's number, then the rule's state."""
        if self.binding.continuous:
            # All that can be shown is that nothing moves the learner.
            limit, distinct, copies = 1, suspects, np.arange(len(suspects))
        else:
            limit = min(1 + 2 * age // self._language, MAX_SEARCH)
            rows = np.ascontiguousarray(suspects).view(f"V{8 * suspects.shape[1]}").ravel()
            _, firsts, copies = np.unique(rows, return_index=True, return_inverse=True)
            distinct = suspects[firsts]
        proved = np.zeros(len(distinct), dtype=np.uint8)
        tables = node_tables(self.binding, limit)
        tables |= {"_suspects": distinct.ravel(), "_proved": proved}
        done, pace = 0, Pace(4)
        while done < len(distinct):
            program, began = self._searcher()(**tables), perf_counter()
            with pace.step(len(distinct) - done) as amount:
                program(done, done + amount, 0)
            self._patience -= perf_counter() - began
            done += amount
        return proved[copies].astype(np.bool_)
