"""What counts as a finding, for every view and export."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.design import Integers
from ..methods.dnapath import scores_random_sets
from ..results.blocks import rewired
from ..results.contents import SIGNIFICANCE
from ..results.result import Result

NO_MARK, REWIRED, STANDS_OUT = range(3)
# The least mark that makes a column's cell bold.
BOLD_FROM = {"padj": REWIRED, "fdr": REWIRED, "specific_padj": STANDS_OUT}


def marks(rows: Any) -> Integers:
    """Give each row `NO_MARK`, `REWIRED` or, if it is also ahead of its peers, `STANDS_OUT`."""
    if "fdr" not in rows and "padj" not in rows:
        return np.full(len(rows), NO_MARK)
    ahead: NDArray[np.bool_] = np.asarray(rows.get("specific_padj", 1) <= SIGNIFICANCE)
    return np.select([ahead, rewired(rows)], [STANDS_OUT, REWIRED], NO_MARK)


def is_run_wide(result: Result) -> bool:
    """Whether genes and edges are corrected over the whole run. In format 1, they are not."""
    return "n_rewired_genes" in result.blocks.pathways


def threshold(result: Result) -> str:
    """Say what a marked gene or edge has."""
    if is_run_wide(result):
        return f"a false discovery rate of {SIGNIFICANCE} or less over the whole run"
    return f"an adjusted p-value of {SIGNIFICANCE} or less within the pathway"


def caveats(result: Result) -> list[str]:
    """Warn of marks that are not corrected over the whole run."""
    if is_run_wide(result) or not {"gene", "edge"} & set(result.legend.levels):
        return []
    return [
        f"This result is from an earlier version, so genes and edges are marked if they have "
        f"{threshold(result)}. Among many pathways, some are marked by chance. Run it again to "
        "correct for that."
    ]


def has_random_sets(result: Result) -> bool:
    return "specific_padj" in result.blocks.pathways


def has_like_random_sets(result: Result) -> bool:
    """Whether random sets were scored as the pathways were, with no measure standing in."""
    return scores_random_sets(result.parameters) and has_random_sets(result)
