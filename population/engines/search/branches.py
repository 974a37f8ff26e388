"""Following every branch of a rule's random choices, to find all the states that it can reach.

An explorer holds a child whose chance is a script, and runs its rule once for every script there
is. Like a rule, the classes here run both as plain Python and compiled.
"""

from typing import Any, cast

from population.engines.judge import Judge
from population.engines.kernels.columns import load_state, save_state
from population.learners import state
from population.learners.chance import Stream
from population.learners.declarations import State
from population.randomness import below, draw, following
from population.success import CONVERGED, UNFINISHED

MAX_CHOICES = 64
"""The most random choices on one sentence that can be followed."""
MAX_BRANCHES = 1 << 17
"""The most branches on one sentence that can be followed."""
BIRTH = -1
"""Stands in for a sentence, to follow the branches of `begin`."""
BUT_THE_SIGN = (1 << 63) - 1

FINE, TOO_MANY_STATES, TOO_MANY_BRANCHES, SUCCEEDED = range(4)


class Script(Stream):
    """Chance that takes one branch after another, and knows the `probability` of each."""

    outcomes = cast(list[int], State(0, MAX_CHOICES))
    ways = cast(list[int], State(0, MAX_CHOICES))
    length = state(0)
    depth = state(0)
    probability = state(1.0)
    overrun = state(False)

    def choose(self, count: int) -> int:
        self.probability /= count
        return self.branch(count)

    def coin(self, probability: float) -> bool:
        if not 0 < probability < 1:
            return probability >= 1
        heads = self.branch(2) == 1
        self.probability *= probability if heads else 1 - probability
        return heads

    def sample(self, weights: list[float], parameters: int) -> int:
        grammar = 0
        for parameter in range(parameters):
            grammar = grammar << 1 | (1 if self.coin(weights[parameter]) else 0)
        return grammar

    def branch(self, ways: int) -> int:
        """The outcome that the script has for this choice. A new choice starts with its first."""
        if self.depth == MAX_CHOICES or ways > MAX_BRANCHES:
            # Give up, but answer by real chance, so that a rule that redraws comes to an end.
            self.overrun = True
            return below(self.next_draw(), ways)
        if self.depth == self.length:
            self.outcomes[self.depth], self.ways[self.depth] = 0, ways
            self.length += 1
        self.depth += 1
        return self.outcomes[self.depth - 1]

    def advance(self) -> bool:
        """Count on like an odometer. False once every branch has been taken."""
        while self.length > 0:
            last = self.length - 1
            self.outcomes[last] += 1
            if self.outcomes[last] < self.ways[last]:
                return True
            self.length = last
        return False


class Explorer:
    """Visits a child's states.

    A node is a row of `nodes`, `width` words long: the number of a target, and then the child's
    state. `index` is a hash table over them. List `i` in `heard` starts at `heard_start[i]`.
    """

    script: Script
    child: Any
    judge: Judge

    width: int
    continuous: bool
    limit: int
    nodes: Any
    answers: Any
    index: Any
    heard_start: Any
    heard: Any
    heard_chance: Any
    count = state(0)
    halt = state(FINE)

    def expand(self, node: int, heard: int) -> None:
        """Report to `reached` every state that one sentence of a list can take the node to."""
        script, target_number = self.script, self.nodes[node * self.width]
        for entry in range(self.heard_start[heard], self.heard_start[heard + 1]):
            script.length, script.overrun = 0, False
            sentence = self.heard[entry]
            for _ in range(MAX_BRANCHES):
                load_state(self, self.nodes, node * self.width + 1)
                script.depth, script.probability = 0, self.heard_chance[entry]
                if sentence == BIRTH:
                    self.child.begin()
                else:
                    self.child.listen(sentence)
                if script.overrun:
                    break
                self.stage(target_number)
                successor = node if sentence != BIRTH and self.staged_is(node) else self.intern()
                if self.halt == FINE:
                    self.reached(successor)
                if self.halt != FINE:
                    return
                if not script.advance():
                    break
            if script.length > 0 or script.overrun:
                self.halt = TOO_MANY_BRANCHES
                return

    def reached(self, node: int) -> None:
        raise NotImplementedError

    def stage(self, target_number: int) -> None:
        """Write the child's state into the first free row."""
        self.nodes[self.count * self.width] = target_number
        save_state(self, self.nodes, self.count * self.width + 1)

    def staged_is(self, node: int) -> bool:
        for column in range(self.width):
            old = self.nodes[node * self.width + column]
            new = self.nodes[self.count * self.width + column]
            # Python may hold the whole number 0 where compiled code holds -0.0.
            if old != new and not (self.continuous and (old | new) & BUT_THE_SIGN == 0):
                return False
        return True

    def intern(self) -> int:
        """The node that has the staged state, which becomes a new node if there is none."""
        code = 0
        for column in range(self.width):
            code = draw(following(code ^ self.nodes[self.count * self.width + column], 1))
        mask = len(self.index) - 1
        code &= mask
        while self.index[code] != 0:
            if self.staged_is(self.index[code] - 1):
                return int(self.index[code] - 1)
            code = code + 1 & mask
        if self.count == self.limit:
            self.halt = TOO_MANY_STATES
            return 0
        self.answers[self.count] = self.judge.answer(self.child)
        self.count += 1
        self.index[code] = self.count
        return self.count - 1

    def status_of(self, node: int) -> int:
        return self.judge.verdict(self.nodes[node * self.width], self.answers[node])


