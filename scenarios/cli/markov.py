"""`chain` and `evolve`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options as o
from scenarios.cli.output import print_json, progress_bar, tell
from scenarios.cli.run import execute


def chain(
    name: o.ScenarioName = None,
    domain: o.DomainName = None,
    learners: Annotated[o.Text, Option("--learner", help="One learner. [default: tla]")] = None,
    target: o.Targets = None,
    start: o.Starts = None,
    input: o.Inputs = None,
    success: o.Success = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    json: o.Json = False,
) -> None:
    """The exact Markov chain: its matrix, local maxima, and each start's prospects."""
    given = dict(locals())
    from domain import InputError
    from scenarios.chains import add_chain, chain_document, print_chain
    from scenarios.cli.choosing import chosen
    from scenarios.report import RunReport
    from scenarios.storage.folder import Folder

    formats = o.plot_formats(formats, out)
    scenario = chosen(name, given | {"engine": "exact"}).replace(sweep={}, evolve=None)
    if len(scenario.learners) + len(scenario.mix) != 1:
        raise InputError("A chain is of one learner. Choose it with --learner.")
    folder = Folder(out, scenario, overwrite=overwrite) if out else None
    with progress_bar("Following every branch") as progress:
        report = (folder.scenario if folder else scenario).run(progress=progress)
    assert isinstance(report, RunReport)
    add_chain(report)
    if json:
        print_json(chain_document(report))
    else:
        print_chain(report)
        report.print()
    if folder:
        folder.save(report, formats)
        tell(f"Figures and tables: {folder.path}")


def evolve(
    name: o.ScenarioName = None,
    domain: o.DomainName = None,
    learners: Annotated[o.Text, Option("--learner", help="One learner. [default: tla]")] = None,
    mix: o.Mix = None,
    first: Annotated[
        o.Texts, Option(metavar="GRAMMAR[@SHARE]", help="Generation 0's grammar. Repeatable.")
    ] = None,
    generations: Annotated[int | None, Option(help="[default: 30]")] = None,
    sentences: Annotated[int | None, Option(help="What each child hears. [default: 128]")] = None,
    graph: Annotated[
        o.Text, Option(help="Hear only neighbours: ring, grid, ... (see `list`).")
    ] = None,
    start: o.Starts = None,
    size: o.Size = None,
    input: o.Inputs = None,
    engine: Annotated[
        o.Text, Option(help="auto, mesa, compiled, or exact for no end of learners.")
    ] = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    json: o.Json = False,
) -> None:
    """Generations, each learning from the one before."""
    given = dict(locals())
    if first:
        given["first"] = (
            first[0] if len(first) == 1 and "@" not in first[0] else o.shares(first, "--first")
        )
    keys = ("first", "generations", "sentences", "graph")
    execute(given | {"evolve": {key: given[key] for key in keys if given[key] is not None}})
