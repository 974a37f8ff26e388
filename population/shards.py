"""One run in shards, which can be simulated anywhere, kept, and joined learner by learner."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple, Protocol
from zipfile import BadZipFile

import numpy as np

from population.engines.compiled.batches import LANES, CompiledGroup
from population.engines.programs import compiled_or
from population.executors import Progress, Workers
from population.executors.remote import Shared
from population.outcomes import Outcomes, tally_width
from population.run import Run

SECONDS = 4.0
"""About how long a shard takes, and so how much work an interruption can cost."""
WORTH_KEEPING = 0.2
"""A shard that took fewer seconds is not written down."""
GROWTH = 8
_BY_LEARNER = ("status", "inputs", "grammar", "first_arrival")


class Store(Protocol):
    """Where finished work is kept. Each piece has a name, under the key of all that decided it."""

    def kept(self, key: str) -> dict[str, bytes]: ...

    def keep(self, key: str, name: str, content: bytes) -> None: ...


class Ended(NamedTuple):
    """How the learners at some positions of a group ended, on which engine, and in what time."""

    outcomes: Outcomes
    engine: str
    seconds: float


@dataclass
class Share:
    """One group of a run, to be simulated a few positions at a time.

    With `following`, its trapped learners are followed on, for their parameters.
    """

    run: Run
    number: int
    engine: str
    following: bool = False
    _compiled: CompiledGroup | None = field(default=None, init=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compiled": None}

    def simulate(self, positions: range, cores: int, progress: Progress) -> Ended:
        group = self.run.groups[self.number]
        numbers = self.run.numbers_at(group, positions)

        def compiled() -> Ended:
            self._compiled = self._compiled or CompiledGroup(self.run, group, self.following)
            began = perf_counter()
            outcomes = self._compiled.simulate(
                cores, lambda done: progress(done / len(numbers)), positions
            )
            return Ended(outcomes, "compiled", perf_counter() - began)

        def on_mesa() -> Ended:
            from population.model import run_on_mesa

            began, only = perf_counter(), self.run.only_these(group, np.sort(numbers).tolist())
            (cohort,) = run_on_mesa(only, progress).cohorts
            if self.following:
                cohort.finish(self.run.max_inputs)
            return Ended(cohort.outcomes(), "mesa", perf_counter() - began)

        if self.engine == "mesa":
            return on_mesa()
        ended = compiled_or(on_mesa, compiled, f"{group.learner.name} runs on Mesa")
        self.engine = ended.engine  # What did not compile once is not tried, or told of, again.
        return ended


class Shard(NamedTuple):
    share: Shared
    positions: range

    def __call__(self, cores: int, progress: Progress) -> Ended:
        ended: Ended = self.share.content.simulate(self.positions, cores, progress)
        return ended


class Sharding:
    """Deals one group out in shards, which grow until each takes `SECONDS`, and joins them."""

    def __init__(self, share: Share, workers: Workers, store: Store | None, key: str) -> None:
        self._share, self._workers, self._store, self._key = share, workers, store, key
        run, self._group = share.run, share.run.groups[share.number]
        self._total = run.positions_of(self._group)
        self._least = 16 if share.engine == "mesa" else LANES * workers.cores
        self._size = self._least
        self._done: list[range] = []
        self.engines: set[str] = set()
        retires, marks = run.counting.retires(self._group.learner), run.marks(self._group.learner)
        self._whole = Outcomes.empty(len(self._group.members), retires)
        self._whole.weighted = run.rule(self._group.learner).weighted
        self._whole.holding = None if retires else np.zeros(run.max_inputs + 1, dtype=np.int64)
        if len(marks):
            self._whole.marks = marks
            self._whole.tallies = np.zeros((len(marks), tally_width(run)), dtype=object)

    def outcomes(self, progress: Progress) -> Outcomes:
        for name, content in (
            self._store.kept(self._key) if self._store is not None else {}
        ).items():
            positions = range(*map(int, name.split("-")))
            apart = all(positions.stop <= d.start or d.stop <= positions.start for d in self._done)
            if apart and (ended := _unpacked(content)):
                self._add(positions, ended)
                progress(self._part(positions))
        for positions, ended in self._workers.finishing(self._orders(), progress):
            self._add(positions, ended)
            if self._store is not None and ended.seconds >= WORTH_KEEPING:
                self._store.keep(self._key, f"{positions.start}-{positions.stop}", _packed(ended))
            growth = min(SECONDS / max(ended.seconds, 1e-9), GROWTH)
            wanted = int(len(positions) * growth)
            self._size = max(wanted, self._size if growth > 1 else self._least)
        return self._whole

    def _orders(self) -> Iterator[tuple[range, Shard, float]]:
        shared = Shared(self._share)
        done = sorted(self._done, key=lambda each: each.start)
        starts, stops = [0, *(d.stop for d in done)], [*(d.start for d in done), self._total]
        left = self._total - sum(map(len, done))
        for start, stop in zip(starts, stops, strict=True):
            while start < stop:
                # Toward the end they shrink, so that no worker is left waiting for another.
                slots = self._workers.slots()
                even = max(left // (2 * slots), min(self._least, -(-self._total // slots)))
                size = min(self._size, even if slots > 1 else left)
                size = size - size % self._least if size > self._least else size
                positions = range(start, min(start + size, stop))
                start, left = positions.stop, left - len(positions)
                if part := self._part(positions):
                    yield positions, Shard(shared, positions), part

    def _part(self, positions: range) -> float:
        return len(self._share.run.numbers_at(self._group, positions)) / len(self._group.members)

    def _add(self, positions: range, ended: Ended) -> None:
        whole, part = self._whole, ended.outcomes
        places = np.sort(self._share.run.numbers_at(self._group, positions))
        places -= self._group.members[0]
        for name in _BY_LEARNER:
            if getattr(whole, name) is not None:
                getattr(whole, name)[places] = getattr(part, name)
        if whole.holding is not None:
            whole.holding += part.holding  # type: ignore[arg-type]
        if whole.tallies is not None and part.tallies is not None:
            # A Mesa model ends once its learners have retired, and they stay as they are.
            whole.tallies += part.tallies.take(np.arange(len(whole.tallies)), axis=0, mode="clip")
        self._done.append(positions)
        self.engines.add(ended.engine)


def _packed(ended: Ended) -> bytes:
    names: Sequence[str] = (*_BY_LEARNER, "holding", "tallies")
    arrays = {name: each for name in names if (each := getattr(ended.outcomes, name)) is not None}
    if "tallies" in arrays:
        arrays["tallies"] = arrays["tallies"].astype(str)  # Whole numbers of any size.
    np.savez(file := io.BytesIO(), engine=ended.engine, **arrays)
    return file.getvalue()


def _unpacked(content: bytes) -> Ended | None:
    try:
        arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
        engine = str(arrays.pop("engine"))
        if "tallies" in arrays:
            arrays["tallies"] = np.frompyfunc(int, 1, 1)(arrays["tallies"])
        return Ended(Outcomes(**arrays), engine, 0.0)
    except (BadZipFile, EOFError, KeyError, OSError, TypeError, ValueError):
        return None