class Charter(Explorer):
    """Records the Markov chain: for each node and period, its successors and their probabilities.

    The first `unborn` nodes are children before `begin`. The last list that is `heard` is theirs.
    """

    retires: bool
    unborn: int
    periods: int
    edge_start: Any
    edge_to: Any
    edge_chance: Any
    edge_of: Any
    statuses: Any
    rights: Any
    set_rights: Any
    first_edge = state(0)
    edges = state(0)

    def run(self, first: int, most: int, _: int) -> int:
        """Expand up to `most` nodes from `first` on. Gives the node count, or minus the `halt`."""
        self.count = max(self.count, self.unborn)
        for node in range(first, first + most):
            if node == self.count:
                break
            target_number = self.nodes[node * self.width]
            born = node >= self.unborn
            if born:
                load_state(self, self.nodes, node * self.width + 1)
                self.statuses[node] = self.status_of(node)
                self.rights[node] = self.judge.right(self.child, target_number)
                self.set_rights[node] = self.judge.set_right(self.child, self.rights[node])
            for period in range(self.periods):
                self.first_edge = self.edges
                if self.retires and self.statuses[node] != UNFINISHED:
                    self.script.probability = 1.0
                    self.reached(node)
                else:
                    heard = period * len(self.judge.targets) + target_number
                    self.expand(node, heard if born else len(self.heard_start) - 2)
                if self.halt != FINE:
                    return -self.halt
                self.edge_start[node * self.periods + period + 1] = self.edges
        return self.count

    def reached(self, node: int) -> None:
        if self.edge_of[node] <= self.first_edge:
            if self.edges == len(self.edge_to):
                self.halt = TOO_MANY_STATES
                return
            self.edge_to[self.edges] = node
            self.edges += 1
            self.edge_of[node] = self.edges
        self.edge_chance[self.edge_of[node] - 1] += self.script.probability


class Prover(Explorer):
    """Searches from some children's states for a way to success, and gives up at `limit`."""

    suspects: Any
    proved: Any

    def run(self, first: int, last: int, _: int) -> int:
        """Set `proved` for the suspects that can reach only a few states, none of them success."""
        for suspect in range(first, last):
            for code in range(len(self.index)):
                self.index[code] = 0
            self.count, self.halt = 0, FINE
            load_state(self, self.suspects, suspect * self.width + 1)
            target_number = self.suspects[suspect * self.width]
            self.stage(target_number)
            node = self.intern()
            while node < self.count and self.halt == FINE:
                if self.status_of(node) == UNFINISHED:
                    self.expand(node, target_number)
                node += 1
            self.proved[suspect] = self.halt == FINE
        return 0

    def reached(self, node: int) -> None:
        if node == self.count - 1 and self.status_of(node) == CONVERGED:
            self.halt = SUCCEEDED
