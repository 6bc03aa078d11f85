"""The thresholds of the tables."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..core.options import Option
from ..results.contents import SIGNIFICANCE
from .paging import Mask

LIMITS = (
    Option("max_padj", float, None, "The largest adjusted p-value.", minimum=0, maximum=1),
    Option("min_score", float, None, "The smallest size of score.", minimum=0, maximum=1e300),
    Option("max_fdr", float, None, "The largest false discovery rate.", minimum=0, maximum=1),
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
    max_fdr
        A limit on the run-wide ``fdr``, or None. Where a table has none, as that of the pathways
        or one of format 1, it applies to ``padj``.

    Examples
    --------
    >>> Filter(max_padj=0.05, min_score=0.1).query
    'padj <= 0.05 and abs(score) >= 0.1'
    """

    max_padj: float | None = None
    min_score: float | None = None
    highly_expressed: bool = False
    differentially_expressed: bool = False
    max_fdr: float | None = None

    def __post_init__(self) -> None:
        for limit in LIMITS:
            object.__setattr__(self, limit.name, limit.check(getattr(self, limit.name)))

    @property
    def query(self) -> str:
        """The limits, for ``DataFrame.query``."""
        limits = {"padj <=": self.max_padj, "fdr <=": self.max_fdr, "abs(score) >=": self.min_score}
        return " and ".join(f"{test} {at}" for test, at in limits.items() if at is not None)

    @property
    def expression(self) -> dict[str, float]:
        """The rest, for `Result.filter_pathways` and `Result.filter_genes`."""
        high = {"top_expressed": 0.5} if self.highly_expressed else {}
        return high | ({"max_de_pvalue": SIGNIFICANCE} if self.differentially_expressed else {})

    def within_limits(self, rows: pd.DataFrame) -> Mask:
        if not self.query:
            return np.ones(len(rows), dtype=bool)
        tests = rows.filter(["padj", "fdr", "score"])
        return tests.eval(query_for(self, has_fdr="fdr" in tests)).to_numpy(dtype=bool)


def query_for(kept: Filter, *, has_fdr: bool) -> str:
    """Return a filter's query for a table with or without the column ``fdr``."""
    if has_fdr or kept.max_fdr is None:
        return kept.query
    lowest = min(limit for limit in (kept.max_padj, kept.max_fdr) if limit is not None)
    return replace(kept, max_padj=lowest, max_fdr=None).query
