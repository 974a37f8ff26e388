"""How often a speaker says each sentence of its language."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError, load_domain
from domain.core import GrammarLike
from domain.inputs.options import Configurable, option
from population.speech.sampling import Weighted

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Ids = NDArray[np.int64]
Floats = NDArray[np.float64]


class Distribution(Configurable):
    """An input distribution. `a * b` multiplies weights and keeps every stated share."""

    def weights(self, domain: Domain, sentences: Ids) -> Floats:
        """A weight for each of a language's sentences, in any unit."""
        return np.ones(len(sentences))

    def check(self, domain: Domain, target: int, languages: Sequence[Ids]) -> None:
        """Raise an `InputError` if this does not suit the languages that a target's child hears."""

    def parts(self) -> tuple["Distribution", ...]:
        return (self,)

    def __mul__(self, other: "Distribution") -> "Distribution":
        return Product(self, other)

    def over(self, domain: Domain, grammar: int, sentences: Ids) -> Weighted:
        """The probabilities with which a speaker of `grammar` says its `sentences`."""
        weights = np.ones(len(sentences))
        for part in self.parts():
            weights *= part.weights(domain, sentences)
            if not weights.any():
                raise InputError(
                    f"{self} gives every sentence of {domain.label(grammar)} weight 0."
                )
            weights /= weights.max()
        shares = [part for part in self.parts() if isinstance(part, StatedShare)]
        return Weighted.of(sentences, _meet(shares, weights, domain, grammar, sentences))

    def table(self, target: GrammarLike, domain: str | Domain = "sn16") -> "pd.DataFrame":
        """Every sentence of the target's language with its probability, the likeliest first."""
        import pandas as pd

        domain = load_domain(domain)
        grammar = domain.grammar(target)
        sentences = domain.language_ids(grammar)
        self.check(domain, grammar, [sentences])
        spoken = self.over(domain, grammar, sentences)
        probability = np.zeros(len(sentences))
        probability[np.searchsorted(sentences, spoken.items)] = spoken.probabilities
        frame = pd.DataFrame({"sentence": domain.language(grammar), "probability": probability})
        return frame.sort_values("probability", ascending=False, kind="stable", ignore_index=True)

    def plot(
        self, target: GrammarLike, domain: str | Domain = "sn16", ax: "Axes | None" = None
    ) -> "Axes":
        """The same as a bar chart."""
        from population.plots.inputs import plot_input

        domain = load_domain(domain)
        title = f"Input {self}, target {domain.label(domain.grammar(target))}"
        return plot_input(self.table(target, domain), title, ax)


class Product(Distribution):
    """Several distributions at once."""

    def __init__(self, *parts: Distribution) -> None:
        self._parts = tuple(each for part in parts for each in part.parts())

    def parts(self) -> tuple[Distribution, ...]:
        return self._parts

    def check(self, domain: Domain, target: int, languages: Sequence[Ids]) -> None:
        for part in self._parts:
            part.check(domain, target, languages)

    def __str__(self) -> str:
        return " * ".join(map(str, self._parts))

    def __repr__(self) -> str:
        return " * ".join(map(repr, self._parts))


class Uniform(Distribution):
    """Every sentence of the language is as likely, as in the 2002 paper."""

    name = "uniform"


class Length(Distribution):
    """A sentence of n words has the weight base^n."""

    name = "length"
    base = option(
        0.5, "below 1 favours short sentences, above 1 long ones", above=0, always_shown=True
    )

    def weights(self, domain: Domain, sentences: Ids) -> Floats:
        exponents = domain.lengths[sentences] * np.log(self.base)
        return np.asarray(np.exp(exponents - exponents.max()))


class Zipf(Distribution):
    """The sentence of rank r has the weight 1 / r^exponent.

    Sentences of one length rank alphabetically.
    """

    name = "zipf"
    exponent = option(1.0, "how fast the weights fall", at_least=0)
    ranking = option(
        "short-first", "which sentences lead", choices=("short-first", "long-first", "random")
    )
    seed = option(0, "the seed of the random ranking", at_least=0)
    first = option("", "sentences that go before all others, in order, with / between them")

    def weights(self, domain: Domain, sentences: Ids) -> Floats:
        if self.ranking == "random":
            key = np.random.default_rng(self.seed).permutation(len(domain.sentences))[sentences]
        else:
            key = domain.lengths[sentences] * (1 if self.ranking == "short-first" else -1)
        leading = self._leading(domain)
        lead = np.full(len(domain.sentences), len(leading))
        lead[leading] = np.arange(len(leading))
        ranks = np.empty(len(sentences))
        order = np.lexsort((domain.alphabetical_rank[sentences], key, lead[sentences]))
        ranks[order] = np.arange(1, len(sentences) + 1)
        return np.asarray(ranks**-self.exponent)

    def _leading(self, domain: Domain) -> list[int]:
        return [domain.sentence_id(text) for text in self.first.split("/") if text.strip()]

    def check(self, domain: Domain, target: int, languages: Sequence[Ids]) -> None:
        for sentence in self._leading(domain):
            if not any(sentence in language for language in languages):
                raise InputError(
                    f"zipf ranks {domain.sentences[sentence]!r} first, but that is not in the "
                    f"language of {domain.label(target)}."
                )


