"""A results folder: claiming it, and writing a report into it."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from domain import InputError
from domain.catalog import domain_files
from scenarios.scenario import ScenarioData
from scenarios.storage.figures import Drawing, check_formats, save_files
from scenarios.storage.references import FROM_PYTHON, as_text, with_paths
from scenarios.storage.scenario_files import FORMAT, check_format, scenario_toml
from scenarios.storage.tables import PARTIAL, write_bytes, writing_to

MANIFEST = "about.json"
SCENARIO = "scenario.toml"
CELLS = "cells"


def read_manifest(folder: Path) -> dict[str, Any]:
    """What a results folder says about itself."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        found = manifest["format"], manifest["triggerlab"]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} is not a results folder: no readable {MANIFEST}.") from None
    check_format(found[0], folder)
    return dict(manifest)


class Folder:
    """The folder for one scenario's results. Making this object claims it; nothing is simulated.

    A folder may be new, empty, or hold the same scenario's results. With `overwrite`, it may hold
    anything, and only files of the names that we write are replaced. A scenario without a seed
    takes that of an unfinished earlier attempt, so that it can be resumed.
    """

    def __init__(
        self, path: str | Path, scenario: ScenarioData, kind: str = "run", overwrite: bool = False
    ) -> None:
        self.path = Path(path).expanduser()
        self.kind = kind
        try:
            self._old = read_manifest(self.path)
        except InputError:
            self._old = {}
        resumable = not overwrite and (
            self._old.get("kind") == "sweep" or not self._old.get("done")
        )
        if scenario.seed is None and resumable and isinstance(self._old.get("seed"), int):
            scenario = scenario.replace(seed=self._old["seed"])
        self.scenario = scenario.seeded()
        self._files, self.fingerprint = _portable(self.scenario, kind)
        self.same = self.fingerprint is not None and self.fingerprint == self._old.get(
            "fingerprint"
        )
        with writing_to(self.path):
            if not (overwrite or self.same or _is_empty(self.path)):
                held = "the results of another scenario or seed" if self._old else "other files"
                raise InputError(
                    f"{self.path} already holds {held}. Choose another folder, or use --overwrite."
                )
            if self.same and not overwrite:
                self._refuse_edited_files()
            there = next(
                each for each in (self.path, *self.path.absolute().parents) if each.exists()
            )
            if not (there.is_dir() and os.access(there, os.W_OK)):
                raise InputError(f"Cannot write to {self.path}: {there} is no folder of yours.")
            self._written: dict[str, str] = dict(self._old.get("files", {}))

    def __str__(self) -> str:
        return str(self.path)

    @classmethod
    def beside_others(cls, path: Path, scenario: ScenarioData, kind: str) -> "Folder":
        """`path` if it can be claimed, or else the first of `path-2`, `path-3`, ... that can."""
        for number in count(1):
            candidate = path if number == 1 else path.with_name(f"{path.name}-{number}")
            try:
                return cls(candidate, scenario, kind)
            except InputError:
                if not candidate.exists():
                    raise
        raise AssertionError

    def _refuse_edited_files(self) -> None:
        for name, digest in self._old.get("files", {}).items():
            if digest and (self.path / name).is_file() and _digest(self.path / name) != digest:
                raise InputError(
                    f"{self.path / name} has been changed since it was saved. "
                    "Choose another folder, or use --overwrite."
                )

    def begin(self) -> None:
        """Record the scenario. From here on, the folder is known as this scenario's."""
        with writing_to(self.path):
            # Files that an earlier report wrote, and nobody has changed since, would be stale.
            for name, digest in self._written.items():
                file = self.path / name
                inside = file.resolve().is_relative_to(self.path.resolve())
                if (
                    name not in self._files
                    and inside
                    and file.is_file()
                    and _digest(file) == digest
                ):
                    file.unlink()
            self._written = {}
            self.path.mkdir(parents=True, exist_ok=True)
            self._write_manifest({"done": False})
            for name, content in self._files.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                write_bytes(self.path / name, content)

    def save(
        self,
        files: Mapping[str, bytes],
        figures: Mapping[str, Drawing],
        formats: Sequence[str],
        details: dict[str, Any],
    ) -> None:
        """Write a report's files and figures, and then the manifest with its details."""
        check_formats(formats)
        self.begin()
        save_files(self.path, files, figures, formats)
        names = [*self._files, *files, *(f"{name}.{kind}" for name in figures for kind in formats)]
        with writing_to(self.path):
            self._written = {name: _digest(self.path / name) for name in names}
            self._write_manifest({"done": True} | details)

    def _write_manifest(self, more: dict[str, Any]) -> None:
        manifest = {
            "format": FORMAT,
            "triggerlab": version("triggerlab"),
            "kind": self.kind,
            "seed": self.scenario.seed,
            "fingerprint": self.fingerprint,
            "files": self._written,
        }
        write_bytes(self.path / MANIFEST, json.dumps(manifest | more, indent=1).encode())


def _is_empty(path: Path) -> bool:
    return not path.exists() or all(file.name.endswith(PARTIAL) for file in path.iterdir())


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _portable(scenario: ScenarioData, kind: str) -> tuple[dict[str, bytes], str | None]:
    """The scenario file with copies of all that it names, and a fingerprint of them.

    A scenario with Python objects in it has no fingerprint: nothing says that they are unchanged.
    """
    files: dict[str, bytes] = {}

    def copied(path: Path) -> Path:
        try:
            together = {each.name: each.read_bytes() for each in domain_files(path)}
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        for place in (Path("files", str(number or "")) for number in count()):
            copies = {(place / name).as_posix(): content for name, content in together.items()}
            if all(files.get(name, content) == content for name, content in copies.items()):
                break
        files.update(copies)
        return place / path.name

    text = scenario_toml(with_paths(as_text(scenario), copied))
    files[SCENARIO] = text.encode()
    digests = [(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()]
    fingerprint = hashlib.sha256(repr((kind, digests)).encode()).hexdigest()
    return files, None if FROM_PYTHON in text else fingerprint
