"""The learners, and what a new one is written with."""

from domain.options import option
from population.learners.any_parse import AnyParse
from population.learners.base import UNSET, Learner
from population.learners.catalog import built_in_learners, load_learner
from population.learners.declarations import per_grammar, per_parameter, state, table
from population.learners.guessing import EDBG, BlindGuess
from population.learners.hybrid import Hybrid
from population.learners.psm import PSM
from population.learners.serial import LAC, MC, RC, WSTL, PreferringSTL, SerialSTL
from population.learners.structural import SO, SSTL, STL
from population.learners.triggering import TLA, TLANoGreed, TLANoSVC
from population.learners.variants import EDL, BatchVL, RewardOnlyVL
from population.learners.variational import EDVL, VL, Variational
from population.learners.whole import Bayes, GrammarVL

__all__ = [
    "EDBG",
    "EDL",
    "EDVL",
    "LAC",
    "MC",
    "PSM",
    "RC",
    "SO",
    "SSTL",
    "STL",
    "TLA",
    "UNSET",
    "VL",
    "WSTL",
    "AnyParse",
    "BatchVL",
    "Bayes",
    "BlindGuess",
    "GrammarVL",
    "Hybrid",
    "Learner",
    "PreferringSTL",
    "RewardOnlyVL",
    "SerialSTL",
    "TLANoGreed",
    "TLANoSVC",
    "Variational",
    "built_in_learners",
    "load_learner",
    "option",
    "per_grammar",
    "per_parameter",
    "state",
    "table",
]
