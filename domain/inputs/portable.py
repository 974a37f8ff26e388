"""Pickling users' own code, which another process may not be able to import."""

import pickle
from typing import Any, NamedTuple


class ByValue(NamedTuple):
    """Is unpickled as its content, whose lambdas and scripts' classes travel as code."""

    content: Any

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return pickle.loads, (cloudpickle.dumps(self.content),)
