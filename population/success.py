"""Success rules, and the three ways in which a learner's run can end."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError
from domain.inputs.errors import unknown
from population.memory import require_memory

LARGE_TABLE = 1 << 24
SUCCESS_RULES = {
    "language": "any grammar with the target's language",
    "target": "the target grammar itself",
    "superset": "any grammar whose language includes the target's",
}


class Status(IntEnum):
    """Where a learner stands. One that is still learning at the input cap is unfinished."""

    UNFINISHED = 0
    CONVERGED = 1
    TRAPPED = 2


UNFINISHED, CONVERGED, TRAPPED = map(int, Status)


def check_success_rule(rule: str | None, domain: Domain) -> str:
    """The rule, if it exists and the domain allows it. The default is `language`, where it does."""
    if rule is None:
        return "language" if domain.tabulated else "target"
    if rule not in SUCCESS_RULES:
        raise unknown("success rule", rule, SUCCESS_RULES)
    if rule != "target" and not domain.tabulated:
        raise InputError(f"{domain.name} has too many grammars for any success rule but 'target'.")
    return rule


def only_targets_succeed(domain: Domain, targets: Sequence[int], rule: str) -> bool:
    """Whether the rule accepts no grammar beside each target."""
    if rule == "language":
        first = domain.first_equivalent
        return bool(np.bincount(first)[first[targets]].max() == 1)
    return rule == "target" or all(len(domain.supersets(each)) == 1 for each in targets)


def verdict_table(
    domain: Domain, targets: Sequence[int], rule: str, wrong: int
) -> NDArray[np.uint8]:
    """The status of a learner by its target's number and its answer.

    Column 0 is for a learner without an answer, column `g + 1` for the grammar `g`. `wrong` is the
    status of one whose answer does not succeed. Where the table would be large, it has no columns,
    unless supersets have to be looked up in it.
    """
    none = np.zeros((len(targets), 0), dtype=np.uint8)
    if not domain.tabulated:
        return none
    accepted = {"language": domain.equivalents, "superset": domain.supersets}.get(rule)
    cells = len(targets) * (len(domain.legal) + 1)
    if cells > LARGE_TABLE and (rule != "superset" or only_targets_succeed(domain, targets, rule)):
        return none
    require_memory(cells, f"Judging {len(targets):,} targets by {rule}", "Name fewer targets.")
    table = np.tile(np.append(UNFINISHED, wrong * domain.legal).astype(np.uint8), (len(targets), 1))
    for row, target in zip(table, targets, strict=True):
        row[(accepted(target) if accepted else target) + 1] = CONVERGED
    return table
