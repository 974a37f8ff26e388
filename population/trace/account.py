"""The account of one learner, as plain values, as text and as a notebook shows it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Step:
    """One sentence. `input` counts from 1, and `holds` is the learner's grammar afterwards.

    `parsed` says whether the first grammar that the rule tried could parse it, and is None if the
    rule tried none or surveyed many. `foreign` marks a sentence from outside the target's language.
    """

    input: int
    sentence: str
    gloss: str
    foreign: bool
    parsed: bool | None
    events: tuple[str, ...]
    changes: tuple[str, ...]
    holds: str
    state: dict[str, Any]
    trees: tuple[str, ...] = ()

    @property
    def remarks(self) -> str:
        """The gloss, and a warning if the target would not say this."""
        notes = [f"“{self.gloss}”"] * bool(self.gloss)
        return "  ".join(notes + ["(not in the target's language)"] * self.foreign)

    def __str__(self) -> str:
        lines = [
            *(f"tree {each}" for each in self.trees),
            *self.events,
            *(f"⇒ {each}" for each in self.changes or ("no change",)),
        ]
        heading = f"{self.input:>4}. {self.sentence}   {self.remarks}".rstrip()
        return "\n        ".join([heading, *lines])


@dataclass(frozen=True)
class Ending:
    """Where a learner stands, as its row of `Result.learners` has it.

    `status` is None where there is no target to judge by.
    """

    status: str | None
    inputs: int
    grammar: str
    text: str


@dataclass(frozen=True)
class Trace:
    """One learner's story. `steps` may leave sentences out; the text then says which."""

    learner: str
    number: int
    domain: str
    seed: int
    target: str | None
    start: str
    success: str
    introduction: str
    steps: tuple[Step, ...]
    ending: Ending

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain values."""
        return asdict(self)

    def table(self) -> "pd.DataFrame":
        """One row for each step."""
        import pandas as pd

        return pd.DataFrame(map(asdict, self.steps), columns=list(Step.__annotations__))

    def with_unheard(self, count: int) -> "Trace":
        """This account, saying that the learner stopped before some of the typed sentences."""
        note = f" It had stopped before the last {sentence_count(count)}." * (count > 0)
        return replace(self, ending=replace(self.ending, text=self.ending.text + note))

    def _with_gaps(self) -> Iterator[Step | str]:
        told = 0
        for step in (*self.steps, None):
            missing = (step.input - 1 if step else self.ending.inputs) - told
            if missing:
                yield f"… {sentence_count(missing)} not shown"
            if step:
                yield step
                told = step.input

    def __str__(self) -> str:
        body = [
            f"      {each}" if isinstance(each, str) else str(each) for each in self._with_gaps()
        ]
        return "\n\n".join(filter(None, [self.introduction, "\n".join(body), self.ending.text]))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: tuple[str, ...]) -> str:
            texts = ("<br>".join(map(escape, cell)) for cell in cells)
            return "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts)

        rows = [row("th", ("",), ("Heard",), ("Did",), ("Changed",))]
        for each in self._with_gaps():
            if isinstance(each, str):
                rows.append(f'<td></td><td colspan="3" style="text-align:left">{each}</td>')
            else:
                heard = (each.sentence, each.remarks, *each.trees)
                rows.append(row("td", (str(each.input),), heard, each.events, each.changes))
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f'<p style="white-space:pre-line">{escape(self.introduction)}</p>'
            f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"
            f"<p><b>{escape(self.ending.text)}</b></p></div>"
        )


def sentence_count(count: int) -> str:
    return f"{count:,} sentence{'s' * (count != 1)}"
