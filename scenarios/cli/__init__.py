"""The `triggerlab` command.

Each command imports what it needs when it runs, so that `--help` and mistakes are answered at once.
"""

import atexit
import gc
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from scenarios.cli import (
    chain_and_evolve,
    corpus,
    describe,
    listing,
    preview,
    reproduce,
    run,
    teach,
)
from scenarios.cli.output import notices
from scenarios.user_errors import own_lines_only

app = typer.Typer(
    help="Simulate how populations of children set the parameters of their grammar.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(reproduce.reproduce)
app.command()(run.run)
app.command()(run.sweep)
app.command()(run.replot)
app.command()(describe.domain)
app.command("input")(preview.preview_input)
app.command()(chain_and_evolve.chain)
app.command()(chain_and_evolve.evolve)
app.add_typer(corpus.app, name="corpus")
app.command()(teach.trace)
app.command()(teach.serve)
app.command("list")(listing.list_all)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"triggerlab {version('triggerlab')}")
        raise typer.Exit


@app.callback()
def _before(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    atexit.register(gc.freeze)  # Sweeping up the libraries would add a tenth of a second.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with notices(), own_lines_only():
            app(prog_name="triggerlab")
    except ValueError as error:
        from domain.inputs.errors import InputError

        if not isinstance(error, InputError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
