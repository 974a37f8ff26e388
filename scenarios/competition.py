"""The weights of competing whole grammars over time, read from the Mesa model's agents."""

from typing import TYPE_CHECKING

import numpy as np

from population.learners import GrammarVL, label_of, load_learner
from scenarios.scenario import ScenarioData

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MAX_GRAMMARS = 16
"""More lines than this could not be told apart."""


def grammar_weights(scenario: ScenarioData, learners: int, inputs: int) -> "pd.DataFrame | None":
    """Each grammar's mean weight by input count, among the first learners of a `grammar-vl` run.

    A learner that has stopped keeps its last weights. A scenario with no such learner, with several
    targets or with too many grammars gives None.
    """
    import pandas as pd

    from population.model import PopulationModel

    competing = [each for each in scenario.learners if isinstance(load_learner(each), GrammarVL)]
    if not competing:
        return None
    size, cap = min(scenario.size, learners), min(scenario.max_inputs or inputs, inputs)
    (run,) = scenario.replace(learners=competing[:1], mix={}, size=size, max_inputs=cap).runs()
    if run.domain.size > MAX_GRAMMARS or len(run.targets) > 1:
        return None

    def mean(model: PopulationModel) -> list[float]:
        return list(np.mean([agent.mind.grammar_weights for agent in model.learners], axis=0))

    model = PopulationModel(run, model_reporters={"weights": mean})
    model.run_model()
    model.release()
    names = [run.domain.label(grammar) for grammar in run.domain.grammars.tolist()]
    weights = pd.DataFrame(model.datacollector.model_vars["weights"], columns=names)
    weights.attrs["title"] = f"{label_of(run.groups[0].learner)}: the mean of {size:,} learners"
    return weights.rename_axis("inputs")


def plot_grammar_weights(weights: "pd.DataFrame", ax: "Axes | None" = None) -> "Axes":
    """One line for each grammar."""
    from population.plots import layout, style

    ax = ax or layout.new_axes(8, 4.4)
    lines = [
        ax.plot(weights[name], **look, markersize=0, linewidth=1.6)[0]
        for name, look in zip(weights, style.line_styles(weights.shape[1]), strict=True)
    ]
    style.count_axis(ax, True, 0, max(len(weights) - 1, 1))
    ax.set(xlabel="Sentences heard", ylabel="Mean weight", ylim=(0, 1))
    style.tidy(ax)
    style.legend_beside(ax, lines, list(weights), "Grammar")
    return style.titled(ax, weights.attrs.get("title", ""))
