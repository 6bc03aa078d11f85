"""One factor whose loadings depend on covariates, by EM (Hoff and Niu 2012).

The model is ``Cov(e | x) = Q x x' Q' + Psi``. Its `parameters` are one array: a row for each
column of Q, and the diagonal of Psi last. A `basis` holds each sample's x in a column.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..design import Floats
from .jit import kernel, step

# The usual bound of factor analysis. Without one, EM can creep towards zero noise for ever.
_LEAST_NOISE = 0.005
_REACH_GROWTH = 4.0


@kernel
def fit_factors(
    residuals: Floats,
    bases: Floats,
    tolerance: float,
    n_cycles: int,
    parameters: Floats,
    likelihoods: Floats,
    converged: NDArray[np.bool_],
) -> None:
    """Improve each data set's starts, unless they have converged.

    The last three arguments are by data set and start. Log-likelihoods lack their constant.
    """
    for data in range(len(residuals)):
        for start in range(parameters.shape[1]):
            if not converged[data, start]:
                likelihoods[data, start], converged[data, start] = _climb(
                    residuals[data], bases[data], tolerance, n_cycles, parameters[data, start]
                )


@step
def _climb(
    residuals: Floats, basis: Floats, tolerance: float, n_cycles: int, current: Floats
) -> tuple[float, bool]:
    """Extrapolate from pairs of EM steps, by SQUAREM (Varadhan and Roland 2008)."""
    (rank, n_samples), n_genes = basis.shape, residuals.shape[1]
    squares = np.zeros(n_genes)
    for sample in range(n_samples):
        for gene in range(n_genes):
            squares[gene] += residuals[sample, gene] ** 2
    # A group's indicator is zero outside its own run of samples, which saves most of the work.
    spans = np.empty((rank, 2), dtype=np.int64)
    for k in range(rank):
        used = np.flatnonzero(basis[k])
        spans[k, 0], spans[k, 1] = used[0], used[-1] + 1
    scratch = spans, np.empty((rank, n_genes)), np.empty((3, n_samples)), np.empty((rank, rank))
    once, twice, leap = np.empty_like(current), np.empty_like(current), np.empty_like(current)
    reach, previous = 1.0, -np.inf
    for _ in range(n_cycles):
        likelihood = _em_step(residuals, basis, squares, current, once, scratch)
        if likelihood - previous <= tolerance:
            return likelihood, True
        previous = likelihood
        to_beat = _em_step(residuals, basis, squares, once, twice, scratch)
        length = _extrapolate(current, once, twice, reach, leap)
        if _em_step(residuals, basis, squares, leap, current, scratch) >= to_beat:
            reach *= _REACH_GROWTH if length == reach else 1.0
        else:
            reach = max(1.0, length / _REACH_GROWTH)
            _extrapolate(twice, twice, twice, 1.0, current)
    return _em_step(residuals, basis, squares, current, once, scratch), False


@step
def _extrapolate(start: Floats, once: Floats, twice: Floats, reach: float, leap: Floats) -> float:
    """Write the extrapolated parameters to `leap`, and return the length of the step."""
    speed = bend = 0.0
    for k in range(len(start)):
        for gene in range(start.shape[1]):
            speed += (once[k, gene] - start[k, gene]) ** 2
            bend += (twice[k, gene] - 2 * once[k, gene] + start[k, gene]) ** 2
    length = min(reach, max(1.0, np.sqrt(speed / (bend + 1e-300))))
    for k in range(len(start)):
        for gene in range(start.shape[1]):
            first = once[k, gene] - start[k, gene]
            second = twice[k, gene] - once[k, gene] - first
            leap[k, gene] = start[k, gene] + length * (2 * first + length * second)
    for gene in range(start.shape[1]):
        leap[-1, gene] = max(leap[-1, gene], _LEAST_NOISE)
    return length


@step
def _em_step(
    residuals: Floats, basis: Floats, squares: Floats, old: Floats, new: Floats, scratch: Any
) -> float:
    """Write the next parameters to `new`, and return the log-likelihood of `old`."""
    spans, by_gene, by_sample, gram = scratch
    (rank, n_samples), n_genes = basis.shape, len(squares)
    means, precisions, spare = by_sample[0], by_sample[1], by_sample[2]

    # E-step: the factor's mean and precision in each sample.
    for sample in range(n_samples):
        means[sample], precisions[sample] = 0.0, 1.0
    for k in range(rank):
        own = slice(spans[k, 0], spans[k, 1])
        for gene in range(n_genes):
            by_gene[k, gene] = old[k, gene] / old[rank, gene]
        np.dot(residuals[own], by_gene[k], spare[own])
        _add_products(means[own], 1.0, basis[k, own], spare[own])
        for other in range(rank):
            overlap = np.dot(by_gene[k], old[other])
            _add_products(precisions[own], overlap, basis[k, own], basis[other, own])
    deviance = _log_product(precisions) + n_samples * _log_product(old[rank])
    for gene in range(n_genes):
        deviance += squares[gene] / old[rank, gene]
    for sample in range(n_samples):
        spare[sample] = means[sample]
        means[sample] /= precisions[sample]
    deviance -= np.dot(spare, means)

    # M-step: regress the residuals on the factor times x.
    for k in range(rank):
        own = slice(spans[k, 0], spans[k, 1])
        for sample in range(n_samples):
            spare[sample] = basis[k, sample] * (means[sample] ** 2 + 1 / precisions[sample])
        for other in range(rank):
            gram[k, other] = np.dot(spare[own], basis[other, own])
        for sample in range(n_samples):
            spare[sample] = basis[k, sample] * means[sample]
        np.dot(spare[own], residuals[own], by_gene[k])
    _solve(gram, by_gene, new)
    noise = new[rank]
    for gene in range(n_genes):
        noise[gene] = squares[gene]
    for k in range(rank):
        _add_products(noise, -1.0, new[k], by_gene[k])
    for gene in range(n_genes):
        noise[gene] = max(noise[gene] / n_samples, _LEAST_NOISE)
    return -deviance / 2


@step
def _add_products(total: Floats, factor: float, left: Floats, right: Floats) -> None:
    for k in range(len(total)):
        total[k] += factor * left[k] * right[k]


@step
def _log_product(values: Floats) -> float:
    """Return the sum of the logarithms, without taking one for each value."""
    total, product = 0.0, 1.0
    for value in values:
        product *= value
        if not 1e-100 < product < 1e100:
            total, product = total + np.log(product), 1.0
    return total + np.log(product)


@step
def _solve(matrix: Floats, right: Floats, solution: Floats) -> None:
    """Solve a positive definite system that is too small to repay LAPACK, spoiling `matrix`."""
    size, width = right.shape
    for row, column in np.ndindex(size, width):
        solution[row, column] = right[row, column]
    for pivot in range(size):
        for row in range(size):
            if row != pivot and matrix[row, pivot] != 0.0:
                factor = matrix[row, pivot] / matrix[pivot, pivot]
                for column in range(size):
                    matrix[row, column] -= factor * matrix[pivot, column]
                for column in range(width):
                    solution[row, column] -= factor * solution[pivot, column]
    for row in range(size):
        inverse = 1 / matrix[row, row]
        for column in range(width):
            solution[row, column] *= inverse


@kernel
def downdated_partial_correlations(shared: Floats, factors: Floats, networks: Floats) -> None:
    """Condense the partial correlations of ``shared[fit] - outer(f, f)``, for each fit's rows f."""
    n_fits, n_groups, n_genes = factors.shape
    scales = np.empty(n_genes)
    for fit, group in np.ndindex(n_fits, n_groups):
        factor, network = factors[fit, group], networks[fit, group]
        for gene in range(n_genes):
            scales[gene] = 1 / np.sqrt(shared[fit, gene, gene] - factor[gene] ** 2)
        edge = 0
        for first in range(n_genes):
            for second in range(first + 1, n_genes):
                entry = factor[first] * factor[second] - shared[fit, first, second]
                network[edge] = entry * scales[first] * scales[second]
                edge += 1
