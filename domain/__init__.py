"""What there is to learn: parameters, grammars, sentences and their parses."""

from domain.catalog import load_domain
from domain.core import Domain
from domain.errors import InputError
from domain.parameters import Parameter, Parse, Treelet
from domain.trees import Tree

__all__ = ["Domain", "InputError", "Parameter", "Parse", "Tree", "Treelet", "load_domain"]
