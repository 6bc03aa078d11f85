"""Tell single cells from bulk samples."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_BARCODE = re.compile(r"[ACGT]{12,}")
_ROWS_READ = 300
# The least rows, share of zeros, and share of ones among the other counts. Fewer rows need
# stronger signs, as small tables of microbes or of shallow panels are sparse too.
_SIGNS = ((300, 0.15, 0.12), (101, 0.5, 0.4))
_DEEPEST_CELL = 30_000
# Bulk samples share a core of genes that none of them lacks.
_LARGEST_CORE = 0.05


def sign_of_cells(values: NDArray[np.float64], names: Sequence[str]) -> str | None:
    """Say what marks the rows as single cells, whether they are counts, logged or scaled."""
    some = values[np.argsort(names)[:: len(values) // _ROWS_READ + 1]]
    some = some[:, np.isfinite(some).all(axis=0)]
    some = some[:, np.ptp(some, axis=0) > 0]
    if not some.size:
        return None
    # Scaling moves each gene's zeros to a lowest value of its own.
    lowest = some == some.min(axis=0)
    scaled = bool(some.min() < 0)
    absent = lowest & (lowest.sum(axis=0) > 1) if scaled else some == 0
    zeros = absent.mean()
    counts = None if scaled else _as_counts(some)
    if counts is not None and np.median(counts.sum(axis=1)) > _DEEPEST_CELL:
        return None
    barcodes = sum(_BARCODE.search(name) is not None for name in names)
    if barcodes > len(names) / 2 and (zeros > 0.1 or len(names) > 100):
        return "their names are cell barcodes"
    for n_rows, least_zeros, least_ones in _SIGNS:
        if len(values) < n_rows or zeros < least_zeros:
            continue
        if counts is not None:
            sparse = np.sum(counts == 1) >= least_ones * np.count_nonzero(counts)
        else:
            coreless = np.mean(absent.mean(axis=0) < 0.01) < _LARGEST_CORE
            sparse = coreless and (scaled or len(values) >= _SIGNS[0][0])
        if sparse:
            return f"a gene is undetected in {zeros:.0%} of them on average"
    return None


def _as_counts(values: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """Undo a logarithm and a normalisation by depth: a row's lowest value is then one count."""
    if (values == np.rint(values)).all():
        return values if values.max() > 2 else None  # Mutations and genotypes are no counts.
    logs = [values * np.log(base) for base in (np.e, 2, 10)] if values.max() < 32 else []
    for linear in (values, *map(np.expm1, logs)):
        counts = linear / np.where(linear > 0, linear, np.inf).min(axis=1, keepdims=True)
        small = counts[(counts > 1.01) & (counts < 5)]
        if small.size and np.mean(np.abs(small - np.rint(small)) < 0.05) > 0.9:
            return np.rint(counts)
    return None
