"""Speech from a grammar of a domain, in English words, for trying the tests without a download."""

import re

import numpy as np

from domain.core import Domain, GrammarLike
from domain.inputs.errors import InputError
from domain.inputs.options import Option

MAX_UTTERANCES = 2_000_000
SEED_VERBS = "can will wanted liked needed"
PRONOUNS = "I we you"

_STEMS = "want lik need help watch push pull wash open kick paint call mov fill touch hand cook"
_THINGS = (
    "it that milk juice bread teddy books shoes water apples soup toys socks cake blocks cars "
    "grapes cheese puzzles flowers stones paper hats boats cups crayons sand beans keys bells"
)
LEXICON = {
    "S": "I you we she he they mummy daddy granny baby grandpa auntie kitty doggy",
    "Aux": "can will must should may could",
    "finite": " ".join(f"{stem}ed" for stem in _STEMS.split()),
    "V": " ".join(f"{stem}ing" for stem in _STEMS.split()),
    "O1": _THINGS,
    "O2": "him her them me us everybody somebody nobody friends neighbours",
    "O3": "home school bed dinner town breakfast nursery bathtime",
    "Adv": "now then today here there later often maybe soon again outside yesterday sometimes",
    "P": "to for at with",
    "Not": "not",
    "Never": "never",
    "ka": "ka",
    "WH": "what who where",
}
"""The words of each category, commonest first. A verb without an auxiliary is `finite`."""
_SAME = {"Verb": "V", "O": "O1"}
_ENDINGS = {"DEC": ".", "Q": "?", "IMP": "!"}


def generate_speech(
    domain: Domain, grammar: GrammarLike, utterances: int = 3_000, seed: int = 0
) -> list[str]:
    """Sentences of the language, all equally likely, with words drawn by Zipf's law."""
    count = Option(1, at_least=1, at_most=MAX_UTTERANCES).check("utterances", utterances)
    random = np.random.default_rng(Option(0, at_least=0).check("seed", seed))
    language = domain.language(grammar)
    drawn = random.integers(len(language), size=count)
    speech = np.empty(count, dtype=object)
    for number, sentence in enumerate(language):
        categories, ending = _frame(sentence, domain.name)
        rows = np.flatnonzero(drawn == number)
        columns = []
        for category in categories:
            words = LEXICON[category].split()
            weights = 1 / np.arange(1, len(words) + 1)
            columns.append(random.choice(words, len(rows), p=weights / weights.sum()).tolist())
        speech[rows] = [" ".join((*words, ending)) for words in zip(*columns, strict=True)]
    return list(speech)


def _frame(sentence: str, domain: str) -> tuple[list[str], str]:
    """The categories of a sentence's words, and its punctuation."""
    symbols = sentence.split()
    ending = _ENDINGS[symbols.pop(0)] if symbols[0] in _ENDINGS else "."
    categories = []
    for symbol in symbols:
        name = "WH" if "+WH" in symbol else re.sub(r"\[.*", "", symbol)
        name = _SAME.get(name, name)
        if name not in LEXICON:
            raise InputError(f"There are no words for the symbol {symbol!r} of {domain}.")
        categories.append("finite" if name == "V" and "Aux" not in symbols else name)
    return categories, ending
