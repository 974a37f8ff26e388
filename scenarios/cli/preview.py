"""`input`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from population.settings import SETTINGS
from scenarios.cli import options as o
from scenarios.cli.output import print_json

MAX_PRINTED = 100


def preview_input(
    distribution: Annotated[str, Argument(help="As for run's --input.")],
    target: Annotated[str, Option(help="The grammar whose language to show.")],
    domain: o.DomainName = SETTINGS["domain"].default,
    plot: Annotated[Path | None, Option(help="A new .png, .svg or .pdf file.")] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Preview an input distribution: each sentence with its probability."""
    from domain import InputError
    from population.speech import load_input
    from scenarios import terminal
    from scenarios.storage.figures import check_formats, save_files

    chosen = load_input(distribution)
    table = chosen.table(target, domain)
    if plot:
        check_formats([plot.suffix[1:]])
        if plot.exists() and not overwrite:
            raise InputError(f"{plot} exists. Choose another name, or use --overwrite.")
        figures = {plot.stem: lambda: chosen.plot(target, domain)}
        save_files(plot.parent, {}, figures, [plot.suffix[1:]])
    if json:
        return print_json(table.to_dict("records"))
    rows = [(sentence, f"{share * 100:.3g}%") for sentence, share in table.to_numpy()[:MAX_PRINTED]]
    terminal.show(terminal.table(("Sentence", "Share"), rows))
    if len(table) > MAX_PRINTED:
        terminal.show(f"... and {len(table) - MAX_PRINTED:,} rarer ones. --json has them all.")
