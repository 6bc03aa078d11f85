"""Global silencing of indirect correlations (Barzel and Barabási 2013)."""

from functools import partial

import numpy as np

from ..design import Floats
from ..problem import Estimator, Problem
from .bases import as_matrices, transformed
from .marginal import spearman
from .record import Measure


def silence(correlations: Floats, damping: Floats) -> Floats:
    """Apply S = (G - I + D((G - I) G)) G^-1 to G = I + damping * correlations, zero diagonal.

    The outcome is made symmetric, and scaled by the largest entry off the diagonal of S.
    """
    identity = np.eye(correlations.shape[-1])
    damped = damping * correlations
    returning = np.vecdot(damped, damped)[..., np.newaxis]
    direct = (returning - 1) * np.linalg.inv(identity + damped) * (1 - identity)
    largest = np.abs(direct).max(axis=(-2, -1), keepdims=True)
    return (direct + direct.mT) / 2 / np.where(largest > 1e-12, largest, np.inf)


def _silence_damped(correlations: Floats) -> Floats:
    """The formula needs paths to fade with length, so G is brought within reach of I."""
    largest_eigenvalue = 1 + np.linalg.eigvalsh(correlations)[:, -1]
    return silence(correlations, 1 / np.maximum(largest_eigenvalue, 2)[:, None, None])


def _silencer(problem: Problem) -> Estimator:
    return transformed(spearman(problem), partial(as_matrices, _silence_damped))


SILENCER = Measure(
    "silencer",
    "silenced correlation",
    "Rank correlation with indirect paths subtracted: an alternative to partial correlation "
    "that resists outliers.",
    _silencer,
)
