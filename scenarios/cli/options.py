"""The options that several commands share."""

from collections.abc import Callable, Iterable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from population.settings import SETTINGS

Text = str | None
Texts = list[str] | None

ScenarioName = Annotated[
    Text, Argument(metavar="[SCENARIO]", help="A TOML file, or a built-in name (see `list`).")
]
DomainName = Annotated[str, Option("--domain", help=SETTINGS["domain"].help)]
Jobs = Annotated[int | None, Option("--jobs", help="The cores to use. [default: all]")]
Out = Annotated[Path | None, Option("--out", help="A folder for the tables and plots.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Write into a folder that is in use.")]
Formats = Annotated[Texts, Option("--format", help="png, svg or pdf, for plots. Repeatable.")]
Columns = Annotated[
    int | None, Option("--columns", min=1, max=2, help="Size plots for 1 or 2 journal columns.")
]
Trust = Annotated[bool, Option("--trust", help="Let a results folder's own Python run.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]

_TYPES = {"whole": int | None, "truth": bool, "share": Text, "text": Text, "domain": Text}
"""A setting of any other kind may be given several times."""
_METAVARS = {
    "share": "SHARE",
    "mix": "LEARNER@SHARE",
    "speakers": "GRAMMAR@SHARE",
    "census": "GRAMMAR[@SHARE]",
}


def flag_of(key: str) -> str:
    return SETTINGS[key].flag or f"--{key.replace('_', '-')}"


def setting(key: str) -> Any:
    """The annotation that makes a parameter the option of a setting."""
    kind, default, text, _, _ = SETTINGS[key]
    text += " Repeatable." * (kind not in _TYPES) + f" [default: {default}]" * bool(default)
    option = Option(flag_of(key), help=text, metavar=_METAVARS.get(kind))
    return Annotated[_TYPES.get(kind, Texts), option]


def with_settings(keys: Iterable[str]) -> Callable[[Any], Any]:
    """Give a command an option for each of these settings. It gets them as further keywords."""

    def decorate(command: Any) -> Any:
        first, *own, _ = signature(command).parameters.values()
        added = [
            Parameter(key, first.kind, default=None, annotation=setting(key))
            for key in SETTINGS
            if key in keys and key != "stages"
        ]
        command.__signature__ = signature(command).replace(parameters=[first, *added, *own])
        command.__annotations__ |= {each.name: each.annotation for each in added}
        return command

    return decorate


def settings_given(options: dict[str, Any]) -> dict[str, Any]:
    """The settings among a command's options that were given, as a scenario has them."""
    given = {key: v for key, v in options.items() if v is not None and v is not False}
    for key, value in given.items():
        kind = SETTINGS[key].kind
        if kind == "census" and len(value) == 1 and "@" not in value[0]:
            given[key] = value[0]
        elif kind in ("mix", "speakers", "census"):
            given[key] = _shares(value, flag_of(key))
        elif kind == "input":
            given[key] = " * ".join(value)
        elif kind == "share":
            given[key] = number_or_text(value)
    return given


def plot_formats(formats: Texts, saving: object, columns: int | None = None) -> list[str]:
    """What `--format` asks for, checked before any work. `saving` is the folder, if any."""
    from domain.inputs.errors import InputError
    from scenarios.storage.figures import check_formats

    check_formats(formats or ())
    if (formats or columns) and not saving:
        option = "--format" if formats else "--columns"
        raise InputError(f"{option} is for the plots in a folder: give --out too.")
    return formats or ["png"]


def number_or_text(text: str) -> Any:
    """A value from the command line as the number or truth that it spells, if it spells one."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.strip().lower(), text.strip())


def _shares(items: list[str], option: str) -> dict[str, Any]:
    """`["tla@0.7", "vl@30%"]` as a mapping."""
    from domain.inputs.errors import InputError

    found = {}
    for item in items:
        name, at, share = item.rpartition("@")
        if not at:
            raise InputError(f"Write {option} {item} with its share, as in {item}@0.3.")
        if name in found:
            raise InputError(f"{option} {name} is given twice.")
        found[name] = number_or_text(share)
    return found
