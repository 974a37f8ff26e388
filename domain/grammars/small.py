"""The X-bar grammar behind the two small domains.

`sn16` follows the appendix of Sakas & Nishimoto (2002). `gw8` (Gibson & Wexler 1994) is the same
grammar without the fourth parameter.
"""

from collections.abc import Iterator
from itertools import product

from domain.parameters import Parameter, Treelet
from domain.trees import EMPTY, Tree, dropped, landing, phrase, trace, word

SPECIFIER, COMPLEMENT, V2, NULL = range(4)

PARAMETERS = (
    Parameter("specifier", ("spec-initial", "spec-final")),
    Parameter("complement", ("comp-initial", "comp-final")),
    Parameter("V2", ("-V2", "+V2")),
    # No tree needs -Null, since +Null allows every overt subject too. It can only be a default.
    Parameter("null", ("-Null", "+Null"), default=0),
)


def sn16_trees(values: tuple[int, ...]) -> Iterator[Tree]:
    """Every tree of one of the sixteen grammars."""
    return _trees(values, lone_object="O1")


def gw8_trees(values: tuple[int, ...]) -> Iterator[Tree]:
    """Every tree of one of the eight grammars."""
    return _trees((*values, 0), lone_object="O")


def _trees(values: tuple[int, ...], lone_object: str) -> Iterator[Tree]:
    frames = product((False, True), (False, True), ((), (lone_object,), ("O1", "O2")))
    for adverb, auxiliary, objects in frames:
        # An adverb is generated in Spec-CP, which leaves no room there for a topic.
        topics = ("S", *objects) if values[V2] and not adverb else (None,)
        for topic in topics:
            # What may drop is the moved topic under V2, and the subject otherwise.
            may_drop = values[NULL] and (topic is not None or not values[V2])
            for drop in (False, True) if may_drop else (False,):
                yield _clause(values, adverb, auxiliary, objects, topic, drop)


def _clause(
    values: tuple[int, ...],
    adverb: bool,
    auxiliary: bool,
    objects: tuple[str, ...],
    topic: str | None,
    drop: bool,
) -> Tree:
    def treelet(parameter: int) -> Treelet:
        return Treelet(parameter, values[parameter])

    def head_and_complements(label: str, *children: Tree) -> Tree:
        return phrase(label, *children, order=treelet(COMPLEMENT), mirror=not values[COMPLEMENT])

    def overt_or_dropped(name: str) -> Tree:
        return dropped(name, treelet(NULL)) if drop else word(name)

    def argument(name: str) -> Tree:
        return trace(name) if name == topic else word(name)

    # The finite verb is the auxiliary, generated in I, or else the verb, which moves there.
    finite = "Aux" if auxiliary else "V"
    in_i = trace(finite) if values[V2] else word(finite)
    inflection = phrase("I", in_i) if auxiliary else landing("I", in_i)
    vp = head_and_complements("VP", word("V") if auxiliary else trace("V"), *map(argument, objects))
    subject = argument("S") if values[V2] else overt_or_dropped("S")
    i_bar = head_and_complements("I'", inflection, vp)
    ip = phrase("IP", subject, i_bar, order=treelet(SPECIFIER), mirror=bool(values[SPECIFIER]))

    if values[V2]:
        c = landing("C", word(finite), treelet(V2))
    else:
        c = Tree("C", (EMPTY,), treelets=(treelet(V2),))
    if topic is not None:
        specifier = landing("Spec", overt_or_dropped(topic), treelet(V2))
    else:
        specifier = phrase("Spec", word("Adv") if adverb else EMPTY)
    return phrase("CP", specifier, phrase("C'", c, ip))
