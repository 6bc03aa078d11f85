"""Tell whether values are counts, linear intensities or logarithms, or ask."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..genesets.identifiers import kind_of, usual_kind
from ..io.headings import announces
from ..io.orientation import gene_share
from ..wording import listed
from .gaps import zeros_are_missing
from .quantiles import sample_quantiles, some_genes

MIN_COUNT = 10

# Few instruments span 2**32, so values beyond 32 are not logarithms, apart from rare outliers.
_LARGEST_LOG = 32
_OUTLIER_SHARE = 0.002
# qPCR cycles and mass spectrometers' log2 intensities do pass 32, but most of them are high too.
LARGEST_HIGH_LOG, _USUAL_HIGH_LOG = 45, 15
# TPM and CPM add up to a million in each sample, and FPKM to about that.
_LARGEST_NORMALISED_TOTAL = 3e6
# No library gives its typical gene so many reads.
_LARGEST_USUAL_COUNT = 1e5
_MOST_STRAY_COLUMNS = 50
_CODES = ("ensembl", "foreign_ensembl", "entrez", "probe", "accession")
# A well-expressed gene's logarithms vary by about a tenth of their mean, and evenly to both sides.
_LINEAR_VARIATION = 0.25
_LINEAR_SKEWNESS = 0.5
_TINY_SHARE, _LOW_SHARE = 0.008, 0.05

_ASK = "Say which they are, with scale='log' or scale='linear'"


def detect_scale(values: pd.DataFrame) -> str:
    """Answer ``"counts"``, ``"linear"`` or ``"log"`` for samples by genes, with NaN for gaps."""
    if _proportions_total(values.to_numpy()):
        return "linear"
    strays, suspects = _large_columns(values)
    if strays:
        values = values.drop(columns=strays)
    array = values.to_numpy()
    scale = _scale_by_range(array)
    if scale == "counts" and _are_intensities(array):
        return "linear"
    if scale == "log" and _are_small_linear(array):
        return "linear"
    if scale == "log" and _spread_like_linear(array):
        raise InputError(
            "The values are as small as logarithms, but most genes trail off towards high values, "
            f"as they do on a linear scale. {_ASK}."
        )
    if scale == "linear" and suspects:
        others = values.drop(columns=suspects).to_numpy()
        if not (_are_small_linear(others) or _spread_like_linear(others)):
            raise InputError(
                f"The values look like logarithms, except for those of {listed(suspects)}. "
                f"{_ASK}, or remove columns that are no genes."
            )
    return scale


def pseudocount(array: NDArray[np.float64]) -> float:
    """Choose what to add to non-negative values before logging them.

    That is 1 for TPM, arrays and the like. It would flatten values in a smaller unit, which get
    what their zeros need, in proportion to that unit.
    """
    some = some_genes(array)
    positive = np.where(some > 0, some, np.nan)
    if np.isnan(positive).all():
        return 1.0
    total = _proportions_total(array)
    large = not total and np.mean(array > _LARGEST_LOG) > _OUTLIER_SHARE
    above_one = not total and np.nanmedian(positive) >= 1
    if not (array == 0).any():
        return float(large and above_one)
    if large or above_one:
        return 1.0
    smallest = np.nanmedian(sample_quantiles(positive, 0))
    return float(max(smallest, total / 1e6))


def _proportions_total(array: NDArray[np.float64]) -> int:
    """Return 1 or 100 if every sample adds up to that, and otherwise 0."""
    for total in (1, 100):
        if all(abs(np.nansum(sample) / total - 1) < 0.005 for sample in array):
            return total if np.nanmin(array) >= 0 else 0
    return 0


def _large_columns(values: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Find the few columns too large for logarithms that are no genes, and those that may be none.

    A column such as age would otherwise get a panel logged twice.
    """
    is_large = (values.to_numpy() > _LARGEST_LOG).any(axis=0)
    if not 0 < is_large.sum() <= min(_MOST_STRAY_COLUMNS, len(is_large) - 1):
        return [], []
    others = values.columns[~is_large].astype(str).tolist()
    kind, among_genes = usual_kind(others), gene_share(others) > 0.5
    strays, suspects = [], []
    for name in values.columns[is_large]:
        if gene_share([str(name)]) or (kind in _CODES and kind_of(str(name)) == kind):
            continue
        if announces(name, "about samples") or among_genes or kind in _CODES:
            strays.append(name)
        else:
            suspects.append(name)
    return strays, suspects if len(suspects) <= len(others) / 3 else []


