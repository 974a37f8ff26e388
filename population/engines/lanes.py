"""The compiled engine's loop: a block of learners, one lane each, hears a sentence per round.

Each phase of a round is a loop of its own over the lanes. Table lookups are kept apart from
arithmetic, so that LLVM can vectorise the arithmetic. This code only ever runs compiled.
"""

from typing import TYPE_CHECKING, Any, TypeVar

from population.engines.judging import Judged
from population.learners import UNSET, Variational, state
from population.learners.variational import REDRAWS
from population.randomness import (
    LEARNER_STREAM,
    SENTENCE_STREAM,
    SPEAKER_STREAM,
    draw,
    following,
    high,
    stream,
)
from population.speech.sampling import item_at, slot_of
from population.success import CONVERGED, UNFINISHED

T = TypeVar("T")
NEVER = -1
FEW_VOICES = 32
BEGINNING, MIDDLE, END = range(3)
FAILED, PARSED, ILLEGAL = range(3)

if TYPE_CHECKING:
    Mixin = Judged
    TwoPhase = Variational
else:
    Mixin = object
    TwoPhase = type("TwoPhase", (), {})


def beside(child: T, words: int) -> T:
    """The learner that lies so many words further on."""
    raise NotImplementedError


def words_of(child: object) -> list[int]:
    """All of a learner's columns."""
    raise NotImplementedError


def snapshot(child: object) -> object:
    """The rule's state."""
    raise NotImplementedError


def undo_if(condition: bool, child: object, before: object) -> None:
    """Go back to a snapshot if the condition holds, without a branch."""
    raise NotImplementedError


