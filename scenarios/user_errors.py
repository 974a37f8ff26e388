"""An error in a user's own Python, told by their own lines and none of ours."""

import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def own_lines_only() -> Iterator[None]:
    """Within this, an error that passes through a user's file becomes an `InputError`."""
    try:
        yield
    except Exception as error:
        from domain import InputError

        foreign = [
            Path(__file__).parents[1] / name for name in ("domain", "population", "scenarios")
        ]
        foreign += [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
        own = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.line and not any(map(Path(frame.filename).is_relative_to, foreign))
        ]
        if isinstance(error, InputError) or not own:
            raise
        lines = "".join(traceback.format_list(own[-10:])).rstrip()
        raise InputError(f"Your code raised {type(error).__name__}: {error}\n{lines}") from error
