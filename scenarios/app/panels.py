"""The app's panels, as HTML and SVG text. A Matplotlib figure would take a whole frame to draw."""

import math
from collections import Counter
from collections.abc import Sequence
from html import escape

import numpy as np

from domain.analysis.gloss import gloss
from population.labels import counting_note, percent, whose_share
from population.learners import UNSET
from population.plots.curves import is_over, reach_of
from population.plots.style import COLOURS
from population.results.result import Result
from population.run import Run
from population.trace import Follower, Step
from scenarios.app.classroom import Spread

WIDTH, HEIGHT = 560, 290
LEFT, RIGHT, TOP, BOTTOM = 58, 530, 20, 240
DASHES = ("none", "12 5", "3 4", "14 4 3 4")
MAX_POINTS = 300
MAX_GRAMMARS = 16
MAX_SENTENCES = 12
LINEAR_UP_TO = 1000
STORY_LINES, STORY_WIDTH = 13.0, 52
"""About the lines, and the letters in each, that the panel has for a learner's sentences."""


def curves(results: Sequence[Result]) -> str:
    """The population curves, the 99% line, and a dot where each has reached it."""
    heard = max(int(result.counts.inputs[-1]) for result in results)
    reach = max(reach_of(result, 0.99) for result in results)
    log = reach > LINEAR_UP_TO
    # The axis grows by leaps, so that it stands still between them.
    if log:
        ticks = [0, *(10**power for power in range(1, math.ceil(math.log10(reach)) + 1))]
    else:
        end = next(end for end in (20, 50, 100, 150, 250, 500, LINEAR_UP_TO) if end >= reach)
        ticks = list(range(0, end + 1, end // 5))

    def x(inputs: object) -> np.ndarray:
        counts = np.asarray(inputs)
        along = np.log1p(counts) / math.log1p(ticks[-1]) if log else counts / ticks[-1]
        return np.asarray(LEFT + (RIGHT - LEFT) * along)

    def y(fraction: object) -> np.ndarray:
        return np.asarray(BOTTOM - (BOTTOM - TOP) * np.asarray(fraction))

    whose = whose_share([result.about for result in results])
    with_use = any(result.drawn and result.about.among == "all" for result in results)
    parts = [
        _text(RIGHT, TOP - 6, "thin line: use of the target, by the weights", "end")
    ] * with_use
    for share in (0, 0.25, 0.5, 0.75):
        parts.append(f'<path class="grid" d="M{LEFT} {y(share)}H{RIGHT}"/>')
        parts.append(_text(LEFT - 8, y(share) + 6, f"{share:.0%}", "end"))
    parts += [_text(x(tick), BOTTOM + 22, f"{tick:,}", "middle") for tick in ticks]
    parts.append(_text((LEFT + RIGHT) / 2, HEIGHT - 6, "Sentences heard" + " (log scale)" * log))
    parts.append(f'<path class="goal" d="M{LEFT} {y(0.99)}H{RIGHT}"/>')
    parts.append(_text(LEFT - 8, y(0.99) + 6, "99%", "end", "strong"))
    for result, colour, dash in zip(results, COLOURS, DASHES, strict=False):
        shown = result.counts.inputs <= ticks[-1]
        across, up = x(result.counts.inputs[shown]), y(result.counts.fraction[shown])
        if is_over(result):
            across, up = np.append(across, x(min(heard, ticks[-1]))), np.append(up, up[-1])
        if result.drawn and with_use:
            pairs = zip(x(result.drawn.inputs), y(result.drawn.fraction), strict=True)
            points = " ".join(f"{a:.1f},{b:.1f}" for a, b in pairs if a <= RIGHT)
            parts.append(f'<polyline class="use" points="{points}" stroke="{colour}"/>')
        wanted = np.linspace(LEFT, across[-1], MAX_POINTS)
        rows = np.unique(across.searchsorted(wanted).clip(max=len(across) - 1))
        points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across[rows], up[rows], strict=True))
        parts.append(f'<polyline points="{points}" stroke="{colour}" stroke-dasharray="{dash}"/>')
        parts.append(f'<circle cx="{across[-1]:.1f}" cy="{up[-1]:.1f}" r="3" fill="{colour}"/>')
        if (score := result.score().value) is not None:
            parts.append(f'<path d="M{x(score):.1f} {y(0.99)}V{BOTTOM}" stroke="{colour}"/>')
            parts.append(f'<circle cx="{x(score):.1f}" cy="{y(0.99)}" r="7" fill="{colour}"/>')
    plural = "s" * (heard != 1)
    return (
        f'<h2>Converged after <span id="heard">{heard:,}</span> sentence{plural} '
        f"<small>of {whose}</small></h2>"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Population curves">'
        f"{''.join(parts)}</svg>"
    )


