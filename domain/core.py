"""A domain: parameters, the grammars that they allow, and the sentences that those license."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from domain.choices import ChoicePoints, choice_points
from domain.inputs.errors import InputError, nearest, unknown
from domain.licensing import Licensing, check_table_size, unpacked
from domain.parameters import Parameter, Parse, Parses, values_of
from domain.trees import Tree
from domain.words import WordTables

MAX_PARAMETERS = 48
MAX_TABULATED_PARAMETERS = 16
"""Past this many parameters, nothing is kept per grammar and grammars cannot be listed."""

GrammarLike = str | int
"""A grammar as users give it: bits (`"0100"`, `"g0100"`), an id (`"id4"`, `4`) or a name."""


def spelling(sentence: str) -> str:
    """A sentence with single spaces, and with accents in their composed form."""
    return normalize("NFC", " ".join(sentence.split()))


def shortest_first(sentences: Iterable[str]) -> list[str]:
    """Sentences by their number of words, and then alphabetically."""
    return sorted(sentences, key=lambda sentence: (len(sentence.split()), sentence))


class Domain:
    """What there is to learn.

    Sentences are known by their index in `sentences`. A grammar licenses a sentence when it agrees
    with one of the sentence's parses. `grammars` lists the legal grammars where some are not, and
    `trees` gives the trees of a sentence where the domain has any; `choices` are their choice
    points, if those are known already. In a domain that is not `parametric`, the bits of a grammar
    only number it.
    """

    def __init__(
        self,
        name: str,
        parameters: Sequence[Parameter],
        sentences: Sequence[str],
        parses: Parses,
        *,
        grammars: Iterable[int] | None = None,
        names: Mapping[str, int] | None = None,
        trees: Callable[[int], Sequence[Tree]] | None = None,
        choices: ChoicePoints | None = None,
        parametric: bool = True,
    ) -> None:
        if not 1 <= len(parameters) <= MAX_PARAMETERS:
            raise InputError(f"A domain has 1 to {MAX_PARAMETERS} parameters; {name} has not.")
        self.name = name
        self.parameters = tuple(parameters)
        self.sentences = sentences
        self.parses = parses
        self.names = dict(names or {})
        self.parametric = parametric
        self._trees = trees
        self._choices = choices
        self._listed = None if grammars is None else np.unique(np.fromiter(grammars, np.int64))
        if self._listed is not None and not self.tabulated:
            raise InputError(
                f"Past {MAX_TABULATED_PARAMETERS} parameters, every grammar has to be legal."
            )
        if self.tabulated:
            check_table_size(name, len(sentences), len(parameters))
        if self._listed is not None and all(each.default is not None for each in parameters):
            default = int("".join(str(each.default) for each in parameters), 2)
            if not self.legal[default]:
                raise InputError(
                    f"The defaults of {name} make {self.label(default)}, which is illegal."
                )

    @classmethod
    def from_trees(
        cls,
        name: str,
        parameters: Sequence[Parameter],
        generate: Callable[[tuple[int, ...]], Iterable[Tree]],
        *,
        names: Mapping[str, int] | None = None,
    ) -> Self:
        """The domain in which `generate(values)` gives the trees of each grammar.

        A grammar that has no trees is illegal.
        """
        count = len(parameters)
        found: dict[str, set[Tree]] = defaultdict(set)
        legal = set()
        for grammar in range(1 << count):
            for tree in generate(values_of(grammar, count)):
                found[tree.sentence()].add(tree)
                legal.add(grammar)
        sentences = shortest_first(found)
        trees = [sorted(found[sentence]) for sentence in sentences]
        parses = Parses.of(
            [Parse.of(tree.all_treelets(), count) for tree in each] for each in trees
        )
        listed = legal if len(legal) < 1 << count else None
        return cls(
            name,
            parameters,
            sentences,
            parses,
            grammars=listed,
            names=names,
            trees=trees.__getitem__,
        )

    def __getstate__(self) -> dict[str, Any]:
        """The tables are quicker to work out again than to send to another process."""
        return {key: value for key, value in vars(self).items() if not hasattr(type(self), key)}

    def __repr__(self) -> str:
        return f"<Domain {self.name}: {self.size:,} grammars, {len(self.sentences):,} sentences>"

    @property
    def tabulated(self) -> bool:
        """Whether the domain is small enough to keep tables over its grammars."""
        return len(self.parameters) <= MAX_TABULATED_PARAMETERS

    @property
    def has_trees(self) -> bool:
        return self._trees is not None

    @property
    def size(self) -> int:
        """The number of legal grammars."""
        return 1 << len(self.parameters) if self._listed is None else len(self._listed)

    @cached_property
    def grammars(self) -> NDArray[np.int64]:
        """The legal grammars, in order."""
        if not self.tabulated:
            raise InputError(f"{self.name} has {self.size:,} grammars, too many to go through.")
        return np.arange(self.size, dtype=np.int64) if self._listed is None else self._listed

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        """For every string of bits, whether it is a grammar."""
        grammars = self.grammars
        legal = np.zeros(1 << len(self.parameters), dtype=np.bool_)
        legal[grammars] = True
        return legal

    @cached_property
    def kinds(self) -> Licensing:
        """A cache of the parses, for each kind of sentence."""
        return Licensing.of(self.parses, self.legal)

    @cached_property
    def table(self) -> NDArray[np.uint8]:
        """A cache of the parses: bit `g % 8` of `table[s, g // 8]` says that `g` licenses `s`."""
        return np.asarray(self.kinds.rows[self.kinds.kind_of])

    @cached_property
    def language_sizes(self) -> NDArray[np.int64]:
        """For every string of bits, the number of sentences that it licenses."""
        return self.kinds.totals(self.kinds.counts)[: len(self.legal)]

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """The number of words in each sentence."""
        return np.array([len(sentence.split()) for sentence in self.sentences], dtype=np.int64)

    @cached_property
    def words(self) -> WordTables:
        """The words of every sentence, with their features."""
        return WordTables.of(self.sentences)

    @cached_property
    def alphabetical_rank(self) -> NDArray[np.int64]:
        """The place of each sentence in alphabetical order."""
        return np.argsort(sorted(range(len(self.sentences)), key=self.sentences.__getitem__))

    @cached_property
    def evidence(self) -> NDArray[np.int64]:
        """Row `v` has, for each sentence, the parameters that all its parses give the value `v`."""
        start, used, values = self.parses
        return np.bitwise_and.reduceat(np.stack([used & ~values, values]), start[:-1], axis=1)

    def supersets(self, grammar: GrammarLike) -> NDArray[np.int64]:
        """The grammars that license all that this one does, itself among them."""
        return self.kinds.supersets(self.grammar(grammar))

    def equivalents(self, grammar: GrammarLike) -> NDArray[np.int64]:
        """The grammars with the same language as this one, itself among them."""
        first = self.first_equivalent
        return np.flatnonzero(first == first[self.grammar(grammar)])

    @cached_property
    def first_equivalent(self) -> NDArray[np.int64]:
        """For every string of bits, the first grammar with its language; itself, if illegal."""
        prints = self.kinds.fingerprints()[self.grammars]
        _, firsts, languages = np.unique(prints, return_index=True, return_inverse=True)
        found = np.arange(len(self.legal))
        found[self.grammars] = self.grammars[firsts[languages]]
        return found

    @cached_property
    def choice_points(self) -> ChoicePoints:
        """Where a left-to-right parser has to choose, for every sentence."""
        if self._choices is not None:
            return self._choices
        count = len(self.sentences)
        return choice_points(map(self.trees, range(count)), count, len(self.parameters))

    def language_ids(self, grammar: GrammarLike) -> NDArray[np.int64]:
        """The indices of the sentences that a grammar licenses."""
        grammar = self.grammar(grammar)
        if self.tabulated:
            return np.flatnonzero(self.kinds.kinds_in(grammar).take(self.kinds.kind_of))
        start, used, values = self.parses
        return np.flatnonzero(np.logical_or.reduceat(grammar & used == values, start[:-1]))

    def language(self, grammar: GrammarLike) -> list[str]:
        """The sentences that a grammar licenses."""
        return [self.sentences[index] for index in self.language_ids(grammar).tolist()]

    def licensing(self, sentence: str | int) -> NDArray[np.int64]:
        """The grammars that license a sentence."""
        kind = self.kinds.kind_of[self.sentence_id(sentence)]
        return np.flatnonzero(unpacked(self.kinds.rows[kind]))

    def parses_of(self, sentence: str | int) -> list[Parse]:
        """The distinct partial grammars under which a sentence has a tree."""
        index = self.sentence_id(sentence)
        start, used, values = self.parses
        return [Parse(int(used[row]), int(values[row])) for row in range(*start[index : index + 2])]

    def trees(self, sentence: str | int) -> Sequence[Tree]:
        """Every tree of a sentence, under any grammar."""
        if self._trees is None:
            raise InputError(f"The domain {self.name} has no trees.")
        return self._trees(self.sentence_id(sentence))

    def sentence_id(self, sentence: str | int) -> int:
        """The index of a sentence. Stray spaces and letter case do not matter."""
        if not isinstance(sentence, str):
            if not 0 <= sentence < len(self.sentences):
                raise InputError(f"{self.name} has no sentence number {sentence}.")
            return int(sentence)
        spaced = spelling(sentence)
        index = self._index.get(spaced, self._index.get(spaced.casefold()))
        if index is None:
            raise unknown(f"{self.name} sentence", spaced, self.sentences)
        return index

    @cached_property
    def _index(self) -> dict[str, int]:
        folded = {sentence.casefold(): index for index, sentence in enumerate(self.sentences)}
        return folded | {sentence: index for index, sentence in enumerate(self.sentences)}

    def parameter_id(self, parameter: str | int) -> int:
        """The position of a parameter, given by name."""
        names = [each.name for each in self.parameters]
        for position, name in enumerate(names):
            if parameter == position or name.casefold() == str(parameter).strip().casefold():
                return position
        raise unknown(f"{self.name} parameter", str(parameter), names)

    def grammar(self, given: GrammarLike) -> int:
        """A legal grammar, from its bits, its decimal id or its name."""
        grammar = self._read(given.strip()) if isinstance(given, str) else int(given)
        if not 0 <= grammar < 1 << len(self.parameters):
            last = (1 << len(self.parameters)) - 1
            raise InputError(
                f"The grammar ids of {self.name} run from 0 to {last}, not to {grammar}. "
                "To give bits, write them as text, such as 'g0100'."
            )
        if self._listed is not None and not self.legal[grammar]:
            raise InputError(f"{given} is not a legal grammar of {self.name}.")
        return grammar

    def _read(self, text: str) -> int:
        if text in self.names:
            return self.names[text]
        if (folded := text.casefold()) in (names := {n.casefold(): n for n in self.names}):
            return self.names[names[folded]]
        count = len(self.parameters)
        if self.parametric and (match := re.fullmatch("g?([01]+)", folded)):
            if len(match[1]) != count:
                raise InputError(
                    f"A grammar of {self.name} has {count} bits, but {text!r} has {len(match[1])}."
                )
            return int(match[1], 2)
        if match := re.fullmatch("id([0-9]{1,18})", folded):
            return int(match[1])
        if not self.parametric or nearest(text, self.names):
            raise unknown("grammar", text, self.names)
        raise InputError(
            f"Unknown grammar {text!r}. Give {count} bits such as {self.bits(1)}, an id such as id1"
            + (f", or a name: {', '.join(list(self.names)[:8])}." if self.names else ".")
        )

    def bits(self, grammar: int) -> str:
        """A grammar's bits in parameter order, such as `0100`."""
        return format(grammar, f"0{len(self.parameters)}b")

    def label(self, grammar: int) -> str:
        """A grammar as tables and files spell it: `g0100`, which no reader takes for a number."""
        return f"g{self.bits(grammar)}" if self.parametric else self.name_of(grammar)

    def full_name(self, grammar: int) -> str:
        """A grammar for people to read: `g0100 (english)`. A negative number is none."""
        if grammar < 0:
            return "no grammar"
        label, name = self.label(grammar), self.name_of(grammar)
        if not self.parametric:
            return label or f"id{grammar}"
        return f"{label} ({name})" if name else label

    def name_of(self, grammar: int) -> str:
        """The grammar's name, or nothing if it has none."""
        return self._name_by_grammar.get(grammar, "")

    @cached_property
    def _name_by_grammar(self) -> dict[int, str]:
        return {grammar: name for name, grammar in reversed(self.names.items())}

    def describe(self, grammar: GrammarLike) -> list[str]:
        """The names of a grammar's values."""
        if not self.parametric:
            return []
        everything = (1 << len(self.parameters)) - 1
        return Parse(everything, self.grammar(grammar)).describe(self.parameters)
