"""Describing one sentence."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rich.console import RenderableType

from domain import Domain, InputError, Parse
from domain.analysis.ambiguity import irrelevance_strings
from domain.analysis.survey import Rows, about_grammar
from scenarios import terminal
from scenarios.report.descriptions.wording import Description, counted, listed
from scenarios.storage.figures import Drawing

MAX_DRAWN = 64
MARKS = "0 and 1 are unambiguous, * is ambiguous, ~ is irrelevant"


class OfSentence(Description):
    """The grammars that license a sentence, and its trees: all, or those of one grammar."""

    def __init__(self, domain: Domain, sentence: int, grammar: int | None) -> None:
        self.domain, self.grammar, self.text = domain, grammar, domain.sentences[sentence]
        self.licensing = domain.licensing(sentence).tolist() if domain.tabulated else None
        marked = domain.tabulated and domain.parametric
        self.irrelevance = irrelevance_strings(domain)[sentence] if marked else None
        self.parses = list(filter(self._fits, domain.parses_of(sentence)))
        count = len(domain.parameters)
        trees = domain.trees(sentence) if domain.has_trees else ()
        parsed = ((tree, Parse.of(tree.all_treelets(), count)) for tree in trees)
        self.trees = [(tree, parse) for tree, parse in parsed if self._fits(parse)]

    def _fits(self, parse: Parse) -> bool:
        return self.grammar is None or self.grammar & parse.used == parse.values

    def _about(self, parse: Parse) -> dict[str, Any]:
        domain = self.domain
        if domain.tabulated:
            agreeing = int((domain.grammars & parse.used == parse.values).sum())
        else:
            agreeing = domain.size >> parse.used.bit_count()
        return {"treelets": parse.describe(domain.parameters), "grammars": agreeing}

    def _rows(self) -> dict[str, Rows]:
        return {
            "parses": [self._about(each) for each in self.parses if self.domain.parametric],
            "trees": [{"tree": str(tree)} | self._about(parse) for tree, parse in self.trees],
        }

    def document(self) -> dict[str, Any]:
        label = self.domain.label
        document: dict[str, Any] = {"domain": self.domain.name, "sentence": self.text}
        if self.grammar is not None:
            document |= {"grammar": label(self.grammar), "licensed": bool(self.parses)}
        grammars = None if self.licensing is None else list(map(label, self.licensing))
        return document | {"grammars": grammars, "irrelevance": self.irrelevance} | self._rows()

    def parts(self) -> Iterator[RenderableType]:
        domain, rows = self.domain, self._rows()
        yield self.text
        if self.licensing is not None:
            labels = listed(list(map(domain.label, self.licensing)))
            yield f"Licensed by {len(self.licensing):,} of {domain.size:,} grammars: {labels}"
            if domain.parametric and (
                named := list(filter(None, map(domain.name_of, self.licensing)))
            ):
                yield f"Among them: {listed(named)}"
        if self.irrelevance:
            yield f"Irrelevance string: {self.irrelevance} ({MARKS})"
        if self.grammar is not None:
            verb = "licenses" if self.parses else "does not license"
            yield f"{domain.label(self.grammar)} {verb} it."
        kind = "tree" if domain.has_trees else "parse"
        for number, row in enumerate(rows[f"{kind}s"], start=1):
            treelets = ", ".join(row["treelets"]) or "no treelets"
            agreeing = counted(row["grammars"], "grammar")
            yield f"\n{kind.capitalize()} {number} ({agreeing}): {treelets}"
            if domain.has_trees:
                yield row["tree"]
        if not domain.has_trees:
            yield terminal.note(f"{domain.name} has no trees.")

    def tables(self) -> dict[str, Rows]:
        grammars = [about_grammar(self.domain, each) for each in self.licensing or ()]
        return {"grammars": grammars} | self._rows()

    def figures(self) -> dict[str, Drawing]:
        from population.plots.domains import plot_tree

        if len(self.trees) > MAX_DRAWN:
            raise InputError(
                f"The sentence has {len(self.trees):,} trees, and --out draws at most {MAX_DRAWN}. "
                "Add --grammar to draw one grammar's."
            )
        return {
            f"tree-{number}": partial(plot_tree, tree, ", ".join(self._about(parse)["treelets"]))
            for number, (tree, parse) in enumerate(self.trees, start=1)
        }
