"""What the readers of transcripts share: their optional libraries, and a tally of tags."""

from collections import Counter
from importlib import import_module
from typing import Any

from domain.corpus.words import words_of
from domain.inputs.errors import InputError


def library(module: str, file: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"Reading {file} needs {module.partition('.')[0]}. In the project's folder, run: "
            'pip install ".[corpus]"'
        ) from None


class Tags(Counter[tuple[str, bool]]):
    """How often each spelling is tagged as a verb (True), and as anything else (False)."""

    def verbs(self) -> frozenset[str]:
        """The words that are verbs more often than not."""
        balance: Counter[str] = Counter()
        for (spelling, is_verb), times in self.items():
            # In "j'ai", the tag is that of the last word.
            for word in words_of(spelling)[-1:]:
                balance[word] += times if is_verb else -times
        return frozenset(+balance)
