"""What a result says about itself, as data, and the words that tables and plots put it in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from population.success import SUCCESS_RULES

IN_THE_MIX = " in the mix"
"""Ends the label of one group of a mixed population."""


@dataclass(frozen=True)
class About:
    """What was run. `learner` is as the command line takes it, `label` as plots show it.

    `can_leave` says that learners can lose the target again, and `draws_grammars` that they use
    grammars by their weights. `oracle` names those that are stopped on the target although the
    input is not `steady`, and `strict` those whose wrong stops always count.
    `format` is that of the release whose way of counting was followed.
    """

    learner: str
    label: str
    domain: str
    target: str
    start: str
    input: str
    success: str
    max_inputs: int | None
    seed: int | None
    engine: str
    steady: bool
    counts_failures: bool
    among: str = "all"
    can_leave: bool = False
    draws_grammars: bool = False
    oracle: str = ""
    strict: str = ""
    target_name: str = ""
    start_name: str = ""
    format: int = 2


def joint_label(labels: Iterable[str]) -> str:
    """The label of a population, from those of its groups."""
    return " + ".join(labels)


def listed(items: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def percent(share: float) -> str:
    """A share for people to read. Only none and all are shown as 0% and 100%."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def whose_share(abouts: Sequence[About]) -> str:
    """The denominator of some results that are counted one way."""
    everyone = all(about.among == "all" for about in abouts)
    return "all learners" if everyone else "learners not trapped"


def setting_note(abouts: Sequence[About]) -> str:
    """What some results have in common: domain, target, input, cap and seed."""
    caps = sorted({about.max_inputs for about in abouts if about.max_inputs})
    facts: dict[str, set[Any]] = {
        "domain": {about.domain for about in abouts},
        "target": {about.target_name or about.target for about in abouts},
        "start": {about.start_name or about.start for about in abouts},
        "input": {about.input for about in abouts},
        "cap": {" or ".join(f"{cap:,}" for cap in caps)} if 0 < len(caps) < 3 else set(),
        "seed": {about.seed for about in abouts} - {None},
    }
    if facts["start"] & {"all", "unset"}:
        del facts["start"]
    text = ", ".join(f"{name} {values.pop()}" for name, values in facts.items() if len(values) == 1)
    return f"{text[0].upper()}{text[1:]}." if text else ""


def success_note(abouts: Sequence[About]) -> str:
    rules = dict.fromkeys(SUCCESS_RULES.get(about.success, about.success) for about in abouts)
    return f"Success: {' or, by row, '.join(rules)}."


def counting_note(abouts: Sequence[About]) -> str:
    """The success rule and the denominator."""
    notes = [success_note(abouts), f"Scores are among {whose_share(abouts)}."]
    if any(about.among == "untrapped" for about in abouts):
        notes[1] = "Scores are among learners not trapped; unfinished ones are not set aside."
        if strict := list(dict.fromkeys(about.strict for about in abouts if about.strict)):
            notes.append(
                f"For {listed(strict)}, learners that stop on a wrong grammar stay in the "
                "denominator, as failures."
            )
    if stopped := list(dict.fromkeys(about.oracle for about in abouts if about.oracle)):
        notes.append(f"An oracle stops {listed(stopped)} on the target.")
    if old := [about for about in abouts if about.format == 1]:
        which = "" if old == list(abouts) else f" ({listed([about.label for about in old])})"
        notes.append(
            f"Counted as in release 0.1.0{which}, where intervals took no unfinished learner to "
            "be trapped, and a capped mean has each at the cap."
        )
        if any(about.can_leave for about in old):
            notes.append(
                "Under noise, other speakers or stages nobody stopped, a VL held the grammar that "
                "its weights favoured, the score is the count from which the curve stayed up, and "
                "the mean is that of first arrival."
            )
    if any(about.can_leave and about.format > 1 for about in abouts):
        notes.append(
            "Here a learner can lose the target again: the score is when 99% first hold it at "
            "once, the mean is of first arrival, and the shares are those at the cap."
        )
    return " ".join(notes)


def footnote(abouts: Sequence[About]) -> str:
    """The setting and the counting, for the foot of any table or plot of scores."""
    return f"{setting_note(abouts)} {counting_note(abouts)}"
