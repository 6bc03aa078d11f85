"""Samples that are higher or lower as a whole, which makes all of their genes correlate."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from .quantiles import sample_quantiles, some_genes

# In a smaller panel, the genes may truly rise and fall together.
GENES_TO_NORMALISE, GENES_TO_ASK = 100, 2000
# In log2. Normalised arrays and FPKM stay below it.
_WIDE_SPREAD = 0.15
# The test passes its level once offsets add this much correlation in one group, times sqrt(n).
_HARMFUL_CORRELATION = 0.2
_CLEAR, _BEYOND_DOUBT = 0.005, 1e-5


@dataclass(frozen=True)
class Spread:
    """A group's variance of offsets, and its typical gene's variance without them."""

    group: str
    freedom: int
    variance: float
    gene_variance: float

    @property
    def correlation(self) -> float:
        """What the offsets add to the correlation of two genes."""
        return self.variance / (self.variance + self.gene_variance) if self.variance else 0.0


def sample_offsets(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each sample's median deviation from the genes' means."""
    return np.nan_to_num(sample_quantiles(_deviations(logs), 0.5)[:, 0])


def size_factors(linear: NDArray[np.float64]) -> NDArray[np.float64]:
    """Estimate library sizes as Anders and Huber (2010) do, or from totals if zeros abound."""
    everywhere = ~(linear <= 0).any(axis=0)
    if everywhere.sum() >= min(50, linear.shape[1] / 2):
        return np.exp(sample_offsets(np.log(linear[:, everywhere], order="C")))
    logs = np.log(np.nansum(linear, axis=1))
    return np.exp(logs - logs.mean())


def differ_in_depth(linear: NDArray[np.float64], groups: pd.Series | None) -> bool:
    """Tell whether the samples differ by an overall factor, as libraries do before normalising."""
    totals = np.nansum(linear, axis=1)
    if linear.shape[1] < GENES_TO_NORMALISE or len(linear) < 2 or not totals.all():
        return False
    some = some_genes(linear)
    everywhere = ~(some <= 0).any(axis=0)
    logs = np.log2(some[:, everywhere] if everywhere.sum() >= 20 else totals[:, None])
    (overall, together), (_, of_totals) = np.cov(sample_offsets(logs), np.log2(totals))
    # TPM and scaled arrays are normalised already: their totals do not follow their offsets.
    if together <= 0 or of_totals <= overall / 4:
        return False
    spreads = [] if groups is None else _spreads(logs, groups)
    widest = max([overall, *(spread.variance for spread in spreads)])
    return bool(widest > _WIDE_SPREAD**2 or _uneven(spreads))


def require_even_offsets(
    logs: NDArray[np.float64], groups: pd.Series, covariates: pd.DataFrame | None = None
) -> None:
    """Ask if the samples' offsets spread so much more in one group as to pass for rewiring."""
    if logs.shape[1] < GENES_TO_ASK:
        return
    some = _off_the_floor(some_genes(logs, GENES_TO_ASK))
    if uneven := _uneven(_spreads(some, groups, covariates)):
        wide, narrow = uneven
        raise InputError(
            f"The samples of '{wide.group}' are offset as a whole: their medians have a standard "
            f"deviation of {wide.variance**0.5:.2f} on the log scale, against "
            f"{narrow.variance**0.5:.2f} in '{narrow.group}'. That makes all genes correlate in "
            "one group, and most pathways would look rewired. Use centre_samples=True to take the "
            "offsets out, or state the scale, as in scale='log', if they are biology."
        )


def centred(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Take out each sample's offset, without making undetected or constant genes follow it."""
    offsets = sample_offsets(_off_the_floor(logs))[:, None]
    floor = np.nanmin(logs)
    if np.mean(logs == floor) > 0.01 and np.nanmax(logs) - floor < 64:
        # The floor is the log of a pseudocount, so the values are rescaled beneath it.
        moved = floor + np.log2(1 + (np.exp2(logs - floor) - 1) * np.exp2(-offsets))
    else:
        moved = logs - offsets
    return np.where(_varies(logs), moved, logs)


def _deviations(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    means = logs.mean(axis=0)
    if np.isnan(means).any():
        means = np.nansum(logs, axis=0) / np.maximum((~np.isnan(logs)).sum(axis=0), 1)
    return logs - means


def _varies(logs: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.nanmax(logs, axis=0) > np.nanmin(logs, axis=0)


def _off_the_floor(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Keep the genes that can show an offset: those that vary, and are nowhere undetected."""
    varies, at_floor = _varies(logs), logs == np.nanmin(logs)
    detected = varies & ~at_floor.any(axis=0)
    if at_floor.sum() > 1 and detected.sum() >= min(50, logs.shape[1] / 2):
        return logs[:, detected]
    return logs if varies.all() or not varies.any() else logs[:, varies]


def _spreads(
    logs: NDArray[np.float64], groups: pd.Series, covariates: pd.DataFrame | None = None
) -> list[Spread]:
    """Leave aside what the `covariates` explain, as it will be regressed out."""
    predictors = np.ones((len(logs), 1))
    if covariates is not None and len(covariates.columns):
        predictors = np.c_[predictors, pd.get_dummies(covariates).to_numpy(dtype=float)]
    spreads = []
    for group, rows in groups.groupby(groups.to_numpy()).indices.items():
        offsets = sample_offsets(logs[rows])
        slopes, _, rank, _ = np.linalg.lstsq(predictors[rows], offsets, rcond=None)
        if (freedom := len(rows) - int(rank)) > 1:
            variance = float(np.sum((offsets - predictors[rows] @ slopes) ** 2) / freedom)
            rest = np.nan_to_num(_deviations(logs[rows] - offsets[:, None]))
            typical = float(np.median(rest.var(axis=0, ddof=1)))
            spreads.append(Spread(str(group), freedom, variance, typical))
    return spreads


def _uneven(spreads: list[Spread]) -> tuple[Spread, Spread] | None:
    """Find two groups whose offsets differ in spread beyond chance, and by enough to matter."""
    pairs = list(permutations(spreads, 2))
    for wide, narrow in sorted(pairs, key=lambda pair: pair[1].variance - pair[0].variance):
        added = wide.correlation - narrow.correlation
        size = 2 / (1 / wide.freedom + 1 / narrow.freedom)
        harmful = added * size**0.5 > _HARMFUL_CORRELATION
        large = wide.variance - narrow.variance > _WIDE_SPREAD**2 and added > 0.01
        if (large or harmful) and wide.variance > 2 * narrow.variance:
            from scipy.special import fdtrc

            ratio = wide.variance / max(narrow.variance, 1e-12)
            pvalue = len(pairs) * fdtrc(wide.freedom, narrow.freedom, ratio)
            if pvalue < (_CLEAR if large else _BEYOND_DOUBT):
                return wide, narrow
    return None
