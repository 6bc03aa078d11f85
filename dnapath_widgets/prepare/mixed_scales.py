"""Refuse a table whose samples are not all on one scale."""

from itertools import permutations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import counted, listed
from .quantiles import sample_quantiles, some_genes
from .scale import LARGEST_HIGH_LOG

_SHARES = np.linspace(0.05, 0.95, 19)
_BASES = {"log2": 1.0, "natural log": np.log(2), "log10": np.log10(2)}
# The fewer the genes, the more a sample's distribution is a matter of chance, and the greater
# the difference that is needed.
_FEW_GENES, _SOME_GENES, _MANY_GENES = 5, 20, 100


def require_one_scale(values: pd.DataFrame) -> None:
    """Raise if some samples' values are the logarithms of the others', or in another base."""
    array = some_genes(values.to_numpy())
    if not (np.floor(array) < array).any():
        return
    quantiles = sample_quantiles(array, _SHARES)
    linear = _far_larger(array, quantiles[:, -1])
    n_genes = array.shape[1]
    if not linear.any() and n_genes >= _SOME_GENES:
        linear = _exponential_in_shape(quantiles, n_genes >= _MANY_GENES)
    if linear.any():
        _refuse(values.index, linear, "linear", "logged")
    if n_genes >= _FEW_GENES:
        _require_one_base(values.index, quantiles, 1.3 if n_genes >= _SOME_GENES else 2)


def _refuse(samples: pd.Index, marked: NDArray[np.bool_], theirs: str, others: str) -> None:
    if marked.mean() > 0.5:
        marked, theirs, others = ~marked, others, theirs
    raise InputError(
        f"The samples are not on one scale: the values look {theirs} in "
        f"{listed(sorted(samples[marked]))}, and {others} in the "
        f"{counted(int((~marked).sum()), 'other')}. Bring all samples to the same scale, or leave "
        "those out."
    )


def _far_larger(array: NDArray[np.float64], tops: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Mark the samples too large for logarithms, if a wide gap parts them from logged ones."""
    none = np.zeros(len(tops), dtype=bool)
    ordered = np.sort(tops[tops > 0])
    gaps = ordered[1:] / ordered[:-1]
    gaps[(ordered[:-1] > LARGEST_HIGH_LOG) | (ordered[1:] <= LARGEST_HIGH_LOG)] = 0
    if not (gaps > 2).any():
        return none
    large = tops > LARGEST_HIGH_LOG
    if np.median(tops[~large]) > 1.5 * np.log2(np.median(tops[large])):
        return none
    # A shallow library is small too, but has whole numbers, or the same long tail as the others.
    small = array[~large]
    small = small[np.isfinite(small) & (small != 0)]
    if np.mean(small == np.rint(small)) > 0.5:
        return none
    if np.mean(small < 0) > 0.2 and np.mean(array[large] < 0) < 0.01:
        return large
    middle, top = sample_quantiles(np.where(array > 0, array, np.nan), [0.5, 0.95]).T
    tails = np.log(top / middle)
    return large if np.nanmedian(tails[~large]) < 0.6 * np.median(tails[large]) else none


def _exponential_in_shape(quantiles: NDArray[np.float64], many_genes: bool) -> NDArray[np.bool_]:
    """Mark the samples whose quantiles fit the others' far better once they are logged."""
    typical = quantiles[[np.argsort(quantiles[:, -1])[len(quantiles) // 2]]]
    if (logged := _fit_when_logged(typical, quantiles, many_genes)).any():
        return ~logged
    return _fit_when_logged(quantiles, typical, many_genes)


def _fit_when_logged(
    linear: NDArray[np.float64], logged: NDArray[np.float64], many_genes: bool
) -> NDArray[np.bool_]:
    fits = np.zeros(max(len(linear), len(logged)), dtype=bool)
    with np.errstate(divide="ignore", invalid="ignore"):
        distance, misfit = np.abs(linear - logged).mean(axis=1), _misfit(linear, logged)
        for logs in (np.log2(linear), np.log2(1 + linear)):
            nearest = np.min([np.abs(k * logs - logged).mean(axis=1) for k in _BASES.values()], 0)
            fits |= (nearest < distance / 3) & (_misfit(logs, logged) < misfit / 5)
    # Log ratios are hardly smaller than ratios, but half of them are negative.
    apart = (linear[:, -1] > 3 * logged[:, -1]) | (many_genes & (logged[:, 1] < 0))
    return fits & apart & (misfit > 0.02) & (linear[:, 0] >= 0)


def _misfit(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return one less the correlation of each pair of rows."""
    first, second = (rows - rows.mean(axis=1, keepdims=True) for rows in (first, second))
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return 1 - (first * second).sum(axis=1) / lengths


def _require_one_base(
    samples: pd.Index, quantiles: NDArray[np.float64], least_factor: float
) -> None:
    """Another base multiplies a sample's level and its width alike, and by a known factor."""
    levels, widths = quantiles[:, 9:].mean(axis=1), quantiles[:, -1] - quantiles[:, 0]
    # Centred values have no level, and their width alone may differ for many reasons.
    if len(samples) < 2 or quantiles.max() > LARGEST_HIGH_LOG or (levels <= widths / 2).any():
        return
    if (widths <= 0).any() or quantiles[:, -1].max() <= 1:
        return
    ordered = np.sort(np.log(levels))
    cut = np.diff(ordered).argmax()
    high = np.log(levels) > ordered[cut]
    gap = ordered[cut + 1] - ordered[cut]
    if gap < max(
        np.log(least_factor), 5 * np.log(levels[high if high.mean() > 0.5 else ~high]).std()
    ):
        return
    level, width = (np.median(size[high]) / np.median(size[~high]) for size in (levels, widths))
    for (upper, one), (lower, other) in permutations(_BASES.items(), 2):
        if abs(level * other / one - 1) < 0.1 and abs(width * other / one - 1) < 0.2:
            _refuse(samples, high, f"like {upper}", f"like {lower}")
