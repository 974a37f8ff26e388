"""The compiled engine: the learner's own rule, through Numba, on all cores."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from population.engines import programs
from population.engines.binding import Binding
from population.engines.compiler import Kernel
from population.engines.judging import judged
from population.engines.lanes import BEGINNING, END, MIDDLE, Lanes, OneWordLanes, TwoPhaseLanes
from population.engines.outcomes import Outcomes, checkpoints, empty_tally
from population.engines.traps import Traps
from population.learners import Variational
from population.learners.variational import Weighted
from population.run import Group, Run
from population.speech.plan import Period
from population.success import TRAPPED, UNFINISHED

LANES = 256
WIDE = 128
"""A rule with more words of state than this gains nothing from blocks, and runs one by one."""
BATCH_WORDS = 1 << 19

Advance = Callable[[float], None]
"""Told of progress, in learners' worth of work."""


def with_lanes(run: Run, binding: Binding) -> Binding:
    """A judged learner with the engine's loop mixed in."""
    cls = binding.cls
    wide = binding.rule_width > WIDE
    two_phase = cls.listen is Variational.listen and not wide
    if two_phase and cls.legal_proposal is not Weighted.legal_proposal:  # type: ignore[attr-defined]
        two_phase = False
    one_word = [field.name for field in binding.rule_fields] == ["grammar"]
    # Columns a power of two apart would compete for the same lines of the cache.
    lanes, stride = (1, 1) if wide else (LANES, LANES + 8)
    lockstep = not two_phase or binding.constants["_all_legal"]
    mixed = binding.mixed(
        TwoPhaseLanes if two_phase else OneWordLanes if one_word else Lanes,
        {"_lanes": lanes, "_stride": stride, "_lockstep": lockstep},
        _only_counting=lockstep and not run.steady and run.success == "target",
        _seed=run.seed,
        _adult_age=run.max_inputs if run.grows_up else -1,
        _marks=np.append(_marks(run), run.max_inputs + 1),
        _cut=run.speech.tables.cut,
        _items=run.speech.tables.items,
        **dict.fromkeys(("_arrivals", "_going_on", "_ended"), np.zeros(0, dtype=np.int64)),
        **_period_tables(run, run.speech.periods[0]),
    )
    mixed.constants["_block_words"] = mixed.width * stride
    return mixed


def _marks(run: Run) -> NDArray[np.int64]:
    return checkpoints(run.max_inputs) if run.per_parameter else np.zeros(0, np.int64)


def _period_tables(run: Run, period: Period) -> dict[str, Any]:
    start, rows = run.speech.tables.start, period.rows.ravel()
    return {
        "_voices": len(period.voices),
        "_voice_cuts": period.cuts,
        "_first_slot": start[rows],
        "_slot_count": start[rows + 1] - start[rows],
    }


