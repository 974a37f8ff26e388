"""What every learner is: the questions that an engine puts to a child."""

import re
from collections.abc import Collection
from copy import copy
from typing import Any, ClassVar, Self, cast

from domain import Domain, InputError, load_domain
from domain.core import GrammarLike
from domain.inputs.options import Configurable, Option, shown_options
from domain.inputs.portable import ByValue
from population.learners.binding import Rule
from population.learners.declarations import Declared, state
from population.learners.primitives import Primitives
from population.randomness import LEARNER_STREAM, stream

ACTIONS = ("begin", "listen", "adult_grammar")
QUESTIONS = ("hypothesis", "decided", "is_set", "leaning", "has_settled")
"""With `ACTIONS`, all the methods of a child that an engine calls."""
FLAGS = (
    "stops",
    "stops_on_target",
    "never_stops",
    "has_start",
    "needs_parameters",
    "counts_failures",
)
_RESERVED = (*ACTIONS, *QUESTIONS, "name", "title", "check_domain", "parameters", "grammars")


class Learner(Primitives, Configurable):
    """A way to learn. Subclass it and write `listen`.

    An instance such as `VL(rate=0.5)` only describes the learners of a population. An engine makes
    one child from it for each of them, and that child is the `self` of the methods below.
    """

    title: ClassVar[str] = ""
    """The name in tables and plots, where it differs from `name`."""
    has_start: ClassVar[bool] = True
    """Whether the learner begins from a start grammar."""
    needs_parameters: ClassVar[bool] = True
    """Whether the bits of a grammar have to mean something."""
    counts_failures: ClassVar[bool] = False
    """Whether those that stop on a wrong grammar stay in the score's denominator."""

    __named: ClassVar[bool] = False
    __is_child: ClassVar[bool] = False

    grammar = state(0)
    """The current grammar; at first, the start grammar."""

    def begin(self) -> None:
        """Prepare, before the first sentence."""

    def listen(self, sentence: int) -> None:
        """Hear one sentence, and learn from it."""
        raise NotImplementedError("A learner needs a listen(self, sentence) method.")

    def hypothesis(self) -> int:
        """The whole grammar that the learner holds now, or `UNSET`."""
        return self.grammar

    def decided(self) -> bool:
        """Whether the hypothesis is ready to be judged."""
        return True

    def is_set(self, parameter: int) -> bool:
        """While there is no hypothesis: whether the learner has a value for this parameter."""
        return False

    def leaning(self) -> int:
        """While there is no hypothesis: a grammar with the values that are set."""
        return self.grammar

    def has_settled(self, parameter: int) -> bool:
        """Whether the learner's value for this parameter, if it has one, is more than a leaning."""
        return self.decided() or self.hypothesis() < 0

    def adult_grammar(self) -> int:
        """The grammar that it would use now, and speaks once grown. `UNSET` if it has none."""
        return self.hypothesis()

    @property
    def stops(self) -> bool:
        """Whether learning ends once the learner has decided, even on a wrong grammar."""
        return False

    @property
    def stops_on_target(self) -> bool:
        """Whether an oracle ends learning once the learner holds the target, even under noise."""
        return False

    @property
    def never_stops(self) -> bool:
        """Whether it listens on when it holds the target, even if it hears nothing else."""
        return False

    def check_domain(self, domain: Domain) -> None:
        """Raise an `InputError` if this learner cannot work in the domain."""
        if type(self).listen is Learner.listen:
            raise InputError(f"{type(self).__name__} needs a listen(self, sentence) method.")
        if self.needs_parameters and not domain.parametric:
            raise InputError(
                f"{self.name} sets parameters, but the grammars of {domain.name} are only named."
            )

    def child(
        self, domain: str | Domain = "sn16", start: GrammarLike | None = None, seed: int = 0
    ) -> Self:
        """One child to try by hand. Its `listen` also takes a sentence's text, such as `"S V"`.

        Without a `start`, it begins from the domain's first grammar.
        """
        domain = load_domain(domain)
        self.check_domain(domain)
        first = int(domain.grammars[0]) if domain.tabulated else 0
        position = stream(Option(0, at_least=0).check("seed", seed), 0, LEARNER_STREAM)
        rule = _ByHand(copy(self), domain)
        return cast(Self, rule.born(first if start is None else domain.grammar(start), position))

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for key, value in vars(cls).items():
            reserved = _RESERVED + FLAGS * isinstance(value, Declared)
            if key in reserved and isinstance(value, Declared | Option):
                raise InputError(
                    f"{cls.__name__}: {key} has a meaning for every learner. Rename it."
                )
        cls.__named = "name" in vars(cls)
        if not cls.__named:
            cls.name = re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", cls.__name__).lower()
        if "title" not in vars(cls):
            cls.title = cls.name

    def __setattr__(self, key: str, value: object) -> None:
        if self.__is_child:
            return object.__setattr__(self, key, value)
        if isinstance(declared := getattr(type(self), key, None), Declared):
            declared.refuse(self)
        return super().__setattr__(key, value)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _restored, (ByValue((type(self), vars(self))),)

    def __copy__(self) -> Self:
        return cast(Self, _restored((type(self), vars(self))))


def _restored(saved: tuple[type, dict[str, Any]]) -> Any:
    learner: Any = object.__new__(saved[0])
    vars(learner).update(saved[1])
    return learner


class _ByHand(Rule):
    """A rule whose children can be told sentences as text."""

    def _class_body(self) -> dict[str, Any]:
        def listen(child: Any, sentence: str | int) -> None:
            type(self.learner).listen(child, self.domain.sentence_id(sentence))

        return super()._class_body() | {"listen": listen}


def label_of(learner: Learner, leaving_out: Collection[str] = ()) -> str:
    """The title with the options, such as `VL rate=0.5`."""
    shown = shown_options(learner).items()
    return " ".join([learner.title, *(f"{k}={v}" for k, v in shown if k not in leaving_out)])


def draws_grammars(learner: Learner) -> bool:
    """Whether the grammar that it uses can differ from one that it has decided on."""
    kind = type(learner)
    weights = isinstance(getattr(kind, "weights", None), Declared)
    return kind.adult_grammar is not Learner.adult_grammar or (
        weights and kind.decided is not Learner.decided
    )


def sets_its_name(kind: object) -> bool:
    """Whether this is a class of learner that has been given a `name`."""
    return getattr(kind, "_Learner__named", False) is True
