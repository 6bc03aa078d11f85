"""Sparse precision matrices by the graphical lasso, with the diagonal penalised."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from . import kernels
from .design import Floats

TOLERANCE = 1e-7


@dataclass(frozen=True)
class GlassoFit:
    penalty: float
    precision: Floats
    converged: bool

    def bic(self, correlations: Floats, n_samples: float) -> float:
        """Return the Bayesian information criterion, per sample."""
        n_edges = (np.count_nonzero(self.precision) - len(self.precision)) / 2
        misfit = np.vdot(self.precision, correlations) - np.linalg.slogdet(self.precision)[1]
        return float(misfit + n_edges * np.log(n_samples) / n_samples)


def glasso_path(
    correlations: Floats, penalties: Floats, tolerance: float = TOLERANCE
) -> Iterator[GlassoFit]:
    """Fit each penalty from the largest down, each starting from the last fit."""
    identity = np.eye(len(correlations))
    slack, coefficients = identity, np.zeros_like(identity)
    for penalty in np.sort(penalties)[::-1].tolist():
        # Keeping the last fit's direction away from the data keeps the start feasible.
        covariance = correlations + penalty * slack
        converged = kernels.solve_glasso(correlations, penalty, tolerance, covariance, coefficients)
        slack = (covariance - correlations) / penalty
        left_over = covariance.diagonal() - np.vecdot(covariance, coefficients)
        rows = (identity - coefficients) / left_over[:, np.newaxis]
        yield GlassoFit(penalty, (rows + rows.T) / 2, converged)


def glasso(correlations: Floats, penalty: float, tolerance: float = TOLERANCE) -> GlassoFit:
    return next(glasso_path(correlations, np.array([penalty]), tolerance))


def best_by_bic(
    correlations: Floats, n_samples: float, penalties: Floats, checkpoint: Callable[[], None]
) -> GlassoFit:
    """Return the fit with the lowest BIC."""

    def bic(fit: GlassoFit) -> float:
        checkpoint()
        return fit.bic(correlations, n_samples)

    return min(glasso_path(correlations, penalties), key=bic)


def partial_correlations(precision: Floats) -> Floats:
    """Scale precision matrices, on the last two axes, as in equation 4 of Grimes et al. (2019)."""
    scales = np.diagonal(precision, axis1=-2, axis2=-1) ** -0.5
    return 0.0 - precision * scales[..., np.newaxis] * scales[..., np.newaxis, :]
