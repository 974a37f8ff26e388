"""Dealing a group's learners out in batches, and taking each batch through the compiled loop."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from typing import Any

import numpy as np
from numpy.typing import NDArray

from population.engines import programs
from population.engines.compiled.loop import BEGINNING, END, MIDDLE, Lane, TwoPhaseLane
from population.engines.judge import judge_of
from population.engines.kernels.kernel import Kernel, stoppable_threads
from population.engines.kernels.signals import NotCompilable
from population.engines.reach import Reach
from population.engines.search.traps import Traps
from population.learners import Variational
from population.learners.binding import CHANCE, Binding
from population.outcomes import Outcomes, tally_width
from population.run import Group, Run
from population.speech.plan import Period
from population.speech.sampling import Lottery
from population.success import TRAPPED, UNFINISHED, only_targets_succeed

LANES = 256
WIDE = 128
"""A rule with more words of state than this gains nothing from blocks, and runs one by one."""
BATCH_WORDS = 1 << 19

Advance = Callable[[float], None]
"""Told of progress, in learners' worth of work."""


def lane_of(run: Run, reach: Reach, judge: Binding) -> Binding:
    """The engine's loop, holding a rule."""
    rule = reach.rule

    def inherits(*names: str) -> bool:
        own = rule.attributes | rule.inherited
        return all(own.get(name) is getattr(Variational, name) for name in names)

    wide = rule.width > WIDE
    two_phase = inherits("listen", "legal_proposal", "legal", "parses") and not wide
    lockstep = not two_phase or (judge.constants["all_legal"] and inherits("propose", "sample"))
    # Columns a power of two apart would compete for the same lines of the cache.
    lanes, stride = (1, 1) if wide else (LANES, LANES + 8)
    retires, draws = run.counting.retires(rule.learner), run.tallies_use(rule.learner)
    if draws and not (reach.speaks_freely or reach.obstacle):
        raise NotCompilable("its adult_grammar() changes its state")
    only_counting = lockstep and not retires
    shared = {
        "retires": retires,
        "only_counting": only_counting
        and only_targets_succeed(run.domain, run.targets.tolist(), run.success),
        "draws_grammars": draws,
        "seed": run.seed,
        "adult_age": run.max_inputs if run.grows_up else -1,
        "marks": np.append(run.marks(rule.learner), run.max_inputs + 1),
        "cut": run.speech.tables.cut,
        "items": run.speech.tables.items,
        **dict.fromkeys(("arrivals", "going_on", "ended"), np.zeros(0, dtype=np.int64)),
        **_period_tables(run, run.speech.periods[0]),
    }
    parts = {"child": rule, "chance": rule.parts[CHANCE], "judge": judge}
    lane = Binding(TwoPhaseLane if two_phase else Lane, {}, shared, parts)
    words = stride * sum(each.width for each in (lane, *parts.values()))
    lane.constants = {"lanes": lanes, "stride": stride, "block_words": words, "lockstep": lockstep}
    lane.constants["tested"] = reach.tested
    return lane


def _period_tables(run: Run, period: Period) -> dict[str, Any]:
    start, rows = run.speech.tables.start, period.rows.ravel()
    return {
        "voices": len(period.voices),
        "voice_cuts": np.array(Lottery(period.shares).cuts, dtype=np.int64),
        "first_slot": start[rows],
        "slot_count": start[rows + 1] - start[rows],
    }


