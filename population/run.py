"""A run: everything that decides a simulation's numbers, checked once."""

import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError, load_domain
from domain.core import GrammarLike
from domain.options import Option
from population.learners import Learner, load_learner
from population.memory import require_memory
from population.speech.catalog import InputLike
from population.speech.plan import Speakers, Speech, Stage, speaker_shares
from population.success import check_success_rule

DEFAULT_SIZE = 25_600
STEADY_CAP = 100_000
"""The default input cap, which is the 2002 paper's."""
OPEN_ENDED_CAP = 1_000
"""The default cap where nobody retires early, so that every learner costs the whole of it."""
MAX_CAP = 2_000_000_000
MAX_OPEN_ENDED_CAP = 10_000_000
SAMPLED_TARGETS, SAMPLED_STARTS = 256, 4096
"""How many grammars the seed draws for "all", in a domain too large to list."""

LearnerLike = str | Learner | type[Learner]
Mix = Mapping[LearnerLike, float] | Sequence[tuple[LearnerLike, float]]
Grammars = GrammarLike | Sequence[GrammarLike] | None


class Group(NamedTuple):
    """The learners of one kind, and their numbers in the population."""

    learner: Learner
    members: range


def new_seed() -> int:
    """A seed short enough to copy from the screen."""
    return secrets.randbelow(1_000_000_000)


class Run:
    """A population, and what it hears.

    learner: a learner or its name; for a mixed population, a mapping from learners to proportions.
    domain: a domain or its name.
    target, start: a grammar or several. The default is all of them.
    size: the whole population, spread evenly over the start/target pairs.
    input: an input distribution, its name, a weights file or a function of the sentence.
    noise: the share of sentences that come from outside the target's language.
    speakers: other grammars, each with its share of the input. The target speaks the rest.
    stages: changes to the last three, as the learners grow older.
    max_inputs: the input cap.
    success: "target", "language" or "superset".
    seed: decides every draw. Without one, one is drawn.
    per_parameter: whether to keep a curve for each parameter.
    """

    def __init__(
        self,
        learner: LearnerLike | Mix,
        domain: str | Domain = "sn16",
        *,
        target: Grammars = None,
        start: Grammars = None,
        size: int = DEFAULT_SIZE,
        input: InputLike = "uniform",
        noise: float = 0.0,
        speakers: Speakers | None = None,
        stages: Sequence[Stage] = (),
        max_inputs: int | None = None,
        success: str = "target",
        seed: int | None = None,
        per_parameter: bool = False,
    ) -> None:
        self.size: int = Option(1, at_least=1).check("size", size)
        self.seed: int = Option(0, at_least=0).check("seed", new_seed() if seed is None else seed)
        self.groups = _groups(learner, self.size)
        self.domain = load_domain(domain)
        for group in self.groups:
            group.learner.check(self.domain)
        self.success = check_success_rule(success, self.domain)
        self.per_parameter = per_parameter
        self.capped = max_inputs is not None
        self.grows_up = False
        """Whether each learner is reported with the grammar that it will speak as an adult."""
        if per_parameter and not self.domain.parametric:
            raise InputError(f"{self.domain.name} has no parameters to keep curves for.")
        shares = speaker_shares(self.domain, speakers or {})
        if target is None and sum(shares.values()) > 1 - 1e-9:
            target = max(shares, key=shares.__getitem__)
        self.targets = self._grammars("target", target, SAMPLED_TARGETS)
        self.starts = self._grammars("start", start, SAMPLED_STARTS)
        first = Stage(0, input, noise, speakers)
        self.speech = Speech(self.domain, self.targets.tolist(), [first, *stages])
        default, most = (
            (STEADY_CAP, MAX_CAP) if self.steady else (OPEN_ENDED_CAP, MAX_OPEN_ENDED_CAP)
        )
        self.max_inputs: int = Option(1, at_least=1, at_most=most).check(
            "max_inputs", default if max_inputs is None else max_inputs
        )

    @property
    def steady(self) -> bool:
        """Whether a learner that succeeds or is trapped retires. Otherwise all run to the cap."""
        return self.speech.steady

    def pairs(self, learners: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each learner, the number of its target in `targets`, and its start grammar.

        Any stretch of as many learners as there are pairs has each pair once, in an order that the
        seed draws. So a learner is the same child whatever the size of the population.
        """
        audiences, offsets, starts = self._deal
        turn, seat = np.divmod(learners, len(audiences))
        return audiences[seat], starts[(turn + offsets[seat]) % len(starts)]

    @cached_property
    def _deal(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        rng = np.random.default_rng([self.seed, 0])
        offsets = rng.integers(len(self.starts), size=len(self.targets))
        return rng.permutation(len(self.targets)), offsets, rng.permutation(self.starts)

    def require_memory(self, bytes_per_learner: int) -> None:
        """Refuse a population that cannot fit in this machine's memory."""
        advice = f"On this engine, a million learners take {bytes_per_learner:,} MB."
        require_memory(self.size * bytes_per_learner, f"A size of {self.size:,}", advice)

    def _grammars(self, role: str, given: Grammars, sampled: int) -> NDArray[np.int64]:
        listed = [given] if isinstance(given, str | int | Integral) else given
        if listed is None or list(listed) == ["all"]:
            if self.domain.tabulated:
                return self.domain.grammars
            rng = np.random.default_rng([self.seed, sampled])
            return np.unique(rng.integers(self.domain.size, size=sampled))
        if not len(listed):
            raise InputError(f"The list of {role} grammars is empty.")
        return np.unique([self.domain.grammar(each) for each in listed])


def _groups(given: LearnerLike | Mix, size: int) -> list[Group]:
    if isinstance(given, str | Learner | type):
        return [Group(load_learner(given), range(size))]
    mix = list(given.items() if isinstance(given, Mapping) else given)
    if not mix or not all(isinstance(each, tuple) for each in mix):
        raise InputError("A mixed population is a mapping from learners to their proportions.")
    learners = [load_learner(learner) for learner, _ in mix]
    if len({learner.label for learner in learners}) < len(learners):
        raise InputError("A mixed population names the same learner twice.")
    shares = np.cumsum([Option(1.0, above=0).check(f"The share of {n}", s) for n, s in mix])
    ends = [0, *(round(size * share / shares[-1]) for share in shares.tolist())]
    groups = [Group(each, range(*ends[i : i + 2])) for i, each in enumerate(learners)]
    for learner, members in groups:
        if not members:
            raise InputError(f"A size of {size} leaves no learner for the group {learner}.")
    return groups
