"""What each sentence tells about each parameter (Sakas & Fodor's irrelevance strings)."""

from domain.core import Domain
from domain.inputs.errors import InputError
from domain.licensing import by_value

AMBIGUOUS, IRRELEVANT = "*", "~"


def irrelevance_strings(domain: Domain) -> list[str]:
    """For each of the domain's sentences, a string with one mark for each parameter.

    `0` or `1`: all grammars that license the sentence have that value, so it is an unambiguous
    trigger. `*`: they differ, and flipping the parameter turns one of them into a legal grammar
    that does not license the sentence. `~`: the parameter is irrelevant to the sentence.
    """
    if not domain.parametric:
        raise InputError(f"The grammars of {domain.name} have no parameters.")
    having = by_value(domain.legal)

    def mark(members: int, place: int) -> str:
        zeros, ones = (members & each for each in having[place])
        if not (zeros and ones):
            return "1" if ones else "0"
        # Flipping the parameter from 0 to 1 adds this to a grammar, and so shifts a set by it.
        flip = 1 << place
        both_legal = having[place][0] << flip & having[place][1]
        return AMBIGUOUS if (zeros << flip ^ ones) & both_legal else IRRELEVANT

    places = range(len(domain.parameters))[::-1]
    sets = (int.from_bytes(row.tobytes(), "little") for row in domain.kinds.rows)
    by_kind = ["".join(mark(members, place) for place in places) for members in sets]
    return [by_kind[kind] for kind in domain.kinds.kind_of.tolist()]
