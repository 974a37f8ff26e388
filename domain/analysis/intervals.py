"""The interval around a share."""

from typing import Any

import numpy as np


def wilson(hits: Any, cases: float, z: float) -> tuple[Any, Any]:
    """Wilson's interval, `z` standard errors wide on each side. `hits` may be an array."""
    middle = hits + z * z / 2
    spread = z * np.sqrt(hits * (1 - hits / max(cases, 1)) + z * z / 4)
    total = cases + z * z
    return np.maximum((middle - spread) / total, 0), np.minimum((middle + spread) / total, 1)
