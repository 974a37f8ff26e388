"""A results folder: claiming it, and writing a report into it."""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from domain import InputError
from domain.inputs.files import Sources, sources_in_use, typed_path
from population.notices import log
from scenarios.scenario import ScenarioData
from scenarios.storage import commits
from scenarios.storage.commits import MANIFEST, digest
from scenarios.storage.figures import Drawing, check_formats, save_files
from scenarios.storage.pieces import Pieces
from scenarios.storage.record import COPIES, SCENARIO, Record, record_of
from scenarios.storage.scenario_files import FORMAT, check_format
from scenarios.storage.tables import write_bytes, writing_to

ATTEMPT = "unfinished.json"
"""Beside finished results, says what has been begun that is to take their place."""
SUMMARY = "summary.csv"
WAY_OUT = "Choose another folder, or use --overwrite."


class TakenError(InputError):
    """The folder holds something that is not this scenario's to replace."""


def read_manifest(folder: Path, name: str = MANIFEST) -> dict[str, Any]:
    """What a results folder says about itself."""
    try:
        if not commits.is_inside(folder / name, folder):
            raise ValueError
        manifest = json.loads((folder / name).read_bytes())
        found = manifest["format"], manifest["triggerlab"], dict(manifest["files"])
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} is not a results folder: no readable {name}.") from None
    check_format(found[0], folder)
    return dict(manifest)


def _any_manifest(folder: Path, name: str = MANIFEST) -> dict[str, Any]:
    with suppress(InputError):
        return read_manifest(folder, name)
    return {}


@contextmanager
def claimed(
    path: str | Path,
    scenario: ScenarioData,
    kind: str = "run",
    overwrite: bool = False,
    sources: Sources | None = None,
    within: Path | None = None,
) -> Iterator["Folder"]:
    """Within this, a folder is this scenario's alone. The arguments are those of `Folder`."""
    with commits.locked(path := typed_path(path)):
        folder = Folder(path, scenario, kind, overwrite, sources, within)
        try:
            yield folder
        except BaseException as error:
            if folder.pieces.count and not (folder.saved or isinstance(error, TakenError)):
                log.warning("What has finished is kept in %s. The same command goes on.", path)
            elif isinstance(error, InputError):
                folder.give_up()
            raise


@contextmanager
def claimed_beside_others(
    path: Path, scenario: ScenarioData, kind: str, sources: Sources | None = None
) -> Iterator["Folder"]:
    """`path` if it can be claimed, or else the first of `path-2`, `path-3`, ... that can."""
    with ExitStack() as stack:
        for number in count(1):
            candidate = path if number == 1 else path.with_name(f"{path.name}-{number}")
            if not candidate.is_file():
                with suppress(TakenError, commits.InUseError):
                    folder = stack.enter_context(claimed(candidate, scenario, kind, False, sources))
                    break
        folder.instead = lambda: claimed_beside_others(path, folder.scenario, kind, folder.sources)
        yield folder


