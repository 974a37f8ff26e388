"""The domains that can be asked for by name, and the one way in to those and to users' own."""

from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from weakref import WeakSet

from domain.core import MAX_PARAMETERS, Domain
from domain.grammars import small
from domain.grammars.colag.build import colag_domain
from domain.grammars.synthetic import synthetic_domain
from domain.importers.colag_files import IDS, domain_from_colag_file, layout_of, sentence_file
from domain.importers.functions import domain_from_script
from domain.importers.listing import domain_from_languages
from domain.importers.tables import domain_from_table
from domain.inputs.errors import InputError, unknown
from domain.inputs.files import looks_like_a_path, read_bytes, read_once, typed_path
from domain.inputs.options import Configurable, option, option_values, split_options

_made_by_name: WeakSet[Domain] = WeakSet()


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
        return synthetic_domain(str(self), **option_values(self))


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


def load_domain(domain: str | Path | Domain) -> Domain:
    """A domain from its name, its file or `FILE.py:NAME`. A `Domain` is returned as it is."""
    if isinstance(domain, Domain):
        return domain
    if not isinstance(domain, str | Path):
        raise InputError(
            f"A domain is a name, a file or a Domain, not {domain!r}. "
            "domain_from_function makes one from a function."
        )
    text = str(domain).strip()
    name = text.partition(":")[0].strip()
    if isinstance(domain, str) and name.lower() in domain_recipes():
        return _built_in(text)
    if not (".py:" in text or isinstance(domain, Path) or looks_like_a_path(text)):
        raise unknown("domain", name, domain_recipes())
    with read_once() as sources:
        if text not in sources.made:
            if ".py:" in text or text.endswith(".py"):
                sources.made[text] = domain_from_script(text)
            else:
                path = typed_path(text)
                contents = (sha256(read_bytes(each)).digest() for each in domain_files(path))
                sources.made[text] = _from_file(path, tuple(contents))
    return sources.made[text]  # type: ignore[no-any-return]


def is_built_in(domain: Domain) -> bool:
    """Whether its name alone is enough to make it again."""
    return domain in _made_by_name


def domain_files(path: Path) -> list[Path]:
    """The files that a domain is read from. CoLAG's file of ids has its sentences in a second."""
    layout, _ = layout_of(path) or ("", "")
    beside = layout == IDS and sentence_file(path).is_file()
    return [path, sentence_file(path)] if beside else [path]


@lru_cache(maxsize=16)
def _built_in(text: str) -> Domain:
    name, options = split_options(text)
    _made_by_name.add(domain := domain_recipes()[name.lower()](**options).build())
    return domain


@lru_cache(maxsize=4)
def _from_file(path: Path, contents: tuple[bytes, ...]) -> Domain:
    """`contents` is only part of the cache's key, so that an edited file is read again."""
    layout = layout_of(path)
    return domain_from_colag_file(path, *layout) if layout else domain_from_table(path)
