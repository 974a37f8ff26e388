"""The table of scores, from results' rows of plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from population.labels import About, footnote, percent
from population.results.figures import Mean, Score, Shares
from population.tables import Table

Row = Mapping[str, Any]

USE_NOTE = "Use is how often all learners, by their weights, use a successful grammar in the end."


def about_in(row: Row) -> About:
    return About(**{each.name: row[each.name] for each in fields(About)})


def score_in(row: Row) -> Score:
    bounds = row["score99"], row["score99_low"], row["score99_high"]
    cap = None if row["outcome"] == "never" else row["max_inputs"] or 0
    return Score(*bounds, cap, row.get("provisional", False), row["score99_lost"])


def _cells(row: Row, with_cap: bool, with_use: bool) -> list[str]:
    score, exact, bound = score_in(row), row["size"] is None, row["mean_is_lower_bound"]
    return [
        "exact" if exact else f"{row['size']:,}",
        *[f"{row['max_inputs']:,}" if row["max_inputs"] else "none"] * with_cap,
        score.text + " (provisional)" * score.provisional,
        "" if exact and score.low == score.high else score.interval,
        str(Mean(row["mean"], lower_bound=bound, capped=bound and row["format"] == 1)),
        *(percent(row[name]) for name in Shares._fields),
        *["" if row["use"] is None else percent(row["use"])] * with_use,
    ]


def summary_table(
    rows: Sequence[Row], title: str = "", axes: Sequence[str] = (), labels: Sequence[str] = ()
) -> Table:
    """`axes` are columns to go first, and `labels` stand in for those of the rows."""
    drawing = (row for row in rows if row["draws_grammars"] and row["use"] is not None)
    with_use = any(row["can_leave"] or not row["steady"] for row in drawing)
    with_cap = "max_inputs" not in axes and len({row["max_inputs"] for row in rows}) > 1
    header = [*axes, "Learner", "Size", *["Cap"] * with_cap, "99% score", "95% interval", "Mean"]
    header += [*map(str.title, Shares._fields), *["Use"] * with_use]
    cells = [
        [*(str(row[axis]) for axis in axes), label, *_cells(row, with_cap, with_use)]
        for row, label in zip(rows, labels or [row["label"] for row in rows], strict=True)
    ]
    notes = [footnote(list(map(about_in, rows)))]
    if any(row["outcome"] == "not reached" for row in rows):
        notes.append("Not reached means not reached by the cap.")
    if any(row["trapped"] or row["mean_is_lower_bound"] for row in rows if row["format"] > 1):
        notes.append("The mean is of those that have got there.")
    return Table(header, cells, title, " ".join(notes + [USE_NOTE] * with_use), len(axes) + 1)