class CompiledGroup:
    """One group of a run, compiled and ready. Raises `NotCompilable` if the rule needs Python."""

    def __init__(self, run: Run, group: Group, only_traps_at_rest: bool = False) -> None:
        self.run = run
        self.group = group
        self.rule = run.rule(group.learner)
        reach, judge = Reach(self.rule), judge_of(run, self.rule)
        lane = lane_of(run, reach, judge)
        self.kernel = Kernel(lane, reach)
        self.traps = Traps(run, reach, judge, programs.compiled, only_traps_at_rest)
        placed = self.kernel.layout.placed
        self.first_of_rule = placed[self.rule].kept.start
        self.columns = placed[lane].columns | {"grammar": placed[self.rule].columns["grammar"]}
        self.periods = {each.after: _period_tables(run, each) for each in run.speech.periods}
        self.marks = run.marks(group.learner)
        self.retires = run.counting.retires(group.learner)
        # Learners that are out of step have to meet at a mark, to be counted there.
        meetings = [] if lane.constants["lockstep"] else self.marks.tolist()
        self.pauses = sorted({run.max_inputs, *meetings, *self.periods})

    def simulate(self, jobs: int, advance: Advance, stretch: range | None = None) -> Outcomes:
        """How all its learners end, or those at a `stretch` of positions, in order of number."""
        run, stop, members = self.run, threading.Event(), self.group.members
        chosen = None if stretch is None else np.sort(run.numbers_at(self.group, stretch))
        outcomes = Outcomes.empty(len(members if chosen is None else chosen), self.retires)
        outcomes.weighted = self.rule.weighted
        arrivals = self.empty_arrivals()
        tallies = self.empty_tallies().astype(object)
        lock = threading.Lock()

        def work(positions: range) -> None:
            if not stop.is_set() and len(numbers := run.numbers_at(self.group, positions)):
                batch = Batch(self, numbers)
                batch.live(advance, stop)
                ended = batch.numbers()
                places = ended - members[0] if chosen is None else chosen.searchsorted(ended)
                batch.report(outcomes, places)
                with lock:
                    np.add(arrivals, batch.arrivals, out=arrivals)
                    np.add(tallies, batch.tallies, out=tallies)

        batches = list(self._batches(jobs, stretch or range(run.positions_of(self.group))))
        if (jobs == 1 or len(batches) == 1) and not self.kernel.may_be_endless:
            for positions in batches:
                work(positions)
        else:
            with stoppable_threads(jobs) as pool:
                try:
                    for finished in as_completed([pool.submit(work, each) for each in batches]):
                        finished.result()
                finally:
                    stop.set()
        outcomes.holding = None if self.retires else np.cumsum(arrivals)
        if len(self.marks):
            outcomes.marks, outcomes.tallies = self.marks, tallies
        return outcomes

    def empty_tallies(self) -> NDArray[np.int64]:
        return np.zeros((len(self.marks), tally_width(self.run)), dtype=np.int64)

    def empty_arrivals(self) -> NDArray[np.int64]:
        return np.zeros(0 if self.retires else self.run.max_inputs + 1, dtype=np.int64)

    def _batches(self, jobs: int, stretch: range) -> Iterator[range]:
        """Stretches of positions, one for each core in turn.

        Each batch ends on a few slow learners and searches for its own traps, so there are few.
        They shrink toward the end, so that no core is left waiting.
        """
        total = len(stretch)
        lanes = self.kernel.layout.lanes
        most = max(BATCH_WORDS // self.kernel.layout.width, lanes)
        least = min(lanes, -(-total // jobs))
        first = 0
        while first < total:
            size = most if jobs == 1 else min(most, 3 * (total - first) // (4 * jobs))
            size = -(-size // lanes) * lanes if size > least else least
            for start in range(first, min(first + jobs * size, total), size):
                yield stretch[start : start + size]
            first += jobs * size


class Batch:
    """Some learners in one memory, from birth to the end. Those still learning lie in front."""

    def __init__(self, group: CompiledGroup, numbers: NDArray[np.int64]) -> None:
        self.group = group
        self.run = run = group.run
        self.kernel = group.kernel
        self.size = self.count = len(numbers)
        self.memory = self.kernel.memory(self.size)
        target_numbers, starts = run.pairs(numbers, group.rule.learner.has_start)
        for name, values in (
            ("number", numbers),
            ("target_number", target_numbers),
            ("grammar", starts),
        ):
            self._write(name, values)
        self.arrivals = group.empty_arrivals()

    def _columns(self, first: int, width: int, count: int) -> NDArray[np.int64]:
        """Some columns of the first `count` learners, one row per column."""
        lanes = self.kernel.layout.lanes
        blocks = self.memory[: -(-count // lanes), first : first + width, :lanes]
        return blocks.transpose(1, 0, 2).reshape(width, -1)[:, :count]

    def _read(self, name: str, count: int) -> NDArray[np.int64]:
        row: NDArray[np.int64] = self._columns(self.group.columns[name], 1, count)[0]
        return row

    def _write(self, name: str, values: NDArray[Any]) -> None:
        lanes, column = self.kernel.layout.lanes, self.group.columns[name]
        full, rest = divmod(len(values), lanes)
        self.memory[:full, column, :lanes] = values[: full * lanes].reshape(full, lanes)
        if rest:
            self.memory[full, column, :rest] = values[full * lanes :]

    def live(self, advance: Advance, stop: threading.Event) -> None:
        group, cap = self.group, self.run.max_inputs
        going_on, ended = group.empty_tallies(), group.empty_tallies()
        own = {"arrivals": self.arrivals, "going_on": going_on.ravel(), "ended": ended.ravel()}
        shared = self.kernel.shared(**own)
        pace = programs.Pace(1 if self.kernel.layout.lanes == 1 else 8)
        age = pause = 0
        done = 0.0
        self.count = self.kernel(shared, self.memory, self.count, 0, BEGINNING)
        while age < cap and self.count and not stop.is_set():
            if age in group.periods and age > 0:
                shared = self.kernel.shared(**own, **group.periods[age])
            pause += group.pauses[pause] == age
            check = group.traps.next_check(age)
            with pace.step(min(group.pauses[pause], check) - age) as sentences:
                age += sentences
                self.count = self.kernel(shared, self.memory, self.count, age, MIDDLE)
            if age == check and group.traps.searching:
                self._search(age)
            progress = self.size - self.count * (1 - age / cap)
            advance(progress - done)
            done = progress
        self.kernel(shared, self.memory, self.size, age, END)
        advance(self.size - done)
        self.tallies = going_on + ended.astype(object).cumsum(axis=0)  # No sum can overflow.

    def _search(self, age: int) -> None:
        status = self._read("status", self.count).copy()
        learning = np.flatnonzero(status == UNFINISHED)
        if len(learning):
            rule = self._columns(self.group.first_of_rule, self.group.rule.width, self.count)
            suspects = np.vstack([self._read("target_number", self.count), rule]).T[learning]
            status[learning[self.group.traps.proved(suspects, age)]] = TRAPPED
            self._write("status", status)

    def numbers(self) -> NDArray[np.int64]:
        """Its learners, in the order in which they now lie."""
        return self._read("number", self.size)

    def report(self, outcomes: Outcomes, places: NDArray[np.int64]) -> None:
        outcomes.status[places] = self._read("status", self.size)
        outcomes.inputs[places] = self._read("age", self.size)
        outcomes.grammar[places] = self._read("held", self.size)
        if outcomes.first_arrival is not None:
            outcomes.first_arrival[places] = self._read("first_arrival", self.size)
