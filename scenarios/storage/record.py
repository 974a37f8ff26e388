"""A scenario as its results folder keeps it: the file, with copies of all that it used."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from domain.catalog import domain_files
from domain.inputs.files import Sources, full, read_bytes, read_once
from scenarios.scenario import ScenarioData
from scenarios.storage.commits import digest, is_inside
from scenarios.storage.references import FROM_PYTHON, as_text, with_paths
from scenarios.storage.scenario_files import scenario_toml

SCENARIO = "scenario.toml"
COPIES = "files"


@dataclass(frozen=True)
class Record:
    """The `files`, by their names in the folder, and the paths that are `not_copied`.

    The `fingerprint` is of the scenario and the files that it names. It is not `certain` if the
    scenario has Python objects, since nothing says that they are unchanged.
    """

    files: dict[str, bytes]
    fingerprint: str
    certain: bool
    not_copied: list[Path]


def record_of(
    scenario: ScenarioData, kind: str, sources: Sources, within: Path | None = None
) -> Record:
    """The copies are of the very bytes that were used. With `within`, nothing else is read."""
    files: dict[str, bytes] = {}
    named: set[str] = set()
    copied: set[Path] = set()
    outside: list[Path] = []

    def copy(path: Path) -> Path:
        if within and not is_inside(path, within):
            outside.append(path)
            return path
        script, home = path.suffix == ".py", full(path).parent
        own = [path] if script else domain_files(path)
        own = [full(each) for each in own if not within or is_inside(each, within)]
        beside = [each for each in sources.opened if script and _lies_in(each, home)]
        for place in (Path(COPIES, str(number or "")) for number in count()):
            names = {each: (place / each.relative_to(home)).as_posix() for each in own + beside}
            copies = {name: read_bytes(each) for each, name in names.items()}
            if all(files.get(name, content) == content for name, content in copies.items()):
                break
        files.update(copies)
        copied.update(names)
        named.update(names[each] for each in own)
        return place / path.name

    with read_once(sources):
        text = scenario_toml(with_paths(as_text(scenario), copy))
    digests = [(name, digest(files[name])) for name in sorted(named)]
    fingerprint = digest(repr((kind, text, digests)).encode())
    missed = outside + [
        each for each, reader in sources.opened.items() if reader in copied and each not in copied
    ]
    return Record(files | {SCENARIO: text.encode()}, fingerprint, FROM_PYTHON not in text, missed)


def _lies_in(path: Path, home: Path) -> bool:
    """Folders are passed on, so only what lies with a script is copied, and nothing hidden."""
    inside = path.is_relative_to(home)
    return inside and not any(part.startswith(".") for part in path.relative_to(home).parts)
