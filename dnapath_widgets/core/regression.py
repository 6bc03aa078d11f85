"""The parts of least squares that the covariates' adjustment and differential expression share."""

import numpy as np

from .design import Floats, Integers

# Predictors have unit size, so a direction this short is only rounding error.
_LEAST_LENGTH = 1e-8


def span(predictors: Floats) -> Floats:
    """Return an orthonormal basis of the columns."""
    vectors, lengths, _ = np.linalg.svd(predictors, full_matrices=False)
    return vectors[:, lengths > _LEAST_LENGTH]


def residuals(values: Floats, basis: Floats) -> Floats:
    """Return what an orthonormal `basis` leaves of each column."""
    return values - basis @ (basis.T @ values)


def within_strata(values: Floats, strata: Integers) -> Floats:
    """Subtract each stratum's mean."""
    counts = np.bincount(strata)
    sums = np.add.reduceat(values[strata.argsort()], counts.cumsum() - counts)
    return values - (sums / counts[:, np.newaxis])[strata]


def explained_shares(targets: Floats, predictors: Floats) -> Floats:
    """Return the predictable share of each contrast of `targets`, from the least to the largest.

    These are the squared canonical correlations.
    """
    first, second = (span(each - each.mean(axis=0)) for each in (targets, predictors))
    cosines = second.T @ first
    return np.linalg.eigvalsh(cosines.T @ cosines).clip(0, 1)
