"""`list`."""

from typing import Annotated, Any

from typer import Argument

from scenarios.cli import options as o
from scenarios.cli.output import print_json


def list_all(
    what: Annotated[
        o.Text, Argument(help="learners, domains, inputs, graphs or scenarios.")
    ] = None,
    json: o.Json = False,
) -> None:
    """The learners, domains, inputs and scenarios there are, with their options."""
    from domain.catalog import domain_recipes
    from domain.inputs.errors import unknown
    from domain.inputs.options import options_of
    from population.generations.networks import NETWORKS
    from population.learners import built_in_learners
    from population.speech.catalog import NAMED_INPUTS
    from scenarios import terminal
    from scenarios.builtin import built_in_names, built_in_script

    def entry(name: str, doc: str | None, options: dict[str, Any]) -> dict[str, Any]:
        described = {
            key: {"default": each.default, "help": each.help, "choices": list(each.choices)}
            for key, each in options.items()
        }
        return {"name": name, "summary": (doc or "").partition("\n")[0], "options": described}

    kinds: dict[str, Any] = {
        "learners": built_in_learners(),
        "domains": domain_recipes(),
        "inputs": NAMED_INPUTS,
        "graphs": NETWORKS,
    }
    lists = {
        kind: [entry(name, cls.__doc__, options_of(cls)) for name, cls in classes.items()]
        for kind, classes in kinds.items()
    }
    lists["scenarios"] = [entry(n, built_in_script(n).__doc__, {}) for n in built_in_names()]
    if what is not None:
        if what not in lists:
            raise unknown("list", what, lists)
        lists = {what: lists[what]}
    if json:
        return print_json(lists)
    for kind, entries in lists.items():
        rows = []
        for each in entries:
            lines = [each["summary"]]
            for key, option in each["options"].items():
                choices = f" ({', '.join(option['choices'])})" if option["choices"] else ""
                lines.append(f"  {key}={option['default']}: {option['help']}{choices}")
            rows.append((each["name"], "\n".join(lines)))
        terminal.show(terminal.table((kind.capitalize(), ""), rows, left=2), "")
