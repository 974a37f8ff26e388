"""The places where jobs are done. Each stops its work when it is left, however that comes about."""

import os
import warnings
from collections.abc import Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from threading import Thread
from time import monotonic, sleep
from typing import Any, TypeVar

from domain import InputError
from domain.inputs.options import Option
from population.executors.remote import Job, Packer, Parcel, Progress, entry
from population.notices import log

K = TypeVar("K", bound=Hashable)
Order = tuple[K, Job, float]
"""A job, under its name, with its share of all the work."""
WORKER_WAIT = "TRIGGERLAB_WORKER_WAIT"
"""The variable with the seconds to wait for a cluster that has no workers."""


class Workers:
    """This process alone, which gives each job in turn all the `cores`."""

    is_elsewhere = False

    def __init__(self, cores: int) -> None:
        self.cores = cores

    def slots(self) -> int:
        """The jobs that can be done at once."""
        return 1

    def finishing(self, orders: Iterable[Order[K]], progress: Progress) -> Iterator[tuple[K, Any]]:
        """What each job gives, under its name, as it ends. An order is taken only when needed."""
        for name, job, share in orders:
            yield name, job(self.cores, lambda part, share=share: progress(part * share))  # type: ignore[misc]


class _Elsewhere(Workers):
    is_elsewhere, on_dask = True, False
    ahead = 2
    """Jobs handed out for each slot, so that none stands idle."""

    def __init__(self, executor: Executor, cores: int, slots: int = 1) -> None:
        super().__init__(cores)
        self._executor, self._slots = executor, slots
        self._packer, self._entry = Packer(), entry()
        self._told: set[str] = set()

    def slots(self) -> int:
        return self._slots

    def finishing(self, orders: Iterable[Order[K]], progress: Progress) -> Iterator[tuple[K, Any]]:
        orders, out = iter(orders), dict[Future[Any], tuple[K, float]]()
        while True:
            while len(out) < self.ahead * self.slots() and (order := next(orders, None)):
                content, parcels = self._packer.pack(order[1])
                with self._explained():
                    sent = content, self.cores, self.on_dask, *map(self._sent, parcels)
                    out[self._executor.submit(self._entry, *sent)] = order[0], order[2]
            if not out:
                return
            done = wait(out, timeout=0.5, return_when=FIRST_COMPLETED).done
            for future in sorted(done, key=lambda f: f.cancelled() or f.exception() is not None):
                name, share = out.pop(future)
                yield name, self._result(future)
                progress(share)
            with self._explained():
                self._check()

    def _result(self, future: Future[Any]) -> Any:
        with self._explained():
            answer = future.result()
        if answer is None:
            raise InputError(
                "A worker has other triggerlab code than this, or none, and could give other "
                "numbers. Install the same release on the workers, and restart them."
            )
        for level, notice in answer[1]:
            if notice not in self._told:
                self._told.add(notice)
                log.log(level, "%s", notice)
        return answer[0]

    def _sent(self, parcel: Parcel) -> Any:
        return parcel

    def _check(self) -> None:
        """Raise an `InputError` if the jobs will never be done."""

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BrokenProcessPool:
            raise InputError(
                "A worker process was killed, perhaps for lack of memory. Fewer --jobs take less."
            ) from None


class _Cluster(_Elsewhere):
    on_dask = True

    def __init__(self, client: Any, address: str) -> None:
        super().__init__(client.get_executor(pure=False), cores=1)
        self._client, self._address = client, address
        self._parcels: dict[str, Any] = {}
        self._patience = Option(0.0, at_least=0).check(WORKER_WAIT, os.environ.get(WORKER_WAIT, 20))
        self._asked, self._manned = -1.0, monotonic()
        with self._explained():
            self._check()

    def _sent(self, parcel: Parcel) -> Any:
        """As a task, which the scheduler can run again if the workers that held it are lost."""
        name, content = parcel
        if name not in self._parcels:
            self._parcels = dict(list(self._parcels.items())[-8:])
            with warnings.catch_warnings():  # It is sent only once, which Dask cannot know.
                warnings.filterwarnings("ignore", "Sending large graph")
                self._parcels[name] = self._client.submit(tuple, [name, content], pure=False)
        return self._parcels[name]

    def _check(self) -> None:
        if monotonic() < self._asked + 1:
            return
        if self._client.status != "running":
            raise CancelledError
        try:
            threads, self._asked = sum(self._client.nthreads().values()), monotonic()
        except OSError:
            raise CancelledError from None
        self._slots, lack = max(threads, 1), f"The Dask scheduler at {self._address} has no workers"
        if threads:
            self._manned = self._asked
        elif self._asked > self._manned + self._patience:
            raise InputError(f"{lack}. Start some, or set {WORKER_WAIT} to the seconds to wait.")
        elif lack not in self._told:
            self._told.add(lack)
            log.warning("%s. Waiting up to %g seconds for one.", lack, self._patience)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        try:
            yield
        except KilledWorker:
            raise InputError(
                "Several workers died on one job, perhaps for lack of memory."
            ) from None
        except (Exception, CancelledError) as error:
            gone = (
                isinstance(error, CancelledError | CommClosedError)
                or self._client.status != "running"
            )
            if isinstance(error, InputError) or not gone:
                raise
            raise InputError(f"The Dask cluster at {self._address} has closed.") from None


@contextmanager
def workers(cores: int, scheduler: str | None = None, processes: int = 1) -> Iterator[Workers]:
    """The Dask cluster at `scheduler`; or else this machine's `cores`, in so many `processes`."""
    if scheduler:
        with _dask_client(scheduler) as client:
            yield _Cluster(client, scheduler)
    elif processes > 1:
        import loky

        pool = loky.ProcessPoolExecutor(processes, initializer=_serve, initargs=(os.getpid(),))
        try:
            yield _Elsewhere(pool, max(cores // processes, 1), processes)
        finally:
            pool.shutdown(kill_workers=True)
    else:
        yield Workers(cores)


def _serve(parent: int) -> None:
    """Ready a worker process, which lives no longer than its parent, and leaves Ctrl-C to it."""
    import signal

    import psutil
    from loky import process_executor

    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                sleep(0.2)
        os._exit(1)

    # Loky takes the memory that the compiler holds for a leak, and would restart the worker.
    process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


@contextmanager
def _dask_client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In triggerlab\'s folder, run: pip install ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        yield client
    finally:
        with suppress(OSError, CancelledError):
            client.close(timeout=3)
