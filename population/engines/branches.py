"""Following every branch of a rule's random choices, to find all the states that it can reach.

The classes here are mixed into a learner. They replace chance with a script, and run the rule once
for every script there is. Like a rule, they run both as plain Python and compiled.
"""

from typing import TYPE_CHECKING, Any, cast

from population.engines.binding import load_state, save_state
from population.engines.judging import Judged
from population.learners import state
from population.learners.declarations import State
from population.randomness import below, draw, following
from population.success import CONVERGED, UNFINISHED

MAX_CHOICES = 64
"""The most random choices on one sentence that can be followed."""
MAX_BRANCHES = 1 << 17
"""The most branches on one sentence that can be followed."""
BIRTH = -1
"""Stands in for a sentence, to follow the branches of `begin`."""

FINE, TOO_MANY_STATES, TOO_MANY_BRANCHES, SUCCEEDED = range(4)

if TYPE_CHECKING:
    Mixin = Judged
else:
    Mixin = object


class Branching(Mixin):
    """A learner that visits its own states.

    A node is a row of `_nodes`: the number of a target, and then the rule's state. `_index` is a
    hash table over them. List `i` of what can be heard runs from `_heard_start[i]` on.
    """

    _rule_width: int
    _limit: int
    _nodes: Any
    _answers: Any
    _index: Any
    _heard_start: Any
    _heard: Any
    _heard_chance: Any
    _script = cast(list[int], State(0, MAX_CHOICES))
    _ways = cast(list[int], State(0, MAX_CHOICES))
    _scripted = state(0)
    _depth = state(0)
    _chance = state(1.0)
    _count = state(0)
    _halt = state(FINE)

    def choose(self, count: int) -> int:
        if count < 1:
            raise ValueError("choose(count) needs a count of at least 1")
        self._chance /= count
        return self._branch(count)

    def coin(self, probability: float) -> bool:
        if not 0 < probability < 1:
            return probability >= 1
        heads = self._branch(2) == 1
        self._chance *= probability if heads else 1 - probability
        return heads

    def sample(self, weights: list[float]) -> int:
        grammar = 0
        for parameter in range(self.parameters):
            grammar = self.with_value(grammar, parameter, self.coin(weights[parameter]))
        return grammar

    def _branch(self, ways: int) -> int:
        """The outcome that the script has for this choice. A new choice starts with its first."""
        if self._depth == MAX_CHOICES or ways > MAX_BRANCHES:
            # Give up, but answer by real chance, so that a rule that redraws comes to an end.
            self._halt = TOO_MANY_BRANCHES
            return below(self._draw(), ways)
        if self._depth == self._scripted:
            self._script[self._depth], self._ways[self._depth] = 0, ways
            self._scripted += 1
        self._depth += 1
        return self._script[self._depth - 1]

    def _next_script(self) -> bool:
        """Count the script on like an odometer. False once every branch has been taken."""
        while self._scripted > 0:
            last = self._scripted - 1
            self._script[last] += 1
            if self._script[last] < self._ways[last]:
                return True
            self._scripted = last
        return False

    def _expand(self, node: int, heard: int) -> None:
        """Report to `_reached` every state that one sentence of a list can take the node to."""
        width = self._rule_width + 1
        audience = self._nodes[node * width]
        for entry in range(self._heard_start[heard], self._heard_start[heard + 1]):
            self._scripted = 0
            sentence = self._heard[entry]
            for _ in range(MAX_BRANCHES):
                load_state(self, self._nodes, node * width + 1)
                self._depth, self._chance = 0, self._heard_chance[entry]
                if sentence == BIRTH:
                    self.begin()
                else:
                    self.listen(sentence)
                self._stage(audience)
                stayed = sentence != BIRTH and self._staged_is(node)
                successor = node if stayed else self._intern()
                if self._halt == FINE:
                    self._reached(successor)
                if self._halt != FINE:
                    return
                if not self._next_script():
                    break
            if self._scripted > 0:
                self._halt = TOO_MANY_BRANCHES
                return

    def _reached(self, node: int) -> None:
        raise NotImplementedError

    def _stage(self, audience: int) -> None:
        """Write the current state into the first free row."""
        at = self._count * (self._rule_width + 1)
        self._nodes[at] = audience
        save_state(self, self._nodes, at + 1)

    def _staged_is(self, node: int) -> bool:
        width = self._rule_width + 1
        for column in range(width):
            if self._nodes[node * width + column] != self._nodes[self._count * width + column]:
                return False
        return True

    def _intern(self) -> int:
        """The node that has the staged state, which becomes a new node if there is none."""
        width = self._rule_width + 1
        code = 0
        for column in range(width):
            code = draw(following(code ^ self._nodes[self._count * width + column], 1))
        mask = len(self._index) - 1
        code &= mask
        while self._index[code] != 0:
            if self._staged_is(self._index[code] - 1):
                return int(self._index[code] - 1)
            code = code + 1 & mask
        if self._count == self._limit:
            self._halt = TOO_MANY_STATES
            return 0
        self._answers[self._count] = self._answer()
        self._count += 1
        self._index[code] = self._count
        return self._count - 1

    def _status_of(self, node: int) -> int:
        return self._verdict(self._nodes[node * (self._rule_width + 1)], self._answers[node])


