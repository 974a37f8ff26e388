"""Arrays that take a while to work out, kept in the user's cache folder."""

import logging
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

T = TypeVar("T")
Arrays = Mapping[str, NDArray[Any]]
log = logging.getLogger("triggerlab")

_DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)
"""What reading a file with the wrong bytes in it can raise."""


def cache_folder() -> Path:
    """`TRIGGERLAB_CACHE`, or else the folder that the system has for the user's caches."""
    moved = os.environ.get("TRIGGERLAB_CACHE")
    return Path(moved).expanduser() if moved else user_cache_path("triggerlab", appauthor=False)


def digest_of(sources: Iterable[Path]) -> str:
    """A key that changes whenever one of these files does."""
    return sha256(b"\0".join(source.read_bytes() for source in sources)).hexdigest()[:16]


def cached(
    name: str, key: str, build: Callable[[], Arrays], use: Callable[[Arrays], T], notice: str
) -> T:
    """`use(build())`, with the arrays read from the cache if it has them under this key.

    `notice` is logged before a first build.
    """
    path = cache_folder() / f"{name}-{key}.npz"
    try:
        return use(_read(path))
    except (FileNotFoundError, NotADirectoryError):
        if notice:
            log.info("%s", notice)
    except _DAMAGE:
        log.warning("The cached copy of %s, %s, is damaged. Building it again.", name, path)
    arrays = build()
    try:
        _write(path, arrays)
    except OSError as error:
        log.warning(
            "Cannot keep %s in %s: %s. Set TRIGGERLAB_CACHE to a folder that can be written to.",
            *(name, path.parent, error.strerror),
        )
    return use(arrays)


def _read(path: Path) -> Arrays:
    with ZipFile(path) as archive:
        # NumPy reads only as far as an array's header says, which may stop short of the checksum.
        if archive.testzip():
            raise BadZipFile
        return {
            member.removesuffix(".npy"): np.load(archive.open(member), allow_pickle=False)
            for member in archive.namelist()
        }


def _write(path: Path, arrays: Arrays) -> None:
    """Each process writes a file of its own and then renames it, so no reader meets half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def with_progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    """The items, with a bar on standard error if that is a terminal."""
    from rich.console import Console
    from rich.progress import track

    if sys.stderr.isatty():
        return iter(track(items, description, total, console=Console(stderr=True), transient=True))
    return iter(items)
