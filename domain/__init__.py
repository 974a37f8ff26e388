"""What there is to learn: parameters, grammars, sentences and their parses."""

from domain.analysis.ambiguity import irrelevance_strings
from domain.analysis.survey import Survey
from domain.catalog import load_domain
from domain.core import Domain
from domain.importers.functions import domain_from_function
from domain.importers.listing import domain_from_languages
from domain.inputs.errors import InputError
from domain.parameters import Parameter, Parse, Treelet
from domain.trees import Tree

__all__ = [
    "Domain",
    "InputError",
    "Parameter",
    "Parse",
    "Survey",
    "Tree",
    "Treelet",
    "domain_from_function",
    "domain_from_languages",
    "irrelevance_strings",
    "load_domain",
]
