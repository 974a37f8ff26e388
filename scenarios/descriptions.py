"""What the `domain` command says about a domain, a grammar or a sentence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType

from domain import Domain, InputError, Parse
from domain.ambiguity import irrelevance_strings
from domain.survey import MAX_LISTED_PAIRS, Rows, Survey, about_grammar
from scenarios import terminal
from scenarios.storage.tables import csv_bytes, write_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Figures = dict[str, Callable[..., "Axes"]]

MAX_SHOWN = 32
"""The terminal gets so many grammars of a list; `--json` and `--out` get them all."""
MAX_DRAWN = 64
MARKS = "0 and 1 are unambiguous, * is ambiguous, ~ is irrelevant"


class Description:
    """Something to print, to give as JSON, or to save."""

    def document(self) -> dict[str, Any]:
        """Everything, as plain values."""
        raise NotImplementedError

    def parts(self) -> Iterator[RenderableType]:
        """What the terminal shows."""
        raise NotImplementedError

    def tables(self) -> dict[str, Rows]:
        """The tables by file name."""
        raise NotImplementedError

    def figures(self) -> Figures:
        """The figures by file name."""
        return {}

    def save(self, folder: Path, formats: Sequence[str], overwrite: bool = False) -> None:
        """Write the tables that have rows, and the figures."""
        import pandas as pd

        from scenarios.storage.folder import check_formats, save_figure

        check_formats(formats)
        tables, figures = {k: rows for k, rows in self.tables().items() if rows}, self.figures()
        names = [f"{name}.csv" for name in tables]
        names += [f"{name}.{kind}" for name in figures for kind in formats]
        try:
            if not overwrite and (taken := [name for name in names if (folder / name).exists()]):
                raise InputError(
                    f"{folder} already holds {taken[0]}. Choose another folder, or use --overwrite."
                )
            folder.mkdir(parents=True, exist_ok=True)
            for name, rows in tables.items():
                frame = pd.DataFrame(rows)
                if "default" in frame:
                    frame["default"] = frame["default"].astype("Int64")
                for column in {"values", "treelets"} & set(frame):
                    frame[column] = frame[column].map(" ".join)
                write_bytes(folder / f"{name}.csv", csv_bytes(frame))
            for name, draw in figures.items():
                save_figure(draw, folder / name, formats)
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None


def describe(domain: Domain, grammar: str | None, sentence: str | None) -> Description:
    """The description of a sentence if one is given, else of a grammar, else of the domain."""
    chosen = None if grammar is None else domain.grammar(grammar)
    if sentence is not None:
        return OfSentence(domain, domain.sentence_id(sentence), chosen)
    if chosen is not None:
        return OfGrammar(domain, chosen)
    return OfDomain(domain) if domain.tabulated else OfLargeDomain(domain)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - MAX_SHOWN:,} more" * (len(labels) > MAX_SHOWN)
    return ", ".join(labels[:MAX_SHOWN]) + more or "none"


def _table(title: str, columns: dict[str, str], rows: Rows, left: int = 1) -> RenderableType:
    """The given columns of the rows, under the given headings."""

    def cell(value: Any) -> str:
        if isinstance(value, list | tuple):
            return " ".join(value)
        return (
            value
            if isinstance(value, str)
            else format(value, "," if isinstance(value, int) else ".3f")
        )

    cells = [[cell(row[key]) for key in columns] for row in rows]
    return terminal.table(list(columns.values()), cells, title, left)


class OfLargeDomain(Description):
    """A domain with too many grammars to go through."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain

    def document(self) -> dict[str, Any]:
        domain = self.domain
        return {
            "domain": domain.name,
            "grammars": domain.size,
            "sentences": len(domain.sentences),
            "parameters": [asdict(each) for each in domain.parameters],
        }

    def parts(self) -> Iterator[RenderableType]:
        domain = self.domain
        yield _headline(domain)
        yield f"Parameters: {', '.join(each.name for each in domain.parameters)}"
        yield f"Parses per sentence: {len(domain.parses.used) / len(domain.sentences):,.2f}"
        yield terminal.note(
            "There are too many grammars to compare their languages. --grammar and --sentence work."
        )

    def tables(self) -> dict[str, Rows]:
        raise InputError(f"{self.domain.name} has too many grammars for the tables of --out.")


def _headline(domain: Domain) -> str:
    counts = _counted(domain.size, "grammar"), _counted(len(domain.sentences), "distinct sentence")
    return f"{domain.name}: {', '.join(counts)}"


