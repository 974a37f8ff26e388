"""What the descriptions share."""

from collections.abc import Sequence

from scenarios.report.base import Report

MAX_SHOWN = 32
"""The terminal gets so many grammars of a list; `--json` and `--out` get them all."""


class Description(Report):
    wraps = False


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - MAX_SHOWN:,} more" * (len(labels) > MAX_SHOWN)
    return ", ".join(labels[:MAX_SHOWN]) + more or "none"
