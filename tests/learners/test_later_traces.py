"""Each later learner, sentence by sentence, with its random choices scripted."""

import pytest

from domain import load_domain
from population.engines.binding import Binding
from population.learners import UNSET, load_learner

SN16 = load_domain("sn16")


def born(learner, *choices, start=0, domain=SN16):
    """A child, and a function by which it hears a sentence and makes just the choices given."""
    child = Binding.of(load_learner(learner), domain).child()
    script = list(choices)
    child.choose = child.coin = child.sample = lambda _: script.pop(0)
    child.grammar = start
    child.begin()

    def hears(sentence, *choices):
        script.extend(choices)
        child.listen(domain.sentence_id(sentence))
        assert not script
        values = domain.bits(max(child.leaning(), 0))
        return "".join(bit if child.is_set(p) else "?" for p, bit in enumerate(values))

    return child, hears


def test_reward_only_vl():
    child, hears = born("reward-only-vl:rate=0.5")
    assert hears("S V O1", 0b0000) == "????"
    assert hears("S V O1", 0b0100) == "0100"
    assert child.weights == [0.25, 0.75, 0.25, 0.25]


def test_batch_vl():
    child, hears = born("batch-vl:rate=0.5,batch=2")
    for sample, counter in ((0b0100, 1), (0b0000, 0), (0b0101, 1)):
        assert (hears("S V O1", sample), child.counter) == ("????", counter)
    hears("S V O1", 0b0110)
    assert (child.weights, child.counter) == ([0.25, 0.75, 0.75, 0.25], 0)
    hears("S V O1", 0b0000)
    hears("S V O1", 0b1000)
    assert (child.weights, child.counter) == ([0.125, 0.875, 0.875, 0.625], 0)


def test_any_parse():
    for lot, grammar in enumerate(SN16.licensing("S V O1").tolist()):
        _, hears = born("any-parse")
        assert hears("S O1 V") == "0000"
        assert hears("S V O1", lot) == SN16.bits(grammar)


def test_edl_gives_credit_only_to_the_parameters_that_matter():
    child, hears = born("edl:rate=0.5,samples=2")
    # Of 0100's neighbours, 1100 and 0000 fail. 0000 fails, but 0100 and 0010 beside it parse.
    hears("S V O1", 0b0100, 0b0000)
    assert (child.parsed_with_0, child.parsed_with_1) == ([1, 0, 1, 1], [0, 2, 2, 1])
    assert child.weights == pytest.approx([1 / 4, 3 / 4, 7 / 12, 1 / 2])


def test_edl_decides_when_its_samples_stop_failing():
    child, hears = born("edl:samples=1,patience=2")
    for sample in (0b0100, 0b0000, 0b0100):
        hears("Adv S V O1", sample)
        assert not child.decided()
    assert hears("Adv S V O1", 0b0100) == "0100"
    assert child.decided()


def test_bayes_prefers_the_subset_until_it_fails():
    child, hears = born("bayes")
    assert child.hypothesis() == UNSET
    assert hears("Adv S V O1", 0) == "0100"
    # Two languages have the sentence, among their 12 and 24; the other 14 only as noise.
    noise = 0.001 / 108
    small, large = 0.999 / 12 + noise, 0.999 / 24 + noise
    assert child.certainty() == pytest.approx(small / (small + large + 14 * noise))
    assert hears("S V O1") == "0100"
    assert hears("V O1", 0) == "0101"


def test_bayes_breaks_a_tie_by_chance_and_then_keeps_its_grammar():
    for lot, grammar in enumerate(("0000", "0100")):
        _, hears = born("bayes")
        assert hears("S V", lot) == hears("S V") == grammar


def test_grammar_vl():
    child, hears = born("grammar-vl:rate=0.5", domain=load_domain("yang-dutch"))
    assert child.hypothesis() == UNSET
    hears("O V S", True, False)  # Hebrew is tried, and fails.
    assert child.grammar_weights == pytest.approx([0.225, 0.1, 0.225, 0.225, 0.225])
    assert child.hypothesis() == UNSET
    hears("O V S", True, True)  # Dutch is tried, and parses.
    assert child.grammar_weights == pytest.approx([0.6125, 0.05, 0.1125, 0.1125, 0.1125])
    assert (child.hypothesis(), child.decided()) == (0, False)


def test_hybrid():
    child, hears = born("hybrid:rate=0.5,margin=0.3")
    assert hears("S O1 V") == "0000"
    assert hears("S V O1", False, 0b0100) == "0100"
    assert (child.weights, child.adopted) == ([0.25, 0.75, 0.25, 0.25], 0)
    assert hears("V O1", False, 0b0101) == "0101"
    assert (child.weights, child.adopted) == ([0.125, 0.875, 0.125, 0.625], 0b1110)
    # The STL's step. The sentence needs +V2, whose weight starts again from one half.
    child.choose = lambda _: 0
    assert hears("O1 Aux S V O2", True) == "0111"
    assert child.weights[2] == 0.75
    assert child.adopted == 0b1100


def test_the_hybrids_parser_follows_settled_values():
    """`S V O1` is comp-final without V2, or has V2. Only the first fits a settled -V2."""
    for lot in range(4):
        child, hears = born("hybrid")
        child.weights[2], child.adopted = 0.1, 0b0010
        child.choose = lambda count, lot=lot: lot % count
        assert hears("S V O1", True) == "0100"


def test_psm_sets_groups_in_order_and_then_stops():
    child, hears = born("psm:w=1,k=2,groups=V2/specifier+complement")
    assert hears("S V O1") == hears("S V O1") == "????"  # Ambiguous, so V2 is tested again.
    assert hears("Adv S V O1") == "????"
    assert hears("S V O1") == "??0?"
    # Given -V2, the same sentence is unambiguous.
    assert hears("S V O1") == "??0?"
    assert hears("S V O1") == "010?"
    assert (hears("S V O1"), child.hypothesis()) == ("010?", UNSET)
    assert hears("S V O1") == "0100"  # -Null, by the absence of +Null.
    before = repr(vars(child))
    hears("V O1")
    assert repr(vars(child)) == before


@pytest.mark.parametrize(
    ("windows", "null"),
    [("++ -- -- --", "0"), ("+- -+ -- --", "1"), ("-- -- -+ ++", "1"), ("-- -- -- --", "0")],
)
def test_psm_counts_windows_by_the_one_half_rule(windows, null):
    _, hears = born("psm:w=2,k=4,groups=null")
    *before, last = (hears("V O1" if c == "+" else "S V O1") for c in windows.replace(" ", ""))
    assert set(before) == {"????"}
    assert last == f"???{null}"


def test_psm_leaves_a_parameter_open_when_both_values_recur():
    _, hears = born("psm:w=2,k=1,groups=V2")
    hears("Adv S V O1")
    assert hears("O1 Aux S V") == "????"


def test_psm_with_named_phenomena():
    _, hears = born("psm:w=1,k=1,groups=V2,phenomena=+V2:^O1 V/V2=1:^O2")
    assert hears("O1 Aux S V") == "????"  # Unambiguous, but not named.
    assert hears("O1 V S") == "??1?"
    _, hears = born("psm:w=1,k=1,groups=V2,phenomena=-V2:")
    assert hears("S V O1") == "??0?"
