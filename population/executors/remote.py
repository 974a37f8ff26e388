"""A job's journey to a worker and back. All that it needs goes with it, and no file's name."""

import io
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from logging.handlers import BufferingHandler
from threading import Lock
from types import ModuleType
from typing import Any, Protocol

from domain import Domain, InputError, load_domain
from domain.catalog import is_built_in
from domain.inputs.scripts import users_modules
from domain.inputs.user_errors import own_lines_only
from population.identity import code_digest
from population.notices import logging_to

Progress = Callable[[float], None]
"""Told now and then, from any thread, what further fraction of the work has been done."""
Parcel = tuple[str, bytes]
"""Something that several jobs need, pickled, under its digest."""
KEPT_PARCELS = 4


class Job(Protocol):
    """Work for some cores. It has to end when `progress` raises."""

    def __call__(self, cores: int, progress: Progress) -> Any: ...


class Shared:
    """Stands for something large in several jobs, which a worker unpacks only once."""

    def __init__(self, content: Any) -> None:
        self.content = content


class Packer:
    """Pickles jobs. A domain, or anything `Shared`, goes in a parcel of its own."""

    def __init__(self) -> None:
        self._packed: dict[int, tuple[object, list[Parcel]]] = {}
        self._modules = [sys.modules[name] for name in users_modules()]

    def pack(self, thing: object) -> tuple[bytes, list[Parcel]]:
        """The pickle, and the parcels that it needs, in the order in which to unpack them."""
        import cloudpickle

        parcels: dict[str, bytes] = {}

        def parcel_of(part: object) -> Any:
            if isinstance(part, Domain) and is_built_in(part):
                return "domain", part.name
            if part is thing or not isinstance(part, Domain | Shared):
                return None
            if id(part) not in self._packed:
                content, inner = self.pack(part)
                while len(self._packed) >= 2 * KEPT_PARCELS:
                    del self._packed[next(iter(self._packed))]
                self._packed[id(part)] = part, [*inner, (sha256(content).hexdigest(), content)]
            parcels.update(needed := self._packed[id(part)][1])
            return "parcel", needed[-1][0]

        class Pickler(cloudpickle.Pickler):
            persistent_id = staticmethod(parcel_of)

        try:
            with _by_value(self._modules):
                Pickler(file := io.BytesIO()).dump(thing)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"Something in your Python cannot be sent to a worker: {error}. "
                "Run it on this machine, with --jobs 1."
            ) from None
        return file.getvalue(), list(parcels.items())


@contextmanager
def _by_value(modules: list[ModuleType]) -> Iterator[None]:
    """Within this, users' modules are sent as code. A worker's module of that name may differ."""
    import cloudpickle

    known = cloudpickle.list_registry_pickle_by_value()
    new = {m for m in modules if m.__name__ not in known and sys.modules.get(m.__name__) is m}
    for module in new:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in new:
            cloudpickle.unregister_pickle_by_value(module)


def entry() -> Callable[..., Any]:
    """What a worker is sent to call. It travels as code, since the worker's own may be older."""
    ours = code_digest()

    def call(*arguments: Any) -> Any:
        try:
            from population import identity

            same = identity.code_digest() == ours
        except (ImportError, AttributeError):
            same = False
        if not same:
            return None
        from population.executors import remote

        return remote.work(*arguments)

    return call


_unpacked: dict[str, Any] = {}
_lock = Lock()


def _loads(content: bytes, parcels: dict[str, bytes]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, reference: tuple[str, str]) -> Any:
            kind, name = reference
            if kind == "domain":
                return load_domain(name)
            _unpacked[name] = _unpacked.pop(name, None) or _loads(parcels[name], parcels)
            while len(_unpacked) > KEPT_PARCELS:
                del _unpacked[next(iter(_unpacked))]
            return _unpacked[name]

    return Unpickler(io.BytesIO(content)).load()


def work(content: bytes, cores: int, on_dask: bool, *parcels: Parcel) -> Any:
    """In a worker: what the job gives, and what was logged meanwhile, which nobody reads here."""
    notices = BufferingHandler(capacity=1000)
    with logging_to(notices), own_lines_only():
        try:
            with _lock:
                job = _loads(content, dict(parcels))
        except (ImportError, AttributeError) as error:
            raise InputError(f"A worker lacks something that your Python uses: {error}.") from None
        found = job(cores, _while_wanted() if on_dask else lambda _: None)
    return found, [(each.levelno, each.getMessage()) for each in notices.buffer]


def _while_wanted() -> Progress:
    """Dask cannot interrupt a task, so the task looks whether its client has given it up."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def progress(_: float) -> None:
        if task.state == "cancelled":
            raise InputError("The work was stopped.")

    return progress
