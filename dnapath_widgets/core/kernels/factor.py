"""One factor whose loadings depend on covariates, by EM (Hoff and Niu 2012).

The model is ``Cov(e | x) = Q x x' Q' + Psi``. Its `parameters` are one array: a row for each
column of Q, and the diagonal of Psi last. A `basis` holds each sample's x in a column.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..design import Floats, Integers
from .jit import kernel, step

# The usual bound of factor analysis. Without one, EM can creep towards zero noise for ever.
_LEAST_NOISE = 0.005
_REACH_GROWTH = 4.0


class _Data(NamedTuple):
    """One data set. Row k of `basis` is zero outside the samples ``spans[k]``."""

    residuals: Floats
    basis: Floats
    spans: Integers
    squares: Floats
    products: Floats


class _Work(NamedTuple):
    """Loadings over noise, and the factor times x multiplied by the residuals and by itself."""

    weights: Floats
    moments: Floats
    gram: Floats
    by_sample: Floats


@kernel
def fit_factors(
    residuals: Floats,
    bases: Floats,
    grouped: bool,
    tolerance: float,
    n_cycles: int,
    parameters: Floats,
    likelihoods: Floats,
    converged: NDArray[np.bool_],
) -> None:
    """Improve each data set's starts, unless they have converged.

    If `grouped`, each row of a basis marks one run of samples.
    The last three arguments are by data set and start. Log-likelihoods lack their constant.
    """
    n_sets, rank, n_samples = bases.shape
    n_genes = residuals.shape[2]
    # Groups need only their cross-products, which are quicker to go through unless genes abound.
    summarised = grouped and rank * n_genes <= 2 * n_samples
    products = np.empty((rank if summarised else 0, n_genes, n_genes))
    spans, squares = np.empty((rank, 2), dtype=np.int64), np.empty(n_genes)
    for index in range(n_sets):
        samples, basis = residuals[index], bases[index]
        squares[:] = 0.0
        for sample in samples:
            _add_products(squares, 1.0, sample, sample)
        for k in range(rank):
            used = np.flatnonzero(basis[k])
            spans[k, 0], spans[k, 1] = used[0], used[-1] + 1
            if summarised:
                own = samples[used[0] : used[-1] + 1]
                np.dot(own.T, own, products[k])
        data = _Data(samples, basis, spans, squares, products)
        for start in range(parameters.shape[1]):
            if not converged[index, start]:
                likelihoods[index, start], converged[index, start] = _squarem(
                    data, tolerance, n_cycles, parameters[index, start]
                )


@step
def _squarem(data: _Data, tolerance: float, n_cycles: int, current: Floats) -> tuple[float, bool]:
    """Extrapolate from pairs of EM steps, by SQUAREM (Varadhan and Roland 2008)."""
    (rank, n_samples), n_genes = data.basis.shape, len(data.squares)
    weights, moments = np.empty((rank, n_genes)), np.empty((rank, n_genes))
    work = _Work(weights, moments, np.zeros((rank, rank)), np.empty((3, n_samples)))
    once, twice, leap = np.empty_like(current), np.empty_like(current), np.empty_like(current)
    reach, previous = 1.0, -np.inf
    for _ in range(n_cycles):
        likelihood = _em_step(data, current, once, work)
        if likelihood - previous <= tolerance:
            return likelihood, True
        previous = likelihood
        to_beat = _em_step(data, once, twice, work)
        length = _extrapolate(current, once, twice, reach, leap)
        if _em_step(data, leap, current, work) >= to_beat:
            reach *= _REACH_GROWTH if length == reach else 1.0
        else:
            reach = max(1.0, length / _REACH_GROWTH)
            _extrapolate(twice, twice, twice, 1.0, current)
    return _em_step(data, current, once, work), False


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
def _em_step(data: _Data, old: Floats, new: Floats, work: _Work) -> float:
    """Write the next parameters to `new`, and return the log-likelihood of `old`."""
    (rank, n_samples), squares = data.basis.shape, data.squares
    weights, moments = work.weights, work.moments
    for k in range(rank):
        for gene in range(len(squares)):
            weights[k, gene] = old[k, gene] / old[rank, gene]
    deviance = n_samples * _log_product(old[rank])
    for gene in range(len(squares)):
        deviance += squares[gene] / old[rank, gene]
    if len(data.products):
        deviance += _expect_by_group(data, old, work)
    else:
        deviance += _expect_by_sample(data, old, work)

    # The M-step regresses the residuals on the factor times x.
    _solve(work.gram, moments, new)
    for gene in range(len(squares)):
        new[rank, gene] = squares[gene]
    for k in range(rank):
        for gene in range(len(squares)):
            new[rank, gene] -= new[k, gene] * moments[k, gene]
    for gene in range(len(squares)):
        new[rank, gene] = max(new[rank, gene] / n_samples, _LEAST_NOISE)
    return -deviance / 2


@step
def _expect_by_sample(data: _Data, old: Floats, work: _Work) -> float:
    """Fill in the expected moments, and return what the factor adds to the deviance."""
    residuals, basis, spans = data.residuals, data.basis, data.spans
    rank, n_samples = basis.shape
    # The factor's mean and precision in each sample.
    means, precisions, spare = work.by_sample[0], work.by_sample[1], work.by_sample[2]
    for sample in range(n_samples):
        means[sample], precisions[sample] = 0.0, 1.0
    for k in range(rank):
        own = slice(spans[k, 0], spans[k, 1])
        np.dot(residuals[own], work.weights[k], spare[own])
        _add_products(means[own], 1.0, basis[k, own], spare[own])
        for other in range(rank):
            overlap = np.dot(work.weights[k], old[other])
            _add_products(precisions[own], overlap, basis[k, own], basis[other, own])
    for sample in range(n_samples):
        spare[sample] = means[sample]
        means[sample] /= precisions[sample]
    deviance = _log_product(precisions) - np.dot(spare, means)
    for k in range(rank):
        own = slice(spans[k, 0], spans[k, 1])
        for sample in range(n_samples):
            spare[sample] = basis[k, sample] * (means[sample] ** 2 + 1 / precisions[sample])
        for other in range(rank):
            work.gram[k, other] = np.dot(spare[own], basis[other, own])
        for sample in range(n_samples):
            spare[sample] = basis[k, sample] * means[sample]
        np.dot(spare[own], residuals[own], work.moments[k])
    return deviance


@step
def _expect_by_group(data: _Data, old: Floats, work: _Work) -> float:
    """Do the same from cross-products, as the factor has one precision in all of a group."""
    weights, moments, deviance = work.weights, work.moments, 0.0
    for k in range(len(data.products)):
        np.dot(weights[k], data.products[k], moments[k])
        size, precision, explained = data.spans[k, 1] - data.spans[k, 0], 1.0, 0.0
        for gene in range(len(data.squares)):
            precision += weights[k, gene] * old[k, gene]
            explained += weights[k, gene] * moments[k, gene]
        variance = 1 / precision
        for gene in range(len(data.squares)):
            moments[k, gene] *= variance
        work.gram[k, k] = (explained * variance + size) * variance
        deviance += size * np.log(precision) - explained * variance
    return deviance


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
    for row in range(size):
        for column in range(width):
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
