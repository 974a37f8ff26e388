"""`trace` and `serve`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, get_text_stream

from population.settings import OF_A_RUN
from scenarios.cli import options as o
from scenarios.cli.output import print_json, tell

if TYPE_CHECKING:
    from population.run import Run


@o.with_settings({*OF_A_RUN, "learners", "mix"} - {"per_parameter", "among"})
def trace(
    name: o.ScenarioName = None,
    number: Annotated[
        int, Option("--number", help="Which learner of the population, counting from 0.")
    ] = 0,
    sentences: Annotated[
        o.Texts,
        Option("--sentence", help='Such as "S V O1", in place of the speaker. Repeatable.'),
    ] = None,
    ask: Annotated[
        bool, Option("--ask", help="Type the sentences one by one, and see each answer at once.")
    ] = False,
    trees: Annotated[bool, Option("--trees", help="Show every tree of each sentence.")] = False,
    changes: Annotated[
        bool, Option("--changes", help="Show only the sentences that change something.")
    ] = False,
    first: Annotated[int, Option("--first", help="The first sentence to show.")] = 1,
    limit: Annotated[
        int | None, Option("--limit", help="How many to show before the last. [default: 40]")
    ] = None,
    json: o.Json = False,
    trust: o.Trust = False,
    **settings: Any,
) -> None:
    """Follow one learner, sentence by sentence. It is the same child as in `run`."""
    from domain import InputError
    from domain.inputs.files import read_once
    from scenarios.cli.choosing import chosen

    with read_once():
        scenario = chosen(name, o.settings_given(settings), trust)
        runs = [] if scenario.sweep else scenario.runs()
    if scenario.sweep:
        axes = ", ".join(scenario.sweep)
        raise InputError(f"{name} sweeps over {axes}. A trace needs one value for each.")
    if ask and (json or sentences or changes or first != 1 or limit is not None):
        raise InputError(
            "--ask does not go with --sentence, --changes, --first, --limit or --json."
        )
    if ask:
        _converse(runs, number, trees)
        return
    from population.trace import trace as follow

    shown = {"trees": trees, "changes_only": changes, "first": first, "limit": limit}
    accounts = [follow(run, number=number, sentences=sentences, **shown) for run in runs]  # type: ignore[arg-type]
    if json:
        print_json([account.to_dict() for account in accounts])
    else:
        print(*accounts, sep="\n\n\n")


def _converse(runs: "list[Run]", number: int, trees: bool) -> None:
    """At a terminal a slip can be typed again. From a file or a pipe, it is an error."""
    from domain import InputError
    from population.trace import Follower

    domain, live = runs[0].domain, sys.stdin.isatty()
    if trees:
        domain.trees(0)
    followers = [Follower(run, number, typed=True) for run in runs]
    print(*(each.introduction for each in followers), sep="\n\n", end="\n\n", flush=True)
    if live:
        example = domain.sentences[int(domain.language_ids(followers[0].agent.target)[0])]
        tell(f"Type a sentence, such as {example}. An empty line ends.")
    typed = get_text_stream("stdin", encoding="utf-8-sig", errors="replace")
    for line_number, line in enumerate(typed, start=1):
        if not line.strip():
            if live:
                break
            continue
        try:
            sentence = domain.sentence_id(line)
        except InputError as error:
            if not live:
                raise InputError(f"Line {line_number}: {error}") from None
            tell(str(error))
            continue
        for each in followers:
            if len(followers) > 1:
                print(each.label)
            if each.listening:
                print(each.step(each.hear(sentence), each.agent.inputs, trees), flush=True)
            else:
                print("      It has stopped, and does not hear this.", flush=True)
    print("", *(f"{each.label}: {each.ending.text}" for each in followers), sep="\n")


def serve(
    host: Annotated[
        str, Option("--host", help="The address to listen on; 0.0.0.0 lets a whole class in.")
    ] = "127.0.0.1",
    port: Annotated[int, Option("--port", help="The port; 0 takes any free one.")] = 8765,
    browser: Annotated[bool, Option("--open/--no-open", help="Open a browser tab.")] = True,
    domains: Annotated[
        o.Texts, Option("--domain", help="A domain or a file to add to the menu. Repeatable.")
    ] = None,
    learners: Annotated[
        o.Texts, Option("--learner", help="Such as my.py:MyLearner, likewise. Repeatable.")
    ] = None,
) -> None:
    """Open the classroom app: a learning population, live in the browser."""
    from scenarios.app.server import serve as listen

    listen(host, port, browser, domains or [], learners or [])
