"""How often the V2 verdict is right. It prints the table in docs/corpus.md.

    python benchmarks/corpus_verdicts.py FOLDER

Each file in FOLDER is named for its language, as in `deu.cds.txt`, and is cut into consecutive
samples of 3,000 utterances. A shorter file is one sample. The name picks the given words and the
right answer; the test itself never sees it.
"""

import argparse
from collections import Counter
from itertools import product
from pathlib import Path
from typing import NamedTuple

from domain import InputError
from domain.corpus import V2Analysis, read_corpus
from domain.corpus.lexicons import lexicon
from domain.corpus.v2 import reading
from domain.corpus.verdict import Thresholds

SAMPLE = 3_000
V2_LANGUAGES = {"Afrikaans", "Danish", "Dutch", "German", "Icelandic", "Norwegian", "Swedish"}
GRID = [
    Thresholds(*each)
    for each in product(
        (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8),
        (0.05, 0.15, 0.25, 0.35, 0.45),
        (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45),
    )
]
POINTS = {"right": 1, "undecided": 0, "wrong": -1}


class Sample(NamedTuple):
    file: str
    language: str
    analysis: V2Analysis

    @property
    def truth(self) -> str:
        return "v2" if self.language in V2_LANGUAGES else "not-v2"

    def mark(self, verdict: str) -> str:
        return "right" if verdict == self.truth else verdict if verdict == "undecided" else "wrong"

    def mark_with(self, limits: Thresholds) -> str:
        return self.mark(self.analysis.evidence.verdict(limits=limits).value)


def samples_in(folder: Path) -> list[Sample]:
    samples = []
    for path in sorted(folder.glob("*.*")):
        language, corpus = lexicon(path.name.partition(".")[0]).name, read_corpus(path)
        for start in range(0, max(len(corpus) - SAMPLE, 0) + 1, SAMPLE):
            analysis = V2Analysis(corpus[start : start + SAMPLE], language=language)
            samples.append(Sample(path.stem, language, analysis))
    return samples


def left_out_thresholds(samples: list[Sample]) -> dict[str, Thresholds]:
    """For each language, the middle one of the settings that do best on all the other languages."""
    points = {limits: Counter[str]() for limits in GRID}
    for limits, sample in product(GRID, samples):
        points[limits][sample.language] += POINTS[sample.mark_with(limits)]
    chosen = {}
    for language in {sample.language for sample in samples}:
        elsewhere = {limits: each.total() - each[language] for limits, each in points.items()}
        most = max(elsewhere.values())
        best = [limits for limits in GRID if elsewhere[limits] == most]
        middle = [sum(values) / len(best) for values in zip(*best, strict=True)]
        distances = [sum((a - b) ** 2 for a, b in zip(s, middle, strict=True)) for s in best]
        chosen[language] = best[distances.index(min(distances))]
    return chosen


def marks(samples: list[Sample]) -> dict[str, list[str]]:
    """For each procedure, whether it is right, wrong or undecided on each sample."""
    left_out = left_out_thresholds(samples)
    return {
        "Paper, literal": [s.mark(reading(s.analysis.entropy.literal)) for s in samples],
        "Paper, corrected": [s.mark(reading(s.analysis.entropy.corrected)) for s in samples],
        "Ours": [s.mark(s.analysis.verdict) for s in samples],
        "Ours, language left out": [s.mark_with(left_out[s.language]) for s in samples],
    }


def table(samples: list[Sample]) -> str:
    def cell(chosen: list[str]) -> str:
        undecided = chosen.count("undecided")
        return str(chosen.count("right")) + f" ({undecided} undecided)" * bool(undecided)

    columns = marks(samples)
    rows = [["Corpus", "Truth", "Samples", *columns], ["---"] * (3 + len(columns))]
    for file, truth in {sample.file: sample.truth for sample in samples}.items():
        own = [n for n, sample in enumerate(samples) if sample.file == file]
        cells = [cell([column[n] for n in own]) for column in columns.values()]
        rows.append([file, truth, str(len(own)), *cells])
    rows.append(["**All**", "", str(len(samples)), *map(cell, columns.values())])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="How often the V2 verdict is right.")
    parser.add_argument("folder", type=Path)
    try:
        found = samples_in(parser.parse_args().folder)
    except InputError as error:
        parser.error(str(error))
    if len({sample.language for sample in found}) < 2:
        parser.error("the folder must hold corpora of at least two languages")
    print(table(found))