class Charting(Branching):
    """Records the Markov chain: for each node and period, its successors and their probabilities.

    The first `_unborn` nodes are learners before `begin`. The last list of `_heard` is for them.
    """

    _unborn: int
    _periods: int
    _edge_start: Any
    _edge_to: Any
    _edge_chance: Any
    _edge_of: Any
    _statuses: Any
    _rights: Any
    _first_edge = state(0)
    _edges = state(0)

    def _run(self, first: int, most: int, _: int) -> int:
        """Expand up to `most` nodes from `first` on. Gives the node count, or minus the `_halt`."""
        self._count = max(self._count, self._unborn)
        for node in range(first, first + most):
            if node == self._count:
                break
            audience = self._nodes[node * (self._rule_width + 1)]
            born = node >= self._unborn
            if born:
                load_state(self, self._nodes, node * (self._rule_width + 1) + 1)
                self._statuses[node] = self._status_of(node)
                self._rights[node] = self._right(audience)
            for period in range(self._periods):
                self._first_edge = self._edges
                if self._steady and self._statuses[node] != UNFINISHED:
                    self._chance = 1.0
                    self._reached(node)
                else:
                    heard = period * len(self._targets) + audience
                    self._expand(node, heard if born else len(self._heard_start) - 2)
                if self._halt != FINE:
                    return -self._halt
                self._edge_start[node * self._periods + period + 1] = self._edges
        return self._count

    def _reached(self, node: int) -> None:
        if self._edge_of[node] <= self._first_edge:
            if self._edges == len(self._edge_to):
                self._halt = TOO_MANY_STATES
                return
            self._edge_to[self._edges] = node
            self._edges += 1
            self._edge_of[node] = self._edges
        self._edge_chance[self._edge_of[node] - 1] += self._chance


class Proving(Branching):
    """Searches from some learners' states for a way to success, and gives up at `_limit`."""

    _suspects: Any
    _proved: Any

    def _run(self, first: int, last: int, _: int) -> int:
        """Set `_proved` for the suspects that can reach only a few states, none of them success."""
        width = self._rule_width + 1
        for suspect in range(first, last):
            for code in range(len(self._index)):
                self._index[code] = 0
            self._count, self._halt = 0, FINE
            load_state(self, self._suspects, suspect * width + 1)
            audience = self._suspects[suspect * width]
            self._stage(audience)
            node = self._intern()
            while node < self._count and self._halt == FINE:
                if self._status_of(node) == UNFINISHED:
                    self._expand(node, audience)
                node += 1
            self._proved[suspect] = self._halt == FINE
        return 0

    def _reached(self, node: int) -> None:
        if node == self._count - 1 and self._status_of(node) == CONVERGED:
            self._halt = SUCCEEDED
