"""A results folder that is being read. Nothing outside it ever is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from domain import InputError
from domain.inputs.files import Sources, full, typed_path
from scenarios.storage import commits
from scenarios.storage.folder import read_manifest
from scenarios.storage.record import COPIES, SCENARIO

PATIENCE = 10
"""The seconds to wait for a command that is putting its files in place."""


@dataclass(frozen=True)
class Origin:
    path: Path
    manifest: dict[str, Any]

    @classmethod
    def of(cls, folder: str | Path) -> "Origin":
        if commits.is_half_changed(path := typed_path(folder)):
            with commits.locked(path, PATIENCE):
                pass  # That completes the change.
        return cls(path, read_manifest(path))

    def file(self, name: str) -> Path:
        if not commits.is_inside(file := self.path / name, self.path):
            raise InputError(f"{file} leads out of its results folder, so it is not read.")
        return file

    def is_unchanged(self) -> bool:
        """Whether the folder still holds the results that it held at first."""

        def numbers(manifest: dict[str, Any]) -> dict[str, Any]:
            return {key: value for key, value in manifest.items() if key != "files"}

        return numbers(Origin.of(self.path).manifest) == numbers(self.manifest)

    def is_still(self, path: Path) -> bool:
        """Whether this is the folder at a path, with the same results."""
        return path.resolve() == self.path.resolve() and self.is_unchanged()

    def sources(self) -> Sources:
        """The copies that it holds, which have to be those that made its numbers."""
        sources = Sources()
        for name, saved in self.manifest["files"].items():
            if name == SCENARIO or name.startswith(f"{COPIES}/"):
                sources.note(file := full(self.file(name)), file)
                content = sources.files.get(file, b"")
                # Git may have changed the line ends, and nothing else.
                unix = content.replace(b"\r\n", b"\n")
                if saved not in map(commits.digest, (content, unix, unix.replace(b"\n", b"\r\n"))):
                    raise InputError(
                        f"{self.path / name} has been changed or removed since these results were "
                        "saved, so it is not what made them. Undo that, or run the scenario again."
                    )
        return sources
