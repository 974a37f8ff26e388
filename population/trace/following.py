"""Following one learner of a run, alone in a Mesa model of its own."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from domain import Domain, InputError, Parse
from domain.analysis.gloss import gloss
from domain.inputs.options import Option
from population.learners import UNSET, Learner, label_of
from population.learners.binding import CHANCE
from population.model import PopulationModel
from population.run import LearnerLike, Mix, Run
from population.success import CONVERGED, SUCCESS_RULES, TRAPPED, Status
from population.trace.account import Ending, Step, Trace, sentence_count
from population.trace.recording import Record, Recorder, every_call
from population.trace.wording import MAX_EVENTS, Wording, first_line

DEFAULT_LIMIT = 40
MAX_LIMIT = 100_000
MAX_NUMBER = 10**12


class Follower:
    """Learner `number` of a run. Its draws depend on nobody else, so alone it is the same child.

    With `typed`, it hears what `hear` is given in place of its speaker, and is judged only if the
    run names one target.
    """

    def __init__(self, run: Run, number: int = 0, *, typed: bool = False) -> None:
        last = run.size - 1 if len(run.groups) > 1 else MAX_NUMBER
        self.number: int = Option(0, at_least=0, at_most=last).check("The learner's number", number)
        self.run = run
        self.typed = typed
        self._model = PopulationModel(run.only(self.number))
        rule = self._model.cohorts[0].rule
        self.learner, self.label = rule.learner, label_of(rule.learner)
        self._model.release()
        self.agent = self._model.learners[0]
        self.target = None if typed and len(run.targets) > 1 else self.agent.target
        self._recorder = Recorder(self.agent.mind)
        self._words = Wording(rule)
        self._start = rule.holding(self.agent.observed())

    @property
    def listening(self) -> bool:
        """Whether it will hear another sentence."""
        if self.typed:
            return not (self.learner.stops and self.agent.observed().decided())
        return bool(self._model.running)

    def hear(self, sentence: str | int | None = None) -> Record:
        """Let it hear the given sentence, or else its speaker's next."""
        if sentence is None:
            self._model.step()
        else:
            self.agent.listen(self.run.domain.sentence_id(sentence))
        assert self._recorder.last is not None
        return self._recorder.last

    def step(self, record: Record, input: int, trees: bool = False) -> Step:
        """A record in words."""
        domain, sentence = self.run.domain, record.sentence
        before, after = map(self._recorder.as_it_was, (record.before, record.after))
        text = domain.sentences[sentence]
        attempts = [c for c in every_call(record.calls) if c.name in ("parses", "has_treelets_for")]
        return Step(
            input=input,
            sentence=text,
            gloss=gloss(text),
            foreign=self.target is not None and not Learner.parses(after, self.target, sentence),
            parsed=bool(attempts[0].result) if 0 < len(attempts) <= MAX_EVENTS else None,
            events=tuple(self._words.events(record.calls)),
            changes=tuple(self._words.changes(before, after)),
            holds=self._words.rule.holding(after),
            state={k: _plain(v) for k, v in record.after.items() if k != CHANCE},
            trees=tuple(self._trees(sentence)) if trees else (),
        )

    def changed(self, record: Record) -> bool:
        """Whether a sentence changed anything but the position of the random stream."""
        return any(
            name != CHANCE and not np.array_equal(value, record.before.get(name))  # type: ignore[arg-type]
            for name, value in record.after.items()
        )

    def _trees(self, sentence: int) -> Iterator[str]:
        count = len(self.run.domain.parameters)
        for tree in self.run.domain.trees(sentence):
            yield f"{tree}  uses {self._words.treelets(*Parse.of(tree.all_treelets(), count))}"

    @property
    def situation(self) -> str:
        """Where it starts, and what it is to learn."""
        aim = (
            "no target"
            if self.target is None
            else f"target {self.run.domain.full_name(self.target)}"
        )
        return f"Start {self._start}, {aim}."

    @property
    def introduction(self) -> str:
        run = self.run
        heard = "typed sentences" if self.typed else f"input {run.speech}"
        lines = [
            f"{self.label}, learner {self.number} of seed {run.seed}, "
            f"on {run.domain.name} with {heard}.",
            first_line(type(self.learner)),
            self.situation + f" Success: {SUCCESS_RULES[run.success]}." * (self.target is not None),
        ]
        return "\n".join(filter(None, lines))

    @property
    def ending(self) -> Ending:
        """How it ended, or where it stands now."""
        agent = self.agent
        grammar = "unset" if agent.grammar == UNSET else self.run.domain.label(agent.grammar)
        # What a run that ended here would find.
        found = not self.typed and self._model.trapped
        status = Status.TRAPPED if found else agent.status
        named = None if self.target is None else status.name.lower()
        return Ending(named, agent.inputs, grammar, self._verdict(status))

    def _verdict(self, status: Status) -> str:
        agent, held = self.agent, self._words.rule.holding(self.agent.observed())
        where = f"{held} after {sentence_count(agent.inputs)}"
        holds = "holds" if agent.answer != UNSET or agent.grammar == UNSET else "leans to"
        if self.target is None:
            return f"Holds {where}." if self.listening else f"Stopped on {where}."
        if not self.run.counting.retires(self.learner) and not self.typed:
            arrival = agent.first_arrival
            past = f"first succeeded at {arrival:,}" if arrival >= 0 else "has never succeeded"
            now = holds.capitalize() if self.listening else f"At the cap, {status.name.lower()} on"
            return f"{now} {where}; it {past}."
        if status == CONVERGED:
            return f"Converged on {where}."
        if status == TRAPPED and self.learner.stops:
            return f"Trapped on {where}: it has stopped on a wrong grammar."
        if status == TRAPPED:  # Its age says when that was proved, not when it came about.
            return f"Trapped on {held}: {self._trap()}."
        if self.listening:
            return f"Still learning: {holds} {where}."
        return f"Unfinished: {holds} {where}, which is the cap."

    def _trap(self) -> str:
        domain, grammar = self.run.domain, self.agent.grammar
        if grammar != UNSET and self.target is not None:
            language = domain.language_ids(self.target).tolist()
            if all(Learner.parses(self.agent.mind, grammar, sentence) for sentence in language):
                same = len(domain.language_ids(grammar)) == len(language)
                if same:
                    return "another grammar, but with the target's language"
                return "a superset, which parses all that the target says"
        return "from there, nothing that the target says can lead it to success"

    def account(self, steps: Sequence[Step]) -> Trace:
        domain = self.run.domain
        return Trace(
            learner=str(self.learner),
            number=self.number,
            domain=domain.name,
            seed=self.run.seed,
            target=None if self.target is None else domain.label(self.target),
            start="unset" if self.agent.start == UNSET else domain.label(self.agent.start),
            success=self.run.success,
            introduction=self.introduction,
            steps=tuple(steps),
            ending=self.ending,
        )


