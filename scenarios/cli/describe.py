"""`domain`."""

from typing import Annotated, Any

from typer import Argument, Option

from scenarios.cli import options as o
from scenarios.cli.output import print_json


def domain(
    name: Annotated[str, Argument(help="A domain (see `list`).")] = "sn16",
    grammar: Annotated[o.Text, Option(help="List this grammar's language.")] = None,
    json: o.Json = False,
) -> None:
    """Describe a domain, or list one of its languages."""
    from domain import load_domain
    from scenarios import terminal

    chosen = load_domain(name)

    def about(each: int) -> dict[str, Any]:
        return {
            "grammar": chosen.label(each),
            "id": each,
            "name": chosen.name_of(each),
            "values": chosen.describe(each),
            "size": len(chosen.language_ids(each)),
        }

    if grammar is not None:
        language = about(chosen.grammar(grammar)) | {"sentences": chosen.language(grammar)}
        if json:
            return print_json({"domain": chosen.name} | language)
        heading = (
            f"{language['grammar']} ({', '.join(language['values'])}): {language['size']} sentences"
        )
        return terminal.show(heading, *language["sentences"])
    languages = [about(each) for each in chosen.grammars.tolist()]
    if json:
        parameters = [vars(parameter) for parameter in chosen.parameters]
        counts = {"grammars": chosen.size, "sentences": len(chosen.sentences)}
        return print_json(
            {"domain": chosen.name, **counts, "parameters": parameters, "languages": languages}
        )
    rows = [(e["grammar"], e["name"], ", ".join(e["values"]), e["size"]) for e in languages]
    title = f"{chosen.name}: {chosen.size:,} grammars, {len(chosen.sentences):,} distinct sentences"
    terminal.show(terminal.table(("Grammar", "Name", "Values", "Sentences"), rows, title, left=3))
