"""From values as they were measured to finite values on a log scale."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import counted, listed
from .gaps import drop_gaps, fill_gaps, note_left_out, zeros_are_missing
from .mixed_scales import require_one_scale
from .offsets import centred, differ_in_depth, require_even_offsets, size_factors
from .scale import LARGEST_HIGH_LOG, MIN_COUNT, detect_scale, pseudocount

SCALES = ("auto", "counts", "linear", "log")
_NOT_DETECTED = "far below all other values counted as missing: not detected, rather than measured."
_IF_NOT_COUNTS = (
    "If these are not counts, use scale='linear' or scale='log'; if they are single cells, add "
    "up each donor's cells first."
)


def prepare_values(
    values: pd.DataFrame,
    *,
    scale: str = "auto",
    impute: bool = False,
    centre_samples: bool = False,
    groups: pd.Series | None = None,
    covariates: pd.DataFrame | None = None,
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
    centre_samples
        Take out each sample's overall level.
    groups
        Each sample's group. Gaps are then filled with regard to the groups, and ``"auto"`` asks
        about samples that are offset in one group.
    covariates
        What will be regressed out. Offsets that they explain are not asked about.

    Returns
    -------
    values, notes
        The samples and genes that remain, and a sentence for each thing that was done.
    """
    if scale not in SCALES:
        raise InputError(f"scale must be one of {listed(SCALES)}, not {scale!r}.")
    notes: list[str] = []
    detected = scale == "auto"
    array = values.to_numpy()
    undetected = scale in ("auto", "linear") and zeros_are_missing(
        array, logged=detected and not (array > LARGEST_HIGH_LOG).any()
    )
    if undetected:
        values = values.mask(array == 0)
        notes.append(f"{counted(int((array == 0).sum()), 'zero')} {_NOT_DETECTED}")
    complete = bool(np.isfinite(values.to_numpy()).all())
    if not complete:
        values = drop_gaps(values, impute, groups, notes)
    if scale != "log":
        require_one_scale(values)
    if detected:
        scale = detect_scale(values)
        scale = "linear" if undetected and scale == "counts" else scale
    if not values.columns.is_unique:
        values = _collapse_repeats(values, scale, notes)

    groups = None if groups is None else groups[values.index]
    verb = "look like" if detected else "were given as"
    if scale == "counts":
        notes.append(
            f"The values {verb} counts: they were normalised for library size (median of "
            "ratios) and transformed to log2(1 + x)."
        )
        values = _log_counts(values, notes)
    elif scale == "linear":
        linear = np.maximum(values.to_numpy(), 0.0)
        normalise = centre_samples or (detected and differ_in_depth(linear, groups))
        values = _log_linear(values, linear, normalise, f"The values {verb}", notes)
    else:
        if detected:
            notes.append("The values look like they are on a log scale, and were used as they are.")
        if centre_samples:
            values = _labelled(centred(values.to_numpy()), values.index, values.columns)
            notes.append("Each sample was centred on its median deviation from the genes' means.")
    if detected and scale != "counts" and not centre_samples and groups is not None:
        covariates = None if covariates is None else covariates.loc[values.index]
        require_even_offsets(values.to_numpy(), groups, covariates)

    if impute and not complete:
        values = fill_gaps(values, groups, notes)
    return values, tuple(notes)


def genes_left_out(notes: Sequence[str]) -> tuple[int, str]:
    """Read from the notes of `prepare_values` how many genes it left out, and why."""
    losses = [m for note in notes if (m := re.match(r"Left out ([\d,]+) genes? ([^:]+):", note))]
    if not losses:
        return 0, ""
    sentences = [note for note in notes if note.endswith(_NOT_DETECTED)]
    sentences += [f"{loss[0][:-1]}." for loss in losses]
    if any("counts" in loss[2] for loss in losses):
        sentences.append(_IF_NOT_COUNTS)
    return sum(int(loss[1].replace(",", "")) for loss in losses), " ".join(sentences)


def _labelled(array: NDArray[np.float64], samples: pd.Index, genes: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(array, samples, genes, copy=False)


def _log2(array: NDArray[np.float64], added: float) -> NDArray[np.float64]:
    """Transform an array in place."""
    array += added
    return np.log2(array, out=array)


def _collapse_repeats(values: pd.DataFrame, scale: str, notes: list[str]) -> pd.DataFrame:
    repeated = values.columns.duplicated(keep=False)
    rows = values.loc[:, repeated].T
    if scale == "counts":
        rule = "adding up the counts"
        collapsed = rows.groupby(level=0).sum().mask(rows.isna().groupby(level=0).any())
    else:
        rule = "keeping the row with the highest mean"
        # A row of zeros would otherwise beat a gene's negative log ratios.
        varies = rows.max(axis=1) > rows.min(axis=1)
        rows = rows[(varies == varies.groupby(level=0).transform("any")).to_numpy()]
        means = rows.mean(axis=1)
        # Ties are averaged, so that the order of the rows does not choose among them.
        highest = np.isclose(means, means.groupby(level=0).transform("max"), rtol=1e-12, atol=1e-12)
        collapsed = rows[highest].groupby(level=0).mean()
    notes.append(
        f"Collapsed {counted(len(collapsed), 'repeated gene')} by {rule}: "
        f"{listed(collapsed.index)}."
    )
    return pd.concat([values.loc[:, ~repeated], collapsed.T], axis=1)


def _log_linear(
    values: pd.DataFrame,
    linear: NDArray[np.float64],
    normalise: bool,
    opening: str,
    notes: list[str],
) -> pd.DataFrame:
    added = pseudocount(linear)
    formula = f"log2({added:.2g} + x)" if added else "log2(x)"
    notes.append(f"{opening} linear intensities: they were transformed to {formula}.")
    if negative := int((values.to_numpy() < 0).sum()):
        notes.append(f"{counted(negative, 'negative value')} counted as background, or zero.")
    if normalise:
        filled = (linear > 0).any(axis=1)
        linear[filled] /= size_factors(linear[filled])[:, None]
        notes.append("Each sample was first normalised for its overall level (median of ratios).")
    return _labelled(_log2(linear, added), values.index, values.columns)


def _log_counts(counts: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    array = counts.to_numpy()
    if np.nanmin(array) < 0:
        raise InputError("Counts cannot be negative. Use scale='linear' or scale='log'.")
    empty = ~(array > 0).any(axis=1)
    if empty.all():
        raise InputError("All the counts of the compared samples are zero.")
    note_left_out(notes, counts.index[empty], "sample", "without any counts")
    array = array[~empty] if empty.any() else array
    sizes = size_factors(array)[:, None]

    needed = min(len(array), max(3, math.ceil(len(array) / 10)))
    expressed = np.count_nonzero(array >= MIN_COUNT * sizes, axis=0) >= needed
    threshold = f"{MIN_COUNT} normalised counts in {counted(needed, 'sample')}"
    if not expressed.any():
        raise InputError(f"No gene reaches {threshold}. {_IF_NOT_COUNTS}")
    note_left_out(notes, counts.columns[~expressed], "gene", f"short of {threshold}")
    kept = array[:, expressed].astype(float, copy=False)
    kept /= sizes
    return _labelled(_log2(kept, 1), counts.index[~empty], counts.columns[expressed])