def _text(x: object, y: object, text: str, anchor: str = "middle", kind: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{kind}">{text}</text>'


def scores(results: Sequence[Result]) -> str:
    """Each 99% score with its shares, and the success rule."""
    rows = []
    for result, colour in zip(results, COLOURS, strict=False):
        score, shares = result.score(), result.shares
        waiting = score.provisional and score.value is None
        remark = "provisional" if score.provisional else score.interval
        remark = remark if score.lost is None else f"lost at {score.lost:,}"
        figure, words = (score.text, " words") if score.value is None else (f"{score.value:,}", "")
        rows.append(
            f'<div class="result" style="border-color:{colour}">'
            f'<b class="name" style="color:{colour}">{escape(result.label)}</b>'
            f'<span class="remark">{"not yet" if waiting else remark}</span>'
            f'<b class="score{words}">{"&nbsp;" if waiting else figure}</b>'
            f'<span class="shares">{escape(str(shares))}</span></div>'
        )
    note = escape(counting_note([result.about for result in results]))
    return (
        "<h2>99% score <small>and its 95% interval</small></h2>"
        f'<div class="results of-{len(results)}">{"".join(rows)}</div>'
        f'<p class="note" title="{note}">{note}</p>'
    )


def spread(run: Run, spreads: Sequence[Spread]) -> str:
    """A row for each grammar, or for those most held, with a bar for each population."""
    domain = run.domain
    target = int(run.targets[0]) if len(run.targets) == 1 else None
    totals = sum((each.holding for each in spreads), Counter())
    if domain.size <= MAX_GRAMMARS:
        shown = domain.grammars.tolist()
    else:
        likely = [grammar for grammar, _ in totals.most_common(MAX_GRAMMARS) if grammar != UNSET]
        first = [] if target is None else [target]
        shown = sorted(list(dict.fromkeys(first + likely))[: MAX_GRAMMARS - 1])
    rows: list[tuple[str, list[int]]] = [
        (domain.bits(each) if domain.parametric else domain.label(each), [each]) for each in shown
    ]
    if domain.size > MAX_GRAMMARS:
        rows.append(("others", list(totals.keys() - {UNSET, *shown})))
    rows.append(("not set", [UNSET]))
    cells = []
    for label, grammars in rows:
        aimed = grammars == [target]
        cells.append(f'<span class="label{" target" * aimed}">{"★" * aimed}{escape(label)}</span>')
        for each, colour in zip(spreads, COLOURS, strict=False):
            held = sum(each.holding[grammar] for grammar in grammars)
            stuck = sum(each.trapped[grammar] for grammar in grammars)
            trap = label != "others" and grammars[0] in each.traps
            cells.append(
                f'<span class="bar{" target" * aimed}" title="{held:,}, {stuck:,} trapped">'
                f'<span class="mark">{"✕" * trap}</span><span class="track">'
                f"{_bar((held - stuck) / run.size, colour)}{_bar(stuck / run.size, 'black')}"
                "</span></span>"
            )
    key = "★ target &nbsp;✕ trap &nbsp;" * (target is not None) + "■ trapped"
    columns = f"fit-content(45%) repeat({len(spreads)}, 1fr)"
    return (
        f"<h2>Grammars held or favoured <small>{key}</small></h2>"
        f'<div class="rows" style="grid-template-columns:{columns}">'
        f"{''.join(cells)}</div>"
    )


def _bar(share: float, colour: str) -> str:
    return f'<i style="width:{share:.1%};background:{colour}"></i>' if share else ""


def input_distribution(run: Run, target_number: int) -> str:
    """The likeliest sentences that the learners of one target hear, and the share of the rest."""
    heard = run.speech.heard(0, target_number)
    order = np.argsort(-heard.probabilities, kind="stable")
    top = heard.probabilities[order[0]]
    cells = []
    for row in order[:MAX_SENTENCES]:
        sentence, share = run.domain.sentences[int(heard.items[row])], heard.probabilities[row]
        cells.append(
            f'<span class="sentence{" long" * (len(sentence) > 20)}" '
            f'title="{escape(sentence)}: {escape(gloss(sentence))}">'
            f"{_bar(share / top, '#CFE3F1')}<span>{escape(sentence)}</span></span>"
            f'<span class="share">{percent(share)}</span>'
        )
    rest = heard.probabilities[order[MAX_SENTENCES:]]
    more = f"{len(rest):,} more sentences: {percent(rest.sum())}" if len(rest) else ""
    target = escape(run.domain.label(int(run.targets[target_number])))
    return (
        f"<h2>Input <small>{target}</small></h2>"
        f'<div class="rows input">{"".join(cells)}</div><p class="note">{more}</p>'
    )


def story(follower: Follower, steps: Sequence[Step]) -> str:
    """Where one learner stands, and its last sentences, the latest first."""
    told: list[str] = []
    room = STORY_LINES
    for step in reversed(steps):
        texts = (step.sentence + step.remarks, *step.events, *step.changes)
        room -= 0.5 + sum(1 + len(text) // STORY_WIDTH for text in texts)
        if told and room < 0:
            break
        lines = [f"<li>{escape(each)}</li>" for each in step.events]
        lines += [f'<li class="change">⇒ {escape(each)}</li>' for each in step.changes]
        told.append(
            f'<div class="step"><b>{step.input:,}. {escape(step.sentence)}</b> '
            f"<em>{escape(step.remarks)}</em><ul>{''.join(lines)}</ul></div>"
        )
    return (
        f'<p class="note">{escape(follower.situation)}</p>'
        f'<p class="ending">{escape(follower.ending.text)}</p>{"".join(told)}'
    )
