"""Find what is missing, zeros for "not detected" included, and leave it out or fill it in."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import counted, listed
from .quantiles import sample_quantiles, some_genes

# Counting leads down to zero through small numbers. An instrument's intensities stop far above it.
_SMALL, _FAR_FROM_ZERO, _BEYOND_COUNTS = 10, 30, 10_000
# Genes that are silent in a group are all zero in the same samples.
_SCATTERED_PATTERNS = 4


def drop_gaps(
    values: pd.DataFrame, impute: bool, groups: pd.Series | None, notes: list[str]
) -> pd.DataFrame:
    """Leave out the samples that lack most genes, and then the genes that cannot be completed."""
    missing = ~np.isfinite(values.to_numpy())
    if missing.all():
        raise InputError("All the values of the compared samples are missing.")
    if infinite := int(np.isinf(values.to_numpy()).sum()):
        notes.append(f"{counted(infinite, 'infinite value')} counted as missing.")
        values = values.mask(missing)

    # Proteomics lists many proteins that few samples have, which is no fault of a sample.
    usual = missing.mean(axis=0) <= 0.5
    if not usual.any():
        raise InputError(
            "Every gene is missing in most samples. Leave out the least complete samples."
        )
    sparse = missing[:, usual].mean(axis=1) > 0.5
    note_left_out(notes, values.index[sparse], "sample", "with most values missing")
    missing = missing[~sparse]
    if impute:
        shares = [missing[rows].mean(axis=0) for rows in _rows(values.index[~sparse], groups)]
        gappy = np.max(shares, axis=0) > 0.5
    else:
        gappy = missing.any(axis=0)
    if gappy.all():
        remedy = "Leave out the least complete samples" if impute else "Use impute=True"
        problem = f"Every gene has missing values, so none is left. {remedy}."
        raise InputError(" ".join([*notes, problem]))
    reason = "with gaps, which impute=True would fill"
    if impute:
        reason = "with most values missing" + " in a group" * (groups is not None)
    lost = values.columns[gappy].difference(values.columns[~gappy])
    note_left_out(notes, lost, "gene", reason)
    return values.loc[~sparse, ~gappy]


def fill_gaps(values: pd.DataFrame, groups: pd.Series | None, notes: list[str]) -> pd.DataFrame:
    """Fill gaps with the gene's median, or with its group's where the groups clearly differ.

    The median of all samples would be an outlier in a shifted group, and genes with gaps in the
    same samples would correlate there. The groups' own medians would, in other genes, make a
    chance difference significant.
    """
    array = values.to_numpy(copy=True)
    missing = np.isnan(array)
    gappy = missing.any(axis=0)
    if gappy.any():
        genes, by_group = array[:, gappy], _rows(values.index, groups)
        medians, shifted = _medians(genes), _differ([genes[rows] for rows in by_group])
        for rows in by_group:
            own = genes[rows]
            genes[rows] = np.where(np.isnan(own), np.where(shifted, _medians(own), medians), own)
        array[:, gappy] = genes
        by = " (by group, where the groups differ)" if shifted.any() else ""
        notes.append(
            f"Filled {counted(int(missing.sum()), 'missing value')} with the gene's median{by}, in "
            f"{counted(int(gappy.sum()), 'gene')}: {listed(sorted(values.columns[gappy]))}."
        )
    return pd.DataFrame(array, values.index, values.columns, copy=False)


def note_left_out(notes: list[str], names: pd.Index, noun: str, reason: str) -> None:
    if len(names):
        notes.append(f"Left out {counted(len(names), noun)} {reason}: {listed(sorted(names))}.")


def _medians(genes: NDArray[np.float64]) -> NDArray[np.float64]:
    return sample_quantiles(genes.T, 0.5)[:, 0]


def _differ(groups: list[NDArray[np.float64]]) -> NDArray[np.bool_]:
    """Mark the genes whose measured values differ between the groups, by an F test at 0.05."""
    from scipy.special import fdtrc

    sizes = np.array([(~np.isnan(group)).sum(axis=0) for group in groups])
    means = np.array([np.nanmean(group, axis=0) for group in groups])
    between = (sizes * (means - np.average(means, axis=0, weights=sizes)) ** 2).sum(axis=0)
    within = (sizes * np.array([np.nanvar(group, axis=0) for group in groups])).sum(axis=0)
    freedom = len(groups) - 1, sizes.sum(axis=0) - len(groups)
    with np.errstate(divide="ignore", invalid="ignore"):
        return fdtrc(*freedom, (between / freedom[0]) / (within / freedom[1])) <= 0.05


def _rows(samples: pd.Index, groups: pd.Series | None) -> list[np.ndarray]:
    codes = np.zeros(len(samples)) if groups is None else groups[samples].factorize()[0]
    return [np.flatnonzero(codes == code) for code in np.unique(codes)]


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
