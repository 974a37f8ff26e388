"""Things that users name with options, such as `vl:rate=0.5`."""

import math
import operator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar, cast

from domain.errors import InputError, unknown

T = TypeVar("T")
_LIMITS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Option:
    """A declared option. Its type is that of its default."""

    default: Any
    help: str = ""
    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    choices: tuple[str, ...] = ()

    def check(self, name: str, given: object) -> Any:
        """`given`, which may be text from a command line, as a valid value."""
        if isinstance(self.default, bool):
            if (truth := _TRUTH.get(str(given).strip().lower())) is None:
                raise InputError(f"{name} must be true or false, not {given!r}.")
            return truth
        if isinstance(self.default, int | float):
            return self._number(name, given)
        if self.choices and given not in self.choices:
            raise unknown(name, str(given), self.choices)
        return given

    def _number(self, name: str, given: Any) -> float:
        whole = isinstance(self.default, int)
        try:
            if isinstance(given, str):
                percent = given.endswith("%") and not whole
                given = float(given[:-1] + "e-2") if percent else type(self.default)(given)
            if isinstance(given, bool) or not isinstance(given, Integral if whole else Real):
                raise ValueError
        except ValueError:
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{name} must be {kind}, not {given!r}.") from None
        number: float = type(self.default)(given)
        if not abs(number) < (2**63 if whole else math.inf):
            raise InputError(f"{name} must be a finite number, not {number}.")
        limits = {key: limit for key in _LIMITS if (limit := getattr(self, key)) is not None}
        if not all(_LIMITS[key](number, limit) for key, limit in limits.items()):
            allowed = " and ".join(f"{key.replace('_', ' ')} {n:,}" for key, n in limits.items())
            raise InputError(f"{name} must be {allowed}, not {number:,}.")
        return number


def option(default: T, help: str = "", **limits: Any) -> T:
    """Declare an option in a class body: `rate = option(0.1, "step size", above=0, at_most=1)`.

    The limits are `above`, `at_least`, `below`, `at_most` and, for text, `choices`.
    """
    return cast(T, Option(default, help, **limits))


def declared(cls: type, kind: type[T]) -> dict[str, T]:
    """The attributes of `cls` that are instances of `kind`, base classes first."""
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        found.update(vars(base))
    return {name: value for name, value in found.items() if isinstance(value, kind)}


class Configurable:
    """A named thing whose declared options are checked when it is made."""

    name: ClassVar[str] = ""

    def __init__(self, *values: object, **named: object) -> None:
        options = self.options()
        if len(values) > len(options):
            raise InputError(f"{self.name} takes at most {len(options)} options.")
        given = dict(zip(options, values, strict=False)) | named
        for key in given:
            if not options:
                raise InputError(f"{self.name} has no options, but was given {key!r}.")
            if key not in options:
                raise unknown(f"{self.name} option", key, options)
        for key, declaration in options.items():
            value = given.get(key, declaration.default)
            setattr(self, key, declaration.check(f"{self.name}: {key}", value))

    @classmethod
    def options(cls) -> dict[str, Option]:
        """The declared options. A subclass may change a default by plain assignment."""
        found: dict[str, Option] = {}
        for base in reversed(cls.__mro__):
            for key, value in vars(base).items():
                if isinstance(value, Option):
                    found[key] = value
                elif key in found:
                    found[key] = Option(**{**vars(found[key]), "default": value})
        return found

    @property
    def settings(self) -> dict[str, Any]:
        """The value of every option."""
        return {key: getattr(self, key) for key in self.options()}

    def replace(self, **changes: object) -> Self:
        """A copy with some options changed."""
        return type(self)(**self.settings | changes)

    def _shown(self) -> dict[str, Any]:
        """The options that the short form spells out."""
        options = self.options()
        return {key: value for key, value in self.settings.items() if value != options[key].default}

    def __str__(self) -> str:
        """The short form that the command line takes, such as `vl:rate=0.5`."""
        shown = ",".join(f"{key}={value}" for key, value in self._shown().items())
        return f"{self.name}:{shown}" if shown else self.name

    def __repr__(self) -> str:
        shown = ", ".join(f"{key}={value!r}" for key, value in self._shown().items())
        return f"{type(self).__name__}({shown})"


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
