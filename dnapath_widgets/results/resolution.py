"""How small a permutation test's p-values can get, and what can pass with them."""

from math import ceil, inf

import numpy as np

from ..core.design import Design
from ..core.resampling import Permutations
from ..wording import counted
from .contents import SIGNIFICANCE, StoredResult


def smallest_pvalue(n_splits: float, max_permutations: int | None) -> float:
    """Return the smallest p-value that a pathway can reach, however long it is permuted."""
    return 1 / min(n_splits, (max_permutations or inf) + 1)


def ranking_note(smallest: float, n_pathways: int, fdr: float = SIGNIFICANCE) -> str:
    """Say that no pathway can be significant on its own, or return an empty string if one can.

    Benjamini-Hochberg passes k of n pathways only if k p-values are at most k fdr / n.

    Examples
    --------
    >>> ranking_note(1 / 35, 659)[:75]
    'With p-values of 0.029 at best, this design can only rank pathways, unless '
    >>> ranking_note(1 / 35, 1)
    ''
    """
    needed = ceil(n_pathways * smallest / fdr - 1e-9) if fdr > 0 else 0
    if needed <= 1:
        return ""
    start = f"With p-values of {smallest:.2g} at best, this design can only rank pathways"
    rate = f"a false discovery rate of {100 * fdr:g}%"
    if needed > n_pathways:
        return f"{start}: none can pass {rate}."
    return f"{start}, unless {needed:,} of {counted(n_pathways, 'pathway')} pass {rate} together."


def ranking_note_of(contents: StoredResult, fdr: float = SIGNIFICANCE) -> str:
    """Return the `ranking_note` of a finished run."""
    if contents.pathways.empty:
        return ""
    smallest = smallest_pvalue(_n_splits(contents), contents.parameters["max_permutations"])
    return ranking_note(smallest, contents.n_tested, fdr)


def shared_permutations(contents: StoredResult) -> int:
    """Count the permutations that all pathways, genes and edges had."""
    asked = contents.parameters["n_permutations"]
    return int(contents.pathways["n_permutations"].to_numpy().min(initial=asked))


def _n_splits(contents: StoredResult) -> float:
    """Count the design's splits. Unless all were taken, strata are ignored: they are not stored."""
    samples, taken = contents.samples, shared_permutations(contents)
    if taken < contents.parameters["n_permutations"]:
        return taken + 1
    if "covariate" in samples or "probability1" in samples:
        return inf
    labels, paired = samples["group"].factorize()[0], bool(contents.parameters.get("paired_by"))
    subjects = samples.groupby("group").cumcount().to_numpy() if paired else np.zeros_like(labels)
    return Permutations(Design.from_labels(labels, subjects, paired=paired), 1, 0).n_splits
