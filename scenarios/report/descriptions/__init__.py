"""What the `domain` command says about a domain, a grammar or a sentence."""

from domain import Domain
from scenarios.report.descriptions.grammars import OfGrammar
from scenarios.report.descriptions.sentences import OfSentence
from scenarios.report.descriptions.surveys import OfDomain, OfLargeDomain
from scenarios.report.descriptions.wording import Description


def describe(domain: Domain, grammar: str | None, sentence: str | None) -> Description:
    """The description of a sentence if one is given, else of a grammar, else of the domain."""
    chosen = None if grammar is None else domain.grammar(grammar)
    if sentence is not None:
        return OfSentence(domain, domain.sentence_id(sentence), chosen)
    if chosen is not None:
        return OfGrammar(domain, chosen)
    return OfDomain(domain) if domain.tabulated else OfLargeDomain(domain)
