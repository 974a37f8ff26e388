"""Scenario files, which are TOML."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomli_w

from domain import InputError
from domain.sheets import read_text
from scenarios.scenario import Scenario
from scenarios.storage.references import as_text, with_paths

FORMAT = 1
"""The version of scenario files and results folders that this release writes."""
MAX_BYTES = 10_000_000


def check_format(version: object, path: Path) -> None:
    if version != FORMAT or isinstance(version, bool):
        raise InputError(
            f"{path} has format {version!r}, and this release of triggerlab reads format {FORMAT}. "
            "A later format needs a later release."
        )


def read_scenario(path: str | Path) -> Scenario:
    """The scenario in a TOML file. The files that it names are found from the file's own folder."""
    path = Path(path)
    text = read_text(path, MAX_BYTES)
    try:
        options = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        raise InputError(f"{path} is not valid TOML: {error}.{_hint(line)}") from None
    check_format(options.pop("format", FORMAT), path)
    if isinstance(options.get("sweep"), dict):
        options["sweep"] = dict(_flattened(options["sweep"]))
    with located(path):
        return with_paths(Scenario(**options), lambda named: path.parent / named)


def scenario_toml(scenario: Scenario) -> str:
    """The scenario as a file spells it. Defaults are written out, so that none can change it."""
    options = as_text(scenario).model_dump(exclude_none=True)
    filled = {key: value for key, value in options.items() if value not in ("", [], {})}
    return tomli_w.dumps({"format": FORMAT} | filled)


@contextmanager
def located(path: Path) -> Iterator[None]:
    """Add the file and the line to an error about a key or a value that the file has."""
    try:
        yield
    except InputError as error:
        if ", line " in str(error):
            raise
        keys = [part for part in getattr(error, "location", ()) if isinstance(part, str)]
        quoted = re.search("'([^']+)'", str(error))
        if not keys and not quoted:
            keys = str(error).split()[:1]  # A message about a limit begins with the option's name.
        patterns = [
            rf"(?<![\w-]){re.escape(key.removesuffix('s'))}s?[\"']?\s*[=\]]" for key in keys
        ]
        if quoted and not keys:
            patterns = [rf"(?<![\w-])(?<!\w ){re.escape(quoted[1])}(?![\w-]| \w)"]
        lines = read_text(path).split("\n")
        for pattern in reversed(patterns):
            for number, line in enumerate(lines, start=1):
                if re.search(pattern, line.partition("#")[0]):
                    raise InputError(f"{path}, line {number}: {error}") from None
        raise InputError(f"{path}: {error}") from None


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `learner.rate = [...]` as a table in a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _hint(line: str) -> str:
    if re.search("[“”‘’„]", line):
        return ' Use straight quotes ("), not curly ones.'
    if re.search(r"=\s*\[?\s*\d+,\d", line):
        return " Numbers take a decimal point, and no thousands separator but _."
    if re.search(r"=\s*\[?\s*(0\d|[A-Za-z]|[\d.]+\s*%)", line):
        return " Names, grammars and percentages go in quotes."
    return ""
