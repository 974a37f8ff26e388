"""The domains that can be asked for by name."""

from functools import lru_cache

from domain import small
from domain.core import MAX_PARAMETERS, Domain
from domain.errors import unknown
from domain.listing import domain_from_languages
from domain.options import Configurable, option, split_options
from domain.synthetic import synthetic_domain


class DomainRecipe(Configurable):
    """How to build a named domain."""

    def build(self) -> Domain:
        raise NotImplementedError


class SN16(DomainRecipe):
    """Sakas & Nishimoto 2002: 16 languages; specifier, complement, V2 and null subject/topic."""

    name = "sn16"

    def build(self) -> Domain:
        names = {"english": 0b0100, "german": 0b0010}
        return Domain.from_trees(self.name, small.PARAMETERS, small.sn16_trees, names=names)


class GW8(DomainRecipe):
    """Gibson & Wexler 1994: 8 languages, named L1 to L8 as by Niyogi & Berwick."""

    name = "gw8"

    def build(self) -> Domain:
        order = (0b110, 0b111, 0b100, 0b101, 0b010, 0b011, 0b000, 0b001)
        names = {f"L{number}": grammar for number, grammar in enumerate(order, start=1)}
        names |= {"english": 0b010, "german": 0b001}
        return Domain.from_trees(self.name, small.PARAMETERS[:3], small.gw8_trees, names=names)


class CoLAG(DomainRecipe):
    """Sakas & Fodor's CUNY CoLAG domain: 13 parameters, 3,072 grammars, 48,077 sentences."""

    name = "colag"

    def build(self) -> Domain:
        from domain.colag.build import colag_domain

        return colag_domain()


class Synthetic(DomainRecipe):
    """An artificial domain with a chosen size, rate of expression and ambiguity."""

    name = "synthetic"
    parameters = option(10, "parameters in all", at_least=1, at_most=MAX_PARAMETERS)
    expressed = option(4, "parameters that each sentence expresses", at_least=1, at_most=16)
    ambiguity = option(0.25, "the share of those that it leaves ambiguous", at_least=0, below=1)
    frames = option(120, "sentences in each language", at_least=1, at_most=10_000)
    seed = option(0, "decides which frames express which parameters", at_least=0)

    def build(self) -> Domain:
        return synthetic_domain(str(self), **self.settings)


class YangDutch(DomainRecipe):
    """Yang 2002: five whole grammars, without parameters, that compete for Dutch input."""

    name = "yang-dutch"

    def build(self) -> Domain:
        languages = {
            "dutch": ("S V O", "X V S O", "O V S"),
            "hebrew": ("S V O", "X V S O"),
            "english": ("S V O", "X S V O"),
            "irish": ("V S O", "X V S O"),
            "hixkaryana": ("O V S", "X O V S"),
        }
        return domain_from_languages(languages, self.name)


def domain_recipes() -> dict[str, type[DomainRecipe]]:
    """The built-in domains, by name."""
    return {recipe.name: recipe for recipe in DomainRecipe.__subclasses__()}


def load_domain(domain: str | Domain) -> Domain:
    """A domain from its name. A `Domain` is returned as it is."""
    return domain if isinstance(domain, Domain) else _built_in(domain)


@lru_cache(maxsize=16)
def _built_in(text: str) -> Domain:
    name, options = split_options(text)
    recipes = domain_recipes()
    if name.lower() not in recipes:
        raise unknown("domain", name, recipes)
    return recipes[name.lower()](**options).build()
