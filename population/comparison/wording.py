"""Differences between results, as a table and as one sentence."""

from collections.abc import Callable, Sequence

from population.labels import listed
from population.results.summary import Row
from population.tables import Table

MEASURES = {
    "score99": "the 99% score",
    "converged": "the share converged",
    "capped_mean": "the capped mean",
}
COLUMNS = (
    *(f"{measure}_diff{end}" for measure in MEASURES for end in ("", "_low", "_high")),
    "compared_with",
    "compared_at",
)
"""What a row gains. In a row that others are compared with, they are empty."""
MAX_NAMED = 6


def _leads(row: Row) -> tuple[list[str], list[str]]:
    """The measures on which a row is clearly ahead, and those on which it is clearly behind."""
    ahead: list[str] = []
    behind: list[str] = []
    for measure, name in MEASURES.items():
        low, high = row[f"{measure}_diff_low"], row[f"{measure}_diff_high"]
        more, less = (ahead, behind) if measure == "converged" else (behind, ahead)
        more += [name] * (low is not None and low > 0)
        less += [name] * (high is not None and high < 0)
    return ahead, behind


def _other(rows: Sequence[Row]) -> str:
    others = {row["compared_with"] for row in rows}
    return str(others.pop()) if len(others) == 1 else "the first learner at each point"


def conclusion(rows: Sequence[Row], labels: Sequence[str]) -> str:
    """One sentence on who is ahead, by the differences whose intervals leave out zero."""
    other = _other(rows)
    if len(rows) == 1:
        (ahead, behind), (label,) = _leads(rows[0]), labels
        if ahead and behind:
            text = f"the measures disagree: {label} is ahead on {listed(ahead)}, and {other} on "
            text += listed(behind)
        elif ahead or behind:
            first, second = (label, other) if ahead else (other, label)
            return f"{_opening(first)} is ahead of {second} on {listed(ahead or behind)}."
        else:
            text = f"neither {other} nor {label} is clearly ahead on any measure"
        return f"{text[0].upper()}{text[1:]}."
    groups: dict[tuple[bool, ...], list[str]] = {}
    for row, label in zip(rows, labels, strict=True):
        groups.setdefault(tuple(map(bool, _leads(row))), []).append(label)
    clauses = []
    for key, wording in {
        (True, False): "{} {} ahead",
        (False, True): "{} {} behind",
        (True, True): "for {} the measures disagree",
        (False, False): "{} {} not clearly different",
    }.items():
        if names := groups.get(key):
            who = listed(names) if len(names) <= MAX_NAMED else f"{len(names):,} rows"
            clauses.append(wording.format(who, "are" if names[1:] else "is"))
    return f"Against {other}, {'; '.join(clauses)}."


def _opening(label: str) -> str:
    """A label at the start of a sentence. A learner's name keeps its spelling."""
    return "The " + label[4:] if label.startswith("the ") else label


def _cell(row: Row, measure: str, spell: Callable[[float], str]) -> str:
    change, low, high = (row[f"{measure}_diff{end}"] for end in ("", "_low", "_high"))
    if change is None:
        ahead, behind = (MEASURES[measure] in each for each in _leads(row))
        return "sooner" if ahead else "later" if behind else "unknown"
    if low == high == change:
        return spell(change)
    if low is None or high is None:
        bound = f"{spell(high)} or less" if high is not None else "any"
        return f"{spell(change)} ({bound if low is None else spell(low) + ' or more'})"
    return f"{spell(change)} ({spell(low)} to {spell(high)})"


def _signed(value: float, digits: int) -> str:
    """Only zero is shown as 0, so that an interval never seems to touch it when it does not."""
    if value == 0:
        return "0"
    text = f"{value:+,.{digits}f}" if abs(value) >= 0.5 * 10**-digits else f"{value:+.1g}"
    return text.replace("-", "−", value < 0)


def comparison_table(rows: Sequence[Row], labels: Sequence[str], ending: str = "") -> Table:
    """The differences of some rows, each with its interval. The `ending` closes the note."""
    other = _other(rows)
    cells = [
        [
            label,
            _cell(row, "score99", lambda value: _signed(value, 0)),
            _cell(row, "converged", lambda value: _signed(100 * value, 1)),
            _cell(row, "capped_mean", lambda value: _signed(value, 0 if abs(value) > 100 else 2)),
        ]
        for row, label in zip(rows, labels, strict=True)
    ]
    note = (
        f"Each figure is the row's less that of {other}, with any 95% interval. The last two are "
        f"of all learners, up to {rows[0]['compared_at']:,} sentences: the capped mean counts that "
        "many for a learner that has never held the target by then."
    )
    if any(row["score99_diff"] is None for row in rows):
        note += " Where a score is missing, or two are counted differently, no difference is given."
    header = ("Learner", "99% score", "Converged, % points", "Capped mean")
    return Table(header, cells, f"Differences from {other}", f"{note} {ending}".strip())
