"""Sparse precision matrices by the graphical lasso, with the diagonal penalised."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from . import kernels
from .design import Floats

TOLERANCE = 1e-7
# Enough to choose among penalties, and the default of R's glasso.
ROUGH_TOLERANCE = 1e-4
_MOST_SWEEPS = 1000
_ENTRIES_BETWEEN_CHECKPOINTS = 2**22
# Below this penalty fits grow dense and slow, so a search ends a few times under its best.
_DENSE_PENALTY = 0.1
_SEARCHED_BEYOND_BEST = 3


@dataclass(frozen=True)
class GlassoFit:
    penalty: float
    precision: Floats
    converged: bool

    def misfit(self, covariance: Floats) -> float:
        """Return the Gaussian deviance per sample, up to a constant."""
        return float(np.vdot(self.precision, covariance) - np.linalg.slogdet(self.precision)[1])

    def bic(self, correlations: Floats, n_samples: float) -> float:
        """Return the Bayesian information criterion, per sample."""
        n_edges = (np.count_nonzero(self.precision) - len(self.precision)) / 2
        return float(self.misfit(correlations) + n_edges * np.log(n_samples) / n_samples)


def glasso_path(
    correlations: Floats,
    penalties: Floats,
    tolerance: float = TOLERANCE,
    checkpoint: Callable[[], None] = lambda: None,
) -> Iterator[GlassoFit]:
    """Fit each penalty from the largest down, each starting from the last fit."""
    size = len(correlations)
    identity = np.eye(size)
    slack, coefficients = identity, np.zeros_like(identity)
    n_visits = max(1, _ENTRIES_BETWEEN_CHECKPOINTS // size**2)
    for penalty in np.sort(penalties)[::-1].tolist():
        # Keeping the last fit's direction away from the data keeps the start feasible.
        covariance, state = correlations + penalty * slack, np.array([0, 0, penalty], np.float64)
        for _ in range(0, _MOST_SWEEPS * size, n_visits):
            checkpoint()
            if converged := kernels.solve_glasso(
                correlations, penalty, tolerance, n_visits, covariance, coefficients, state
            ):
                break
        slack = (covariance - correlations) / penalty
        left_over = covariance.diagonal() - np.vecdot(covariance, coefficients)
        rows = (identity - coefficients) / left_over[:, np.newaxis]
        yield GlassoFit(penalty, (rows + rows.T) / 2, converged)


def glasso(
    correlations: Floats,
    penalty: float,
    tolerance: float = TOLERANCE,
    checkpoint: Callable[[], None] = lambda: None,
) -> GlassoFit:
    """Maximise equation 3 of Ha et al. (2015).

    Examples
    --------
    >>> glasso(np.array([[1.0, 0.5], [0.5, 1.0]]), 0.25).precision.round(3)
    array([[ 0.833, -0.167],
           [-0.167,  0.833]])
    """
    return next(glasso_path(correlations, np.array([penalty]), tolerance, checkpoint))


def best_by_bic(
    correlations: Floats,
    n_samples: float,
    penalties: Floats,
    checkpoint: Callable[[], None],
    *,
    exhaustive: bool = False,
) -> GlassoFit:
    """Return the fit with the lowest BIC.

    Unless the search is `exhaustive`, it gives up on penalties far below the best so far.
    """
    best, lowest = float(penalties.max()), np.inf
    for fit in glasso_path(correlations, penalties, ROUGH_TOLERANCE, checkpoint):
        if (bic := fit.bic(correlations, n_samples)) < lowest:
            best, lowest = fit.penalty, bic
        elif not exhaustive and fit.penalty < min(_DENSE_PENALTY, best / _SEARCHED_BEYOND_BEST):
            break
    return glasso(correlations, best, checkpoint=checkpoint)


def partial_correlations(precision: Floats) -> Floats:
    """Scale precision matrices, on the last two axes, as in equation 4 of Grimes et al. (2019)."""
    scales = np.diagonal(precision, axis1=-2, axis2=-1) ** -0.5
    return 0.0 - precision * scales[..., np.newaxis] * scales[..., np.newaxis, :]