class Folder:
    """The locked folder for one scenario's results. Earlier results stay until new ones are whole.

    It may be empty, or hold the same scenario's results. With `overwrite`, it may hold anything,
    and only files of the names that we write are replaced. A scenario without a seed takes that of
    an unfinished attempt at it, so that it can be resumed. `sources` and `within` are as for
    `record_of`.
    """

    def __init__(
        self,
        path: Path,
        scenario: ScenarioData,
        kind: str,
        overwrite: bool,
        sources: Sources | None,
        within: Path | None,
    ) -> None:
        self.path, self.kind, self.saved = path, kind, False
        self.instead: Callable[[], AbstractContextManager[Folder]] | None = None
        """Claims another folder, where the user has not named this one."""
        self._overwrite, self._within = overwrite, within
        self.sources = sources or sources_in_use() or Sources()
        self._old = _any_manifest(path)
        attempt = _any_manifest(path, ATTEMPT) if self._old.get("done") else self._old
        earlier = attempt or (self._old if kind == "sweep" and not overwrite else {})
        self.scenario = scenario
        if scenario.seed is None and type(earlier.get("seed")) is int:
            self.scenario = scenario.replace(seed=earlier["seed"])
        if not (earlier and self._record().fingerprint == earlier.get("fingerprint")):
            self.scenario, attempt = scenario.seeded(), {}
        self._resuming = bool(attempt)
        self.pieces = Pieces(path, kind)
        with writing_to(path):
            self._unused = commits.is_empty(path)
            self._refuse_to_replace(self._record())

    def __str__(self) -> str:
        return str(self.path)

    def _record(self) -> Record:
        """It grows as users' code opens files."""
        return record_of(self.scenario, self.kind, self.sources, self._within)

    def _refuse_to_replace(self, record: Record) -> None:
        if self._overwrite or self._unused:
            return
        kept = self._old.get("files", {})
        edited = [n for n, each in record.files.items() if kept.get(n) not in (None, digest(each))]
        known = record.certain or not self._old.get("done")
        if edited or not known or record.fingerprint != self._old.get("fingerprint"):
            held = "the results of another scenario or seed" if self._old else "other files"
            held += f" ({edited[0]} differs)" if edited and SCENARIO not in edited else ""
            raise TakenError(f"{self.path} already holds {held}. {WAY_OUT}")
        for name, old in self._old["files"].items():
            file = self.path / name
            inside = commits.is_inside(file, self.path) and file.is_file()
            if inside and digest(file.read_bytes()) != old:
                raise TakenError(f"{file} has been changed since it was saved. {WAY_OUT}")

    def begin(self) -> None:
        """Say what is under way, so that the same command can go on with it."""
        with writing_to(self.path):
            self._refuse_to_replace(record := self._record())
            if self._overwrite and not self._resuming:
                self.pieces.drop()
            if self._old.get("done"):
                attempt = self._manifest(record, {}) | {"done": False}
                write_bytes(self.path / ATTEMPT, json.dumps(attempt).encode())
            else:
                self._write(record, {}, {}, (), {"done": False})

    def give_up(self) -> None:
        """Undo `begin` in a folder that was empty, so that a mended command can have it."""
        if self._unused and self._old and not self._old["done"]:
            with suppress(OSError):
                shutil.rmtree(self.path / COPIES, ignore_errors=True)
                for name in (SCENARIO, MANIFEST):
                    (self.path / name).unlink()

    def save(
        self,
        files: Mapping[str, bytes],
        figures: Mapping[str, Drawing],
        formats: Sequence[str],
        details: dict[str, Any],
    ) -> None:
        """Write a report's files and figures, and the manifest with its details."""
        check_formats(formats)
        earlier = self._old.get("files", {}).get(SUMMARY)
        if earlier not in (None, digest(files[SUMMARY])) and not self._overwrite:
            # Something that it cannot keep track of has changed, or triggerlab itself.
            if self.instead is None:
                raise TakenError(f"{self.path} holds other numbers for this scenario. {WAY_OUT}")
            (self.path / ATTEMPT).unlink(missing_ok=True)
            self.pieces.drop()
            with self.instead() as other:
                self.path = other.path
                return other.save(files, figures, formats, details)
        with writing_to(self.path):
            self._refuse_to_replace(record := self._record())
            self._write(record, files, figures, formats, {"done": True} | details)
            self.saved = True
            (self.path / ATTEMPT).unlink(missing_ok=True)
        self.pieces.drop(but_the_wanted=self.kind == "sweep")
        if record.not_copied:
            names = ", ".join(map(str, record.not_copied[:5]))
            log.warning("%s has no copy of %s, which it may need to run again.", self.path, names)

    def _write(
        self,
        record: Record,
        files: Mapping[str, bytes],
        figures: Mapping[str, Drawing],
        formats: Sequence[str],
        more: dict[str, Any],
    ) -> None:
        with commits.staging(self.path) as stage:
            save_files(stage, record.files | dict(files), figures, formats)
            new, old = commits.staged(stage), dict(self._old.get("files", {}))
            if not self._overwrite:
                _refuse_taken(self.path, {k: v for k, v in new.items() if k not in old})
            # Figures of the very same numbers, in other formats, are as true as before.
            same = all(old.get(name) == new.get(name) for name in (*record.files, SUMMARY))
            kept = old if same else {}
            obsolete = {name: old[name] for name in old.keys() - new.keys() - kept.keys()}
            self._old = self._manifest(record, kept | new) | more
            commits.commit(self.path, self._old, obsolete)

    def _manifest(self, record: Record, files: dict[str, str]) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "triggerlab": version("triggerlab"),
            "kind": self.kind,
            "seed": self.scenario.seed,
            "fingerprint": record.fingerprint,
            "files": files,
        }


def _refuse_taken(folder: Path, new: Mapping[str, str]) -> None:
    for name, content in new.items():
        if (folder / name).exists() and digest((folder / name).read_bytes()) != content:
            raise TakenError(f"{folder} already holds {name}. {WAY_OUT}")


def add_files(
    folder: Path,
    files: Mapping[str, bytes],
    figures: Mapping[str, Drawing],
    formats: Sequence[str],
    overwrite: bool,
    to_results: bool = False,
) -> None:
    """Put files beside those of a folder. None takes the place of another, unless `overwrite`.

    With `to_results`, they belong to the results that are there, whose manifest then lists them.
    """
    check_formats(formats)
    with commits.locked(folder), commits.staging(folder) as stage:
        save_files(stage, files, figures, formats)
        new, manifest = commits.staged(stage), _any_manifest(folder)
        if not overwrite:  # Drawing a figure of the same results again replaces nothing.
            _refuse_taken(folder, new if to_results else dict.fromkeys(new, ""))
        if to_results and manifest:
            commits.commit(folder, manifest | {"files": manifest["files"] | new}, {})
        elif taken := sorted(new.keys() & manifest.get("files", {}).keys()):
            raise TakenError(
                f"{folder / taken[0]} is part of other results. Choose another folder."
            )
        else:
            commits.move_in(folder)
