"""Results that stand in one table or figure."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from domain import InputError
from population.settings import checked

if TYPE_CHECKING:
    from population.results.result import Result

Results: TypeAlias = "Result | Iterable[Result]"


def counted_one_way(results: Results, among: str | None = None) -> "list[Result]":
    """If `among` or any of the results counts all learners, all of them are made to."""
    results = list(results) if isinstance(results, Iterable) else [results]
    if not results:
        raise InputError("There are no results to show.")
    everyone = [each.label for each in results if each.about.among == "all"]
    if checked("among", among) == "untrapped" and everyone:
        raise InputError(f"{everyone[0]} was scored among all learners, so all here have to be.")
    return [each.among_all() for each in results] if everyone or among == "all" else results
