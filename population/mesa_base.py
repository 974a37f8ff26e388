"""What our Mesa models share, and all that has to allow for Mesa's versions."""

from copy import deepcopy
from numbers import Integral
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from mesa import Agent, DataCollector, Model

from domain import InputError
from domain.inputs.portable import ByValue


def with_seed(rng: Any, options: dict[str, Any]) -> dict[str, Any]:
    """The options, with a `seed` from anything that Mesa takes as `rng`."""
    if rng is None:
        return options
    if isinstance(rng, Integral) and int(rng) < 2**63:
        seed = int(rng)
    else:
        try:
            seed = int(np.random.default_rng(rng).integers(2**62))
        except (TypeError, ValueError):
            raise InputError(
                f"rng must be a seed or one of NumPy's generators, not {rng!r}."
            ) from None
    if options.get("seed") not in (None, seed):
        raise InputError("Give the seed once: as rng or as seed.")
    return options | {"seed": seed}


class MesaModel(Model):
    datacollector: DataCollector

    def collect(self) -> None:
        """Record this step."""
        self.datacollector.collect(self)
        if not self.running and not hasattr(self.datacollector, "_collection_steps"):
            self.steps += 1  # Mesa 3.3's `batch_run` reports the step before this number.

    def release(self) -> None:
        """Let a model that is no longer needed be freed. Mesa 3.3 would keep it for ever."""
        getattr(Agent, "_ids", {}).pop(self, None)


class LearnerCollector(DataCollector):
    """Runs the agent reporters on a model's `learners` alone, and copies what they give."""

    def _record_agents(self, model: Any) -> Any:
        records = super()._record_agents(SimpleNamespace(agents=model.learners))
        return (tuple(map(deepcopy, record)) for record in records)

    def __getstate__(self) -> dict[str, Any]:
        def portable(reporters: dict[str, Any]) -> dict[str, Any]:
            return {
                k: ByValue(r) if isinstance(r, FunctionType) else r for k, r in reporters.items()
            }

        kinds = ("model_reporters", "agent_reporters")
        return vars(self) | {kind: portable(vars(self)[kind]) for kind in kinds}
