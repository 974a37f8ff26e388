"""Changing a folder all at once or not at all, by one process at a time.

New files are first written to a hidden folder. Once its manifest is there too, the change is
decided, and whoever next comes to the folder completes it.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from domain import InputError
from scenarios.storage.tables import PARTIAL, write_bytes, writing_to

MANIFEST = "about.json"
LOCK, STAGE, OBSOLETE = ".lock", ".saving", ".obsolete.json"


class InUseError(InputError):
    """Another command has the folder."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a path stays in a folder, wherever its links lead."""
    return path.resolve().is_relative_to(folder.resolve())


def is_empty(folder: Path) -> bool:
    ours = (LOCK, STAGE)
    files = folder.iterdir() if folder.is_dir() else ()
    return all(file.name in ours or file.name.endswith(PARTIAL) for file in files)


@contextmanager
def locked(folder: Path, patience: float = 0) -> Iterator[None]:
    """Within this, the folder exists, and is ours alone. One made here goes if it stays empty."""
    from filelock import FileLock, Timeout

    made = [each for each in (folder, *folder.absolute().parents) if not each.exists()]
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / LOCK)
            lock.acquire(timeout=patience)
        except Timeout:
            raise InUseError(
                f"{folder} is in use by another command. Wait for it, or choose another folder."
            ) from None
    try:
        with writing_to(folder):
            _complete(folder)
        yield
    finally:
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()
        with suppress(OSError):
            for each in made:
                each.rmdir()


def is_half_changed(folder: Path) -> bool:
    return (folder / STAGE / MANIFEST).is_file()


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """The place for a locked folder's new files. Any that are not committed are dropped."""
    with writing_to(folder):
        (stage := folder / STAGE).mkdir()
        try:
            yield stage
        finally:
            if not is_half_changed(folder):
                shutil.rmtree(stage, ignore_errors=True)


def staged(stage: Path) -> dict[str, str]:
    """The digest of each new file, by name."""
    files = sorted(file for file in stage.rglob("*") if file.is_file())
    return {file.relative_to(stage).as_posix(): digest(file.read_bytes()) for file in files}


def commit(folder: Path, manifest: Mapping[str, Any], obsolete: Mapping[str, str]) -> None:
    """Put the staged files in place. `obsolete` ones go, if they still have these digests."""
    write_bytes(folder / STAGE / OBSOLETE, json.dumps(obsolete).encode())
    write_bytes(folder / STAGE / MANIFEST, json.dumps(manifest, indent=1).encode())
    _complete(folder)


def move_in(folder: Path) -> None:
    """Put the staged files in place, but for a manifest."""
    stage = folder / STAGE
    for file in [each for each in stage.rglob("*") if each.is_file()]:
        name = file.relative_to(stage)
        if str(name) not in (MANIFEST, OBSOLETE):
            if not (is_inside(file, folder) and is_inside((folder / name).parent, folder)):
                raise InputError(f"{folder / name} leads out of its folder.")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            file.replace(folder / name)


def _complete(folder: Path) -> None:
    if is_half_changed(folder):
        move_in(folder)
        for name, old in json.loads((folder / STAGE / OBSOLETE).read_bytes()).items():
            file = folder / name
            if is_inside(file, folder) and file.is_file() and digest(file.read_bytes()) == old:
                file.unlink()
        (folder / STAGE / MANIFEST).replace(folder / MANIFEST)
    shutil.rmtree(folder / STAGE, ignore_errors=True)
