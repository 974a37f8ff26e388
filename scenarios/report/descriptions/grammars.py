"""Describing one grammar's language."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from domain import Domain
from domain.analysis.survey import Rows, about_grammar
from scenarios import terminal
from scenarios.report.descriptions.wording import Description, counted, listed


class OfGrammar(Description):
    """One language, and the grammars whose languages include it."""

    def __init__(self, domain: Domain, grammar: int) -> None:
        self.sentences = domain.language(grammar)
        self.about = {"domain": domain.name} | about_grammar(domain, grammar)
        self.relatives: dict[str, list[str]] = {}
        if domain.tabulated:
            same = set(domain.equivalents(grammar).tolist())
            larger = set(domain.supersets(grammar).tolist()) - same
            for key, grammars in {"equivalents": same - {grammar}, "supersets": larger}.items():
                self.relatives[key] = list(map(domain.label, sorted(grammars)))

    def document(self) -> dict[str, Any]:
        size = {"size": len(self.sentences)}
        return self.about | size | self.relatives | {"sentences": self.sentences}

    def parts(self) -> Iterator[RenderableType]:
        values = f" ({', '.join(self.about['values'])})" * bool(self.about["values"])
        yield f"{self.about['grammar']}{values}: {counted(len(self.sentences), 'sentence')}"
        for key, labels in self.relatives.items():
            if labels:
                yield terminal.note(f"{key.capitalize()}: {listed(labels)}")
        yield "\n".join(self.sentences)

    def tables(self) -> dict[str, Rows]:
        grammar = self.about["grammar"]
        return {"language": [{"grammar": grammar, "sentence": each} for each in self.sentences]}
