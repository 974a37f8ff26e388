"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from domain.corpus.formats import Tags, library
from domain.inputs.errors import InputError

FIELDS = ("id", "form", "lemma", "upos")
VERB_TAGS = ("VERB", "AUX")


def sentences(lines: Iterable[str], name: str, tags: Tags | None) -> Iterator[str]:
    """The sentences as syntactic words: French `du` is `de le`, and empty nodes are no words."""
    parser, exceptions = library("conllu.parser", name), library("conllu.exceptions", name)

    # Parsing is slow, and the first four columns repeat a great deal.
    @lru_cache(maxsize=1 << 18)
    def parsed(*columns: str) -> tuple[object, str, str | None]:
        if len(columns) != len(FIELDS):
            raise exceptions.ParseException("too few columns")
        token = parser.parse_line("\t".join(columns), FIELDS)
        return token["id"], token["form"], token.get("upos")

    words: list[str] = []
    for number, line in enumerate(lines, 1):
        if not (line := line.strip()) or line[0] == "#":
            continue
        try:
            place, form, tag = parsed(*line.split("\t", 4)[:4])
        except exceptions.ParseException:
            raise InputError(
                f"{name}, line {number} is not CoNLL-U, which has a word's number, form, lemma "
                "and tag, with tabs between them."
            ) from None
        if not isinstance(place, int):
            continue
        if place == 1 and words:
            yield " ".join(words)
            words = []
        words.append(form)
        if tags is not None and tag not in (None, "_"):
            tags[form, tag in VERB_TAGS] += 1
    if words:
        yield " ".join(words)
