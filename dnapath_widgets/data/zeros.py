"""Tell zeros that were measured from zeros that stand for "not detected"."""

import numpy as np
from numpy.typing import NDArray

from .quantiles import sample_quantiles, some_genes

# Counting leads down to zero through small numbers. An instrument's intensities stop far above it.
_SMALL, _FAR_FROM_ZERO, _BEYOND_COUNTS = 10, 30, 10_000
# Genes that are silent in a group are all zero in the same samples.
_SCATTERED_PATTERNS = 4


def zeros_are_missing(array: NDArray[np.float64], *, logged: bool) -> bool:
    """Tell whether there are zeros, and they lie far below all that their genes otherwise show."""
    if not (zeros := array == 0).any():
        return False
    linear = (lambda logs: np.exp2(logs) - 1) if logged else np.asarray
    some = linear(some_genes(array))
    detected = np.where(np.isfinite(some) & (some != 0), some, np.nan)
    if np.isnan(detected).all() or np.nanquantile(detected, 0.01) <= _SMALL:
        return False
    # TPM and CPM of few genes are all large, and still come from counting.
    if not logged and np.allclose(np.nansum(array, axis=1), 1e6, rtol=0.01):
        return False
    partly = zeros.any(axis=0) & (array > 0).any(axis=0)
    if not partly.any() or _are_scaled_reads(detected):
        return False
    zeros, genes = zeros[:, partly], array[:, partly]
    lowest = linear(np.median(np.where(genes > 0, genes, np.inf).min(axis=0)))
    if lowest <= _FAR_FROM_ZERO:
        return False
    patterns = {gene.tobytes() for gene in np.packbits(zeros, axis=0).T}
    return bool(lowest > _BEYOND_COUNTS or len(patterns) >= _SCATTERED_PATTERNS)


def _are_scaled_reads(detected: NDArray[np.float64]) -> bool:
    """Recognise counts in any unit: several genes have one read, and the next value is two."""
    least = sample_quantiles(detected, 0)
    ties = (detected == least).sum(axis=1)
    return bool(np.mean((ties > 1) & (ties == (detected < 1.9 * least).sum(axis=1))) > 0.5)
