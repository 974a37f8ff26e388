"""A scenario: some learners and what they hear, as one checked object."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, ValidationError

from domain import Domain, InputError
from domain.errors import nearest
from population.learners import Learner
from population.run import DEFAULT_SIZE, Run, new_seed
from population.simulation import Progress, simulate
from population.speech import Distribution, Stage

if TYPE_CHECKING:
    from population.generations import Lineage
    from scenarios.report import Report

Location = tuple[str | int, ...]


class ScenarioError(InputError):
    """A scenario is not valid. `location` is the path of keys to the fault."""

    def __init__(self, message: str, location: Location = ()) -> None:
        super().__init__(message)
        self.location = location


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple) else [value]


def _one_of(what: str, *kinds: Any) -> PlainValidator:
    def check(value: Any) -> Any:
        if not isinstance(value, kinds):
            raise ValueError(f"should be {what}, not {value!r}")
        return value

    return PlainValidator(check)


def _whole(value: Any) -> Any:
    """1e5 is a whole number too, and so are NumPy's."""
    value = value.item() if hasattr(value, "item") else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _share(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip()[:-1].strip() + "e-2")
    return value


Whole = Annotated[int, BeforeValidator(_whole)]
Share = Annotated[float, BeforeValidator(_share)]
AnyLearner = Annotated[Any, _one_of('a learner such as "vl:rate=0.5"', str, Learner, type)]
AnyInput = Annotated[
    Any, _one_of("an input or a table of weights", str, Path, Mapping, Distribution, Callable)
]
Grammar = Annotated[Any, _one_of('a grammar in quotes, such as "g0100" or "id4"', str)]
Grammars = Annotated[list[Grammar], BeforeValidator(_listed)]


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class StageSpec(Checked):
    after: Whole
    input: AnyInput = None
    noise: Share | None = None
    speakers: dict[str, Share] | None = None


class EvolveSpec(Checked):
    first: Annotated[Any, _one_of("a grammar in quotes, or a table of shares", str, Mapping)]
    generations: Whole = 30
    sentences: Whole = 128
    graph: str | None = None


def _stage(value: Any) -> Any:
    return (
        {k: v for k, v in vars(value).items() if v is not None}
        if isinstance(value, Stage)
        else value
    )


class Scenario(Checked):
    """The options of `Run`, for one population of each of the `learners`, and one of the `mix`.

    All populations hear the same sentences. `sweep` maps options to the values to try. With
    `evolve`, generations learn from one another instead.
    """

    title: str = ""
    domain: Annotated[Any, _one_of("a domain's name", str, Domain)] = "sn16"
    learners: Annotated[list[AnyLearner], BeforeValidator(_listed)] = []
    mix: dict[AnyLearner, Share] = {}
    target: Grammars | None = None
    start: Grammars | None = None
    size: Whole = DEFAULT_SIZE
    input: AnyInput = "uniform"
    noise: Share = 0.0
    speakers: dict[str, Share] = {}
    stages: list[Annotated[StageSpec, BeforeValidator(_stage)]] = []
    max_inputs: Whole | None = None
    success: str = "target"
    per_parameter: bool = False
    engine: Literal["auto", "mesa", "compiled", "exact"] = "auto"
    seed: Whole | None = None
    evolve: EvolveSpec | None = None
    sweep: dict[str, Annotated[list[Any], BeforeValidator(_listed)]] = {}

    def __init__(self, **options: Any) -> None:
        if "learner" in options and "learners" not in options:
            options["learners"] = options.pop("learner")
        try:
            super().__init__(**options)
        except ValidationError as error:
            raise _explained(error.errors()[0]) from None

    @property
    def kind(self) -> str:
        """What kind of report this scenario ends in."""
        return "sweep" if self.sweep else "evolve" if self.evolve else "run"

    def replace(self, **changes: Any) -> Self:
        """A copy with some options changed."""
        if "learner" in changes:
            changes["learners"] = changes.pop("learner")
        return type(self)(**dict(self) | changes)

    def seeded(self) -> Self:
        """This scenario with a seed: its own, or else a new one."""
        return self if self.seed is not None else self.replace(seed=new_seed())

    def runs(self) -> list[Run]:
        """One checked `Run` for each population."""
        populations = [*self.learners, *([self.mix] if self.mix else [])]
        if not populations:
            raise ScenarioError("Name at least one learner, such as tla.")
        seeded = self.seeded()
        skipped = {"title", "learners", "mix", "engine", "sweep", "stages", "evolve"}
        options = {key: value for key, value in seeded if key not in skipped}
        stages = [Stage(**dict(stage)) for stage in self.stages]
        return [Run(population, stages=stages, **options) for population in populations]

    def lineage(self) -> "Lineage":
        """The checked setting of a scenario that has `evolve`."""
        from population.generations import Lineage

        assert self.evolve is not None
        for key in ("target", "noise", "speakers", "stages", "max_inputs", "per_parameter"):
            if getattr(self, key):
                raise ScenarioError(f"{key} has no meaning over generations.", (key,))
        populations = [*self.learners, *([self.mix] if self.mix else [])]
        if len(populations) != 1:
            raise ScenarioError("Generations have one learner, or one mix.", ("learners",))
        options = {key: getattr(self, key) for key in ("size", "start", "input", "seed")}
        return Lineage(populations[0], self.domain, **dict(self.evolve), **options)

    def run(self, jobs: int | None = None, progress: Progress | None = None) -> "Report":
        """Simulate every population, sweep cell or generation. All are checked before any runs."""
        from scenarios.report import RunReport
        from scenarios.sweeps import sweep

        if self.sweep:
            return sweep(self, jobs=jobs, progress=progress)
        scenario = self.seeded()
        if self.evolve:
            from population.generations import evolve
            from scenarios.evolution import EvolutionReport

            history = evolve(scenario.lineage(), engine=self.engine, jobs=jobs, progress=progress)
            return EvolutionReport(scenario, history)
        runs, report = scenario.runs(), progress or (lambda _: None)
        results = [
            simulate(run, engine=self.engine, jobs=jobs, progress=lambda p: report(p / len(runs)))
            for run in runs
        ]
        return RunReport(scenario, results)


def _explained(error: Any) -> ScenarioError:
    location = tuple(part for part in error["loc"] if part != "[key]")
    name = ".".join(part for part in location if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        tables: dict[object, type[Checked]] = {"stages": StageSpec, "evolve": EvolveSpec}
        valid = tables.get(location[0] if len(location) > 1 else "", Scenario).model_fields
        guess = nearest(str(location[-1]), valid)
        hint = f"Did you mean {guess!r}?" if guess else f"The keys are: {', '.join(valid)}."
        return ScenarioError(f"Unknown key {location[-1]!r}. {hint}", location)
    if error["type"] == "missing":
        return ScenarioError(f"{name} is missing.", location[:-1])
    if error["type"] == "value_error":
        return ScenarioError(f"{name} {error['msg'].removeprefix('Value error, ')}.", location)
    problem = error["msg"].removeprefix("Input ")
    return ScenarioError(f"{name} {problem}, not {error['input']!r}.", location)
