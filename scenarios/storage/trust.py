"""What a results folder, which may be anybody's, asks of the machine that runs it again."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomli

from domain import InputError
from domain.inputs.files import Sources
from domain.inputs.sheets import read_text
from scenarios.scenario import ScenarioData
from scenarios.storage.commits import MANIFEST, is_inside
from scenarios.storage.record import COPIES, SCENARIO
from scenarios.storage.references import with_paths


def needs_trust(scenario: ScenarioData, file: Path) -> str:
    """Why the scenario from a file may only run with `--trust`. Nothing, if it needs none."""
    folder, written = file.parent, tomli.loads(read_text(file))
    as_saved = file.name == SCENARIO and "format" in written and (folder / COPIES).is_dir()
    if not (as_saved or (folder / MANIFEST).exists()):
        return ""
    texts = _texts(written | {"title": ""})
    if script := next((each for each in texts if ".py" in each), None):
        return (
            f"{folder} is a results folder with Python of its own ({script}), which can do "
            "anything that you can. If you trust it, add --trust."
        )
    named = list((folder / COPIES).rglob("*"))
    with_paths(scenario, lambda path: named.append(path) or path)  # type: ignore[func-returns-value]
    if outside := next((each for each in named if not is_inside(each, folder)), None):
        return f"{folder} is a results folder that reads {outside}. To let it, add --trust."
    return ""


def refuse_live_data(sources: Sources) -> None:
    """A saved script has to read its folder's copy of a file, or else the very same bytes."""
    for path, script in sources.opened.items():
        saved = any(
            each.name == COPIES and (each.parent / MANIFEST).exists() for each in script.parents
        )
        if saved and path.is_relative_to(Path.cwd()):
            copy = script.parent / path.relative_to(Path.cwd())
            if copy.is_file() and copy.read_bytes() != sources.files[path]:
                raise InputError(
                    f"{script} reads {path}, which differs from its folder's copy. To use the "
                    f"copy, run it from {script.parent}."
                )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for each in value.items() if isinstance(value, Mapping) else value:
            yield from _texts(each)
