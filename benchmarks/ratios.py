"""Our speed beside the baselines', and what each extra costs."""

import tempfile
from collections.abc import Iterator
from typing import Any

from benchmarks.baselines import PlainModel, PlainTLA, PlainVL, scalar_c
from benchmarks.measuring import best_of, command, rates, table
from domain import load_domain
from population import evolve, simulate
from population.learners import built_in_learners
from scenarios import Scenario
from scenarios.report import paper

Rows = Iterator[tuple[object, ...]]


def millions(per_second: float) -> str:
    return f"{per_second / 1e6:.3g}"


def on_one_core_and_two(learner: str, **options: Any) -> list[float]:
    return rates(learner, [options | {"jobs": jobs} for jobs in (1, 2)])


def against_c() -> None:
    def rows() -> Rows:
        for learner, domain, step, threshold, size, cap in (
            ("vl", "sn16", 0.1, 0.01, 8192, 100_000),
            ("vl", "sn16", 0.1, 0.01, 65_536, 100_000),
            ("reward-only-vl", "colag", 0.001, 0.02, 1024, 200_000),
        ):
            setting = load_domain(domain), "english", step, threshold, learner == "vl"
            theirs = max(scalar_c(*setting, size // 4, cap) for _ in range(3))
            name = f"{learner}:rate={step},threshold={threshold}"
            options = {"domain": domain, "target": "english", "size": size, "max_inputs": cap}
            one, two = on_one_core_and_two(name, **options)
            figures = *map(millions, (theirs, one)), f"{one / theirs:.1f}", f"{two / one:.2f}"
            yield f"`{learner}` {step}, {domain} English", f"{size:,}", *figures
        options = {"size": 20_000, "max_inputs": 1_000_000, "target": "0100"}
        one, two = on_one_core_and_two("vl:rate=0.3,stop=target,threshold=0.3", **options)
        figures = f"{options['size']:,}", "", millions(one), "", f"{two / one:.2f}"
        yield "`vl`, most quick and some to the cap", *figures

    header = ("learner", "size", "C", "ours, one core", "ours / C", "two cores / one")
    table("Against scalar C (million sentences a second)", header, rows())


def against_plain_mesa() -> None:
    def plain(kind: type[PlainTLA], size: int, cap: int) -> int:
        model = PlainModel(kind, load_domain("sn16"), "0101", size)
        while model.running and model.steps < cap:
            model.step()
        return model.inputs

    def rows() -> Rows:
        for learner, kind, size, cap in (("tla", PlainTLA, 8000, 10**5), ("vl", PlainVL, 500, 400)):
            seconds, inputs = best_of(3, lambda: plain(kind, size, cap))  # noqa: B023
            theirs, options = inputs / seconds, {"target": "0101", "max_inputs": cap}
            (mesa,) = rates(learner, [options | {"engine": "mesa", "size": size}])
            one, two = on_one_core_and_two(learner, size=200 * size, **options)
            ratios = f"{theirs / mesa:.1f}", f"{one / theirs:.0f}", f"{two / theirs:.0f}"
            yield f"`{learner}`", *map(millions, (theirs, mesa, one)), *ratios

    header = ("learner", "plain", "our Mesa", "compiled", "our Mesa's time / plain's")
    header += ("compiled / plain, one core", "two cores")
    table("Against a plain Mesa model (million sentences a second)", header, rows())


def every_learner() -> None:
    def rows() -> Rows:
        for name in built_in_learners():
            each = simulate(name, size=1024, seed=1, max_inputs=1000).inputs / 1024
            few, many = (max(int(sentences / (each + 10)), 64) for sentences in (4e4, 1.5e7))
            settings: list[dict[str, Any]] = [
                {"size": few, "engine": "mesa"},
                {"size": many},
                {"size": many, "input": "zipf"},
                {"size": 16_384, "noise": 0.02},  # Nobody retires, so fewer hear as many sentences.
                {"size": many, "per_parameter": True},
            ]
            mesa, ours, *others = rates(name, [{"max_inputs": 1000} | each for each in settings])
            extras = (f"{ours / other - 1:+.0%}" for other in others)
            yield f"`{name}`", millions(mesa), millions(ours), f"{ours / mesa:.0f}", *extras

    header = ("learner", "Mesa", "compiled", "ratio", "skew", "noise", "per-parameter")
    table("Every learner on sn16 (million sentences a second on one core)", header, rows())


def waits() -> None:
    def seconds(call: Any) -> str:
        return f"{best_of(2, call)[0]:.2f} s"

    def warm(*arguments: object) -> object:
        return min(command(*arguments) for _ in range(2))

    def rows() -> Rows:
        yield "`--help`", f"{warm('--help').seconds:.2f} s"
        yield "`run --size 1000`", warm("run", "--size", 1000)
        with tempfile.TemporaryDirectory() as empty:
            yield (
                "the same, with nothing compiled",
                command("run", "--size", 1000, TRIGGERLAB_CACHE=empty),
            )
        slowest = "hybrid", "--domain", "colag", "--target", "german", "--size", 1000
        yield "`run --learner hybrid` on CoLAG German, 1,000", warm("run", "--learner", *slowest)
        with tempfile.TemporaryDirectory() as empty:
            command("domain", "colag", "--grammar", "english", TRIGGERLAB_CACHE=empty)
            cold = command("run", "--learner", *slowest, TRIGGERLAB_CACHE=empty)
        yield "the same, with nothing compiled", cold
        yield "`reproduce --skip-slow`", warm("reproduce", "--skip-slow")
        yield "`reproduce`", command("reproduce")
        yield "`run --size 10000000`", command("run", "--size", 10**7)
        for what, options in (
            ("64 VLs that never finish", ("--learner", "vl:rate=0.0001")),
            ("64 TLAs under noise", ("--noise", 0.05)),
        ):
            costs = (warm("run", *options, "--size", 64, "--max-inputs", n) for n in (1000, 10**7))
            yield f"{what}, to a cap of 1,000 and of ten million", "; ".join(map(str, costs))
        colag = ("--domain", "colag", "--size", 307_200)
        with tempfile.TemporaryDirectory() as empty:
            first = command("domain", "colag", "--grammar", "english", TRIGGERLAB_CACHE=empty)
        yield "`domain colag --grammar english`, first use", first
        yield "the same, later", warm("domain", "colag", "--grammar", "english")
        command("run", *colag[:2], "--target", "english", "--size", 10)
        yield "the TLA on CoLAG, 3,072 targets × 100", command("run", *colag)
        finite = [row.learner for row in paper.ROWS if row.table != 3]
        yield (
            "the ten exact rows of the paper",
            seconds(lambda: [simulate(n, engine="exact") for n in finite]),
        )
        skewed = {"target": "L1", "input": "feature:word=^Adv V S$,share=0.9999", "engine": "exact"}
        yield "the exact score 943,180", seconds(lambda: simulate("tla", "gw8", **skewed).by_pair)
        yield (
            "`evolve`, 100,000 × 128 × 30",
            seconds(lambda: evolve("tla", "gw8", first="L1", size=100_000)),
        )
        rates = [0.5 + n / 2000 for n in range(1000)]
        alone = seconds(lambda: [simulate(f"vl:rate={r}", size=256, seed=1, jobs=1) for r in rates])
        yield "1,000 small runs, one by one in Python", alone
        grid = (
            "sweep",
            "--learner",
            "vl",
            "--size",
            256,
            "--vary",
            f"learner.rate={','.join(map(str, rates))}",
        )
        for jobs in (1, 2):
            yield (
                f"the same as `sweep --jobs {jobs}`",
                f"{command(*grid, '--jobs', jobs).seconds:.2f} s",
            )
        long = Scenario(learner="tla", size=64, max_inputs=2_000_000, noise=0.05).run()
        with tempfile.TemporaryDirectory() as folder:
            saving = seconds(lambda: long.save(folder, overwrite=True))
        yield "plotting and saving a curve over two million inputs", saving

    table("Waits", ("what", "cost"), rows())
