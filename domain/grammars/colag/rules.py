"""The grammar behind CoLAG's 3,072 languages, as inferred from the public data.

The grammars have 2.5 million derivations between them, but they share most of their trees. So each
tree is built once, from the choices that a speaker makes, and carries the treelets that those
choices need. A grammar has the trees whose treelets it has.
"""

from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from domain.parameters import Parameter, Treelet, named_parameter, values_of
from domain.trees import EMPTY, Tree, dropped, landing, phrase, trace, word

SP, HIP, HCP, OPT, NS, NT, WHM, PI, TM, V_TO_I, I_TO_C, AH, Q_INV = range(13)

# A value that only forbids trees is in no tree, so it can only be a default. QInv has one because
# nothing depends on it under +ItoC.
PARAMETERS = (
    Parameter("SP", ("subject-initial", "subject-final")),
    Parameter("HIP", ("IP-head-initial", "IP-head-final")),
    Parameter("HCP", ("CP-head-initial", "CP-head-final")),
    named_parameter("OPT", default=0),
    named_parameter("NS", default=0),
    named_parameter("NT", default=0),
    named_parameter("WHM", default=1),
    named_parameter("PI"),
    named_parameter("TM"),
    named_parameter("VtoI", default=0),
    named_parameter("ItoC"),
    named_parameter("AH", default=0),
    named_parameter("QInv", default=0),
)
NAMES = {"english": 611, "french": 584, "german": 2253, "japanese": 3856}

ILLOCUTIONS = ("DEC", "IMP", "Q")
DEC, IMP, Q = range(3)
NEGATIONS = ("", "Not", "Never")
NOT = 1
PHRASES = ("", "S", "O1", "O2", "O3", "Adv")
NOTHING, S, O1, O2, O3, ADV = range(6)


class Finite(IntEnum):
    """What carries the tense."""

    AUXILIARY = 0
    RAISED_VERB = 1
    VERB_IN_PLACE = 2
    NONE = 3


class Inversion(IntEnum):
    """Whether I moves to C, and which parameter moves it."""

    NONE = 0
    ALWAYS = 1
    IN_QUESTIONS = 2


class Clause(NamedTuple):
    """The choices that make one tree. All are small numbers, so that they can be stored."""

    illocution: int
    objects: int
    prepositional: int
    adverb: int
    negation: int
    finite: int
    inversion: int
    wh: int
    topic: int
    stranded: int
    marked: int
    null_topic: int
    null_subject: int
    subject_final: int
    head_final: int
    complementiser_final: int


def legal_grammars() -> Iterator[int]:
    """All but those with NS without OPT, NT with OPT, or VtoI with AH."""
    for grammar in range(1 << len(PARAMETERS)):
        has = values_of(grammar, len(PARAMETERS))
        if not ((has[NS] and not has[OPT]) or (has[NT] and has[OPT]) or (has[V_TO_I] and has[AH])):
            yield grammar


def clauses() -> Iterator[Clause]:
    """Every clause of every grammar."""
    for illocution, objects, pp, adverb in product((DEC, IMP, Q), range(3), (0, 1), (0, 1)):
        present = (S, *(O1, O2)[:objects], *(O3,) * pp, *(ADV,) * adverb)
        for arrangement, verbs, orders in product(
            _arrangements(illocution, present), _verbs(illocution), product((0, 1), repeat=3)
        ):
            yield Clause(illocution, objects, pp, adverb, *verbs, *arrangement, *orders)


def _verbs(illocution: int) -> Iterator[tuple[int, int, int]]:
    """The negation, what is finite, and whether that moves to C."""
    for negation in range(len(NEGATIONS)):
        if illocution == IMP:
            yield negation, Finite.NONE, Inversion.NONE
            continue
        for finite, inversion in product((Finite.AUXILIARY, Finite.RAISED_VERB), Inversion):
            if inversion != Inversion.IN_QUESTIONS or illocution == Q:
                yield negation, finite, inversion
        if negation != NOT:  # An affix cannot hop over Not.
            yield negation, Finite.VERB_IN_PLACE, Inversion.NONE


