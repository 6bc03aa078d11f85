"""From values as they were measured to finite values on a log scale."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import counted, listed
from .scale import MIN_COUNT, detect_scale

SCALES = ("auto", "counts", "linear", "log")


def prepare_values(
    values: pd.DataFrame,
    *,
    scale: str = "auto",
    impute: bool = False,
    centre_samples: bool = False,
    groups: pd.Series | None = None,
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Make values complete and logarithmic, with one column for each gene.

    Parameters
    ----------
    values
        Samples by genes, NaN where missing. It is not changed.
    scale
        ``"counts"``, ``"linear"``, ``"log"`` (used as they are), or ``"auto"`` to tell them apart.
    impute
        Fill a gene's gaps with its median, where at least half its values are there, instead of
        leaving the gene out.

    Returns
    -------
    values, notes
        The samples and genes that remain, and a sentence for each thing that was done.
    """
    if scale not in SCALES:
        raise InputError(f"scale must be one of {listed(SCALES)}, not {scale!r}.")
    notes: list[str] = []
    complete = bool(np.isfinite(values.to_numpy()).all())
    if not complete:
        values = _drop_gaps(values, impute, notes)
    detected = scale == "auto"
    if detected:
        scale = detect_scale(values)
    if not values.columns.is_unique:
        values = _collapse_repeats(values, scale, notes)

    verb = "look like" if detected else "were given as"
    if scale == "counts":
        notes.append(
            f"The values {verb} counts: they were normalised for library size (median of "
            "ratios) and transformed to log2(1 + x)."
        )
        values = _log_normalised(values, notes)
    elif scale == "linear":
        notes.append(f"The values {verb} linear intensities: they were transformed to log2(1 + x).")
        if negative := int((values.to_numpy() < 0).sum()):
            notes.append(f"{counted(negative, 'negative value')} counted as background, or zero.")
        values = _log2_1p(np.maximum(values.to_numpy(), 0.0), values.index, values.columns)
    elif detected:
        notes.append("The values look like they are on a log scale, and were used as they are.")

    if impute and not complete:
        values = _fill_gaps(values, notes)
    return values, tuple(notes)


def _log2_1p(array: NDArray[np.float64], samples: pd.Index, genes: pd.Index) -> pd.DataFrame:
    """Transform an array in place, and label it."""
    array += 1
    return pd.DataFrame(np.log2(array, out=array), samples, genes, copy=False)


def _drop_gaps(values: pd.DataFrame, impute: bool, notes: list[str]) -> pd.DataFrame:
    missing = ~np.isfinite(values.to_numpy())
    measured = ~missing.all(axis=0)
    if not measured.any():
        raise InputError("All the values of the compared samples are missing.")
    if infinite := int(np.isinf(values.to_numpy()).sum()):
        notes.append(f"{counted(infinite, 'infinite value')} counted as missing.")
        values = values.mask(missing)

    sparse = missing[:, measured].mean(axis=1) > 0.5
    if sparse.all():
        raise InputError(
            "Every sample lacks most of its values. Keep only the genes that were measured in "
            "most samples."
        )
    _note_left_out(notes, values.index[sparse], "sample", "with most values missing")
    gappy = missing[~sparse].mean(axis=0) > (0.5 if impute else 0)
    if gappy.all():
        remedy = "Leave out the least complete samples" if impute else "Use impute=True"
        raise InputError(f"Every gene has missing values, so none is left. {remedy}.")
    reason = "with most values missing" if impute else "with gaps, which impute=True would fill"
    lost = values.columns[gappy].difference(values.columns[~gappy])
    _note_left_out(notes, lost, "gene", reason)
    return values.loc[~sparse, ~gappy]


def _fill_gaps(values: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    array = values.to_numpy(copy=True)
    missing = np.isnan(array)
    gappy = missing.any(axis=0)
    if gappy.any():
        medians = np.nanmedian(array[:, gappy], axis=0)
        array[:, gappy] = np.where(missing[:, gappy], medians, array[:, gappy])
        notes.append(
            f"Filled {counted(int(missing.sum()), 'missing value')} with the gene's median, in "
            f"{counted(int(gappy.sum()), 'gene')}: {listed(sorted(values.columns[gappy]))}."
        )
    return pd.DataFrame(array, values.index, values.columns, copy=False)


def _collapse_repeats(values: pd.DataFrame, scale: str, notes: list[str]) -> pd.DataFrame:
    repeated = values.columns.duplicated(keep=False)
    rows = values.loc[:, repeated].T
    if scale == "counts":
        rule = "adding up the counts"
        collapsed = rows.groupby(level=0).sum().mask(rows.isna().groupby(level=0).any())
    else:
        rule = "keeping the row with the highest mean"
        means = rows.mean(axis=1)
        # Ties are averaged, so that the order of the rows does not choose among them.
        highest = np.isclose(means, means.groupby(level=0).transform("max"), rtol=1e-12, atol=1e-12)
        collapsed = rows[highest].groupby(level=0).mean()
    notes.append(
        f"Collapsed {counted(len(collapsed), 'repeated gene')} by {rule}: "
        f"{listed(collapsed.index)}."
    )
    return pd.concat([values.loc[:, ~repeated], collapsed.T], axis=1)


def _log_normalised(counts: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    array = counts.to_numpy()
    if np.nanmin(array) < 0:
        raise InputError("Counts cannot be negative. Use scale='linear' or scale='log'.")
    empty = ~(array > 0).any(axis=1)
    if empty.all():
        raise InputError("All the counts of the compared samples are zero.")
    _note_left_out(notes, counts.index[empty], "sample", "without any counts")
    array = array[~empty] if empty.any() else array
    sizes = _size_factors(array)[:, None]

    needed = min(len(array), max(3, math.ceil(len(array) / 10)))
    expressed = np.count_nonzero(array >= MIN_COUNT * sizes, axis=0) >= needed
    threshold = f"{MIN_COUNT} normalised counts in {counted(needed, 'sample')}"
    if not expressed.any():
        raise InputError(
            f"No gene reaches {threshold}. If these are not counts, use scale='linear' or "
            "scale='log'; if they are single cells, add up each donor's cells first."
        )
    _note_left_out(notes, counts.columns[~expressed], "gene", f"short of {threshold}")
    kept = array[:, expressed].astype(float, copy=False)
    kept /= sizes
    return _log2_1p(kept, counts.index[~empty], counts.columns[expressed])


def _size_factors(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Estimate library sizes as Anders and Huber (2010) do, or from totals if zeros abound."""
    everywhere = (counts > 0).all(axis=0)
    if everywhere.sum() >= min(50, counts.shape[1] / 2):
        logs = np.log(counts[:, everywhere], order="C")
        logs -= logs.mean(axis=0)
        logs.sort(axis=1)  # Several times faster than np.median's selection.
        middle = (logs.shape[1] - 1) / 2
        return np.exp(logs[:, [math.floor(middle), math.ceil(middle)]].mean(axis=1))
    logs = np.log(np.nansum(counts, axis=1))
    return np.exp(logs - logs.mean())


def _note_left_out(notes: list[str], names: pd.Index, noun: str, reason: str) -> None:
    if len(names):
        notes.append(f"Left out {counted(len(names), noun)} {reason}: {listed(sorted(names))}.")
