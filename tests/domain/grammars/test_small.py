from itertools import permutations, product

import pytest

from domain import InputError, load_domain
from domain.grammars.small import sn16_trees
from domain.parameters import values_of

SN16, GW8 = load_domain("sn16"), load_domain("gw8")


def by_string_rules(specifier, complement, v2, null):
    """A language by rules about strings, which share nothing with the tree builder."""
    found = set()
    for adverb, aux, objects in product(([], ["Adv"]), ([], ["Aux"]), ([], ["O1"], ["O1", "O2"])):
        i_bar = [*aux, "V", *objects][:: 1 if complement else -1]
        clause = [*i_bar, "S"] if specifier else ["S", *i_bar]
        if not v2:
            found.add((*adverb, *clause))
            if null:
                found.add((*adverb, *i_bar))
            continue
        finite = (aux or ["V"])[0]
        for first in adverb or ["S", *objects]:
            rest = [word for word in clause if word not in (first, finite)]
            found.add((first, finite, *rest))
            if null and not adverb:
                found.add((finite, *rest))
    return {" ".join(words) for words in found}


@pytest.mark.parametrize("grammar", range(16))
def test_sn16_languages(grammar):
    values = values_of(grammar, 4)
    expected = by_string_rules(*values)
    assert set(SN16.language(grammar)) == expected
    assert {tree.sentence() for tree in sn16_trees(values)} == expected
    assert len(expected) == (12, 24, 18, 30)[grammar % 4]
    assert {s for s in SN16.sentences if grammar in SN16.licensing(s)} == expected


@pytest.mark.parametrize(("domain", "sentences", "subsets"), [(SN16, 108, 8), (GW8, 72, 0)])
def test_counts(domain, sentences, subsets):
    languages = [set(domain.language(grammar)) for grammar in domain.grammars]
    assert len(domain.sentences) == sentences
    assert sum(a < b for a, b in permutations(languages, 2)) == subsets


def test_gw8_is_sn16_without_null_and_with_a_lone_object_called_o():
    for grammar in range(8):
        renamed = {s if "O2" in s else s.replace("O1", "O") for s in SN16.language(grammar << 1)}
        assert set(GW8.language(grammar)) == renamed


def test_a_v2_tree_shows_its_movements():
    trees = {str(tree) for tree in SN16.trees("O1 Aux S V")}
    assert "[CP [Spec O1] [C' [C Aux] [IP S [I' [VP t(O1) V] [I t(Aux)]]]]]" in trees


@pytest.mark.parametrize("text", ["0100", "g0100", "G0100", "id4", "english", " English ", 4])
def test_ways_to_name_a_grammar(text):
    assert SN16.grammar(text) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [("010", "has 4 bits"), ("id16", "from 0 to 15"), ("englsh", "'english'"), (100, "as text")],
)
def test_bad_grammars(text, message):
    with pytest.raises(InputError, match=message):
        SN16.grammar(text)


def test_the_choice_points_of_a_sentence_end_in_exactly_its_parses():
    points = SN16.choice_points

    def ends(point):
        if not points.alternatives[point]:
            return {(points.used[point], points.values[point])}
        assert points.alternatives[point] > 1
        below = range(points.first[point], points.first[point] + points.alternatives[point])
        return set().union(*map(ends, below))

    for sentence in range(108):
        assert ends(sentence) == set(SN16.parses_of(sentence))
