"""Leave out, or fill in, what is missing."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import counted, listed
from .quantiles import sample_quantiles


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
