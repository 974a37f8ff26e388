"""What we are measured against: scalar C, and Mesa models as one would first write them."""

import subprocess
import tempfile
from pathlib import Path

import mesa
import numpy as np

from domain import Domain


def scalar_c(
    domain: Domain, target: str, rate: float, threshold: float, punish: bool, size: int, cap: int
) -> float:
    """Sentences a second of `scalar_baseline.c`."""
    parses = np.unpackbits(domain.table[domain.language_ids(target)], axis=1, bitorder="little")
    parses[:, ~domain.legal] = 2
    with tempfile.TemporaryDirectory() as folder:
        table, program = Path(folder, "table"), Path(folder, "baseline")
        parses.tofile(table)
        source = Path(__file__).with_name("scalar_baseline.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        arguments = (len(domain.parameters), len(parses), rate, threshold, int(punish), size, cap)
        inputs, seconds = subprocess.check_output([program, table, *map(str, arguments)]).split()
    return int(inputs) / float(seconds)


class PlainTLA(mesa.Agent):
    def __init__(
        self, model: "PlainModel", start: tuple[int, ...], target: tuple[int, ...]
    ) -> None:
        super().__init__(model)
        self.grammar, self.target = start, target
        self.weights = [0.5] * len(start)

    def step(self) -> None:
        sentence = self.random.choice(self.model.sentences[self.target])
        if sentence not in self.model.languages[self.grammar]:
            candidate = list(self.grammar)
            candidate[self.random.randrange(len(candidate))] ^= 1
            if sentence in self.model.languages[tuple(candidate)]:
                self.grammar = tuple(candidate)

    @property
    def done(self) -> bool:
        return self.grammar == self.target


class PlainVL(PlainTLA):
    def step(self) -> None:
        sentence = self.random.choice(self.model.sentences[self.target])
        grammar = tuple(int(self.random.random() < weight) for weight in self.weights)
        if sentence not in self.model.languages[grammar]:
            grammar = tuple(1 - value for value in grammar)
        self.weights = [
            w + 0.1 * (value - w) for w, value in zip(self.weights, grammar, strict=True)
        ]

    @property
    def done(self) -> bool:
        return all(weight < 0.01 or weight > 0.99 for weight in self.weights)


class PlainModel(mesa.Model):
    """Learners of one target, from every start. Those that are done are removed."""

    def __init__(self, kind: type[PlainTLA], domain: Domain, target: str, size: int) -> None:
        super().__init__(rng=1)
        self.sentences = {
            tuple(map(int, domain.bits(grammar))): domain.language(grammar)
            for grammar in domain.grammars.tolist()
        }
        self.languages = {grammar: set(each) for grammar, each in self.sentences.items()}
        starts = list(self.sentences)
        for number in range(size):
            kind(self, starts[number % len(starts)], tuple(map(int, target)))
        self.inputs = 0
        self.datacollector = mesa.DataCollector({"done": lambda model: size - len(model.agents)})

    def step(self) -> None:
        self.agents.select(lambda agent: agent.done).do("remove")
        self.inputs += len(self.agents)
        self.agents.do("step")
        self.datacollector.collect(self)
        self.running = len(self.agents) > 0
