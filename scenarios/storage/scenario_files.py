"""Scenario files, which are TOML."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any

import tomli
import tomli_w

from domain import InputError
from domain.inputs.sheets import read_text
from scenarios.scenario import ScenarioData
from scenarios.storage.references import BACKSLASHES, S, as_text, with_paths

FORMAT = 2
"""The version of scenario files and results folders that this release writes."""
MAX_BYTES = 10_000_000


def check_format(version: object, path: Path) -> None:
    if version not in (1, FORMAT) or isinstance(version, bool):
        raise InputError(
            f"{path} has format {version!r}, and this release of triggerlab reads formats 1 "
            f"and {FORMAT}. A later format needs a later release."
        )


def scenario_from_file(path: Path, kind: type[S]) -> S:
    try:
        options = tomli.loads(text := read_text(path, MAX_BYTES))
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1]
        raise InputError(f"{path} is not valid TOML: {error}.{_hint(line)}") from None
    check_format(version := options.pop("format", FORMAT), path)
    if version == 1:
        options.setdefault("success", "target")  # The default of that format.
    if isinstance(options.get("sweep"), dict):
        options["sweep"] = dict(_flattened(options["sweep"]))
    with located(path):
        return with_paths(kind(**options), lambda named: path.parent / named, path.parent)


def scenario_toml(scenario: ScenarioData) -> str:
    """The scenario as a file spells it. Defaults are written out, so that none can change it."""
    options = as_text(scenario).model_dump(exclude_none=True)
    filled = {key: value for key, value in options.items() if value not in ("", [], {})}
    return tomli_w.dumps({"format": FORMAT} | filled)


@contextmanager
def located(path: Path, overridden: Container[str] = ()) -> Iterator[None]:
    """Add the file and the line to an error about a setting, unless that is `overridden`."""
    try:
        yield
    except InputError as error:
        if error.location and error.location[0] in overridden:
            raise
        lines, location = read_text(path).split("\n"), error.location
        whole = _depth(lines, len(lines), location)
        line = bisect_left(range(len(lines)), whole, key=lambda n: _depth(lines, n, location))
        raise InputError(f"{path}{f', line {line}' * (whole > 0)}: {error}") from None


def _depth(lines: list[str], count: int, location: Sequence[str | int]) -> int:
    """How many of the keys that lead to a setting the first lines of a file already have."""
    for end, closing in product(range(count, len(lines) + 1), ("", "]", "}")):
        with suppress(tomli.TOMLDecodeError):
            node: Any = tomli.loads("\n".join([*lines[:end], closing]))
            break
    node.setdefault("learners", node.get("learner"))
    for depth, key in enumerate(location):
        items = dict(enumerate(node)) if isinstance(node, list) else node
        if not isinstance(items, dict) or (node := items.get(key)) is None:
            return depth
    return len(location)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `learner.rate = [...]` as a table in a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _hint(line: str) -> str:
    if "\\" in line:
        return BACKSLASHES
    if re.search("[“”‘’„]", line):
        return ' Use straight quotes ("), not curly ones.'
    if re.search(r"=\s*\[?\s*\d+,\d", line):
        return " Numbers take a decimal point, and no thousands separator but _."
    if re.search(r"=\s*\[?\s*(0\d|[A-Za-z]|[\d.]+\s*%)", line):
        return " Names, grammars and percentages go in quotes."
    return ""
