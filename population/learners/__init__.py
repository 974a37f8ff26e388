"""The learners, and what a new one is written with."""

from domain.options import option
from population.learners.base import UNSET, Learner
from population.learners.catalog import built_in_learners, load_learner
from population.learners.declarations import per_grammar, per_parameter, state, table
from population.learners.guessing import EDBG, BlindGuess
from population.learners.serial import LAC, MC, RC, WSTL, PreferringSTL, SerialSTL
from population.learners.structural import SO, SSTL, STL
from population.learners.triggering import TLA, TLANoGreed, TLANoSVC
from population.learners.variational import EDVL, VL, Variational

__all__ = [
    "EDBG",
    "EDVL",
    "LAC",
    "MC",
    "RC",
    "SO",
    "SSTL",
    "STL",
    "TLA",
    "UNSET",
    "VL",
    "WSTL",
    "BlindGuess",
    "Learner",
    "PreferringSTL",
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
