"""The generated CoLAG domain, against its published counts, its rules and the real files."""

import pickle
from itertools import product

import numpy as np
import pytest

from domain import InputError, Parse, Survey, irrelevance_strings, load_domain
from domain.grammars.colag.rules import clauses, tree_of
from population import PopulationModel
from population.learners import UNSET, built_in_learners


@pytest.fixture(scope="module")
def colag():
    return load_domain("colag")


def test_counts(colag):
    illocutions = [sentence.split()[0] for sentence in colag.sentences]
    assert [illocutions.count(each) for each in ("Q", "DEC", "IMP")] == [41_102, 6_904, 71]
    survey = Survey(colag)
    assert colag.size == 3072
    assert (survey.sizes.min(), survey.sizes.max(), survey.sizes.sum()) == (288, 2148, 2_422_795)
    assert len(survey.equivalence_classes) == 1840
    sizes = {name: len(colag.language(name)) for name in colag.names}
    assert sizes == {"english": 360, "french": 540, "german": 702, "japanese": 1092}


def test_trees_and_derivations(colag):
    legal = colag.grammars
    agreeing, grammars_of = {}, {}
    for tree in map(tree_of, clauses()):
        used, values = parse = Parse.of(tree.all_treelets(), 13)
        if parse not in agreeing:
            agreeing[parse] = int.from_bytes(np.packbits(legal & used == values).tobytes())
        shape = str(tree)
        grammars_of[shape] = grammars_of.get(shape, 0) | agreeing[parse]
    assert all(agreeing.values())
    assert len(grammars_of) == 93_768
    assert sum(each.bit_count() for each in grammars_of.values()) == 2_541_312


def test_english_and_its_relatives(colag):
    assert {colag.grammar(each) for each in ("English", "id611", "0001001100011")} == {611}
    assert colag.equivalents("english").tolist() == [99, 611]
    assert colag.supersets("english").tolist() == [35, 99, 163, 227, 547, 611, 803, 867]
    with pytest.raises(InputError, match="not a legal grammar"):
        colag.grammar("0000100000000")


def by_the_rules(grammar):
    """One grammar's sentences, put together as strings, with no trees or treelets."""
    sp, hip, hcp, opt, ns, nt, whm, pi, tm, v_to_i, i_to_c, ah, q_inv = map(int, f"{grammar:013b}")

    def order(final, first, second):
        return second + first if final else first + second

    objects = ([], ["O1"], ["O1", "O2"])
    for some, pp, adverb, negation in product(
        objects, ([], ["P", "O3"]), ([], ["Adv"]), ([], ["Not"], ["Never"])
    ):
        vp = ["Verb", *some, *pp, *adverb][:: -1 if hip else 1]
        yield ["IMP", *order(hip, negation, vp)]
        five = ["S", *some, *pp[1:], *adverb]
        for illocution, wh in [("DEC", None), ("Q", None), *(("Q", each) for each in five)]:
            moves = i_to_c or (q_inv and illocution == "Q")
            finites = [["Aux"]] + [["Verb"]] * v_to_i
            finites += [[]] * (ah and negation != ["Not"] and not moves)
            topics = five + [None] * opt
            if illocution == "Q" and not wh:
                topics = [None]
            elif wh and whm:
                topics = [wh]
            for finite, topic in product(finites, topics):
                below = order(hip, negation, [each for each in vp if [each] != finite])
                ip = order(sp, ["S"], below if moves else order(hip, finite, below))
                rest = order(hcp, finite if moves else ["ka"] * (illocution == "Q"), ip)
                front = (
                    order(hip, ["P"], ["O3"]) if topic == "O3" and not pi else [topic] * bool(topic)
                )
                rest = [each for each in rest if each not in front]
                marked = ("P" if len(front) == 2 else topic) if tm else None
                fronts = [front] + [[]] * (nt and topic != wh)
                rests = [rest] + [[w for w in rest if w != "S"]] * (ns and wh != "S")
                for first, last in product(fronts, rests):
                    words = (
                        w + "[+WH]" * (w == wh) + "[+WA]" * (w == marked) for w in first + last
                    )
                    yield [illocution, *words]


def test_languages_follow_the_rules(colag):
    for grammar in np.random.default_rng(1).choice(colag.grammars, 100).tolist():
        assert set(colag.language(grammar)) == set(map(" ".join, by_the_rules(grammar))), grammar


def test_a_parse_has_only_the_treelets_that_its_tree_uses(colag):
    parses = [
        " ".join(each.describe(colag.parameters)) for each in colag.parses_of("Q Aux S Verb O1")
    ]
    orders = "subject-initial IP-head-initial CP-head-initial"
    assert sorted(parses) == [f"{orders} +ItoC", f"{orders} +QInv"]


def test_stored_trees_parses_and_choice_points_agree(colag):
    for sentence in range(0, len(colag.sentences), 97):
        trees = colag.trees(sentence)
        assert {tree.sentence() for tree in trees} == {colag.sentences[sentence]}
        parses = {Parse.of(tree.all_treelets(), 13) for tree in trees}
        assert parses == set(colag.parses_of(sentence)) == set(colag.choice_points.parses(sentence))


def test_every_value_that_no_tree_uses_is_a_default(colag):
    _, used, values = colag.parses
    for place, parameter in enumerate(reversed(colag.parameters)):
        unused = {0, 1} - set((values[used >> place & 1 == 1] >> place & 1).tolist())
        assert unused <= {parameter.default}


@pytest.mark.parametrize("learner", built_in_learners())
def test_every_learner_runs_and_holds_only_legal_grammars(colag, learner):
    model = PopulationModel(
        learner, domain=colag, target=["english", "japanese", "id7392"], size=6, rng=1
    )
    minds = [agent.mind for agent in model.learners]
    for _ in range(30):
        model.step()
        held = {mind.adult_grammar() for mind in minds}
        assert all(colag.legal[grammar] for grammar in held - {UNSET})
    assert sum(agent.inputs for agent in model.learners) > 0


def test_pickling_leaves_the_table_behind(colag):
    assert colag.table.nbytes > 40e6
    packed = pickle.dumps(colag)
    assert len(packed) < 20e6
    copy = pickle.loads(packed)
    assert copy.language("french") == colag.language("french")
    assert copy.trees(7) == colag.trees(7)


def rows_of(path):
    return [line.split() for line in path.read_text().splitlines()]


def test_sentences_and_their_ids_are_the_real_ones(colag, shared_data):
    rows = rows_of(shared_data / "colag" / "COLAG_2011_sents.txt")
    assert {int(row[0]): " ".join(row[1:]) for row in rows} == dict(enumerate(colag.sentences))


@pytest.mark.parametrize("file", ["EngFrJapGerm.txt", "EngFrJapGerm_original.txt"])
def test_the_four_languages_are_the_real_ones(colag, shared_data, file):
    real = load_domain(shared_data / "colag" / file)
    assert real.names == colag.names
    for name in colag.names:
        assert real.language(name) == colag.language(name)


def test_irrelevance_strings_are_the_real_ones(colag, shared_data):
    rows = rows_of(shared_data / "colag" / "irrelevance-output.txt")
    assert {int(number): marks for number, marks in rows} == dict(
        enumerate(irrelevance_strings(colag))
    )