class StatedShare(Distribution):
    """Some kind of sentence makes up a stated share of the input."""

    share: float

    def selects(self, domain: Domain, grammar: int, sentences: Ids) -> NDArray[np.bool_]:
        raise NotImplementedError


class Feature(StatedShare):
    """The sentences that contain some words make up a stated share."""

    name = "feature"
    word = option(
        "Adv", "a word, or several in a row; ^ marks the start and $ the end", always_shown=True
    )
    share = option(0.05, "their share of the input", at_least=0, at_most=1, always_shown=True)

    def selects(self, domain: Domain, grammar: int, sentences: Ids) -> NDArray[np.bool_]:
        return _containing(self.word, domain)[sentences]


@lru_cache(maxsize=8)
def _containing(word: str, domain: Domain) -> NDArray[np.bool_]:
    """For each of the domain's sentences, whether it has these words."""
    # A bare word also matches that word with marks on it, as in Adv[+WH].
    words = r"(?:\[\S*\])? ".join(map(re.escape, word.strip("^$ ").split()))
    before = "^" if word.startswith("^") else r"(?:^| |(?=\[))"
    after = r"(?:\[\S*\])?" + ("$" if word.endswith("$") else "(?: |$)")
    search = re.compile(before + words + after, re.IGNORECASE).search
    return np.array([bool(search(sentence)) for sentence in domain.sentences])


class Trigger(StatedShare):
    """Unambiguous evidence for the speaker's value of one parameter makes up a stated share."""

    name = "trigger"
    parameter = option("V2", "the parameter's name", always_shown=True)
    share = option(
        0.05, "the triggers' share of the input", at_least=0, at_most=1, always_shown=True
    )

    def selects(self, domain: Domain, grammar: int, sentences: Ids) -> NDArray[np.bool_]:
        place = len(domain.parameters) - 1 - domain.parameter_id(self.parameter)
        return np.asarray(domain.evidence[grammar >> place & 1, sentences] >> place & 1 == 1)


class Function(Distribution):
    """The weight of a sentence is what a Python function returns for its text."""

    def __init__(self, function: Callable[[str], float], text: str = "") -> None:
        self.function = function
        self._text = text or f"function {getattr(function, '__name__', '')}"

    def weights(self, domain: Domain, sentences: Ids) -> Floats:
        weights = np.empty(len(sentences))
        for row, sentence in enumerate(domain.sentences[s] for s in sentences.tolist()):
            weight = self.function(sentence)
            if (
                not isinstance(weight, int | float | np.number | np.bool_)
                or not 0 <= weight < np.inf
            ):
                raise InputError(
                    f"{self} gives {sentence!r} the weight {weight!r}, not a number from 0 up."
                )
            weights[row] = weight
        return weights

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__


def _meet(
    shares: Sequence[StatedShare], weights: Floats, domain: Domain, grammar: int, sentences: Ids
) -> Floats:
    """Rescale the weights until every share holds (iterative proportional fitting)."""
    selections = [(each, each.selects(domain, grammar, sentences)) for each in shares]
    for _ in range(1000):
        for each, selected in selections:
            for part, share in ((selected, each.share), (~selected, 1 - each.share)):
                if (total := weights[part].sum()) > 0:
                    weights[part] *= share / total
                elif share > 0:
                    raise InputError(
                        f"{each} cannot hold for {domain.label(grammar)}: "
                        f"{'none' if part is selected else 'every one'} of the sentences that it "
                        "may say is of that kind. Choose other targets or another share."
                    )
        if all(abs(weights[selected].sum() - each.share) < 1e-12 for each, selected in selections):
            return weights
    raise InputError(
        f"For {domain.label(grammar)}, these shares cannot all hold: {', '.join(map(str, shares))}."
    )