def _scale_by_range(array: NDArray[np.float64]) -> str:
    lowest, highest = np.nanmin(array), np.nanmax(array)
    if lowest >= 0 and highest > MIN_COUNT and _all_whole(array):
        return "counts"
    if highest <= _LARGEST_LOG:
        return "log"
    if highest <= LARGEST_HIGH_LOG and np.nanmedian(array) > _USUAL_HIGH_LOG:
        return "log"
    high, low = int((array > _LARGEST_LOG).sum()), int((array < -_LARGEST_LOG).sum())
    # Centred values reach as far down as up; background-subtracted intensities do not.
    if high <= max(_OUTLIER_SHARE * array.size, 2 * low):
        return "log"
    return "counts" if lowest >= 0 and _are_estimated_counts(array) else "linear"


def _all_whole(array: NDArray[np.float64]) -> bool:
    lines = array.T if array.flags.f_contiguous else array
    return not any((np.floor(block) < block).any() for block in np.array_split(lines, 200))


def _are_estimated_counts(array: NDArray[np.float64]) -> bool:
    """Recognise RSEM's and tximport's counts, which shared reads make fractional."""
    detected = array[array >= 1]
    if np.mean(np.abs(detected - np.rint(detected)) < 0.005) > 0.25:
        return True
    has_zeros = np.mean(array == 0) > 0.01
    return bool(has_zeros and np.median(np.nansum(array, axis=1)) > _LARGEST_NORMALISED_TOTAL)


def _are_intensities(array: NDArray[np.float64]) -> bool:
    """Tell a mass spectrometer's whole numbers from counts."""
    huge = np.nanmedian(some_genes(array, 200)) > _LARGEST_USUAL_COUNT
    return bool(huge and not (array == 0).any()) or zeros_are_missing(array, logged=False)


def _are_small_linear(array: NDArray[np.float64]) -> bool:
    """Recognise linear values in a small unit, such as 2^-ΔCt, by a spread that logging evens."""
    some = some_genes(array, 500)
    if np.nanmin(some) < 0 or len(some) < 3:
        return False
    if np.nanmax(some) <= 1:
        # Methylation and other shares reach across the range from 0 to 1, and are seldom tiny.
        middle, lowest = np.nanmedian(some), np.nanmean(some, axis=0).min()
        if np.mean(some > 0.5) > 0.02 or (middle > _LOW_SHARE and lowest > _TINY_SHARE):
            return False
        if 0 < middle < _TINY_SHARE:
            return True
    genes = some[:, ~(some == 0).any(axis=0) & (np.nanmax(some, axis=0) > np.nanmin(some, axis=0))]
    if genes.shape[1] < 3:
        return False
    logs = np.log(genes)
    skewness, log_skewness = np.mean(_skewness(genes)), np.mean(_skewness(logs))
    chance = np.sqrt(6 / genes.size)
    # Logging makes a linear gene symmetric, and turns a share's tail to the left.
    low = np.nanmedian(genes) < _LOW_SHARE
    if low and skewness > 3 * chance and skewness + 2 * log_skewness > chance:
        return True
    # A linear gene's spread is in proportion to its mean; a logged gene's is not.
    uneven, log_uneven = (np.log(np.nanstd(scaled, axis=0)).std() for scaled in (genes, logs))
    span = np.nanmean(logs, axis=0).std()
    return bool(span > 0.6 and log_uneven < 0.6 * uneven and skewness > -log_skewness - 2 * chance)


def _skewness(genes: NDArray[np.float64]) -> NDArray[np.float64]:
    spreads = np.nanstd(genes, axis=0)
    deviations = (genes - np.nanmean(genes, axis=0)) / np.where(spreads, spreads, 1)
    return np.nanmean(deviations**2 * deviations, axis=0)


def _spread_like_linear(array: NDArray[np.float64]) -> bool:
    """Tell whether the higher half of the genes vary widely, with long tails to the right."""
    # Values below zero are centred or logged, and those up to 1 are shares, such as methylation.
    if np.nanmin(array) < 0 or np.nanmax(array) <= 1:
        return False
    means = np.nanmean(array, axis=0)
    higher = np.argsort(means)[len(means) // 2 :]
    higher = higher[:: len(higher) // 500 + 1]
    genes, means = array[:, higher], means[higher]
    spreads = np.nanstd(genes, axis=0)
    # Many zeros make a tail on any scale.
    if np.mean(genes == 0) > 0.1 or not np.median(spreads - _LINEAR_VARIATION * means) > 0:
        return False
    chance = 3 * np.sqrt(6 / genes.size)
    return bool(np.median(_skewness(genes)) > max(_LINEAR_SKEWNESS, chance))
