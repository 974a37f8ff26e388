"""The compiled engine's loop: a block of learners, one lane each, hears a sentence per round.

Each phase of a round is a loop of its own over the lanes. Table lookups are kept apart from
arithmetic, so that LLVM can vectorise the arithmetic. This code only ever runs compiled.
"""

from typing import TYPE_CHECKING, Any

from population.engines.blocks import beside, in_registers, scratch, snapshot, undo_if, words_of
from population.engines.speaking import Speaking
from population.learners import UNSET, Variational, state
from population.learners.variational import REDRAWS
from population.randomness import (
    LEARNER_STREAM,
    SENTENCE_STREAM,
    SPEAKER_STREAM,
    stream,
)
from population.success import CONVERGED, UNFINISHED

NEVER = -1
BEGINNING, MIDDLE, END = range(3)
FAILED, PARSED, ILLEGAL = range(3)

if TYPE_CHECKING:
    TwoPhase = Variational
else:
    TwoPhase = type("TwoPhase", (), {})


class Lanes(Speaking):
    """The learners in one memory. `self` is the first of them, or the first of a block."""

    _lanes: int
    _lockstep: bool
    _only_counting: bool
    _block_words: int
    _kept_words: int
    _seed: int
    _adult_age: int
    _arrivals: Any
    _marks: Any
    """The checkpoints of per-parameter curves, and then a count that nobody reaches."""
    _going_on: Any
    _ended: Any
    """A tally for each mark: of those that hear more, and of those that ended since the last."""

    _number = state(0)
    _target = state(0)
    _status = state(UNFINISHED)
    _last_answer = state(UNSET)
    _first_arrival = state(NEVER)
    _due = scratch()
    _held = scratch()

    def _run(self, count: int, until: int, stage: int) -> int:
        """Bring the first `count` learners to life, to the age `until`, or to their last word.

        Those that had retired are first moved behind the others. Gives the number of the others.
        """
        if stage == END:
            mark = 0
            for index in range(count):
                child = self._member(index)
                if len(self._ended) > 0:
                    mark = child._next_mark(mark)
                    child._add_to(self._ended, mark, child._audience)
                child._note_grammar()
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
                while count > index and self._member(count)._status != UNFINISHED:
                    count -= 1
                self._member(index)._trade_places(self._member(count))
        for first in range(0, count if stage == MIDDLE else 0, self._lanes):
            self._member(first)._grow(min(self._lanes, count - first), until)
        return count

    def _grow(self, running: int, until: int) -> None:
        """Bring a block's first `running` learners to the age `until`, or to their end."""
        for lane in range(running):
            beside(self, lane)._meet_speakers()
        # In lockstep the first lane's age is everyone's. Otherwise each leaves as it comes of age.
        mark = self._next_mark(0)
        while running > 0 and self._age < until:
            if self._age == self._marks[mark]:
                for lane in range(running):
                    child = beside(self, lane)
                    child._add_to(self._going_on, mark, child._audience)
                mark += 1
            self._speak(running)
            self._hear(running)
            if self._only_counting:
                self._count_holders(running)
            elif self._any_due(running, until):
                running = self._judge(running, until)

    def _next_mark(self, guess: int) -> int:
        """The number of the first mark at or after this learner's age."""
        while self._marks[guess] < self._age:
            guess += 1
        while guess > 0 and self._marks[guess - 1] >= self._age:
            guess -= 1
        return guess

    def _member(self, index: int) -> "Lanes":
        return beside(self, index // self._lanes * self._block_words + index % self._lanes)

    def _be_born(self) -> None:
        self._position = stream(self._seed, self._number, LEARNER_STREAM)
        self._sentences = stream(self._seed, self._number, SENTENCE_STREAM)
        self._speakers = stream(self._seed, self._number, SPEAKER_STREAM)
        self._target = self._targets[self._audience]
        self.begin()
        self._last_answer = self._answer()
        self._update_status()

    def _trade_places(self, other: "Lanes") -> None:
        mine, theirs = words_of(self), words_of(other)
        for column in range(self._kept_words):
            mine[column], theirs[column] = theirs[column], mine[column]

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
        change = self._take_status(self._verdict(self._audience, self._last_answer))
        if not self._steady:
            self._arrivals[self._age] += change

    def _take_status(self, status: int) -> int:
        """Gives the change in the number of learners that hold the target."""
        change = int(status == CONVERGED) - int(self._status == CONVERGED)
        first = (status == CONVERGED) & (self._first_arrival == NEVER)
        self._first_arrival += first * (self._age - NEVER)
        self._status = status
        return change

    def _count_holders(self, running: int) -> None:
        """Stands in for `_judge` where nobody leaves and no table is needed, and has no branch."""
        change = strays = 0
        for lane in range(running):
            child = beside(self, lane)
            answer = child._answer_now()
            strays |= self._strays(answer)
            change += child._take_status(self._verdict_by_identity(child._target, answer))
        self._refuse(strays != 0)
        self._arrivals[self._age] += change

    def _note_grammar(self) -> None:
        grown = self._age == self._adult_age
        self._held = self._if_legal(self.adult_grammar() if grown else self.hypothesis())

    def _of_age(self, until: int) -> bool:
        return (not self._lockstep) & (self._age == until)


class OneWordLanes(Lanes):
    """Lanes of a rule that remembers nothing but a grammar.

    Working on a copy lets LLVM turn `if ...: self.grammar = ...` into a move without a branch.
    """

    def _hear(self, running: int) -> None:
        for lane in range(running):
            child = beside(self, lane)
            copy = in_registers(child)
            copy.listen(child._sentence)
            child.grammar, child._position = copy.grammar, copy._position
            child._age += 1


class TwoPhaseLanes(Lanes, TwoPhase):
    """Lanes of variational learners: all propose, all are looked up, all update.

    A lane whose proposal is illegal sits the round out, and meets the same sentence again.
    """

    _tries = state(0)
    _proposal = scratch()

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
