"""What a results folder, which may be anybody's, asks of the machine that runs it again."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomli

from domain.inputs.sheets import read_text
from scenarios.scenario import ScenarioData
from scenarios.storage.commits import MANIFEST, is_inside
from scenarios.storage.record import COPIES
from scenarios.storage.references import with_paths


def needs_trust(scenario: ScenarioData, file: Path) -> str:
    """Why the scenario from a file may only run with `--trust`. Nothing, if it needs none."""
    if not ((folder := file.parent) / MANIFEST).exists():
        return ""
    texts = _texts(tomli.loads(read_text(file)) | {"title": ""})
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


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for each in value.items() if isinstance(value, Mapping) else value:
            yield from _texts(each)
