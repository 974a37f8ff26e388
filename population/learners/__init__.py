"""The learners, and what a new one is written with."""

from domain.inputs.options import option
from population.learners.any_parse import AnyParse
from population.learners.base import Learner, label_of
from population.learners.catalog import built_in_learners, load_learner
from population.learners.declarations import per_grammar, per_parameter, state, table
from population.learners.guessing import EDBG, BlindGuess
from population.learners.hybrid import Hybrid
from population.learners.later_variational import EDL, BatchVL, RewardOnlyVL
from population.learners.primitives import (
    NO_TREELETS,
    UNSET,
    conflicts,
    in_both,
    in_either,
    includes,
    parameters_of,
    treelets_from,
    with_treelets,
    without,
)
from population.learners.psm import PSM
from population.learners.serial import GIVE_UP, LAC, MC, RC, WSTL, PreferringSTL, SerialSTL
from population.learners.structural import SO, SSTL, STL
from population.learners.triggering import TLA, TLANoGreed, TLANoSVC
from population.learners.variational import EDVL, VL, Variational
from population.learners.whole_grammars import Bayes, GrammarVL

__all__ = [
    "EDBG",
    "EDL",
    "EDVL",
    "GIVE_UP",
    "LAC",
    "MC",
    "NO_TREELETS",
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
    "conflicts",
    "in_both",
    "in_either",
    "includes",
    "label_of",
    "load_learner",
    "option",
    "parameters_of",
    "per_grammar",
    "per_parameter",
    "state",
    "table",
    "treelets_from",
    "with_treelets",
    "without",
]
