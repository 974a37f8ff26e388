"""What a result says about itself, as data, and the words that tables and plots put it in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from population.counting import Counting, counting_under
from population.success import SUCCESS_RULES

IN_THE_MIX = " in the mix"
"""Ends the label of one group of a mixed population."""


@dataclass(frozen=True)
class About:
    """What was run. `learner` is as the command line takes it, `label` as plots show it."""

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

    @property
    def counting(self) -> Counting:
        return counting_under(self.steady)


def joint_label(labels: Iterable[str]) -> str:
    """The label of a population, from those of its groups."""
    return " + ".join(labels)


def percent(share: float) -> str:
    """A share for people to read. Only none and all are shown as 0% and 100%."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def setting_note(abouts: Sequence[About]) -> str:
    """What some results have in common: domain, target, input and seed."""
    notes = []
    for field in ("domain", "target", "start", "input", "seed"):
        values = {getattr(about, field) for about in abouts} - {None}
        if len(values) == 1 and (field != "start" or not values & {"all", "unset"}):
            notes.append(f"{field} {values.pop()}")
    text = ", ".join(notes)
    return f"{text[0].upper()}{text[1:]}." if text else ""


def counting_note(abouts: Sequence[About]) -> str:
    """The success rule and the denominator."""
    rules = dict.fromkeys(SUCCESS_RULES.get(about.success, about.success) for about in abouts)
    note = f"Success: {' or, by row, '.join(rules)}."
    if any(about.counting.retires and not about.counts_failures for about in abouts):
        note += " Trapped learners are set aside; unfinished ones are not."
    if strict := dict.fromkeys(about.label for about in abouts if about.counts_failures):
        note += f" For {', '.join(strict)}, learners that stop on a wrong grammar are failures."
    return note + "".join(dict.fromkeys(about.counting.note for about in abouts))


def footnote(abouts: Sequence[About]) -> str:
    """The setting and the counting, for the foot of any table or plot of scores."""
    return f"{setting_note(abouts)} {counting_note(abouts)}"
