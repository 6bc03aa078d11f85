"""The thresholds of the tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.options import Option
from ..results.contents import SIGNIFICANCE
from .paging import Mask

LIMITS = (
    Option("max_padj", float, None, "The largest adjusted p-value.", minimum=0, maximum=1),
    Option("min_score", float, None, "The smallest size of score.", minimum=0, maximum=1e300),
)


@dataclass(frozen=True)
class Filter:
    """Which rows a table keeps. It hides rows, and changes no p-value.

    Attributes
    ----------
    max_padj, min_score
        Limits on the adjusted p-value and on the size of the score, or None.
    highly_expressed
        Keep the more highly expressed half of all tested pathways or genes.
    differentially_expressed
        Keep those whose ``de_pvalue`` is 0.05 or less.

    Examples
    --------
    >>> Filter(max_padj=0.05, min_score=0.1).query
    'padj <= 0.05 and abs(score) >= 0.1'
    """

    max_padj: float | None = None
    min_score: float | None = None
    highly_expressed: bool = False
    differentially_expressed: bool = False

    def __post_init__(self) -> None:
        for limit in LIMITS:
            object.__setattr__(self, limit.name, limit.check(getattr(self, limit.name)))

    @property
    def query(self) -> str:
        """The limits, for ``DataFrame.query``."""
        limits = {"padj <=": self.max_padj, "abs(score) >=": self.min_score}
        return " and ".join(f"{test} {at}" for test, at in limits.items() if at is not None)

    @property
    def expression(self) -> dict[str, float]:
        """The rest, for `Result.filter_pathways` and `Result.filter_genes`."""
        high = {"top_expressed": 0.5} if self.highly_expressed else {}
        return high | ({"max_de_pvalue": SIGNIFICANCE} if self.differentially_expressed else {})

    def within_limits(self, rows: pd.DataFrame) -> Mask:
        if not self.query:
            return np.ones(len(rows), dtype=bool)
        return rows[["padj", "score"]].eval(self.query).to_numpy(dtype=bool)