class OfDomain(Description):
    """A domain's survey."""

    def __init__(self, domain: Domain) -> None:
        self.domain, self.survey = domain, Survey(domain)

    def document(self) -> dict[str, Any]:
        domain, survey = self.domain, self.survey
        return {
            "domain": domain.name,
            "grammars": domain.size,
            "sentences": len(domain.sentences),
            "grammar_sentence_pairs": int(survey.sizes.sum()),
            "distinct_languages": len(survey.equivalence_classes),
            "subset_pairs": survey.subset_pairs,
            "parameters": survey.parameters,
            "triggers": survey.triggers,
            "smoothness": survey.smoothness._asdict(),
            "languages": survey.languages,
            "equivalent_languages": self._equivalents(),
            "subsets": survey.subsets if survey.subset_pairs <= MAX_LISTED_PAIRS else None,
            "ambiguity": survey.sentences,
        }

    def _equivalents(self) -> list[list[str]]:
        classes = (each.tolist() for each in self.survey.equivalence_classes if len(each) > 1)
        return [list(map(self.domain.label, each)) for each in classes]

    def parts(self) -> Iterator[RenderableType]:
        domain, survey = self.domain, self.survey
        sizes, licensing = survey.sizes, survey.grammars_per_sentence
        yield _headline(domain)
        for title, each in {
            "Sentences per language": sizes,
            "Grammars per sentence": licensing,
        }.items():
            yield f"{title}: {each.min():,} to {each.max():,}, mean {each.mean():,.2f}"
        yield f"Distinct languages: {len(survey.equivalence_classes):,}"
        few = domain.size <= MAX_SHOWN
        if few and (equivalents := self._equivalents()):
            yield f"Equivalent: {_listed([' = '.join(each) for each in equivalents])}"
        yield f"Proper subset pairs: {survey.subset_pairs:,}"
        if few and survey.subsets:
            yield f"Subsets: {_listed([' < '.join(row.values()) for row in survey.subsets])}"
        if survey.subset_pairs > MAX_LISTED_PAIRS:
            yield terminal.note("Those are too many to list. --grammar gives any one's supersets.")
        yield from self._languages(few)
        if domain.parametric:
            yield from self._parameters()
        if not few:
            yield terminal.note("\n--out and --json give every language, subset pair and sentence.")

    def _languages(self, few: bool) -> Iterator[RenderableType]:
        text = {"grammar": "Grammar"}
        if self.domain.parametric:
            text |= {"name": "Name"} | ({"values": "Values"} if few else {})
        counts = {"size": "Sentences", "own_sentences": "Only here", "equivalents": "Equivalents"}
        counts |= {"supersets": "Supersets", "subsets": "Subsets"}
        rows = [row for row in self.survey.languages if few or row["name"]]
        if rows:
            title = "Languages" if few else "Named languages"
            title += f" (the first {MAX_SHOWN})" * (len(rows) > MAX_SHOWN)
            yield ""
            yield _table(title, text | counts, rows[:MAX_SHOWN], len(text))

    def _parameters(self) -> Iterator[RenderableType]:
        survey = self.survey
        rows = [
            row | {"default": "" if row["default"] is None else row["values"][row["default"]]}
            for row in survey.parameters
        ]
        columns = {"name": "Parameter", "default": "Default", "triggers_0": "Trigger for 0"}
        columns |= {"triggers_1": "Trigger for 1", "ambiguous": "Ambiguous"}
        yield ""
        yield _table("Sentences by what they tell", columns | {"irrelevant": "Irrelevant"}, rows, 2)
        columns = {"value": "Value", "example": "Shortest trigger", "grammars": "Grammars"}
        columns |= {"grammars_with_trigger": "With a trigger"}
        yield ""
        yield _table("Unambiguous triggers", columns, survey.triggers, 2)
        rows, correlation, compared = survey.smoothness
        if rows:
            columns = {"distance": "Distance", "pairs": "Pairs", "mean_overlap": "Mean overlap"}
            yield ""
            yield _table("Smoothness", columns, rows, 0)
            yield terminal.note(
                "Distance counts the parameters on which two grammars differ. Overlap is the "
                "sentences in both languages over those in either."
                + ("" if correlation is None else f" Their correlation is {correlation:.2f}.")
                + f" From a sample of {compared:,} grammars." * (compared < self.domain.size)
            )

    def tables(self) -> dict[str, Rows]:
        names = ("languages", "subsets", "sentences", "parameters", "triggers")
        tables = {name: getattr(self.survey, name) for name in names}
        return tables | {"smoothness": self.survey.smoothness.by_distance}

    def figures(self) -> Figures:
        from population.plots import domains as plots

        figures = {
            "sizes": plots.plot_sizes,
            "subsets": plots.plot_supersets,
            "sentences": plots.plot_sentence_ambiguity,
        }
        if self.domain.parametric:
            figures |= {
                "parameters": plots.plot_parameter_ambiguity,
                "triggers": plots.plot_triggers,
            }
        if self.survey.smoothness.by_distance:
            figures["smoothness"] = plots.plot_smoothness
        return {name: partial(plot, self.survey) for name, plot in figures.items()}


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
        yield f"{self.about['grammar']}{values}: {_counted(len(self.sentences), 'sentence')}"
        for key, labels in self.relatives.items():
            if labels:
                yield terminal.note(f"{key.capitalize()}: {_listed(labels)}")
        yield "\n".join(self.sentences)

    def tables(self) -> dict[str, Rows]:
        grammar = self.about["grammar"]
        return {"language": [{"grammar": grammar, "sentence": each} for each in self.sentences]}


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
            labels = _listed(list(map(domain.label, self.licensing)))
            yield f"Licensed by {len(self.licensing):,} of {domain.size:,} grammars: {labels}"
            if domain.parametric and (
                named := list(filter(None, map(domain.name_of, self.licensing)))
            ):
                yield f"Among them: {_listed(named)}"
        if self.irrelevance:
            yield f"Irrelevance string: {self.irrelevance} ({MARKS})"
        if self.grammar is not None:
            verb = "licenses" if self.parses else "does not license"
            yield f"{domain.label(self.grammar)} {verb} it."
        kind = "tree" if domain.has_trees else "parse"
        for number, row in enumerate(rows[f"{kind}s"], start=1):
            treelets = ", ".join(row["treelets"]) or "no treelets"
            agreeing = _counted(row["grammars"], "grammar")
            yield f"\n{kind.capitalize()} {number} ({agreeing}): {treelets}"
            if domain.has_trees:
                yield row["tree"]
        if not domain.has_trees:
            yield terminal.note(f"{domain.name} has no trees.")

    def tables(self) -> dict[str, Rows]:
        grammars = [about_grammar(self.domain, each) for each in self.licensing or ()]
        return {"grammars": grammars} | self._rows()

    def figures(self) -> Figures:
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
