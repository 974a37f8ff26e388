"""Keys that change whenever a run's numbers may, so that nothing stale is ever reused."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from domain import Domain
from domain.catalog import is_built_in
from domain.inputs.files import is_users
from population.engines.reach import Reach
from population.learners import built_in_learners
from population.run import Run

_domains: WeakKeyDictionary[Domain, str] = WeakKeyDictionary()


@cache
def code_digest() -> str:
    """Of triggerlab's own source, whichever line ends it was installed with."""
    root, digest = Path(__file__).parents[1], sha256()
    for package in ("domain", "population", "scenarios"):
        for file in sorted((root / package).rglob("*.py"), key=Path.as_posix):
            digest.update(file.read_bytes().replace(b"\r", b""))
    return digest.hexdigest()[:16]


def digest_of(*facts: object) -> str:
    """Of arrays, by their content, and of anything else by how it is written."""
    digest = sha256()
    for fact in facts:
        plain = fact.tobytes() if isinstance(fact, np.ndarray) else repr(fact).encode()
        digest.update(b"%d:%b" % (len(plain), plain))
    return digest.hexdigest()[:24]


def _domain_key(domain: Domain) -> str:
    if is_built_in(domain):
        return domain.name
    if domain not in _domains:
        legal = domain.legal if domain.tabulated else None
        sentences = "\n".join(domain.sentences)
        _domains[domain] = digest_of(sentences, *domain.parses, legal, domain.parameters)
    return _domains[domain]


def is_patched(run: Run) -> bool:
    """Whether a program has changed a class of ours, which another process would not know of."""
    kinds = {kind for group in run.groups for kind in type(group.learner).__mro__}
    ours = (kind for kind in kinds if kind.__module__.startswith("population."))
    code = (getattr(each, "__code__", None) for kind in ours for each in vars(kind).values())
    return any(is_users(each.co_filename) for each in code if each)


def run_key(run: Run, engine: str) -> str | None:
    """Of all that decides a run's numbers, as it was read and computed, whatever file it came from.

    A rule that is not closed can depend on anything, so its run has no key.
    """
    if is_patched(run):
        return None
    facts: list[object] = [code_digest(), _domain_key(run.domain), run.about(run.groups, engine)]
    for learner, members in run.groups:
        facts.append(members)
        if type(learner) not in built_in_learners().values() or not is_built_in(run.domain):
            reach = Reach(run.rule(learner))
            if reach.obstacle or reach.remembering_helper:
                return None
            facts.append(reach.fingerprint())
    facts += [run.max_inputs, run.per_parameter, run.targets, run.starts]
    facts += run.pairs(np.arange(min(run.size, 64)))
    for period in run.speech.periods:
        facts += [period.after, period.voices, period.rows]
    for each in run.speech.lists:
        facts += [each.items, each.probabilities]
    return digest_of(*facts)
