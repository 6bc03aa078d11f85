"""DINGO's group-specific component (Ha et al. 2015, equations 1 and 2), for stacks of data sets.

A `basis` has a row for each group and a column for each sample: the indicators of the groups,
or for a continuous covariate the weights that interpolate between a low and a high value. Each
group then has loadings Q x of its own, whatever the coding of x.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb, log, pi

import numpy as np

from . import kernels
from .design import TIE, Floats, Networks

# The convergence tolerance of the log-likelihood, per value in the data.
_TOLERANCE = 1e-11
_CYCLES_A_ROUND = 50
_MOST_ROUNDS = 20
_POWER_STEPS = 6


@dataclass(frozen=True)
class LocalFit:
    """``Cov(e | group) = outer(loadings, loadings) + diag(noise)``, for each data set.

    Attributes
    ----------
    loadings
        Shape ``(data sets, groups, genes)``.
    noise
        The diagonal of Psi, of shape ``(data sets, genes)``.
    """

    loadings: Floats
    noise: Floats
    log_likelihood: Floats
    converged: np.ndarray


def fit_local(
    residuals: Floats, basis: Floats, starts: Floats, checkpoint: Callable[[], None] = lambda: None
) -> LocalFit:
    """Run EM from each start, and keep each data set's highest optimum.

    `residuals` are by data set, sample and gene, and `starts` by data set, start, group and gene.
    """
    count, n_samples, n_genes = residuals.shape
    parameters = np.ones((count, starts.shape[1], starts.shape[2] + 1, n_genes))
    parameters[:, :, :-1] = starts
    likelihoods, converged = np.empty(starts.shape[:2]), np.zeros(starts.shape[:2], dtype=bool)
    arrays = np.ascontiguousarray(residuals), np.ascontiguousarray(basis), _marks_runs(basis)
    tolerance = _TOLERANCE * n_samples * n_genes
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        kernels.fit_factors(*arrays, tolerance, _CYCLES_A_ROUND, parameters, likelihoods, converged)
        if converged.all():
            break
    best = np.arange(count), likelihoods.argmax(axis=1)
    constant = n_samples * n_genes * log(2 * pi) / 2
    loadings, noise = parameters[best][:, :-1], parameters[best][:, -1]
    return LocalFit(loadings, noise, likelihoods[best] - constant, converged[best])


def _marks_runs(basis: Floats) -> bool:
    """Tell whether the rows are the indicators of groups that follow one another."""
    indicators = ((basis == 0) | (basis == 1)).all() and (basis.sum(axis=1) == 1).all()
    return bool(indicators and (np.diff(basis.argmax(axis=1)) >= 0).all())


def regression_start(residuals: Floats, basis: Floats) -> Floats:
    """Return iDINGO's start: the least-squares fit of the residuals' means."""
    return (np.linalg.pinv(basis.mT) @ residuals)[:, np.newaxis]


def component_starts(residuals: Floats, basis: Floats) -> Floats:
    """Turn each group's most extreme samples towards its leading principal components.

    Neither the order of the samples nor that of the genes has a say, nor any random number.
    """
    (count, n_groups, _), weights = basis.shape, basis.clip(0, 1) ** 2
    sizes = weights * np.vecdot(residuals, residuals)[:, np.newaxis]
    # A copy of the most extreme sample, as in a bootstrap, would leave only rounding to follow.
    lesser = sizes * (sizes < sizes.max(axis=2, keepdims=True) * (1 - TIE))
    extremes = np.hstack([sizes.argmax(axis=2), lesser.argmax(axis=2)])
    directions = residuals[np.arange(count)[:, np.newaxis], extremes]
    weights = np.tile(weights, (2, 1))
    for _ in range(_POWER_STEPS):
        directions = (directions @ residuals.mT * weights) @ residuals
        directions /= np.sqrt(np.vecdot(directions, directions) + 1e-300)[..., np.newaxis]
        # Keeping the second apart from the first leads it to another optimum.
        first, second = directions[:, :n_groups], directions[:, n_groups:]
        second -= np.vecdot(first, second)[..., np.newaxis] * first
        # A group of one direction has no second.
        second *= np.vecdot(second, second)[..., np.newaxis] > TIE**2
    starts = directions.reshape(count, 2, n_groups, -1)
    if _marks_runs(basis):
        return starts
    # Where samples mix two groups' loadings, it matters whether these point the same way.
    return np.concatenate([starts, starts * np.array([[1], [-1]])], axis=1)


def group_networks(global_component: Floats, loadings: Floats, noise: Floats) -> Networks:
    """Return the partial correlations of ``(I - G)' L(x) (I - G)``.

    Examples
    --------
    >>> loadings = np.array([[[1.0, 1.0], [1.0, -1.0]]])
    >>> group_networks(np.zeros((2, 2)), loadings, np.ones((1, 2))).round(2)
    array([[[ 0.5],
            [-0.5]]])
    """
    count, n_groups, n_genes = loadings.shape
    scales = noise[:, np.newaxis] ** -0.5
    whitening, whitened = (np.eye(n_genes) - global_component) * scales.mT, loadings * scales
    factors = whitened @ whitening / np.sqrt(1 + np.vecdot(whitened, whitened))[..., np.newaxis]
    networks = np.empty((count, n_groups, comb(n_genes, 2)))
    kernels.downdated_partial_correlations(whitening.mT @ whitening, factors, networks)
    return networks
