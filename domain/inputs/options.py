"""Things that users name with options, such as `vl:rate=0.5`.

What is asked of such a thing is a function here, not a method, so that its own class is free to use
any name.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar, cast

import numpy as np

from domain.inputs.errors import InputError, unknown

T = TypeVar("T")
_LIMITS = {"above": "gt", "at_least": "ge", "below": "lt", "at_most": "le"}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


@dataclass(frozen=True)
class Option:
    """A declared option, of its default's type. Labels omit a default, unless `always_shown`."""

    default: Any
    help: str = ""
    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    choices: tuple[str, ...] = ()
    always_shown: bool = False

    def check(self, name: str, given: object) -> Any:
        """`given`, which may be text from a command line, as a valid value."""
        kind = next((each for each in _KINDS if isinstance(self.default, each)), None)
        if kind is None:
            if self.choices and given not in self.choices:
                raise unknown(name, str(given), self.choices)
            return given
        limits = {key: limit for key in _LIMITS if (limit := getattr(self, key)) is not None}
        value = given.item() if isinstance(given, np.generic) else given
        if isinstance(value, bool) and kind is not bool:
            value = None
        try:
            value = as_fraction(value) if kind is float else value
            return _validator(kind, **limits).validate_python(value)
        except ValueError as error:
            fault = error.errors()[0]["type"]  # type: ignore[attr-defined]
        if fault in ("finite_number", "value_error"):
            raise InputError(f"{name} must be a finite number, not {given}.")
        if fault.startswith(("greater", "less")):
            allowed = " and ".join(f"{key.replace('_', ' ')} {n:,}" for key, n in limits.items())
            raise InputError(f"{name} must be {allowed}, not {value}.")
        raise InputError(f"{name} must be {_KINDS[kind]}, not {given!r}.")


def as_fraction(value: Any) -> Any:
    """`"5%"` as 0.05. Anything else stays as it is."""
    if isinstance(value, str) and value.strip().endswith("%"):
        with suppress(ValueError):
            return float(value.strip()[:-1].strip() + "e-2")
    return value


@cache
def _validator(kind: type, **limits: float) -> Any:
    from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter

    def fits_a_word(number: float) -> float:
        if kind is int and abs(number) >= 2**63:
            raise ValueError
        return number

    bounds: dict[str, Any] = {_LIMITS[key]: limit for key, limit in limits.items()}
    checked: Any = Annotated[kind, Field(**bounds), AfterValidator(fits_a_word)]
    return TypeAdapter(checked, config=ConfigDict(allow_inf_nan=False))


def option(default: T, help: str = "", **limits: Any) -> T:
    """Declare an option in a class body: `rate = option(0.1, "step size", above=0, at_most=1)`.

    The limits are `above`, `at_least`, `below`, `at_most` and, for text, `choices`.
    """
    return cast(T, Option(default, help, **limits))


def attributes_of(cls: type) -> dict[str, Any]:
    """All that the body of a class and of its bases define, base classes first."""
    found: dict[str, Any] = {}
    for base in cls.__mro__[-2::-1]:
        found.update(vars(base))
    return found


class Configurable:
    """A named thing whose declared options are checked whenever they are given."""

    name: ClassVar[str] = ""

    def __init__(self, /, *values: object, **named: object) -> None:
        options = options_of(type(self))
        if len(values) > len(options):
            raise InputError(f"{self.name} takes at most {len(options)} options.")
        given = dict(zip(options, values, strict=False))
        for key in named:
            if key not in options:
                raise _no_option(self, key)
            if key in given:
                raise InputError(f"{self.name}: the option {key!r} is given twice.")
        for key, declaration in options.items():
            value = (given | named).get(key, declaration.default)
            vars(self)[key] = declaration.check(f"{self.name}: {key}", value)

    def __setattr__(self, key: str, value: object) -> None:
        cls = type(self)
        if declaration := options_of(cls).get(key):
            value = declaration.check(f"{self.name}: {key}", value)
        elif cls.__init__ is Configurable.__init__ and not hasattr(cls, key):
            raise _no_option(self, key)
        super().__setattr__(key, value)

    def __str__(self) -> str:
        """The short form that the command line takes, such as `vl:rate=0.5`."""
        shown = ",".join(f"{key}={value}" for key, value in shown_options(self).items())
        return f"{self.name}:{shown}" if shown else self.name

    def __repr__(self) -> str:
        shown = ", ".join(f"{key}={value!r}" for key, value in shown_options(self).items())
        return f"{type(self).__name__}({shown})"


C = TypeVar("C", bound=Configurable)


def _no_option(thing: Configurable, key: str) -> InputError:
    if options := options_of(type(thing)):
        return unknown(f"{thing.name} option", key, options)
    return InputError(f"{thing.name} has no options, but was given {key!r}.")


def options_of(cls: type) -> dict[str, Option]:
    """The declared options. A subclass may change a default by plain assignment."""
    found: dict[str, Option] = {}
    for base in cls.__mro__[-2::-1]:
        for key, value in vars(base).items():
            if isinstance(value, Option):
                found[key] = value
            elif key in found and hasattr(value, "__get__"):
                del found[key]  # The subclass has made it state, or a property.
            elif key in found:
                kind = type(found[key].default)  # `rate = 1` leaves it a fraction.
                default = float(value) if kind is float and type(value) is int else value
                found[key] = replace(found[key], default=default)
    return found


def option_values(thing: Configurable) -> dict[str, Any]:
    """The value of every option. One that the class's own `__init__` left out has its default."""
    return {key: vars(thing).get(key, o.default) for key, o in options_of(type(thing)).items()}


def shown_options(thing: Configurable) -> dict[str, Any]:
    """The options that a label spells out."""
    options = options_of(type(thing))
    return {
        key: value
        for key, value in option_values(thing).items()
        if options[key].always_shown or value != options[key].default
    }


def with_options(thing: C, **changes: object) -> C:
    """A copy with some options changed."""
    return type(thing)(**option_values(thing) | changes)


def split_options(text: str) -> tuple[str, dict[str, str]]:
    """`"vl:rate=0.5"` as `("vl", {"rate": "0.5"})`."""
    name, _, rest = text.partition(":")
    options: dict[str, str] = {}
    for item in filter(str.strip, rest.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            hint = " Decimals take a point, not a comma." if key.isdigit() else ""
            raise InputError(f"In {text!r}, write each option as name=value, not {key!r}.{hint}")
        if (key := key.lower().replace("-", "_")) in options:
            raise InputError(f"In {text!r}, the option {key!r} is given twice.")
        options[key] = value
    return name.strip(), options
