"""The `triggerlab` command.

Each command imports what it needs when it runs, so that `--help` and mistakes are answered at once.
"""

import atexit
import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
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
from scenarios.cli.streams import safe_streams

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
    with safe_streams(), _ending_on_sigterm():
        try:
            with notices():
                app(prog_name="triggerlab")
        except Exception as error:
            print(f"Error: {_explanation(error)}", file=sys.stderr)
            sys.exit(2)


def _explanation(error: Exception) -> Exception:
    """The error as an `InputError`. Any other is a fault of ours, and is raised again."""
    from domain.inputs.errors import InputError
    from domain.inputs.user_errors import own_lines_only

    try:
        with own_lines_only():
            raise error
    except InputError as explained:
        return explained


@contextmanager
def _ending_on_sigterm() -> Iterator[None]:
    """A job queue's request to end then stops the workers, as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
