"""Each learner, sentence by sentence, with its random choices scripted."""

import pytest

from domain import load_domain
from population.learners import UNSET, load_learner

SN16 = load_domain("sn16")


class Scripted:
    """A child that makes just the choices that it is given."""

    def __init__(self, learner, domain=SN16):
        self.child, self.domain, self.script = load_learner(learner).child(domain), domain, []
        self.child.choose = self.child.coin = self.child.sample = lambda _: self.script.pop(0)

    def hears(self, sentence, *choices):
        """The learner's values afterwards, with ? where it has none."""
        self.script += choices
        self.child.listen(sentence)
        assert not self.script
        if (whole := self.child.hypothesis()) != UNSET:
            return self.domain.bits(whole)
        values = self.domain.bits(max(self.child.leaning(), 0))
        return "".join(bit if self.child.is_set(p) else "?" for p, bit in enumerate(values))


def born(learner, domain=SN16):
    scripted = Scripted(learner, domain)
    return scripted.child, scripted.hears


def test_blind_guess():
    learner = Scripted("blind-guess")
    assert learner.child.hypothesis() == UNSET
    assert learner.hears("S V O1", 4) == "0100"
    assert learner.hears("S V O1", 9) == "1001"


def test_edbg():
    learner = Scripted("edbg")
    assert learner.hears("S O1 V") == "0000"
    assert learner.hears("S V O1", 8) == "1000"
    assert learner.hears("S V O1", 8) == "1111"  # The lot that would be its own grammar.


def test_tla():
    learner = Scripted("tla")
    assert learner.hears("S O1 V") == "0000"
    assert learner.hears("S V O1", 0) == "0000"
    assert learner.hears("S V O1", 1) == "0100"
    assert learner.hears("S V O1") == "0100"


def test_tla_no_svc():
    learner = Scripted("tla-no-svc")
    assert learner.hears("S V O1", 0b1100) == "0000"
    assert learner.hears("S V O1", 0b1110) == "1110"


def test_tla_no_greed():
    learner = Scripted("tla-no-greed")
    assert learner.hears("S V O1", 0) == "1000"
    assert learner.hears("O1 V S") == "1000"


def test_vl():
    learner = Scripted("vl:rate=0.5,threshold=0.2")
    assert learner.hears("S V O1", 0b0100) == "0100"
    assert learner.child.weights == [0.25, 0.75, 0.25, 0.25]
    learner.hears("S V O1", 0b1001)
    assert learner.child.weights == [0.125, 0.875, 0.625, 0.125]
    learner.hears("S V O1", 0b0100)
    assert not learner.child.decided()
    learner.hears("S V O1", 0b0100)
    assert learner.child.decided()


def test_edvl():
    learner = Scripted("edvl:rate=0.5")
    assert learner.hears("S O1 V") == "0000"
    assert learner.child.weights == [0.5] * 4
    assert learner.hears("S V O1", 0b1001) == "0110"  # Punished, so it turns to the opposite.
    assert learner.child.weights == [0.25, 0.75, 0.75, 0.25]
    assert learner.hears("Adv S V O1", 0b0100) == "0100"
    assert learner.child.weights == [0.125, 0.875, 0.375, 0.125]


def test_edvl_tosses_a_coin_for_a_weight_of_one_half():
    learner = Scripted("edvl:rate=0.5")
    learner.child.weights[:] = [0.0, 0.0, 1.0, 0.0]
    assert learner.hears("Adv S V O1", 0b0100, True, False) == "0100"


def test_sstl():
    learner = Scripted("sstl")
    assert learner.hears("S V") == "???0"
    assert learner.hears("Adv S V") == "0?00"
    assert learner.child.hypothesis() == UNSET
    assert learner.hears("S V O1") == "0?00"  # Some of its V2 trees have the other order.
    assert learner.hears("Adv S V O1") == "0100"
    assert learner.hears("Adv V O1") == "0101"


def test_wstl():
    learner = Scripted("wstl")
    assert learner.hears("Adv S V") == "???0"  # The SSTL learns two values from this.
    assert learner.hears("Adv V O1") == "???0"  # The silent subject could be on either side.
    assert learner.hears("Adv S V O1") == "0100"
    assert learner.hears("Adv V O1") == "0101"  # Now it could not.


def test_so():
    learner = Scripted("so")
    assert learner.hears("Adv S O1 V", 0) == "0000"
    assert learner.hears("O1 V S O2", 0) == "0010"  # One change, where 0110 would be two.
    assert learner.hears("S V") == "0010"


def test_rc():
    assert Scripted("rc").hears("S V O1", 0) == "0100"
    assert Scripted("rc").hears("S V O1", 1, 3) == "1110"


def test_mc_avoids_movement():
    learner = Scripted("mc")
    assert learner.hears("S V O1") == "0100"
    assert learner.hears("O1 V S") == "1000"
    assert learner.hears("O1 Aux S V")[2] == "1"  # Nothing else will do.


def test_lac_attaches_nearest_even_at_the_price_of_movement():
    assert Scripted("lac").hears("S V O1")[2] == "1"
    assert Scripted("lac").hears("Adv V S") == "0010"
    assert Scripted("mc").hears("Adv V S") == "1000"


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
