"""Every feature at three sizes, through Python and through the command line."""

import multiprocessing
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measuring import Cost, best_of, command, peak_megabytes, table
from domain.corpus import CliticAnalysis, V2Analysis, read_corpus
from population.learners import built_in_learners
from scenarios import Scenario
from scenarios.chains import add_chain
from scenarios.report import paper
from scenarios.storage.scenario_files import scenario_toml

FACTORS = (1, 10, 100)


class Case(NamedTuple):
    """`size` is the smallest; `python` and `arguments` take a size and a scratch folder."""

    size: int
    python: Callable[[int, Path], Any]
    arguments: Callable[[int, Path], list[object]]


def scenario_case(
    size: int,
    verb: str = "run",
    sized: Any = lambda n: {"size": n},
    save: bool = False,
    **options: Any,
) -> Case:
    def scenario(size: int) -> Scenario:
        return Scenario(**{"learner": "tla", "seed": 1} | options | sized(size))

    def python(size: int, folder: Path) -> None:
        report = scenario(size).run()
        add_chain(report) if verb == "chain" else report.rows()
        if save:
            report.save(folder / "out", overwrite=True)

    def arguments(size: int, folder: Path) -> list[object]:
        (folder / "s.toml").write_text(scenario_toml(scenario(size)))
        return [verb, folder / "s.toml", *(["--out", "out"] if save else [])]

    return Case(size, python, arguments)


def as_chat(lines: list[str]) -> str:
    return "".join(["@UTF8\n@Begin\n", *(f"*MOT:\t{line}\n" for line in lines), "@End\n"])


def as_conllu(lines: list[str]) -> str:
    def rows(line: str) -> Iterator[str]:
        return (f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(line.split(), 1))

    return "\n".join("".join(rows(line)) for line in lines)


CORPUS_FORMATS: dict[str, Callable[[list[str]], str]] = {
    "txt": "\n".join,
    "cha": as_chat,
    "conllu": as_conllu,
}
ANALYSES: dict[str, Callable[..., object]] = {
    "v2": lambda corpus, **words: V2Analysis(corpus, **words).verdict,
    "clitics": lambda corpus, **words: CliticAnalysis(corpus, **words).stickiness,
}


def corpus_case(analysis: str, suffix: str) -> Case:
    verbs, pronouns = "can,will,wanted,liked,needed", "I,we,you"

    def speech(size: int, folder: Path) -> Path:
        """The demo's speech, repeated to the size."""
        if not (folder / "demo").exists():
            command("corpus", "demo", "--out", folder / "demo")
        if not (path := folder / f"{size}.{suffix}").exists():
            lines = (folder / "demo/speech.txt").read_text().splitlines()
            path.write_text(CORPUS_FORMATS[suffix](list(islice(cycle(lines), size))))
        return path

    def python(size: int, folder: Path) -> object:
        return ANALYSES[analysis](read_corpus(speech(size, folder)), verbs=verbs, pronouns=pronouns)

    words = ["--verbs", verbs, "--pronouns", pronouns]
    return Case(10_000, python, lambda size, at: ["corpus", analysis, speech(size, at), *words])


def cases() -> dict[str, Case]:
    found = {
        f"`{name}`": scenario_case(2560, learner=name, max_inputs=1000)
        for name in built_in_learners()
    }
    found["engine `mesa`"] = scenario_case(256, engine="mesa")
    found["engine `exact`, by cap"] = scenario_case(
        1000, engine="exact", noise=0.01, sized=lambda n: {"max_inputs": n}
    )
    for domain, target in (("gw8", "L3"), ("colag", "japanese"), ("colag", "german")):
        found[f"`{domain}` {target}"] = scenario_case(256, domain=domain, target=target)
    for parameters in (10, 16, 30):
        domain = f"synthetic:parameters={parameters}"
        found[f"`{domain}`"] = scenario_case(256, domain=domain, learner="edvl", max_inputs=1000)
    for skew in ("length:base=2", "zipf:ranking=random", "feature:word=O2", "trigger:share=0.01"):
        found[f"input `{skew}`"] = scenario_case(2560, input=skew)
    found["input by weights"] = scenario_case(
        2560, target="0100", input={"S V": 9, "Adv S V O1": 1}
    )
    found["noise"] = scenario_case(256, noise=0.05)
    found["two speakers"] = scenario_case(256, speakers={"1011": 0.3})
    found["changing input"] = scenario_case(256, stages=[{"after": 100, "input": "zipf"}])
    found["per-parameter curves"] = scenario_case(2560, per_parameter=True)
    found["plotting and saving"] = scenario_case(2560, save=True)
    found["`reproduce --skip-slow`"] = scenario_case(
        2560, save=True, learner=[row.learner for row in paper.ROWS if row.learner != paper.SLOW]
    )._replace(arguments=lambda size, _: ["reproduce", "--skip-slow", "--size", size])
    found["`sweep`, by cells"] = scenario_case(
        10, "sweep", lambda n: {"size": 256, "sweep": {"seed": list(range(n))}}
    )
    found["`chain`, by sentences"] = scenario_case(
        30,
        "chain",
        lambda n: {"domain": f"synthetic:parameters=8,frames={n}"},
        engine="exact",
        target="id77",
    )
    found["`evolve`"] = scenario_case(1000, "evolve", domain="gw8", evolve={"first": "L7"})
    for suffix in CORPUS_FORMATS:
        found[f"`corpus v2`, .{suffix}"] = corpus_case("v2", suffix)
    found["`corpus clitics`, .txt"] = corpus_case("clitics", "txt")
    return found


def in_python(name: str, folder: Path) -> list[Cost]:
    """Runs in a process of its own, so that its peak memory is its own."""
    case = cases()[name]
    case.python(case.size, folder)
    return [
        Cost(best_of(1, lambda: case.python(case.size * factor, folder))[0], peak_megabytes())  # noqa: B023
        for factor in FACTORS
    ]


def scaling(only: str = "") -> None:
    def rows() -> Iterator[list[object]]:
        for name, case in cases().items():
            if only in name:
                spawn = multiprocessing.get_context("spawn")
                with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, spawn) as pool:
                    for factor in FACTORS:  # This writes the files that both read.
                        case.arguments(case.size * factor, Path(folder))
                    python = pool.submit(in_python, name, Path(folder)).result()
                    shell = [command(*case.arguments(case.size * f, Path(folder))) for f in FACTORS]
                row: list[object] = [name, f"{case.size:,}"]
                for costs in (python, shell):
                    row.append(" / ".join(f"{cost.seconds:.2f}" for cost in costs))
                    row.append(" / ".join(f"{cost.megabytes:.0f}" for cost in costs))
                yield row

    header = ("what", "size", "Python, s", "MB", "command, s", "MB")
    table("At a size, and at ten and a hundred times that", header, rows())