def _arrangements(illocution: int, present: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The wh-word, the topic and its form, and what is dropped."""
    if illocution == IMP:
        yield NOTHING, NOTHING, 0, 0, 0, 0
        return
    for wh in (NOTHING, *present) if illocution == Q else (NOTHING,):
        yes_no = illocution == Q and not wh
        for topic in (NOTHING,) if yes_no else (NOTHING, *present):
            for stranded in (0, 1) if topic == O3 else (0,):
                for marked in (0, 1) if topic else (0,):
                    for null_subject in (0,) if S in (topic, wh) else (0, 1):
                        yield wh, topic, stranded, marked, 0, null_subject
                # No legal grammar has both NT and NS, so the subject stays when the topic drops.
                if topic not in (NOTHING, wh):
                    yield wh, topic, stranded, 0, 1, 0


def tree_of(clause: Clause) -> Tree:
    """The clause's tree, whose first word is its illocution."""
    specifier = _specifier(clause)
    c_bar = _ordered("C'", HCP, clause.complementiser_final, _c(clause), _ip(clause))
    return phrase("CP", word(ILLOCUTIONS[clause.illocution]), specifier, c_bar)


_constituents: dict[object, Tree] = {}


def forget_constituents() -> None:
    """Free the constituents that trees share."""
    _constituents.clear()


def _depends_on(choices: str) -> Callable[[Callable[[Clause], Tree]], Callable[[Clause], Tree]]:
    """Clauses that agree in these choices share one copy of the constituent."""
    key = attrgetter(*choices.split())

    def sharing(build: Callable[[Clause], Tree]) -> Callable[[Clause], Tree]:
        def shared(clause: Clause) -> Tree:
            chosen = build, key(clause)
            return _constituents.get(chosen) or _constituents.setdefault(chosen, build(clause))

        return shared

    return sharing


def _ordered(label: str, parameter: int, value: int, *children: Tree) -> Tree:
    return phrase(label, *children, order=Treelet(parameter, value), mirror=bool(value))


def _spelt(clause: Clause, what: int) -> str:
    return PHRASES[what] + "[+WH]" * (what == clause.wh)


@_depends_on("illocution wh topic stranded marked null_topic head_final")
def _specifier(clause: Clause) -> Tree:
    if not clause.topic:
        could_have_one = clause.illocution == DEC or clause.wh
        return Tree("Spec", (EMPTY,), treelets=(Treelet(OPT, 1),) if could_have_one else ())
    treelets = [Treelet(PI, clause.stranded)] if clause.topic == O3 else []
    pied_piped = clause.topic == O3 and not clause.stranded
    name = _spelt(clause, clause.topic)
    if clause.null_topic:
        return landing("Spec", dropped("PP" if pied_piped else name, Treelet(NT, 1)), *treelets)
    mark = "[+WA]" * clause.marked
    if pied_piped:
        topic = _ordered("PP", HIP, clause.head_final, word("P" + mark), word(name))
    else:
        topic = word(name + mark)
    return landing("Spec", topic, *treelets, Treelet(TM, clause.marked))


def _finite_word(clause: Clause) -> str:
    return "Aux" if clause.finite == Finite.AUXILIARY else "Verb"


@_depends_on("illocution finite inversion")
def _c(clause: Clause) -> Tree:
    if clause.inversion:
        cause = I_TO_C if clause.inversion == Inversion.ALWAYS else Q_INV
        return landing("C", word(_finite_word(clause)), Treelet(cause, 1))
    if clause.illocution == Q:
        return Tree("C", (word("ka"),), treelets=(Treelet(I_TO_C, 0), Treelet(Q_INV, 0)))
    return Tree("C", (EMPTY,), treelets=(Treelet(I_TO_C, 0),) if clause.illocution == DEC else ())


def _ip(clause: Clause) -> Tree:
    return _ordered("IP", SP, clause.subject_final, _subject(clause), _i_bar(clause))


@_depends_on("illocution wh topic null_subject")
def _subject(clause: Clause) -> Tree:
    if clause.illocution == IMP:
        return EMPTY
    return dropped("S", Treelet(NS, 1)) if clause.null_subject else _in_place(clause, S)


def _in_place(clause: Clause, what: int) -> Tree:
    if what == clause.topic:
        return trace(PHRASES[what])
    leaf = word(_spelt(clause, what))
    return leaf._replace(treelets=(Treelet(WHM, 0),)) if what == clause.wh else leaf


def _headed(clause: Clause, label: str, *children: Tree) -> Tree:
    return _ordered(label, HIP, clause.head_final, *children)


_IN_VP = "objects prepositional adverb finite wh topic stranded head_final"


@_depends_on(f"{_IN_VP} negation inversion")
def _i_bar(clause: Clause) -> Tree:
    below = _vp(clause)
    if clause.negation:
        below = _headed(clause, "NegP", word(NEGATIONS[clause.negation]), below)
    if clause.finite == Finite.VERB_IN_PLACE:
        # As in CoLAG's own trees, I is gone once its affix has hopped to the verb.
        return phrase("I'", below)
    in_i = (trace if clause.inversion else word)(_finite_word(clause))
    if clause.finite == Finite.RAISED_VERB:
        inflection = landing("I", in_i, Treelet(V_TO_I, 1))
    else:
        inflection = phrase("I", EMPTY if clause.finite == Finite.NONE else in_i)
    return _headed(clause, "I'", inflection, below)


@_depends_on(_IN_VP)
def _vp(clause: Clause) -> Tree:
    verb = trace("Verb") if clause.finite == Finite.RAISED_VERB else word("Verb")
    if clause.finite == Finite.VERB_IN_PLACE:
        verb = verb._replace(treelets=(Treelet(AH, 1),))
    complements = [_in_place(clause, each) for each in (O1, O2)[: clause.objects]]
    if clause.topic == O3 and not clause.stranded:
        complements.append(trace("PP"))
    elif clause.prepositional:
        complements.append(_headed(clause, "PP", word("P"), _in_place(clause, O3)))
    if clause.adverb:
        complements.append(_in_place(clause, ADV))
    return _headed(clause, "VP", verb, *complements)