class CompiledGroup:
    """One group of a run, compiled and ready. Raises `NotCompilable` if Numba refuses the rule."""

    def __init__(self, run: Run, group: Group) -> None:
        self.run = run
        self.members = group.members
        binding = judged(run, group.learner)
        self.kernel = Kernel(with_lanes(run, binding))
        self.traps = Traps(run, binding, programs.compiled)
        self.periods = {each.after: _period_tables(run, each) for each in run.speech.periods}
        self.marks = _marks(run)
        # Learners that are out of step have to meet at a mark, to be counted there.
        meetings = [] if self.kernel.binding.constants["_lockstep"] else self.marks.tolist()
        self.pauses = sorted({run.max_inputs, *meetings, *self.periods})
        self.stop = threading.Event()

    def simulate(self, jobs: int, advance: Advance) -> Outcomes:
        run = self.run
        outcomes = Outcomes.empty(len(self.members), run.steady)
        outcomes.weighted = self.kernel.binding.weighted
        arrivals = np.zeros(0 if run.steady else run.max_inputs + 1, dtype=np.int64)
        tallies = self.empty_tallies()
        lock = threading.Lock()

        def work(positions: range) -> None:
            if not self.stop.is_set() and len(numbers := self._numbers(positions)):
                batch = Batch(self, numbers)
                batch.live(advance)
                batch.report(outcomes)
                with lock:
                    np.add(arrivals, batch.arrivals, out=arrivals)
                    np.add(tallies, batch.tallies, out=tallies)

        batches = list(self._batches(jobs))
        if jobs == 1 or len(batches) == 1:
            for positions in batches:
                work(positions)
        else:
            with ThreadPoolExecutor(jobs) as pool:
                try:
                    for _ in pool.map(work, batches):
                        pass
                finally:
                    self.stop.set()
        outcomes.holding = None if run.steady else np.cumsum(arrivals)
        outcomes.tallies = tallies if run.per_parameter else None
        return outcomes

    def empty_tallies(self) -> NDArray[np.int64]:
        return np.tile(empty_tally(len(self.run.domain.parameters)), (len(self.marks), 1))

    def _batches(self, jobs: int) -> Iterator[range]:
        """Stretches of positions, one for each core in turn.

        Each batch ends on a few slow learners and searches for its own traps, so there are few.
        They shrink toward the end, so that no core is left waiting.
        """
        total = len(self.members)
        if (targets := len(self.run.targets)) > LANES:
            total = -(-total // targets) * targets
        lanes = self.kernel.lanes
        most = max(BATCH_WORDS // self.kernel.binding.width, lanes)
        least = min(lanes, -(-total // jobs))
        first = 0
        while first < total:
            size = most if jobs == 1 else min(most, 3 * (total - first) // (4 * jobs))
            size = -(-size // lanes) * lanes if size > least else least
            for start in range(first, min(first + jobs * size, total), size):
                yield range(start, min(start + size, total))
            first += jobs * size

    def _numbers(self, positions: range) -> NDArray[np.int64]:
        """The learners at some positions. With many targets, those of one target go together."""
        offsets = np.arange(positions.start, positions.stop)
        if (targets := len(self.run.targets)) > LANES:
            seat, turn = np.divmod(offsets, -(-len(self.members) // targets))
            offsets = turn * targets + seat
            offsets = offsets[offsets < len(self.members)]
        return offsets + self.members.start


class Batch:
    """Some learners in one memory, from birth to the end. Those still learning lie in front."""

    def __init__(self, group: CompiledGroup, numbers: NDArray[np.int64]) -> None:
        self.group = group
        self.run = run = group.run
        self.kernel = group.kernel
        self.size = self.count = len(numbers)
        self.memory = self.kernel.memory(self.size)
        audiences, starts = run.pairs(numbers)
        for name, values in (("_number", numbers), ("_audience", audiences), ("grammar", starts)):
            self._write(name, values)
        self.arrivals = np.zeros(0 if run.steady else run.max_inputs + 1, dtype=np.int64)

    def _columns(self, first: int, width: int, count: int) -> NDArray[np.int64]:
        """Some columns of the first `count` learners, one row per column."""
        lanes = self.kernel.lanes
        blocks = self.memory[: -(-count // lanes), first : first + width, :lanes]
        return blocks.transpose(1, 0, 2).reshape(width, -1)[:, :count]

    def _read(self, name: str, count: int) -> NDArray[np.int64]:
        row: NDArray[np.int64] = self._columns(self.kernel.binding.fields[name].column, 1, count)[0]
        return row

    def _write(self, name: str, values: NDArray[Any]) -> None:
        lanes, column = self.kernel.lanes, self.kernel.binding.fields[name].column
        full, rest = divmod(len(values), lanes)
        self.memory[:full, column, :lanes] = values[: full * lanes].reshape(full, lanes)
        if rest:
            self.memory[full, column, :rest] = values[full * lanes :]

    def live(self, advance: Advance) -> None:
        group, cap = self.group, self.run.max_inputs
        going_on, ended = group.empty_tallies(), group.empty_tallies()
        own = {"_arrivals": self.arrivals, "_going_on": going_on.ravel(), "_ended": ended.ravel()}
        settings = self.kernel.settings(**own)
        pace = programs.Pace(1 if self.kernel.lanes == 1 else 8)
        age = pause = 0
        done = 0.0
        self.count = self.kernel(settings, self.memory, self.count, 0, BEGINNING)
        while age < cap and self.count and not group.stop.is_set():
            if age in group.periods and age > 0:
                settings = self.kernel.settings(**own, **group.periods[age])
            pause += group.pauses[pause] == age
            check = group.traps.next_check(age)
            with pace.step(min(group.pauses[pause], check) - age) as sentences:
                age += sentences
                self.count = self.kernel(settings, self.memory, self.count, age, MIDDLE)
            if age == check and group.traps.searching:
                self._search(age)
            progress = self.size - self.count * (1 - age / cap)
            advance(progress - done)
            done = progress
        self.kernel(settings, self.memory, self.size, age, END)
        advance(self.size - done)
        self.tallies = going_on + ended.cumsum(axis=0)

    def _search(self, age: int) -> None:
        status = self._read("_status", self.count).copy()
        learning = np.flatnonzero(status == UNFINISHED)
        if len(learning):
            rule = self._columns(0, self.kernel.binding.rule_width, self.count)
            suspects = np.vstack([self._read("_audience", self.count), rule]).T[learning]
            status[learning[self.group.traps.proved(suspects, age)]] = TRAPPED
            self._write("_status", status)

    def report(self, outcomes: Outcomes) -> None:
        places = self._read("_number", self.size) - self.group.members.start
        outcomes.status[places] = self._read("_status", self.size)
        outcomes.inputs[places] = self._read("_age", self.size)
        outcomes.grammar[places] = self._read("_held", self.size)
        if outcomes.first_arrival is not None:
            outcomes.first_arrival[places] = self._read("_first_arrival", self.size)
