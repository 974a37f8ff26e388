"""What the `corpus` commands print."""

from rich.console import RenderableType
from rich.text import Text

from domain.corpus import CliticAnalysis, Corpus, V2Analysis
from domain.corpus.clitics import OFFSETS, Mixture
from domain.corpus.entropy import Bits, EntropyTest
from domain.corpus.v2 import WINDOW, WINDOWS, Stop, reading
from scenarios.terminal import note, table


def account(corpus: Corpus) -> str:
    files = corpus.account.files
    source = f", from {files:,} file{'s' * (files > 1)}" if files else ""
    read = f"{corpus.name}: {len(corpus):,} utterances, {corpus.word_count:,} words{source}."
    return "\n".join([read, *corpus.account.omissions()])


def v2(analysis: V2Analysis) -> list[RenderableType]:
    corpus, (left, right), ratio = analysis.corpus, analysis.pronoun_sides, analysis.pronoun_ratio
    return [
        account(corpus),
        "",
        Text(f"Verdict: {analysis.verdict}", style="bold"),
        *(f"- {reason}" for reason in analysis.reasons),
        f"Enough for a sure verdict: {_stop(analysis.enough, corpus)}",
        "",
        f"Seed verbs: {_listed(analysis.seeds)}",
        f"Bootstrapped: {_listed(analysis.bootstrapped)}",
        f"Pronouns: {_listed(corpus.spelled(analysis.evidence.pronouns))}",
        f"Openers, counted as subjects: {_listed(corpus.spelled(analysis.evidence.order.openers))}",
        "",
        _entropies(analysis.entropy),
        f"Enough for the corrected test: {_stop(analysis.enough_for_entropy, corpus)}",
        "",
        _windows(analysis),
        "",
        f"Pronouns right of a verb, against left: {right:,} to {left:,}"
        + ("." if ratio is None else f", a ratio of {ratio:.2f}."),
        note("The paper expects a ratio of 2 or more under V2, and 0.5 or less otherwise."),
    ]


def _listed(words: list[str]) -> str:
    return ", ".join(words) or "none"


def _stop(stop: Stop, corpus: Corpus) -> str:
    if stop.utterances is None:
        return f"not reached in {len(corpus):,} utterances."
    return f"the first {stop.utterances:,} utterances ({stop.verdict})."


def _entropies(test: EntropyTest) -> RenderableType:
    def bits(figure: Bits) -> str:
        return f"{figure.value:.2f} ± {figure.interval[1] - figure.value:.2f}"

    rows = [
        (name, *(map(bits, sides) if sides else ["too few"] * 3), reading(sides))
        for name, sides in test._asdict().items()
    ]
    title = "The paper's test: entropy beside the verbs, in bits, with 95% intervals"
    return table(("Estimator", "Left", "Right", "Left - right", "Says"), rows, title)


def _windows(analysis: V2Analysis) -> RenderableType:
    if not analysis.windows:
        return f"The paper's windows take {WINDOW} utterances each, so there is none."
    rows = []
    for number, window in enumerate(analysis.windows, 1):
        rows.append(
            [str(number), *(f"{s.difference.value:+.2f}" if s else "too few" for s in window)]
        )
    tallies = [analysis.window_tally(name) for name in EntropyTest._fields]
    rows.append(["Lower on the left", *(f"{s.hits} of {s.cases}" for s, _ in tallies)])
    rows.append([f"Says (needs {WINDOWS})", *(verdict for _, verdict in tallies)])
    return table(("Window", "Literal", "Corrected"), rows, f"Left - right in windows of {WINDOW}")


def clitics(analysis: CliticAnalysis, mixtures: list[Mixture]) -> list[RenderableType]:
    rows, words = analysis.rows(), analysis.pronouns
    profiles = [
        (row["pronoun"], f"{row['count']:,}", *(f"{bits:.2f}" for bits in row["profile"]))
        for row in rows
    ]
    correlations = [
        (word, analysis.nearest[word], *(f"{r:.2f}" for r in row))
        for word, row in zip(words, analysis.correlations, strict=True)
    ]
    sticky = [
        (
            word,
            each.reading,
            each.share,
            "{:.0%}–{:.0%}".format(*each.share.interval()),
            f"{each.chance:.0%}",
        )
        for word, each in analysis.stickiness.items()
    ]
    parts = [
        account(analysis.corpus),
        "",
        table(
            ("Pronoun", "Count", *(f"{n:+}" for n in OFFSETS)),
            profiles,
            "Entropy profiles, in bits",
        ),
        "",
        table(("Pronoun", "Nearest", *words), correlations, "Pearson correlations", left=2),
        f"Each other's nearest: {_listed(['/'.join(pair) for pair in analysis.pairs])}",
        f"Clusters: {' | '.join(map(' '.join, analysis.clusters))}",
        "",
        table(
            ("Pronoun", "Reading", "Adjacent, of verbs within 3", "95% interval", "Chance"),
            sticky,
            f"Stickiness to {len(analysis.verbs):,} {analysis.verb_source} verbs",
            left=2,
        ),
    ]
    parts.append(note("Free subject pronouns stick to verbs too in Dutch, German or English."))
    if analysis.verb_source == "bootstrapped":
        parts.append(
            note("Bootstrapped verbs are rough. Tags or --verb-list give better readings.")
        )
    if mixtures:
        blends = [
            (
                m.pronoun,
                f"{m.weight:.2f} {m.first} + {1 - m.weight:.2f} {m.second}",
                f"{m.correlation:.2f}",
                f"{m.alone:.2f}",
            )
            for m in mixtures
        ]
        header = ("Pronoun", "Blend", "r", "r of the better one alone")
        parts += ["", table(header, blends, "Profiles as mixtures", left=2)]
    return parts
