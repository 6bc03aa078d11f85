"""The estimators from which measures are composed."""

from collections.abc import Callable
from math import comb
from typing import TypeAlias

import numpy as np

from .. import kernels
from ..design import Floats, Integers, Networks, Resamples
from ..problem import Estimate, Estimator, Problem
from ..scores import to_condensed, to_square

Stacker: TypeAlias = Callable[[Resamples], Floats]
"""Gives values by permutation, row drawn and gene, transformed within each permuted group."""

_COPIED_BYTES = 2**19


def correlations(
    problem: Problem,
    stack: Stacker | None = None,
    *,
    partial: bool = False,
    shrink: bool = False,
) -> Estimator:
    """Build an estimator of each group's correlations.

    Parameters
    ----------
    problem
        One pathway's values and design.
    stack
        Transforms the values within each permuted group first, as ranking does.
    partial
        Give partial correlations.
    shrink
        Shrink the correlation matrix towards the identity.

    Returns
    -------
    Estimator
        A function from resamples to an `Estimate`, whose networks have the shape ``(resamples,
        groups, edges)``.
    """
    correlator = kernels.Correlator(
        problem.design,
        problem.n_genes,
        partial=partial,
        shrink=shrink,
        share_shrinkage=problem.aligned,
    )
    if stack is None:
        estimate = correlator.of_samples(problem.values)
    else:
        estimate = in_parts(problem, lambda resamples: correlator.of_stack(stack(resamples)))
    if shrink and problem.hold_tuning:
        estimate(problem.design.observed)
        correlator.hold_shrinkage()
    return estimate


def in_parts(problem: Problem, estimate: Estimator) -> Estimator:
    """Run an estimator on a few permutations at a time, as it copies the values for each."""
    step = 8 * max(1, _COPIED_BYTES // (8 * problem.values.nbytes))

    def whole(resamples: Resamples) -> Estimate:
        parts = [
            estimate(resamples[start : start + step]) for start in range(0, len(resamples), step)
        ]
        versions = zip(*parts, strict=True)
        return Estimate(*(np.concatenate(each) for each in versions if each[0] is not None))

    return whole


def transformed(estimate: Estimator, transform: Callable[[Networks], Networks]) -> Estimator:
    """Build an estimator that transforms another's networks.

    Parameters
    ----------
    estimate
        The estimator to wrap.
    transform
        Takes and returns an array of shape ``(resamples, groups, edges)``.

    Returns
    -------
    Estimator
        It transforms both `Estimate.networks` and any `Estimate.held`.
    """
    return lambda resamples: estimate(resamples).map(transform)


def as_matrices(transform: Callable[[Floats], Floats], networks: Networks) -> Networks:
    """Apply a transform of a stack of symmetric matrices with zero diagonals."""
    matrices = to_square(networks.reshape(-1, networks.shape[-1]))
    return to_condensed(transform(matrices)).reshape(networks.shape)


def empty_networks(problem: Problem, resamples: Resamples) -> Networks:
    return np.empty((len(resamples), problem.design.n_groups, comb(problem.n_genes, 2)))


def levels_of(values: Floats) -> Integers:
    """Number each column's distinct values in rising order."""
    order = np.argsort(values, axis=0)
    rising = np.take_along_axis(values, order, axis=0)
    levels = np.empty(values.shape, dtype=np.uint32)
    np.put_along_axis(levels, order, (np.diff(rising, axis=0, prepend=rising[:1]) > 0).cumsum(0), 0)
    return levels


def ranks(problem: Problem) -> Stacker:
    """Rank each gene within each group."""
    design, levels = problem.design, levels_of(problem.values)
    cells = levels * np.uint32(problem.n_genes) + np.arange(problem.n_genes, dtype=np.uint32)
    mass = np.empty((int(levels.max()) + 2, problem.n_genes))

    def stack(resamples: Resamples) -> Floats:
        ranked = np.empty((*resamples.shape, problem.n_genes))
        kernels.rank_within_groups(cells, resamples, design.bounds, design.weights, mass, ranked)
        return ranked

    return stack


def group_by_group(problem: Problem, associate: Callable[[Floats], Floats]) -> Estimator:
    """Call a function from samples by genes to a symmetric matrix, once for each group.

    It never sees a gene that is constant in the group, whose associations are zero.
    """

    def network(samples: Floats) -> Floats:
        problem.checkpoint()
        varying = np.flatnonzero((samples != samples[0]).any(axis=0))
        matrix = np.zeros((problem.n_genes, problem.n_genes))
        if len(varying) > 1:
            matrix[varying[:, np.newaxis], varying] = associate(samples.take(varying, axis=1))
        return matrix

    def estimate(resamples: Resamples) -> Estimate:
        groups = problem.design.columns
        matrices = [
            [network(problem.values[resample[group]]) for group in groups] for resample in resamples
        ]
        return Estimate(to_condensed(np.array(matrices)))

    return estimate
