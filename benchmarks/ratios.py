"""Our speed beside the baselines', and what each extra costs."""

import tempfile
from collections.abc import Iterator
from typing import Any

from benchmarks.baselines import PlainModel, PlainTLA, PlainVL, scalar_c
from benchmarks.measuring import best_of, command, rate, table
from domain import load_domain
from population import evolve, simulate
from population.learners import built_in_learners
from scenarios import Scenario, paper

Rows = Iterator[tuple[object, ...]]


def millions(per_second: float) -> str:
    return f"{per_second / 1e6:.3g}"


def against_c() -> None:
    def rows() -> Rows:
        for learner, domain, step, threshold, size, cap in (
            ("vl", "sn16", 0.1, 0.01, 8192, 100_000),
            ("reward-only-vl", "colag", 0.001, 0.02, 512, 200_000),
        ):
            setting = load_domain(domain), "english", step, threshold, learner == "vl"
            theirs = max(scalar_c(*setting, size // 4, cap) for _ in range(2))
            name = f"{learner}:rate={step},threshold={threshold}"
            options = {"domain": domain, "target": "english", "size": size, "max_inputs": cap}
            one, two = (rate(name, jobs=jobs, **options) for jobs in (1, 2))
            figures = *map(millions, (theirs, one)), f"{one / theirs:.1f}", f"{two / one:.2f}"
            yield f"`{learner}` {step}, {domain} English", *figures
        options = {"size": 20_000, "max_inputs": 1_000_000, "target": "0100"}
        one, two = (
            rate("vl:rate=0.3,stop=target,threshold=0.3", jobs=j, **options) for j in (1, 2)
        )
        yield "`vl`, most quick and some to the cap", "", millions(one), "", f"{two / one:.2f}"

    header = ("learner", "C", "ours, one core", "ours / C", "two cores / one")
    table("Against scalar C (million sentences a second)", header, rows())


def against_plain_mesa() -> None:
    def plain(kind: type[PlainTLA], size: int, cap: int) -> int:
        model = PlainModel(kind, load_domain("sn16"), "0101", size)
        while model.running and model.steps < cap:
            model.step()
        return model.inputs

    def rows() -> Rows:
        for learner, kind, size, cap in (("tla", PlainTLA, 8000, 10**5), ("vl", PlainVL, 500, 400)):
            seconds, inputs = best_of(2, lambda: plain(kind, size, cap))  # noqa: B023
            theirs, options = inputs / seconds, {"target": "0101", "max_inputs": cap}
            mesa = rate(learner, engine="mesa", size=size, **options)
            one, two = (rate(learner, size=200 * size, jobs=jobs, **options) for jobs in (1, 2))
            ratios = f"{theirs / mesa:.1f}", f"{one / theirs:.0f}", f"{two / theirs:.0f}"
            yield f"`{learner}`", *map(millions, (theirs, mesa, one)), *ratios

    header = ("learner", "plain", "our Mesa", "compiled", "our Mesa's time / plain's")
    header += ("compiled / plain, one core", "two cores")
    table("Against a plain Mesa model (million sentences a second)", header, rows())


def every_learner() -> None:
    def rows() -> Rows:
        for name in built_in_learners():
            each = simulate(name, size=1024, seed=1, max_inputs=1000).inputs / 1024
            sizes = [max(int(sentences / (each + 10)), 64) for sentences in (4e4, 1.5e7)]
            mesa = rate(name, 1, engine="mesa", size=sizes[0], max_inputs=1000)
            ours = rate(name, size=sizes[1], max_inputs=1000)
            yield f"`{name}`", millions(mesa), millions(ours), f"{ours / mesa:.0f}"

    header = ("learner", "Mesa", "compiled, one core", "ratio")
    table("Every learner on sn16 (million sentences a second)", header, rows())


def extras() -> None:
    changes: dict[str, dict[str, Any]] = {
        "skew": {"input": "zipf"},
        "noise": {"noise": 0.02},
        "per-parameter curves": {"per_parameter": True},
    }

    def rows() -> Rows:
        for name, size, cap in (
            ("vl", 4096, 20_000),
            ("tla", 1_000_000, 10**5),
            ("sstl", 2_000_000, 10**5),
        ):
            plain, costs = rate(name, 3, size=size, max_inputs=cap), []
            for change in changes.values():
                # Under noise nobody retires, so fewer learners hear as many sentences.
                scale = {"size": 32_768, "max_inputs": 1000} if "noise" in change else {}
                options = {"size": size, "max_inputs": cap} | scale | change
                costs.append(f"{plain / rate(name, 3, **options) - 1:+.0%}")
            yield f"`{name}`", *costs

    table("Extra time per sentence", ("learner", *changes), rows())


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
                command("run", "--size", 1000, NUMBA_CACHE_DIR=empty),
            )
        yield "`reproduce --skip-slow`", warm("reproduce", "--skip-slow")
        yield "`reproduce`", command("reproduce")
        yield "`run --size 10000000`", command("run", "--size", 10**7)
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
