"""The finished cells or shards in a results folder, from which interrupted work goes on."""

import re
from contextlib import suppress
from pathlib import Path

from population.notices import log
from scenarios.storage.commits import is_inside
from scenarios.storage.tables import PARTIAL, write_bytes

_NAME = re.compile(r"([0-9a-f]{16,24})-([\d-]+)\.(?:json|npz)")


class Pieces:
    """Each is kept under the key of all that decided its numbers, so a stale one is never found."""

    def __init__(self, folder: Path, kind: str) -> None:
        name, self._suffix = ("cells", "json") if kind == "sweep" else ("shards", "npz")
        self._place = folder / name
        self._usable = is_inside(self._place, folder)
        self._files: dict[str, dict[str, Path]] = {}
        self._wanted: set[str] = set()
        for file in self._place.glob("*") if self._usable else ():
            if match := _NAME.fullmatch(file.name):
                self._files.setdefault(match[1], {})[match[2]] = file

    @property
    def count(self) -> int:
        """The pieces that this work has kept or found."""
        return sum(len(self._files.get(key, ())) for key in self._wanted)

    def kept(self, key: str) -> dict[str, bytes]:
        self._wanted.add(key)
        found = {}
        for name, file in self._files.get(key, {}).items():
            with suppress(OSError):
                found[name] = file.read_bytes()
        return found

    def keep(self, key: str, name: str, content: bytes) -> None:
        """Failing to keep a piece does not end the work, which may still be printed."""
        if self._usable:
            try:
                self._place.mkdir(exist_ok=True)
                write_bytes(file := self._place / f"{key}-{name}.{self._suffix}", content)
                self._files.setdefault(key, {})[name] = file
            except OSError as error:
                self._usable = False
                log.warning("Cannot keep finished work in %s: %s.", self._place, error.strerror)

    def drop(self, but_the_wanted: bool = False) -> None:
        with suppress(OSError):
            for key in set(self._files) - (self._wanted if but_the_wanted else set()):
                for file in self._files.pop(key).values():
                    file.unlink()
            for torn in self._place.glob(f".*{PARTIAL}") if self._usable else ():
                torn.unlink()
            self._place.rmdir()
