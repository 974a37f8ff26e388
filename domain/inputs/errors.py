"""The one exception that bad input raises, and the wording of misspellings."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user asked for cannot be done. The message names the cause."""

    def __init__(self, message: str, *location: str | int) -> None:
        super().__init__(message)
        self.location = location
        """The keys that lead to the setting at fault, by which a file's line is found."""


@contextmanager
def concerning(*keys: str | int) -> Iterator[None]:
    """An `InputError` within this is about the setting at these keys, or a part of it."""
    try:
        yield
    except InputError as error:
        error.location = (*keys, *error.location)
        raise


def nearest(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that looks most like `name`, if any is close."""
    by_folded = {choice.casefold(): choice for choice in valid}
    close = get_close_matches(name.casefold()[:200], by_folded, n=1, cutoff=0.5)
    return by_folded[close[0]] if close else None


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """An error for a name that does not exist, with the nearest one that does."""
    choices = list(valid)
    message = f"Unknown {kind} {name!r}."
    if guess := nearest(name, choices):
        message += f" Did you mean {guess!r}?"
    elif 0 < len(choices) <= 30:
        message += f" Choose from: {', '.join(choices)}."
    return InputError(message)