class Lanes(Mixin):
    """The learners in one memory. `self` is the first of them, or the first of a block."""

    _lanes: int
    _lockstep: bool
    _block_words: int
    _kept_words: int
    _seed: int
    _adult_age: int
    _per_parameter: bool
    _voices: int
    _voice_cuts: Any
    _first_slot: Any
    _slot_count: Any
    _cut: Any
    _items: Any
    _arrivals: Any

    _number = state(0)
    _audience = state(0)
    _age = state(0)
    _status = state(UNFINISHED)
    _last_answer = state(UNSET)
    _first_arrival = state(NEVER)
    _held = state(UNSET)
    _right_bits = state(0)
    _sentences = state(0)
    _speakers = state(0)
    _tries = state(0)
    _slots_from = state(0)
    _slots = state(0)
    # What follows lasts for one round, so it need not move with the learner.
    _sentence = state(0)
    _bits = state(0)
    _due = state(0)

    def _run(self, count: int, until: int, stage: int) -> int:
        """Bring the first `count` learners to life, to the age `until`, or to their last word.

        Those that had retired are first moved behind the others. Gives the number of the others.
        """
        if stage == END:
            for index in range(count):
                self._member(index)._note_grammar()
            return count
        if stage == BEGINNING:
            for index in range(count):
                self._member(index)._be_born()
        index = 0
        while index < count and self._steady:
            if self._member(index)._status == UNFINISHED:
                index += 1
            else:
                count -= 1
                self._member(index)._trade_places(self._member(count))
        for first in range(0, count, self._lanes):
            block = self._member(first)
            if stage == MIDDLE:
                block._grow(min(self._lanes, count - first), until)
        return count

    def _grow(self, running: int, until: int) -> None:
        """Bring a block's first `running` learners to the age `until`, or to their end."""
        present = running
        for lane in range(running):
            beside(self, lane)._turn_to(0)
        # In lockstep the first lane's age is everyone's. Otherwise each leaves as it comes of age.
        while running > 0 and self._age < until:
            self._speak(running)
            self._hear(running)
            if self._any_due(running, until):
                running = self._judge(running, until)
        if self._per_parameter:
            for lane in range(present):
                child = beside(self, lane)
                child._right_bits = child._right(child._audience)

    def _member(self, index: int) -> "Lanes":
        return beside(self, index // self._lanes * self._block_words + index % self._lanes)

    def _be_born(self) -> None:
        self._position = stream(self._seed, self._number, LEARNER_STREAM)
        self._sentences = stream(self._seed, self._number, SENTENCE_STREAM)
        self._speakers = stream(self._seed, self._number, SPEAKER_STREAM)
        self.begin()
        self._last_answer = self._answer()
        self._update_status()
        self._right_bits = self._right(self._audience) if self._per_parameter else 0

    def _trade_places(self, other: "Lanes") -> None:
        mine, theirs = words_of(self), words_of(other)
        for column in range(self._kept_words):
            mine[column], theirs[column] = theirs[column], mine[column]

    def _turn_to(self, voice: int) -> None:
        self._slots_from = self._first_slot[self._audience * self._voices + voice]
        self._slots = self._slot_count[self._audience * self._voices + voice]

    def _speak(self, running: int) -> None:
        if self._voices > 1:
            self._pick_speakers(running)
        for lane in range(running):
            child = beside(self, lane)
            child._bits = draw(following(child._sentences, child._age))
            child._sentence = slot_of(child._bits, child._slots_from, child._slots & 0xFFFFFFFF)
        for lane in range(running):
            child = beside(self, lane)
            child._sentence = item_at(child._sentence, child._bits, self._cut, self._items)

    def _pick_speakers(self, running: int) -> None:
        for lane in range(running):
            child = beside(self, lane)
            child._bits = high(draw(following(child._speakers, child._age)))
            child._sentence = 0
        if self._voices > FEW_VOICES:
            for lane in range(running):
                child = beside(self, lane)
                child._sentence = child._voice_by_halving()
        for voice in range(self._voices - 1 if self._voices <= FEW_VOICES else 0):
            cut = self._voice_cuts[voice]
            for lane in range(running):
                child = beside(self, lane)
                child._sentence += child._bits >= cut
        for lane in range(running):
            child = beside(self, lane)
            child._turn_to(child._sentence)

    def _voice_by_halving(self) -> int:
        first, count = 0, self._voices
        while count > 1:
            half = count >> 1
            first += half * (self._bits >= self._voice_cuts[first + half - 1])
            count -= half
        return first

    def _hear(self, running: int) -> None:
        for lane in range(running):
            child = beside(self, lane)
            child.listen(child._sentence)
            child._age += 1

    def _any_due(self, running: int, until: int) -> bool:
        return self._mark_due(running, until, False)

    def _mark_due(self, running: int, until: int, rarely_decided: bool) -> bool:
        """Mark the learners whose answer may have changed, or who have come of age."""
        due = 0
        for lane in range(running):
            child = beside(self, lane)
            if rarely_decided:
                changed = child.decided() | (child._last_answer != UNSET)
            else:
                changed = child._answer_now() != child._last_answer
            child._due = changed | child._of_age(until)
            due |= child._due
        return due != 0

    def _answer_now(self) -> int:
        return self._answer()

    def _judge(self, running: int, until: int) -> int:
        """Move the learners that are done behind the others. Gives the number of the others."""
        # Listing the lanes first, with no branch, spares a misprediction for most changes.
        listed = 0
        for lane in range(running):
            beside(self, listed)._bits = lane
            listed += beside(self, lane)._due
        changed = 0
        for entry in range(listed):
            lane = beside(self, entry)._bits
            child = beside(self, lane)
            child._last_answer = child._answer()
            status = self._verdict(child._audience, child._last_answer)
            beside(self, changed)._bits = lane
            changed += (status != child._status) | child._of_age(until)
        for entry in range(changed - 1, -1, -1):
            lane = beside(self, entry)._bits
            child = beside(self, lane)
            child._update_status()
            if child._of_age(until) or (self._steady and child._status != UNFINISHED):
                running -= 1
                if lane != running:
                    child._trade_places(beside(self, running))
        return running

    def _update_status(self) -> None:
        status = self._verdict(self._audience, self._last_answer)
        if not self._steady:
            self._arrivals[self._age] += int(status == CONVERGED) - int(self._status == CONVERGED)
            if status == CONVERGED and self._first_arrival == NEVER:
                self._first_arrival = self._age
        self._status = status

    def _note_grammar(self) -> None:
        grown = self._age == self._adult_age
        self._held = self._if_legal(self.adult_grammar() if grown else self.hypothesis())

    def _of_age(self, until: int) -> bool:
        return (not self._lockstep) & (self._age == until)


class TwoPhaseLanes(Lanes, TwoPhase):
    """Lanes of variational learners: all propose, all are looked up, all update.

    A lane whose proposal is illegal sits the round out, and meets the same sentence again.
    """

    _proposal = state(0)

    def _any_due(self, running: int, until: int) -> bool:
        # Two loops, each without a branch. While weights are unsettled, no hypothesis is needed.
        if self._steady:
            return self._mark_due(running, until, True)
        return self._mark_due(running, until, False)

    def _answer_now(self) -> int:
        return self.hypothesis()

    def _hear(self, running: int) -> None:
        for lane in range(running):
            child = beside(self, lane)
            child._proposal = child.propose()
        for lane in range(running):
            child = beside(self, lane)
            outcome = int(self.parses(child._proposal, child._sentence))
            child._due = outcome + ILLEGAL * (not self.legal(child._proposal))
        for lane in range(running):
            child = beside(self, lane)
            before = snapshot(child)
            child.update(child._proposal, child._due == PARSED)
            again = (not self._all_legal) & (child._due == ILLEGAL) & (child._tries < REDRAWS)
            undo_if(again, child, before)
            child._age += not again
            if not self._all_legal:
                child._tries = (child._tries + 1) * again
