"""Describing a whole domain."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

from rich.console import RenderableType

from domain import Domain, InputError
from domain.analysis.survey import MAX_LISTED_PAIRS, Rows, Survey
from scenarios import terminal
from scenarios.report.descriptions.wording import MAX_SHOWN, Description, counted, listed
from scenarios.storage.figures import Drawing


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
    counts = counted(domain.size, "grammar"), counted(len(domain.sentences), "distinct sentence")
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
            yield f"Equivalent: {listed([' = '.join(each) for each in equivalents])}"
        yield f"Proper subset pairs: {survey.subset_pairs:,}"
        if few and survey.subsets:
            yield f"Subsets: {listed([' < '.join(row.values()) for row in survey.subsets])}"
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

    def figures(self) -> dict[str, Drawing]:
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
