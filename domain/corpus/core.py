"""A corpus: utterances as one array of word numbers, and an account of where they came from."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from domain.corpus.words import GAP_MARK, is_question, words_of
from domain.inputs.errors import InputError

Ids = NDArray[np.integer]

EDGE, GAP = 0, 1
"""The two tokens that are not words: the edge of an utterance, and unintelligible speech."""
FIRST_WORD = 2
REACH = 3
"""The tokens begin and end with so many edges, so that any word can look this far either way."""

MAX_TOKENS = 50_000_000
BATCH = 20_000
"""So many utterances are held as text at a time."""
_END = "\0"


@dataclass
class Account:
    """How many files were read, and how many files and utterances were left out for each reason."""

    files: int = 0
    files_left_out: Counter[str] = field(default_factory=Counter)
    utterances_left_out: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)

    def omissions(self) -> list[str]:
        """What was left out, in sentences."""
        kinds = {"Utterances": self.utterances_left_out, "Files": self.files_left_out}
        return [
            f"{kind} left out: "
            + ", ".join(f"{n:,} ({why})" for why, n in each.most_common())
            + "."
            for kind, each in kinds.items()
            if each
        ] + [f"{n:,} {what}." for what, n in self.notes.items()]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Utterances. `words[tokens[i]]` is a word, and an `EDGE` follows each utterance.

    `questions` says of each utterance whether it has a question mark. `tagged_verbs` are the words
    that the transcript's own tags mostly call verbs, if those were read.
    """

    words: Sequence[str]
    tokens: NDArray[np.int32]
    questions: NDArray[np.bool_]
    name: str = "corpus"
    account: Account = field(default_factory=Account)
    tagged_verbs: frozenset[str] = frozenset()

    @classmethod
    def of(cls, utterances: Iterable[str], name: str = "corpus") -> Self:
        """The corpus of some texts, one for each utterance. Those without a word are left out."""
        # Each distinct spelling is taken apart once, however often it occurs.
        numbers: dict[str, int] = defaultdict(count(1).__next__, {_END: 0})
        batches, remaining = [np.zeros(0, np.int32)], iter(utterances)
        while batch := list(islice(remaining, BATCH)):
            pieces = f" {_END} ".join([*(text.replace(_END, " ") for text in batch), ""]).split()
            batches.append(np.fromiter(map(numbers.__getitem__, pieces), np.int32, len(pieces)))
            if sum(map(len, batches)) > MAX_TOKENS:
                raise InputError(
                    f"{name} is past the limit of {MAX_TOKENS:,} words and utterance ends. "
                    "Give a part of it."
                )
        spelled = np.concatenate(batches)
        del batches
        ends = np.flatnonzero(spelled == 0)
        asks = np.fromiter(map(is_question, numbers), np.bool_, len(numbers))
        questions = np.zeros(len(ends), np.bool_)
        questions[ends.searchsorted(np.flatnonzero(asks[spelled]))] = True

        parts = [[""], *map(words_of, islice(numbers, 1, None))]
        words = ["", GAP_MARK, *sorted(set(chain.from_iterable(parts)) - {"", GAP_MARK})]
        ids = {word: number for number, word in enumerate(words)}
        flat = np.array([ids[word] for word in chain.from_iterable(parts)], np.int32)
        lengths = np.array([len(part) for part in parts], np.int32)
        firsts = lengths.cumsum(dtype=np.int32) - lengths
        blocks = np.array_split(spelled, len(spelled) // 1_000_000 + 1)
        tokens = _padded([flat[_runs(firsts[block], lengths[block])] for block in blocks])

        corpus = cls(words, tokens, questions, name)
        worded = np.logical_or.reduceat(tokens >= FIRST_WORD, corpus.starts[:-1])
        if worded.all():
            return corpus
        corpus.account.utterances_left_out["no intelligible word"] = int((~worded).sum())
        kept = np.pad(worded.repeat(np.diff(corpus.starts)), REACH, constant_values=True)
        return cls(words, tokens[kept], questions[worded], name, corpus.account)

    def __len__(self) -> int:
        return len(self.questions)

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self):,} utterances, {self.word_count:,} words>"

    def __getitem__(self, utterances: slice | Ids) -> Self:
        """The corpus of some of the utterances, which may repeat."""
        firsts, ends = self.starts[:-1][utterances], self.starts[1:][utterances]
        if isinstance(utterances, slice) and utterances.step is None and len(firsts):
            tokens = self.tokens[firsts[0] : ends[-1]]
        else:
            tokens = self.tokens[_runs(firsts, ends - firsts)]
        questions = self.questions[utterances]
        return type(self)(
            self.words, _padded([tokens]), questions, self.name, Account(), self.tagged_verbs
        )

    @cached_property
    def starts(self) -> Ids:
        """Where each utterance begins in `tokens`, and where one more would."""
        return np.flatnonzero(self.tokens[REACH - 1 : -REACH] == EDGE) + REACH

    @cached_property
    def frequencies(self) -> Ids:
        """How often each word occurs."""
        frequencies = np.bincount(self.tokens, minlength=len(self.words))
        frequencies[:FIRST_WORD] = 0
        return frequencies

    @property
    def word_count(self) -> int:
        return int(self.frequencies.sum())

    def id_of(self, word: str) -> int | None:
        """The number of a word as `words_of` spells it, or None if it does not occur."""
        place = bisect_left(self.words, word, FIRST_WORD)
        found = place < len(self.words) and self.words[place] == word and self.frequencies[place]
        return place if found else None

    def ids_of(self, words: Iterable[str]) -> Ids:
        """The numbers of those words that occur."""
        return np.array([n for n in map(self.id_of, words) if n is not None], np.int64)

    def spelled(self, ids: Ids) -> list[str]:
        return [self.words[number] for number in ids.tolist()]

    def commonest(self, most: int) -> Ids:
        """The most frequent words. Ties go by the alphabet."""
        heard = np.flatnonzero(self.frequencies > 0)
        return heard[np.argsort(-self.frequencies[heard], kind="stable")[:most]]

    def among(self, ids: Ids | int) -> NDArray[np.bool_]:
        """For every word, whether it is one of these."""
        chosen = np.zeros(len(self.words), np.bool_)
        chosen[ids] = True
        return chosen

    def places(self, ids: Ids | int) -> Ids:
        """Where in `tokens` these words are."""
        return np.flatnonzero(self.among(ids).take(self.tokens))

    def neighbours(self, places: Ids, offset: int) -> Ids:
        """The token so far to the right of each place, or to the left, within its utterance.

        Nothing is seen across a gap either, since nobody knows how many words it stands for.
        """
        step = 1 if offset > 0 else -1
        found = self.tokens[places + step]
        for distance in range(2, abs(offset) + 1):
            found = np.where(found < FIRST_WORD, found, self.tokens[places + step * distance])
        return found

    def utterance_at(self, places: Ids) -> Ids:
        return self.starts.searchsorted(places, "right") - 1

    def summary(self) -> dict[str, object]:
        """What was read, as plain values."""
        counts = {"utterances": len(self), "words": self.word_count}
        questions = int(self.questions.sum())
        return {"name": self.name, **counts, "questions": questions, **vars(self.account)}

    def text(self, utterance: int) -> str:
        """An utterance as it is counted."""
        words = self.spelled(self.tokens[self.starts[utterance] : self.starts[utterance + 1] - 1])
        return " ".join(words) + (" ?" if self.questions[utterance] else " .")


def _runs(firsts: Ids, lengths: Ids) -> Ids:
    """The ranges that begin at `firsts` and have these lengths, one after another."""
    shifts = (firsts - lengths.cumsum() + lengths).repeat(lengths)
    return np.asarray(shifts + np.arange(len(shifts)))


def _padded(blocks: Sequence[NDArray[np.int32]]) -> NDArray[np.int32]:
    edges = np.full(REACH, EDGE, np.int32)
    return np.concatenate([edges, *blocks, edges])
