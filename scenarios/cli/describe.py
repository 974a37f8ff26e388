"""`domain`."""

from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options as o
from scenarios.cli.output import deliver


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
    from scenarios.report.descriptions import describe

    formats = o.plot_formats(formats, out)
    deliver(describe(load_domain(name), grammar, sentence), json, out, formats, overwrite)
