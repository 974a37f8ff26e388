"""`corpus`: Kapur & Clark's tests on text."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from scenarios.cli import options as o
from scenarios.cli.output import deliver, print_json, progress_bar

app = typer.Typer(help="Kapur & Clark's tests on real text.", no_args_is_help=True)

Files = Annotated[
    list[Path],
    Argument(metavar="FILE...", help="Text, CHAT or CoNLL-U: files, folders or zip archives."),
]
Language = Annotated[o.Text, Option("--language", help="Such as de: built-in verbs and pronouns.")]
Verbs = Annotated[o.Text, Option("--verbs", help="Five frequent finite verbs, such as ist,hat,...")]
Subjects = Annotated[
    o.Text, Option("--pronouns", help='First- and second-person subject pronouns, "I" first.')
]
Seed: Any = o.setting("seed")
Speakers = Annotated[
    o.Text, Option("--speakers", help="CHAT codes or roles, or all. [default: the caretakers]")
]


@app.command()
def read(
    files: Files,
    speakers: Speakers = None,
    show: Annotated[int, Option(min=0, help="Show so many utterances, as they are counted.")] = 5,
    json: o.Json = False,
) -> None:
    """Count what is read and what is left out."""
    from domain.corpus import read_corpus
    from scenarios import terminal
    from scenarios.report.corpus_tables import account

    corpus = read_corpus(files, speakers)
    first = [corpus.text(number) for number in range(min(show, len(corpus)))]
    if json:
        return print_json(corpus.summary() | {"first": first})
    terminal.show(account(corpus), "\n".join(["", *first]))


@app.command()
def v2(
    files: Files,
    language: Language = None,
    verbs: Verbs = None,
    pronouns: Subjects = None,
    speakers: Speakers = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    json: o.Json = False,
) -> None:
    """Is the language verb-second? A verdict with its reasons, and the paper's tests."""
    from domain.corpus import V2Analysis, read_corpus
    from domain.corpus.v2 import v2_words
    from scenarios.report.corpus import V2Report

    give, words = _output(out, overwrite, formats, json), v2_words(verbs, pronouns, language)
    give(V2Report(V2Analysis(read_corpus(files, speakers), *words)))


@app.command()
def clitics(
    files: Files,
    language: Language = None,
    pronouns: Annotated[
        o.Text, Option(help="The pronouns to compare, such as je,tu,me,...")
    ] = None,
    verbs: Verbs = None,
    verb_list: Annotated[Path | None, Option(help="A file of verbs, for stickiness.")] = None,
    tags: Annotated[bool, Option(help="Take the verbs from a transcript's own tags.")] = True,
    mixture: Annotated[
        o.Texts, Option(metavar="P=A+B", help="Fit P as a blend, as in nous=je+me. Repeatable.")
    ] = None,
    clusters: Annotated[int | None, Option(help="How many. [default: cut at r = 0.8]")] = None,
    speakers: Speakers = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    json: o.Json = False,
) -> None:
    """Group pronouns by their entropy profiles, and tell clitics from free pronouns."""
    from domain import InputError
    from domain.corpus import CliticAnalysis, read_corpus
    from domain.corpus.clitics import clitic_words
    from domain.inputs.sheets import read_text
    from scenarios.report.corpus import CliticReport

    give = _output(out, overwrite, formats, json)
    clitic_words(pronouns, verbs, language)
    blends = [each.replace("=", "+", 1).split("+") for each in mixture or []]
    if any(len(blend) != 3 for blend in blends):
        raise InputError("Write a mixture as in --mixture nous=je+me.")
    listed = read_text(verb_list) if verb_list else None
    corpus = read_corpus(files, speakers, tags and listed is None)
    analysis = CliticAnalysis(corpus, pronouns, verbs, language, listed, clusters)
    mixtures = [analysis.mixture(*blend) for blend in blends] or analysis.best_mixtures()
    give(CliticReport(analysis, mixtures))


@app.command()
def population(
    files: Files,
    language: Language = None,
    verbs: Verbs = None,
    pronouns: Subjects = None,
    speakers: Speakers = None,
    target: Annotated[
        o.Text, Option(help="v2 or not-v2. [default: the verdict on the whole corpus]")
    ] = None,
    size: Annotated[int, Option(help="The number of learners.")] = 400,
    max_inputs: Annotated[int, Option(help="The most utterances that one hears.")] = 20_000,
    seed: Seed = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    json: o.Json = False,
) -> None:
    """How many utterances until 99% of learners, each with its own sample, have V2 right?"""
    from domain.corpus import V2Analysis, read_corpus
    from domain.corpus.v2 import v2_words
    from scenarios.report.corpus import CorpusPopulationReport

    give, words = _output(out, overwrite, formats, json), v2_words(verbs, pronouns, language)
    analysis = V2Analysis(read_corpus(files, speakers), *words)
    from population.corpus import CorpusModel

    model = CorpusModel(analysis, target, size=size, max_inputs=max_inputs, rng=seed)
    with progress_bar("Listening") as advance:
        while model.running:
            before = model.unfinished
            model.step()
            advance((before - model.unfinished) / model.size)
    give(CorpusPopulationReport(model.result(), analysis))


@app.command()
def demo(
    domain: Annotated[str, Option(help="The domain whose grammar speaks.")] = "sn16",
    grammar: Annotated[
        o.Text, Option(help="Bits, an id or a name. [default: 0010 in sn16, which is like German]")
    ] = None,
    utterances: Annotated[int, Option(help="How many to generate.")] = 3_000,
    seed: Annotated[int, Option(help="Decides the speech.")] = 0,
    out: Annotated[Path | None, Option(help="A folder for speech.txt and the results.")] = None,
    overwrite: o.Overwrite = False,
    formats: o.Formats = None,
    json: o.Json = False,
) -> None:
    """The V2 test on speech that a grammar generates. It needs no download."""
    from domain import InputError, load_domain
    from domain.corpus import Corpus, V2Analysis, generated
    from scenarios.report.corpus import V2Report

    give, chosen = _output(out, overwrite, formats, json), load_domain(domain)
    if grammar is None and chosen.name != "sn16":
        raise InputError(f"Say which grammar of {chosen.name} speaks, with --grammar.")
    speaker = chosen.grammar("0010" if grammar is None else grammar)
    speech = generated.generate_speech(chosen, speaker, utterances, seed)
    name = f"{chosen.name} {chosen.label(speaker)} ({', '.join(chosen.describe(speaker))})"
    corpus = Corpus.of(speech, name)
    analysis = V2Analysis(corpus, generated.SEED_VERBS, generated.PRONOUNS)
    give(V2Report(analysis, speech))


def _output(
    out: Path | None, overwrite: bool, formats: o.Texts, json: bool
) -> Callable[[Any], None]:
    """What delivers a report. The folder is checked now, so that a mistake costs no work."""
    from domain import InputError

    formats = o.plot_formats(formats, out)
    if out and out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. --out takes a folder.")
    if out and not overwrite and any(out.glob("*")):
        raise InputError(f"{out} is not empty. Choose another folder, or use --overwrite.")
    return lambda report: deliver(report, json, out, formats, overwrite)
