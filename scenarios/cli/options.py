"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Text = str | None
Texts = list[str] | None

ScenarioName = Annotated[
    Text, Argument(metavar="[SCENARIO]", help="A TOML file, or a built-in name (see `list`).")
]
DomainName = Annotated[Text, Option("--domain", help="A name or a file. [default: sn16]")]
Learners = Annotated[
    Texts, Option("--learner", help="Such as tla, vl:rate=0.5 or my.py:MyLearner. Repeatable.")
]
Mix = Annotated[
    Texts,
    Option("--mix", metavar="LEARNER@SHARE", help="A group of one mixed population. Repeatable."),
]
Targets = Annotated[
    Texts, Option("--target", help="Bits (0100), an id (id4) or a name. Repeatable. [default: all]")
]
Starts = Annotated[Texts, Option("--start", help="The start grammar, likewise. [default: all]")]
Size = Annotated[int | None, Option("--size", help="The whole population. [default: 25600]")]
Inputs = Annotated[
    Texts,
    Option("--input", help="Such as length:base=0.5, or a sentence,weight file. Several multiply."),
]
Noise = Annotated[Text, Option("--noise", metavar="SHARE", help="Sentences outside the language.")]
Speakers = Annotated[
    Texts,
    Option("--speaker", metavar="GRAMMAR@SHARE", help="Another grammar in the input. Repeatable."),
]
MaxInputs = Annotated[
    int | None,
    Option("--max-inputs", help="The input cap. [default: 100000; 1000 where nobody retires]"),
]
Success = Annotated[
    Text, Option("--success", help="target, language or superset. [default: target]")
]
PerParameter = Annotated[
    bool, Option("--per-parameter", help="Keep a curve for each parameter, for --out.")
]
Engine = Annotated[Text, Option("--engine", help="auto, mesa, compiled or exact. [default: auto]")]
Seed = Annotated[int | None, Option("--seed", help="Without one, one is drawn and shown.")]
Jobs = Annotated[int | None, Option("--jobs", help="The cores to use. [default: all]")]
Out = Annotated[Path | None, Option("--out", help="A folder for the tables and plots.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Write into a folder that is in use.")]
Formats = Annotated[Texts, Option("--format", help="png, svg or pdf, for plots. Repeatable.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]


def plot_formats(formats: Texts, saving: object) -> list[str]:
    """What `--format` asks for, checked before any work. `saving` is the folder, if any."""
    from domain.errors import InputError
    from scenarios.storage.figures import check_formats

    check_formats(formats or ())
    if formats and not saving:
        raise InputError("--format is for the plots in a folder: give --out too.")
    return formats or ["png"]


def number_or_text(text: str) -> Any:
    """A value from the command line as the number or truth that it spells, if it spells one."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.strip().lower(), text.strip())


def shares(items: list[str], option: str) -> dict[str, Any]:
    """`["tla@0.7", "vl@30%"]` as a mapping."""
    from domain.errors import InputError

    found = {}
    for item in items:
        name, at, share = item.rpartition("@")
        if not at:
            raise InputError(f"Write {option} {item} with its share, as in {item}@0.3.")
        if name in found:
            raise InputError(f"{option} {name} is given twice.")
        found[name] = number_or_text(share)
    return found
