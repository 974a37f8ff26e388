"""An error in a user's own Python, told by their own lines and none of ours."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from domain.inputs.errors import InputError
from domain.inputs.files import is_users


@contextmanager
def own_lines_only() -> Iterator[None]:
    """Within this, an error that passes through a user's file becomes an `InputError`."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        # On another machine, a script's lines are not there to show.
        own = [f for f in frames if is_users(f.filename) and (f.line or f.filename.endswith(".py"))]
        if isinstance(error, InputError) or not own:
            raise
        lines = "".join(traceback.format_list(own[-10:])).rstrip()
        raise InputError(f"Your code raised {type(error).__name__}: {error}\n{lines}") from error
