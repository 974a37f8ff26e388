"""Who says what to the learners of each target, at each age."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError
from domain.core import GrammarLike
from domain.inputs.errors import concerning
from domain.inputs.options import Option
from population.settings import SHARE, checked
from population.speech.catalog import InputLike, load_input
from population.speech.sampling import AliasTables, Weighted

MAX_ENTRIES = 20_000_000
"""The most (speaker, sentence) pairs that one run may hold."""

_SHARE = Option(0.0, **SHARE)
Speakers = Mapping[GrammarLike, float]


@dataclass(frozen=True)
class Stage:
    """A change in the input, once a learner has heard `after` sentences.

    What is left out stays as it was.
    """

    after: int
    input: InputLike | None = None
    noise: float | None = None
    speakers: Speakers | None = None


class Voice(NamedTuple):
    """One source of sentences: the target's speaker, noise, or the speaker of a given grammar."""

    source: Literal["target", "noise"] | int
    share: float


class Period(NamedTuple):
    """A span of ages with one kind of input.

    `rows[t, v]` is the row of `Speech.lists` from which voice `v` speaks to the learners of target
    number `t`.
    """

    after: int
    voices: tuple[Voice, ...]
    rows: NDArray[np.int64]
    description: str

    @property
    def shares(self) -> list[float]:
        return [voice.share for voice in self.voices]


class Speech:
    """All that the learners of a run can hear. Both the agents and the engines speak from it."""

    def __init__(self, domain: Domain, targets: Sequence[int], stages: Sequence[Stage]) -> None:
        self.domain = domain
        self.targets = targets
        self.lists: list[Weighted] = []
        self.periods: list[Period] = []
        self._entries = 0
        self._language = cache(domain.language_ids)
        self._noise_row = cache(self._add_noise)
        now = Stage(-1, "uniform", 0.0, {})
        for number, stage in enumerate(stages):
            with concerning(*("stages", number - 1) * (number > 0)):
                after = Option(0, at_least=0).check("A stage's 'after'", stage.after)
                if after <= now.after:
                    raise InputError(
                        f"Stages go in order of age, from 1 up; {after} cannot follow {now.after}."
                    )
                changes = {key: value for key, value in vars(stage).items() if value is not None}
                now = Stage(**vars(now) | changes | {"after": after})
                self.periods.append(self._period(now))
        del self._language, self._noise_row

    @property
    def steady(self) -> bool:
        """Whether learners hear only their target, at rates that never change."""
        first, *later = self.periods
        return not later and all(voice.source == "target" for voice in first.voices)

    @cached_property
    def tables(self) -> AliasTables:
        return AliasTables.of(self.lists)

    def heard(self, period: int, target_number: int) -> Weighted:
        """What the learners of one target hear in a period, all voices together."""
        _, voices, rows, _ = self.periods[period]
        if len(voices) == 1:
            return self.lists[int(rows[target_number, 0])]
        total = np.zeros(len(self.domain.sentences))
        for voice, row in zip(voices, rows[target_number], strict=True):
            total[self.lists[row].items] += voice.share * self.lists[row].probabilities
        return Weighted.of(np.arange(len(total)), total)

    def __str__(self) -> str:
        first, *later = self.periods
        return "; ".join([first.description, *(f"after {p.after}: {p.description}" for p in later)])

    def _period(self, stage: Stage) -> Period:
        assert stage.input is not None
        with concerning("input"):
            distribution = load_input(stage.input)
        with concerning("speakers"):
            shares = speaker_shares(self.domain, stage.speakers or {})
        noise = checked("noise", stage.noise)
        rest = round(1 - sum(shares.values()), 9)
        voices = [Voice("target", rest * (1 - noise))]
        voices += [Voice(grammar, share * (1 - noise)) for grammar, share in shares.items()]
        voices = [voice for voice in (*voices, Voice("noise", noise)) if voice.share > 0]

        @cache
        def row_of(grammar: int) -> int:
            return self._add(distribution.over(self.domain, grammar, self._language(grammar)))

        rows = np.empty((len(self.targets), len(voices)), dtype=np.int64)
        with concerning("input"):
            for row, target in zip(rows, self.targets, strict=True):
                grammars = [target if source == "target" else source for source, _ in voices]
                languages = [self._language(each) for each in grammars if isinstance(each, int)]
                distribution.check(self.domain, target, languages or [self._language(target)])
                row[:] = [
                    row_of(each) if isinstance(each, int) else self._noise_row(target)
                    for each in grammars
                ]
        notes = [f"{share * 100:g}% {self.domain.full_name(g)}" for g, share in shares.items()]
        notes += [f"{noise * 100:g}% noise"] if noise else []
        return Period(stage.after, tuple(voices), rows, ", ".join([str(distribution), *notes]))

    def _add_noise(self, target: int) -> int:
        outside = np.ones(len(self.domain.sentences))
        outside[self._language(target)] = 0
        if not outside.any():
            raise InputError(
                f"{self.domain.label(target)} licenses every sentence, so none can be noise."
            )
        return self._add(Weighted.of(np.arange(len(outside)), outside))

    def _add(self, weighted: Weighted) -> int:
        self._entries += len(weighted.items)
        if self._entries > MAX_ENTRIES:
            raise InputError(
                f"The speakers of this run have more than {MAX_ENTRIES:,} sentences between them. "
                "Name fewer targets or fewer stages."
            )
        self.lists.append(weighted)
        return len(self.lists) - 1


def speaker_shares(domain: Domain, speakers: Speakers) -> dict[int, float]:
    """The share of the input that each named grammar speaks. The target speaks the rest."""
    shares: dict[int, float] = {}
    for given, share in speakers.items():
        if (grammar := domain.grammar(given)) in shares:
            raise InputError(f"The speaker {domain.label(grammar)} is given twice.")
        shares[grammar] = _SHARE.check(f"The share of the speaker {given}", share)
    if (total := sum(shares.values())) > 1 + 1e-9:
        raise InputError(f"The speakers' shares add up to {total:g}, which is more than 1.")
    return shares
