"""`chain` and `evolve`."""

from contextlib import nullcontext
from typing import Any

from population.settings import OF_A_LINEAGE
from scenarios.cli import options as o
from scenarios.cli.output import deliver, progress_bar
from scenarios.cli.run import execute


@o.with_settings(("title", "domain", "learners", "target", "start", "input", "success"))
def chain(
    name: o.ScenarioName = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    columns: o.Columns = None,
    json: o.Json = False,
    trust: o.Trust = False,
    **settings: Any,
) -> None:
    """The exact Markov chain: its matrix, local maxima, and each start's prospects."""
    from domain import InputError
    from domain.inputs.files import read_once
    from scenarios.chains import ChainReport
    from scenarios.cli.choosing import chosen
    from scenarios.running import carry_out
    from scenarios.storage.folder import claimed

    formats = o.plot_formats(formats, out, columns)
    with read_once():
        scenario = chosen(name, o.settings_given(settings) | {"engine": "exact"}, trust)
        scenario = scenario.replace(sweep={}, evolve=None, compare=False, compare_learners=False)
        if len(scenario.learners) + len(scenario.mix) != 1:
            raise InputError("A chain is of one learner. Choose it with --learner.")
        with claimed(out, scenario, overwrite=overwrite) if out else nullcontext() as folder:
            with progress_bar("Following every branch") as progress:
                report: Any = carry_out(scenario, progress=progress, folder=folder)
            deliver(ChainReport(report), json, folder, formats, False, columns)


@o.with_settings((*OF_A_LINEAGE, "title", "learners", "mix", "engine"))
def evolve(
    name: o.ScenarioName = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    columns: o.Columns = None,
    json: o.Json = False,
    trust: o.Trust = False,
    **settings: Any,
) -> None:
    """Generations, each learning from the one before."""
    execute(locals(), evolve={})
