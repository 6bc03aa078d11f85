"""How rewired random gene sets are, and what lies behind that."""

from dataclasses import dataclass
from html import escape

import pandas as pd

from .contents import SIGNIFICANCE


@dataclass(frozen=True, eq=False, repr=False)
class Background:
    """What the pathways were compared with.

    Attributes
    ----------
    sets
        One row for each random gene set. Its ``weight`` matches their sizes to the pathways'.
    factors
        One row for each factor that carries more of the difference between the groups than
        chance would, with its genes, their pathways and the samples' columns that it follows.
    """

    sets: pd.DataFrame
    factors: pd.DataFrame

    @property
    def share_rewired(self) -> float:
        """The share of random sets with a p-value of 0.05 or less, or NaN if there are none."""
        rewired = self.sets["pvalue"] <= SIGNIFICANCE
        return float(self.sets["weight"][rewired].sum()) if len(self.sets) else float("nan")

    def summary(self) -> str:
        """Say what the background is like.

        Returns
        -------
        str
            A line for the random sets, and one for each factor.
        """
        lines = [
            f"Of {len(self.sets):,} random gene sets, weighted to the pathways' sizes, "
            f"{self.share_rewired:.0%} are rewired at p ≤ {SIGNIFICANCE}."
            if len(self.sets)
            else "There are too few genes for a background of random gene sets."
        ]
        for factor in self.factors.itertuples():
            lines.append(
                f"Factor {factor.Index} carries {factor.share:.0%} of the difference, and is "
                f"stronger in {factor.stronger_in}. Its genes are {factor.genes}."
                + f" They belong to {factor.pathways}." * bool(factor.pathways)
                + f" It follows {factor.follows}." * bool(factor.follows)
            )
        none = ["No factor carries more of the difference than chance would."]
        return "\n".join(lines + none * self.factors.empty)

    def __repr__(self) -> str:
        return f"<Background: {self.summary()}>"

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in self.summary().splitlines())
        return f'<div class="tex2jax_ignore mathjax_ignore">{lines}</div>'
