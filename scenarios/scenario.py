"""What a scenario says, as checked data. Its keys are those of `population.settings`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, ConfigDict, PlainValidator, ValidationError, create_model

from domain import Domain, InputError
from domain.inputs.errors import nearest
from domain.inputs.options import as_fraction
from domain.inputs.portable import ByValue
from population.learners import Learner
from population.run import Run, counted_alike, new_seed
from population.settings import OF_A_LINEAGE, OF_A_RUN, OF_A_STAGE, OF_GENERATIONS, SETTINGS
from population.speech import Distribution, Stage

if TYPE_CHECKING:
    from population.generations import Lineage


def _one_of(what: str, *kinds: Any) -> Any:
    def check(value: Any) -> Any:
        if not isinstance(value, kinds):
            raise ValueError(f"should be {what}, not {value!r}")
        return value

    return Annotated[Any, PlainValidator(check)]


def _one_or_more(kind: Any) -> Any:
    listed = BeforeValidator(lambda v: list(v) if isinstance(v, list | tuple) else [v])
    return Annotated[list[kind], listed]


def _whole(value: Any) -> Any:
    """1e5 is a whole number too, and so are NumPy's."""
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


_SHARE: Any = Annotated[float, BeforeValidator(as_fraction)]
_LEARNER = _one_of('a learner such as "vl:rate=0.5"', str, Learner, type)
_TYPES: dict[str, Any] = {
    "whole": Annotated[int, BeforeValidator(_whole)],
    "share": _SHARE,
    "truth": bool,
    "text": str,
    "domain": _one_of("a domain's name", str, Domain),
    "learners": _one_or_more(_LEARNER),
    "mix": dict[_LEARNER, _SHARE],  # type: ignore[valid-type]
    "grammars": _one_or_more(_one_of('a grammar in quotes, such as "g0100" or "id4"', str)),
    "input": _one_of("an input or a table of weights", str, Path, Mapping, Distribution, Callable),
    "speakers": dict[str, _SHARE],
    "census": _one_of("a grammar in quotes, or a table of shares", str, Mapping),
}


def _field(key: str, optional: bool = False) -> tuple[Any, Any]:
    kind, default, _, limits, _ = SETTINGS[key]
    checked = Literal[limits["choices"]] if "choices" in limits else _TYPES[kind]
    return (checked | None, None) if optional or default is None else (checked, default)


def _table(name: str, /, **fields: Any) -> Any:
    config = ConfigDict(extra="forbid", frozen=True, strict=True)
    return create_model(name, __config__=config, __module__=__name__, **fields)


StageTable = _table(
    "StageTable", after=(_TYPES["whole"], ...), **{key: _field(key, True) for key in OF_A_STAGE}
)
EvolveTable = _table(
    "EvolveTable",
    **{key: _field(key) for key in OF_GENERATIONS} | {"first": (_TYPES["census"], ...)},
)
_STAGE: Any = Annotated[StageTable, BeforeValidator(lambda s: vars(s) if type(s) is Stage else s)]
_TYPES["stages"] = list[_STAGE]
_Keys = _table(
    "_Keys",
    **{key: _field(key) for key in SETTINGS if key not in OF_GENERATIONS},
    evolve=(EvolveTable | None, None),
    sweep=(dict[str, _one_or_more(Any)], {}),  # type: ignore[misc]
)


class ScenarioData(_Keys):  # type: ignore[misc, valid-type]
    """The options of `Run`, for one population of each of the `learners`, and one of the `mix`.

    All populations hear the same sentences. `sweep` maps options to the values to try. With
    `evolve`, generations learn from one another instead.
    """

    def __init__(self, **options: Any) -> None:
        if "learner" in options and "learners" not in options:
            options["learners"] = options.pop("learner")
        try:
            super().__init__(**options)
        except ValidationError as error:
            raise _explained(error.errors()[0]) from None

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"__dict__": ByValue(vars(self))}  # type: ignore[no-any-return]

    @property
    def kind(self) -> str:
        """What kind of report this scenario ends in."""
        return "sweep" if self.sweep else "evolve" if self.evolve else "run"

    @property
    def populations(self) -> list[Any]:
        """Each of the learners, and then the mix."""
        return [*self.learners, *([self.mix] if self.mix else [])]

    @property
    def compares(self) -> bool:
        return bool(self.compare or self.compare_learners)

    def replace(self, **changes: Any) -> Self:
        """A copy with some options changed."""
        if "learner" in changes:
            changes["learners"] = changes.pop("learner")
        return type(self)(**dict(self) | changes)

    def seeded(self) -> Self:
        """This scenario with a seed: its own, or else a new one."""
        return self if self.seed is not None else self.replace(seed=new_seed())

    def check_trust(self) -> None:
        """Raise an `InputError` if its scripts may not be run, or its files not be read."""

    def runs(self) -> list[Run]:
        """One checked `Run` for each population, all counted one way."""
        self.check_trust()
        if not self.populations:
            raise InputError("Name at least one learner, such as tla.")
        options = {key: value for key, value in self.seeded() if key in OF_A_RUN}
        options["stages"] = [Stage(**dict(stage)) for stage in self.stages]
        runs = []
        for number, population in enumerate(self.populations):
            with self._located(number):
                runs.append(Run(population, **options))
        if self.compares and len(runs) + len(runs[0].groups[1:]) == 1 and not self.sweep:
            raise InputError("A comparison needs two rows. Name another learner.", "compare")
        changes = counted_alike(run.counting.among for run in runs)
        return [run.changed(**changes) for run in runs]

    def lineage(self) -> "Lineage":
        """The checked setting of a scenario that has `evolve`."""
        from population.generations import Lineage

        self.check_trust()
        for key in (*OF_A_RUN, "compare", "compare_learners"):
            if (
                key not in (*OF_A_LINEAGE, "success")
                and getattr(self, key) != SETTINGS[key].default
            ):
                raise InputError(f"{key} has no meaning over generations.", key)
        if len(self.populations) != 1:
            raise InputError("Generations have one learner, or one mix.", "learners")
        options = {key: value for key, value in (*self, *self.evolve) if key in OF_A_LINEAGE}
        with self._located(0):
            return Lineage(self.populations[0], **options)

    @contextmanager
    def _located(self, population: int) -> Iterator[None]:
        """Put the location of an error in a scenario's terms."""
        try:
            yield
        except InputError as error:
            key, *rest = error.location or ("",)
            if key == "learner":
                alone = population < len(self.learners)
                error.location = ("learners", population) if alone else ("mix", *rest)
            elif key in OF_GENERATIONS:
                error.location = ("evolve", *error.location)
            raise


def _explained(error: Any) -> InputError:
    location = tuple(part for part in error["loc"] if part != "[key]")
    name = ".".join(part for part in location if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        tables = {"stages": StageTable, "evolve": EvolveTable}
        valid = (tables[location[0]] if location[1:] else _Keys).model_fields
        guess = nearest(str(location[-1]), valid)
        hint = f"Did you mean {guess!r}?" if guess else f"The keys are: {', '.join(valid)}."
        return InputError(f"Unknown key {location[-1]!r}. {hint}", *location)
    if error["type"] == "missing":
        return InputError(f"{name} is missing.", *location)
    if error["type"] == "value_error":
        return InputError(f"{name} {error['ctx']['error']}.", *location)
    problem = error["msg"].removeprefix("Input ")
    return InputError(f"{name} {problem}, not {error['input']!r}.", *location)
