"""Weights given sentence by sentence, from Python or from a `sentence,weight` file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from domain import Domain, InputError
from domain.inputs.errors import concerning, nearest
from domain.inputs.files import read_bytes, read_once, typed_path
from domain.inputs.options import Option
from domain.inputs.sheets import Row, sheet_in
from population.speech.distributions import Distribution, Floats, Ids

COLUMNS = (
    ("sentence", "sentences", "pattern"),
    ("weight", "weights", "count", "counts", "frequency", "probability", "share", "percent"),
)
_WEIGHT = Option(0.0, at_least=0)


class Entry(NamedTuple):
    where: str
    sentence: str
    weight: float


class Weights(Distribution):
    """Explicit weights, or counts, by sentence. A sentence that is not listed has weight 0."""

    name = "weights"

    def __init__(self, weights: Mapping[str, float] | str | Path) -> None:
        self.path = None if isinstance(weights, Mapping) else typed_path(weights)
        self.content = b""
        """Its file, as it was read."""
        if isinstance(weights, Mapping):
            self.entries = []
            for text, weight in weights.items():
                with concerning(text):
                    number = _WEIGHT.check(f"The weight of {text!r}", weight)
                self.entries.append(Entry("The weights", str(text), number))
        else:
            with read_once():
                rows = list(sheet_in(typed_path(weights), COLUMNS, headerless=True))
                self.content = read_bytes(typed_path(weights))
            self.entries = [
                Entry(row.where, row.cells[0], _WEIGHT.check(f"{row.where}: the weight", number))
                for row, number in zip(rows, _numbers(rows), strict=True)
            ]
        if not any(entry.weight for entry in self.entries):
            where = (
                f"{self.entries[0].where}, and all after" if self.path and self.entries else self
            )
            raise InputError(f"{where}: no sentence has a weight above 0.")
        self._resolved: tuple[Domain, Ids] | None = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_resolved": None}

    def _ids(self, domain: Domain) -> Ids:
        if self._resolved is None or self._resolved[0] is not domain:
            seen: dict[int, str] = {}
            for where, text, _ in self.entries:
                try:
                    sentence = domain.sentence_id(text)
                except InputError as error:
                    raise InputError(f"{where}: {error}", text) from None
                if sentence in seen:
                    raise InputError(
                        f"{where}: {text!r} is listed twice; see {seen[sentence]}.", text
                    )
                seen[sentence] = where
            self._resolved = domain, np.array(list(seen))
        return self._resolved[1]

    def check(self, domain: Domain, target: int, languages: Sequence[Ids]) -> None:
        spoken = np.unique(np.concatenate(languages))
        for row in np.flatnonzero(~np.isin(self._ids(domain), spoken)):
            where, text, weight = self.entries[row]
            if weight > 0:
                guess = nearest(text, (domain.sentences[each] for each in spoken.tolist()))
                raise InputError(
                    f"{where}: {text!r} is not in the language of {domain.label(target)}."
                    + (f" The nearest that is: {guess!r}." if guess else "")
                    + " Weights are for one language, so name its grammar as the target.",
                    text,
                )

    def weights(self, domain: Domain, sentences: Ids) -> Floats:
        everywhere = np.zeros(len(domain.sentences))
        everywhere[self._ids(domain)] = [entry.weight for entry in self.entries]
        return everywhere[sentences]

    def __str__(self) -> str:
        return self.path.name if self.path else f"weights of {len(self.entries)} sentences"

    __repr__ = __str__


def _numbers(rows: Sequence[Row]) -> list[float]:
    """The weights, read in the one way of writing numbers that fits them all."""
    texts = []
    for where, (sentence, weight) in rows:
        if not sentence or not weight:
            raise InputError(f"{where}: the {'weight' if sentence else 'sentence'} is missing.")
        # Spaces and apostrophes can only group thousands.
        texts.append(re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", weight.replace("−", "-")))
    percent = ["%" in text for text in texts]
    bare = [text.strip("% \u00a0\u202f") for text in texts]
    by_point, by_comma = ([_number(text, *marks) for text in bare] for marks in (".,", ",."))
    for row, text, point, comma, marked in zip(
        rows, texts, by_point, by_comma, percent, strict=True
    ):
        if point is None and comma is None:
            raise InputError(f"{row.where}: the weight {row.cells[1]!r} is not a number.")
        if any(percent) and not marked and (point or comma):
            raise InputError(
                f"{row.where}: {text} has no % sign, but other weights have one. "
                "Write all of them as percentages, or none."
            )
    readings = [reading for reading in (by_point, by_comma) if None not in reading]
    if not readings:
        first, second = (rows[reading.index(None)] for reading in (by_point, by_comma))
        raise InputError(
            f"{first.where}: {first.cells[1]} has a decimal comma, but {second.cells[1]} "
            f"({second.where}) a decimal point. Use one or the other."
        )
    # 1.250 beside 300 may be a count or a fraction. If every weight is like it, the ratios agree.
    ratios = {round(p / c, 9) for p, c in zip(by_point, by_comma, strict=True) if p and c}
    if len(readings) == 2 and len(ratios) > 1:
        row = next(row for row, p, c in zip(rows, by_point, by_comma, strict=True) if p != c)
        raise InputError(
            f"{row.where}: {row.cells[1]} may be a decimal or have a thousands separator. "
            "Leave out the separator, or add a fourth decimal."
        )
    return [number or 0.0 for number in readings[0]]


def _number(text: str, decimal: str, thousands: str) -> float | None:
    whole = rf"\d*|[1-9]\d{{0,2}}(\{thousands}\d{{3}})+"
    if re.fullmatch(rf"[-+]?(?=\D?\d)({whole})(\{decimal}\d*)?([eE][-+]?\d+)?", text):
        return float(text.replace(thousands, "").replace(decimal, "."))
    return None
