"""Quick summaries of each sample of a large table."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def some_genes(array: NDArray[np.float64], limit: int = 1000) -> NDArray[np.float64]:
    """Take up to `limit` columns, evenly from the lowest to the highest, whatever their order."""
    if array.shape[1] <= limit:
        return array
    totals = array.sum(axis=0)
    if np.isnan(totals).any():
        totals = np.nansum(array, axis=0)
    step = -(-array.shape[1] // limit)
    return array[:, np.argsort(totals)[step // 2 :: step]]


def sample_quantiles(array: NDArray[np.float64], shares: ArrayLike) -> NDArray[np.float64]:
    """Return samples by `shares`, ignoring NaN, several times faster than ``np.nanquantile``."""
    ordered = np.array(array, order="C")
    ordered.sort(axis=1)
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0)
    places = last[:, None] * np.atleast_1d(shares)
    below, above = (
        np.take_along_axis(ordered, side(places).astype(int), axis=1)
        for side in (np.floor, np.ceil)
    )
    return below + (above - below) * (places % 1)
