"""The grammars' shares over the generations."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class History:
    """`rows` have `generation`, `grammar`, `name` and `share`. `note` says what was run.

    A grammar has no row in a generation in which nobody has it. Those who grew up without a whole
    grammar are listed as `unset`; they do not speak.
    """

    rows: list[dict[str, Any]]
    note: str

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows)

    @property
    def shares(self) -> "pd.DataFrame":
        """One row for each generation, and one column for each grammar that ever occurs."""
        return self.table.pivot(index="generation", columns="grammar", values="share").fillna(0.0)

    def leaders(self, most: int) -> "pd.DataFrame":
        """`shares` of the grammars that ever reach 0.5%, by name, and of all others together."""
        shares = self.shares
        peaks = shares.max().sort_values(ascending=False, kind="stable")
        leading = sorted(peaks[peaks >= 0.005].index[:most])
        names = {row["grammar"]: row["name"] for row in self.rows}
        labels = {g: f"{g} {names[g]}" if names[g] not in ("", g) else g for g in leading}
        table = shares[leading].rename(columns=labels)
        others = shares.drop(columns=leading).sum(axis=1)
        return table.assign(others=others) if others.max() >= 0.0005 else table

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from population.plots.generations import plot_generations

        return plot_generations(self, ax)
