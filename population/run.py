"""A run: everything that decides a simulation's numbers, checked once and then frozen."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError, load_domain
from domain.core import GrammarLike
from domain.inputs.errors import concerning, unknown
from domain.inputs.options import Option
from domain.inputs.portable import ByValue
from population.counting import FOR_THOSE_THAT_GO_ON, FOR_THOSE_THAT_RETIRE, Counting
from population.labels import About, joint_label
from population.learners import Learner, label_of, load_learner
from population.learners.base import draws_grammars
from population.learners.binding import Rule
from population.memory import require_memory
from population.outcomes import checkpoints
from population.settings import OF_A_RUN, OF_A_STAGE, checked
from population.speech.plan import Speech, Stage, speaker_shares
from population.success import check_success_rule

SAMPLED_TARGETS, SAMPLED_STARTS = 256, 4096
"""How many grammars the seed draws for "all", in a domain too large to list."""
MANY_TARGETS = 256

LearnerLike = str | Learner | type[Learner]
Mix = Mapping[LearnerLike, float] | Sequence[tuple[LearnerLike, float]]
Grammars = GrammarLike | Sequence[GrammarLike] | None


class Group(NamedTuple):
    """The learners of one kind, and their numbers in the population."""

    learner: Learner
    members: Sequence[int]


def new_seed() -> int:
    """A seed short enough to copy from the screen."""
    return secrets.randbelow(1_000_000_000)


class Frozen:
    """Learners in a domain, with some of `population.settings`. It has copies of the learners."""

    keys: ClassVar[tuple[str, ...]]
    mix: list[tuple[Learner, float]]
    domain: Domain
    settings: dict[str, Any]
    """As they were given, or by default, with the seed filled in."""
    size: int
    seed: int

    def __init__(
        self, learner: LearnerLike | Mix, domain: str | Domain | None = None, **given: Any
    ) -> None:
        for key in given:
            if key not in self.keys:
                raise unknown("option", key, self.keys)
        settings = {key: checked(key, given.get(key)) for key in self.keys if key != "domain"}
        settings["seed"] = new_seed() if settings["seed"] is None else settings["seed"]
        with concerning("learner"):
            self._set(mix=_mix(learner))
        with concerning("domain"):
            self._set(domain=load_domain(checked("domain", domain)))
        self._set(settings=settings, size=settings["size"], seed=settings["seed"])

    @classmethod
    def of(cls, learner: Any, domain: str | Domain | None = None, **given: Any) -> Self:
        """One from a learner or a mix; or a ready one, with any settings that are given changed."""
        if not isinstance(learner, cls):
            return cls(learner, domain, **given)
        if domain is None and not given:
            return learner
        return type(learner)(learner.mix, domain or learner.domain, **learner.settings | given)

    def _set(self, **values: Any) -> None:
        vars(self).update(values)

    def __setattr__(self, key: str, value: object) -> NoReturn:
        name = type(self).__name__
        raise AttributeError(f"A {name} cannot change. {name}.of(old, {key}=...) makes a new one.")

    def __getstate__(self) -> dict[str, Any]:
        return {k: ByValue(v) if k in ("settings", "input") else v for k, v in vars(self).items()}

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        other._set(**vars(self))
        return other


class Run(Frozen):
    """A population, and what it hears.

    `learner` is a learner or its name or, for a mixed population, a mapping from learners to their
    proportions. The keywords are those of a scenario: `target`, `start`, `size`, `input`, `noise`,
    `speakers`, `stages`, `max_inputs`, `success`, `among`, `per_parameter` and `seed`.
    """

    keys = OF_A_RUN
    grows_up: ClassVar[bool] = False
    """Whether each learner is reported with the grammar that it will speak as an adult."""

    groups: list[Group]
    targets: NDArray[np.int64]
    starts: NDArray[np.int64]
    speech: Speech
    counting: Counting
    success: str
    per_parameter: bool
    max_inputs: int
    _alone: bool = False
    _tables: Sequence[dict[str, Any]] = ()

    def __init__(
        self, learner: LearnerLike | Mix, domain: str | Domain | None = None, **given: Any
    ) -> None:
        super().__init__(learner, domain, **given)
        settings, domain = self.settings, self.domain
        with concerning("learner"):
            self._set(groups=_groups(self.mix, self.size))
            for group in self.groups:
                group.learner.check_domain(domain)
        with concerning("success"):
            self._set(success=check_success_rule(settings["success"], domain))
        with concerning("per_parameter"):
            if settings["per_parameter"] and not domain.parametric:
                raise InputError(f"{domain.name} has no parameters to keep curves for.")
        with concerning("speakers"):
            shares, target = speaker_shares(domain, settings["speakers"]), settings["target"]
        if target is None and sum(shares.values()) > 1 - 1e-9:
            target = max(shares, key=shares.__getitem__)
        targets = self._grammars("target", target, SAMPLED_TARGETS)
        self._set(
            targets=targets, starts=self._grammars("start", settings["start"], SAMPLED_STARTS)
        )
        first = Stage(0, **{key: settings[key] for key in OF_A_STAGE})
        if list(shares) == targets.tolist() and not targets[1:].size and not self.grows_up:
            first = replace(first, speakers={})  # The one other speaker is the target's own.
        speech = Speech(domain, targets.tolist(), [first, *map(_stage, settings["stages"])])
        self._set(speech=speech, counting=Counting(speech.steady, "all", not self.grows_up))
        if settings["among"] == "untrapped" and self.can_leave:
            raise InputError(
                "With noise, other speakers, stages or stop=never, some of these learners can "
                "lose the target again, so scores are among all. Leave out among.",
                "among",
            )
        usual = "untrapped" if speech.steady and not self.can_leave else "all"
        self._set(counting=replace(self.counting, among=settings["among"] or usual))
        caps = FOR_THOSE_THAT_GO_ON if self.can_leave else FOR_THOSE_THAT_RETIRE
        cap = checked("max_inputs", settings["max_inputs"], at_most=caps.largest)
        last_stage = speech.periods[-1].after
        default = caps.default + last_stage * (last_stage >= caps.default)
        cap = cap or checked(
            "max_inputs", default, "With these stages, the cap", at_most=caps.largest
        )
        self._set(max_inputs=cap, per_parameter=settings["per_parameter"])

    @property
    def can_leave(self) -> bool:
        """Whether some of its learners can lose the target again."""
        return self.counting.can_leave(group.learner for group in self.groups)

    @property
    def is_absorbing(self) -> bool:
        """Whether the input never changes and every learner retires, so that it needs no cap."""
        return len(self.speech.periods) == 1 and not self.can_leave

    @cached_property
    def names(self) -> dict[int, str]:
        """The grammars' names. Of several for one grammar, it has that which this run was given."""
        domain = self.domain
        given = [self.settings["start"], self.settings["target"]]
        used = [g for each in given for g in (each if isinstance(each, list | tuple) else [each])]
        spelt = {each.strip().lower() for each in used if isinstance(each, str)}
        names = {grammar: domain.name_of(grammar) for grammar in domain.names.values()}
        return names | {g: name for name, g in domain.names.items() if name.lower() in spelt}

    def full_name(self, grammar: int) -> str:
        """A grammar for people to read, such as `g001 (german)`."""
        name = self.domain.parametric and self.names.get(grammar)
        return f"{self.domain.label(grammar)} ({name})" if name else self.domain.label(grammar)

    def tallies_use(self, learner: Learner) -> bool:
        """Whether learners of this kind are asked, at the `marks`, for a grammar to use."""
        return self.counting.judged and not self._alone and draws_grammars(learner)

    def marks(self, learner: Learner) -> NDArray[np.int64]:
        """The input counts at which learners of this kind are tallied."""
        wanted = self.per_parameter or self.tallies_use(learner)
        return checkpoints(self.max_inputs) if wanted else np.zeros(0, dtype=np.int64)

    def changed(self, **changes: Any) -> Self:
        """This run among all learners, or with a lower cap, neither of which needs a check."""
        other = copy(self)
        other._set(settings=self.settings | changes)
        other._set(max_inputs=changes.get("max_inputs", self.max_inputs))
        other._set(counting=replace(self.counting, among=changes.get("among", self.counting.among)))
        return other

    def pairs(
        self, learners: NDArray[np.int64], has_start: bool = True
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each learner, the number of its target in `targets`, and its start grammar.

        Any stretch of as many learners as there are pairs has each pair once, in an order that the
        seed draws. So a learner is the same child whatever the size of the population. Those that
        have no start all get the first.
        """
        target_numbers, offsets, starts = self._deal
        turn, seat = np.divmod(learners, len(target_numbers))
        if not has_start:
            return target_numbers[seat], np.full(len(seat), self.starts[0], dtype=np.int64)
        return target_numbers[seat], starts[(turn + offsets[seat]) % len(starts)]

    @cached_property
    def _deal(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        rng = np.random.default_rng([self.seed, 0])
        offsets = rng.integers(len(self.starts), size=len(self.targets))
        return rng.permutation(len(self.targets)), offsets, rng.permutation(self.starts)

    def rule(self, learner: Learner) -> Rule:
        """One of its learners, bound to its domain."""
        kept = (t for g, t in zip(self.groups, self._tables, strict=False) if g.learner is learner)
        return Rule(learner, self.domain, next(kept, None))

    def sealed(self) -> Self:
        """This run with the tables of users' rules worked out, so that it needs no more files."""
        other = copy(self)
        other._set(_tables=[self.rule(group.learner).users_tables() for group in self.groups])
        other._set(_deal=self._deal)
        return other

    def positions_of(self, group: Group) -> int:
        """The length of the order in which a group is simulated. Some positions may be empty."""
        targets = len(self.targets) if len(self.targets) > MANY_TARGETS else 1
        return -(-len(group.members) // targets) * targets

    def numbers_at(self, group: Group, positions: range) -> NDArray[np.int64]:
        """The learners at some positions. With many targets, those of one target go together."""
        offsets = np.arange(positions.start, positions.stop)
        if (targets := len(self.targets)) > MANY_TARGETS:
            seat, turn = np.divmod(offsets, -(-len(group.members) // targets))
            offsets = turn * targets + seat
            offsets = offsets[offsets < len(group.members)]
        return offsets + group.members[0]

    def only_these(self, group: Group, numbers: Sequence[int]) -> Self:
        """This run with all but some learners of one group left out."""
        other, place = copy(self), next(n for n, g in enumerate(self.groups) if g is group)
        other._set(size=len(numbers), groups=[Group(group.learner, numbers)])
        other._set(_tables=self._tables[place : place + 1])
        return other

    def only(self, number: int) -> Self:
        """This run with all but one of its learners left out."""
        group = next((g for g in self.groups if number in g.members), self.groups[0])
        alone = self.only_these(group, range(number, number + 1))
        alone._set(per_parameter=False, _alone=True)
        return alone

    def about(self, groups: Sequence[Group], engine: str) -> About:
        """What a result of these groups says was run. The exact engine needs no cap or seed."""

        def listed(grammars: NDArray[np.int64], spell: Any = self.domain.label) -> str:
            if len(grammars) == self.domain.size:
                return "all"
            if len(grammars) > 8:
                return f"{len(grammars):,} grammars"
            return " ".join(map(spell, grammars.tolist()))

        learners, exact = [group.learner for group in groups], engine == "exact"
        endless = exact and self.is_absorbing and self.settings["max_inputs"] is None
        by_oracle = (each for each in learners if each.stops_on_target and not each.stops)
        has_start = any(each.has_start for each in learners)
        return About(
            learner=joint_label(map(str, learners)),
            label=joint_label(map(label_of, learners)),
            domain=self.domain.name,
            target=listed(self.targets),
            start=listed(self.starts) if has_start else "unset",
            input=str(self.speech),
            success=self.success,
            max_inputs=None if endless else self.max_inputs,
            seed=None if exact and self.domain.tabulated else self.seed,
            engine=engine,
            steady=self.speech.steady,
            counts_failures=any(each.counts_failures for each in learners),
            strict=joint_label(label_of(each) for each in learners if each.counts_failures),
            among=self.counting.among,
            can_leave=self.counting.can_leave(learners),
            draws_grammars=any(map(draws_grammars, learners)),
            oracle="" if self.speech.steady else joint_label(map(label_of, by_oracle)),
            target_name=listed(self.targets, self.full_name),
            start_name=listed(self.starts, self.full_name) if has_start else "unset",
        )

    def require_memory(self, bytes_per_learner: int) -> None:
        """Refuse a population that cannot fit in this machine's memory."""
        advice = f"On this engine, a million learners take {bytes_per_learner:,} MB."
        require_memory(self.size * bytes_per_learner, f"A size of {self.size:,}", advice)

    def _grammars(self, key: str, given: Grammars, sampled: int) -> NDArray[np.int64]:
        listed = [given] if isinstance(given, str | int | Integral) else given
        if listed is None or list(listed) == ["all"]:
            if self.domain.tabulated:
                return self.domain.grammars
            rng = np.random.default_rng([self.seed, sampled])
            return np.unique(rng.integers(self.domain.size, size=sampled))
        with concerning(key):
            if not len(listed):
                raise InputError(f"The list of {key} grammars is empty.")
            return np.unique([self.domain.grammar(each) for each in listed])


def counted_alike(amongs: Iterable[str]) -> dict[str, Any]:
    """What the runs of one table have to change: if any counts all learners, all do."""
    return {"among": "all"} if "all" in amongs else {}


def _stage(given: Stage | Mapping[str, Any]) -> Stage:
    if isinstance(given, Stage):
        return given
    if not isinstance(given, Mapping) or not {"after"} <= set(given) <= {"after", *OF_A_STAGE}:
        keys = ", ".join(OF_A_STAGE)
        raise InputError(f"A stage has after, and any of {keys}; not {given!r}.", "stages")
    return Stage(**given)


def _mix(given: LearnerLike | Mix) -> list[tuple[Learner, float]]:
    if not isinstance(given, Mapping | list | tuple):
        return [(copy(load_learner(given)), 1.0)]  # type: ignore[arg-type]
    pairs = list(given.items() if isinstance(given, Mapping) else given)
    if not pairs or not all(isinstance(each, tuple) for each in pairs):
        raise InputError("A mixed population is a mapping from learners to their proportions.")
    mix = []
    for name, share in pairs:
        with concerning(str(name)):
            learner = copy(load_learner(name))
            mix.append((learner, Option(1.0, above=0).check(f"The share of {name}", share)))
    if len({label_of(learner) for learner, _ in mix}) < len(mix):
        raise InputError("A mixed population names the same learner twice.")
    return mix


def _groups(mix: list[tuple[Learner, float]], size: int) -> list[Group]:
    shares = np.cumsum([share for _, share in mix]).tolist()
    ends = [0, *(round(size * share / shares[-1]) for share in shares[:-1]), size]
    groups = [Group(learner, range(*ends[i : i + 2])) for i, (learner, _) in enumerate(mix)]
    for learner, members in groups:
        if not members:
            raise InputError(f"A size of {size} leaves no learner for the group {learner}.")
    return groups
