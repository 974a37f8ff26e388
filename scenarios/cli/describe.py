"""`domain`."""

from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options as o
from scenarios.cli.output import print_json, tell


def domain(
    name: Annotated[
        str, Argument(help="A name (see `list`), a table, a CoLAG file or FILE.py:NAME.")
    ] = "sn16",
    grammar: Annotated[o.Text, Option(help="List this grammar's language.")] = None,
    sentence: Annotated[o.Text, Option(help="Give this sentence's grammars and trees.")] = None,
    out: o.Out = None,
    formats: o.Formats = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Describe a domain, list one of its languages, or parse a sentence."""
    from domain import load_domain
    from scenarios import terminal
    from scenarios.descriptions import describe

    formats = o.plot_formats(formats, out)
    description = describe(load_domain(name), grammar, sentence)
    if out is not None:
        description.save(out.expanduser(), formats, overwrite)
    if json:
        print_json(description.document())
    else:
        for part in description.parts():
            if isinstance(part, str):
                print(part)  # Not wrapped, so that a sentence or a tree stays on one line.
            else:
                terminal.show(part)
    if out is not None:
        tell(f"Saved in {out}")
