"""The words of a domain's sentences, with their features, and each sentence's illocution."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ILLOCUTIONS = ("DEC", "Q", "IMP")
"""A sentence may begin with one of these, as in CoLAG. Without one, it is a declarative."""

_FEATURE = re.compile(r"\[([^\[\]]+)\]")


def illocution_and_words(sentence: str) -> tuple[str, list[str]]:
    """`"Q S Verb ka"` as `("Q", ["S", "Verb", "ka"])`."""
    words = sentence.split()
    return (words[0], words[1:]) if words and words[0] in ILLOCUTIONS else (ILLOCUTIONS[0], words)


class WordTables(NamedTuple):
    """Sentence `s` has the `forms` from `start[s]` up to `start[s + 1]`.

    A form, such as `O1[+WH]`, is the word `vocabulary[word_of[form]]` with those of the `features`
    that `marked[form]` has.
    """

    illocutions: list[str]
    start: NDArray[np.int64]
    forms: NDArray[np.int64]
    word_of: NDArray[np.int64]
    vocabulary: list[str]
    marked: NDArray[np.bool_]
    features: list[str]

    @classmethod
    def of(cls, sentences: Sequence[str]) -> "WordTables":
        illocutions, spoken = zip(*map(illocution_and_words, sentences), strict=True)
        number: dict[str, int] = {}
        forms = [number.setdefault(form, len(number)) for each in spoken for form in each]
        bare = [_FEATURE.sub("", form) for form in number]
        vocabulary, word_of = np.unique(bare, return_inverse=True)
        marks = [_FEATURE.findall(form) for form in number]
        features = sorted({feature for each in marks for feature in each})
        return cls(
            list(illocutions),
            np.cumsum([0, *map(len, spoken)]),
            np.array(forms, dtype=np.int64),
            word_of,
            vocabulary.tolist(),
            np.array([[feature in each for feature in features] for each in marks], dtype=np.bool_),
            features,
        )
