"""Each learner of the 2002 paper, sentence by sentence, with its random choices scripted."""

from domain import load_domain
from population.engines.binding import Binding
from population.learners import UNSET, load_learner

SN16 = load_domain("sn16")


class Scripted:
    def __init__(self, learner, start="0000"):
        self.child = Binding.of(load_learner(learner), SN16).child()
        self.script = []
        self.child.choose = self.child.coin = self.child.sample = lambda _: self.script.pop(0)
        self.child.grammar = SN16.grammar(start)
        self.child.begin()

    def hears(self, sentence, *choices):
        """The learner's values afterwards, with ? where it has none."""
        self.script += choices
        self.child.listen(SN16.sentence_id(sentence))
        assert not self.script
        child = self.child
        return "".join(
            str(child.value(child.leaning(), p)) if child.is_set(p) else "?" for p in range(4)
        )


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
