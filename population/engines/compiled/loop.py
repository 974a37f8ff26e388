"""The compiled engine's loop: a block of children, one in each lane, hears a sentence per round.

A lane holds a child, and keeps its age, its target and its status beside it. Each phase of a round
is a loop of its own over the lanes. Table lookups are kept apart from arithmetic, so that LLVM can
vectorise the arithmetic. This code only ever runs compiled.
"""

from typing import Any

from population.engines.compiled.speakers import Listener
from population.engines.judge import Judge
from population.engines.kernels.columns import beside, scratch, snapshot, undo_if, words_of
from population.learners import UNSET, state
from population.learners.chance import Stream
from population.learners.variational import REDRAWS
from population.outcomes import NEVER
from population.randomness import (
    LEARNER_STREAM,
    SENTENCE_STREAM,
    SPEAKER_STREAM,
    stream,
    use_stream,
)
from population.success import CONVERGED, UNFINISHED

BEGINNING, MIDDLE, END = range(3)
FAILED, PARSED, ILLEGAL = range(3)


class Lane(Listener):
    """The lanes in one memory. `self` is the first of them, or the first of a block."""

    child: Any
    chance: Stream
    judge: Judge

    lanes: int
    block_words: int
    lockstep: bool
    retires: bool
    only_counting: bool
    draws_grammars: bool
    seed: int
    adult_age: int
    arrivals: Any
    marks: Any
    """The checkpoints of the tallies, and then a count that nobody reaches."""
    going_on: Any
    ended: Any
    """A tally for each mark: of those that hear more, and of those that ended since the last."""

    number = state(0)
    target = state(0)
    status = state(UNFINISHED)
    last_answer = state(UNSET)
    first_arrival = state(NEVER)
    due = scratch()
    held = scratch()

    def run(self, count: int, until: int, stage: int) -> int:
        """Bring the first `count` children to life, to the age `until`, or to their last word.

        Those that had retired are first moved behind the others. Gives the number of the others.
        """
        if stage == END:
            mark = 0
            for index in range(count):
                lane = self.member(index)
                if len(self.ended) > 0:
                    mark = lane.next_mark(mark)
                    lane.tally(1, self.ended, mark)
                grown = lane.age == self.adult_age
                held = lane.child.adult_grammar() if grown else lane.child.hypothesis()
                lane.held = self.judge.if_legal(held)
            return count
        if stage == BEGINNING:
            for index in range(count):
                self.member(index).be_born()
        index = 0
        while index < count and self.retires:
            if self.member(index).status == UNFINISHED:
                index += 1
            else:
                count -= 1
                while count > index and self.member(count).status != UNFINISHED:
                    count -= 1
                self.member(index).trade_places(self.member(count))
        for first in range(0, count if stage == MIDDLE else 0, self.lanes):
            self.member(first).grow(min(self.lanes, count - first), until)
        return count

    def grow(self, running: int, until: int) -> None:
        """Bring a block's first `running` children to the age `until`, or to their end."""
        for place in range(running):
            beside(self, place).meet_speakers()
        # In lockstep the first lane's age is everyone's. Otherwise each leaves as it comes of age.
        mark = self.next_mark(0)
        while running > 0 and self.age < until:
            if self.age == self.marks[mark]:
                self.tally(running, self.going_on, mark)
                mark += 1
            self.speak(running)
            self.hear(running)
            if self.only_counting:
                self.count_holders(running)
            elif self.any_due(running, until):
                running = self.judge_due(running, until)

    def tally(self, running: int, tallies: Any, mark: int) -> None:
        """Count the first `running` lanes into a mark's row."""
        for place in range(running if self.draws_grammars else 0):
            lane = beside(self, place)
            position = lane.chance.position
            lane.chance.position = use_stream(self.seed, lane.number)
            lane.held = lane.child.adult_grammar()
            lane.chance.position = position
        for place in range(running):
            lane = beside(self, place)
            used = lane.held if self.draws_grammars else self.judge.answer(lane.child)
            self.judge.tally(lane.child, lane.target_number, used, tallies, mark)

    def next_mark(self, guess: int) -> int:
        """The number of the first mark at or after this child's age."""
        while self.marks[guess] < self.age:
            guess += 1
        while guess > 0 and self.marks[guess - 1] >= self.age:
            guess -= 1
        return guess

    def member(self, index: int) -> "Lane":
        return beside(self, index // self.lanes * self.block_words + index % self.lanes)

    def be_born(self) -> None:
        self.chance.position = stream(self.seed, self.number, LEARNER_STREAM)
        self.sentence_stream = stream(self.seed, self.number, SENTENCE_STREAM)
        self.speaker_stream = stream(self.seed, self.number, SPEAKER_STREAM)
        self.target = self.judge.targets[self.target_number]
        self.child.begin()
        self.last_answer = self.judge.answer(self.child)
        self.update_status()

    def trade_places(self, other: "Lane") -> None:
        mine, theirs = words_of(self), words_of(other)
        for column in range(len(mine)):
            mine[column], theirs[column] = theirs[column], mine[column]

    def hear(self, running: int) -> None:
        for place in range(running):
            lane = beside(self, place)
            lane.child.listen(lane.sentence)
            lane.age += 1

    def any_due(self, running: int, until: int) -> bool:
        return self.mark_due(running, until, False)

    def mark_due(self, running: int, until: int, rarely_decided: bool) -> bool:
        """Mark the children whose answer may have changed, or who have come of age."""
        due = 0
        for place in range(running):
            lane = beside(self, place)
            if rarely_decided:
                changed = bool(lane.child.decided()) | (lane.last_answer != UNSET)
            else:
                changed = self.judge.answer(lane.child) != lane.last_answer
            lane.due = changed | lane.of_age(until)
            due |= lane.due
        return due != 0

    def judge_due(self, running: int, until: int) -> int:
        """Move the children that are done behind the others. Gives the number of the others."""
        # Listing the lanes first, with no branch, spares a misprediction for most changes.
        listed = 0
        for place in range(running):
            beside(self, listed).bits = place
            listed += beside(self, place).due
        changed = 0
        for entry in range(listed):
            place = beside(self, entry).bits
            lane = beside(self, place)
            lane.last_answer = self.judge.answer(lane.child)
            status = self.judge.verdict(lane.target_number, lane.last_answer)
            beside(self, changed).bits = place
            changed += (status != lane.status) | lane.of_age(until)
        for entry in range(changed - 1, -1, -1):
            place = beside(self, entry).bits
            lane = beside(self, place)
            lane.update_status()
            if lane.of_age(until) or (self.retires and lane.status != UNFINISHED):
                running -= 1
                if place != running:
                    lane.trade_places(beside(self, running))
        return running

    def update_status(self) -> None:
        change = self.take_status(self.judge.verdict(self.target_number, self.last_answer))
        if not self.retires:
            self.arrivals[self.age] += change

    def take_status(self, status: int) -> int:
        """Gives the change in the number of children that hold the target."""
        change = int(status == CONVERGED) - int(self.status == CONVERGED)
        first = (status == CONVERGED) & (self.first_arrival == NEVER)
        self.first_arrival += first * (self.age - NEVER)
        self.status = status
        return change

    def count_holders(self, running: int) -> None:
        """Stands in for `judge_due` where nobody leaves and no table is needed, with no branch."""
        change = strays = 0
        for place in range(running):
            lane = beside(self, place)
            answer = self.judge.answer(lane.child)
            strays |= self.judge.strays(answer)
            change += lane.take_status(self.judge.verdict_by_identity(lane.target, answer))
        self.judge.refuse(strays != 0)
        self.arrivals[self.age] += change

    def of_age(self, until: int) -> bool:
        return (not self.lockstep) & (self.age == until)


class TwoPhaseLane(Lane):
    """Lanes of variational learners: all propose, all are looked up, all update.

    A lane whose proposal is illegal sits the round out, and meets the same sentence again.
    """

    tested: bool
    tries = state(0)
    proposal = scratch()

    def any_due(self, running: int, until: int) -> bool:
        # Two loops, each without a branch. While weights are unsettled, no hypothesis is needed.
        if self.retires:
            return self.mark_due(running, until, True)
        return self.mark_due(running, until, False)

    def hear(self, running: int) -> None:
        for place in range(running):
            lane = beside(self, place)
            lane.proposal = lane.child.propose()
        for place in range(running):
            lane = beside(self, place)
            illegal = not self.lockstep and not lane.child.legal(lane.proposal)
            lane.due = int(lane.child.parses(lane.proposal, lane.sentence)) + ILLEGAL * illegal
        for place in range(running):
            lane = beside(self, place)
            again = (not self.lockstep) & (lane.due == ILLEGAL) & (lane.tries < REDRAWS)
            # Undoing is quicker than skipping, but a user's rule sees no call that Python lacks.
            if self.tested or not again:
                before = snapshot(lane.child)
                lane.child.update(lane.proposal, lane.due == PARSED)
                undo_if(again, lane.child, before)
            lane.age += not again
            if not self.lockstep:
                lane.tries = (lane.tries + 1) * again