def trace(
    learner: LearnerLike | Mix | Run,
    domain: str | Domain | None = None,
    *,
    number: int = 0,
    sentences: str | Sequence[str] | None = None,
    trees: bool = False,
    changes_only: bool = False,
    first: int = 1,
    limit: int | None = None,
    **options: Any,
) -> Trace:
    """Follow learner `number` of a run to its end. `options` are those of `Run`.

    It is the child in row `number` of `simulate(...).learners`, given the same options and seed.
    With `sentences`, it hears those in place of its speaker. The account has up to `limit` steps
    from sentence `first` on (by default 40, or all that were typed), and the last one.
    `changes_only` leaves out the sentences that changed nothing.
    """
    run = Run.of(learner, domain, **options)
    if trees and not run.domain.has_trees:
        raise InputError(f"The domain {run.domain.name} has no trees to show.")
    first = Option(1, at_least=1).check("first", first)
    given = [sentences] if isinstance(sentences, str) else sentences
    typed = None if given is None else [run.domain.sentence_id(each) for each in given]
    if limit is None:
        limit = DEFAULT_LIMIT if typed is None else MAX_LIMIT
    limit = Option(1, at_least=0, at_most=MAX_LIMIT).check("limit", limit)
    follower = Follower(run, number, typed=typed is not None)
    steps: list[Step] = []
    record, count = None, 0
    while follower.listening and (typed is None or count < len(typed)):
        record = follower.hear(None if typed is None else typed[count])
        count += 1
        if count >= first and len(steps) < limit and (not changes_only or follower.changed(record)):
            steps.append(follower.step(record, count, trees))
    told = steps and steps[-1].input == count
    if record and not told and (not changes_only or follower.changed(record)):
        steps.append(follower.step(record, count, trees))
    account = follower.account(steps)
    return account if typed is None else account.with_unheard(len(typed) - count)


def _plain(value: Any) -> Any:
    """A piece of state as JSON can hold it."""
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if isinstance(value, int | str | None) else repr(value)
