"""JDINAC (Ji et al. 2017): pairs of genes whose joint density tells the groups apart."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from math import comb
from typing import TypeAlias

import numpy as np

from ..core import kernels
from ..core.design import Draws, Floats, Integers
from ..core.measures import bases
from ..core.options import Option
from ..core.problem import Description, Estimate, Model, Problem
from ..core.scores import to_condensed, to_square
from ..core.standardising import standardise
from .record import Method
from .validation import N_FOLDS, deal_folds, until_rising

Checkpoint: TypeAlias = Callable[[], None]

_LEAST_DENSITY = 1e-10
_NORMAL_QUARTILE_RANGE = 1.34
_ENTRIES_IN_CACHE = 2**16
# Kernels end here, which keeps their products clear of the slow subnormal numbers.
_LEAST_EXPONENT = -200.0
_PENALTY_SHARES = np.geomspace(1, 0.01, 40)
_TOLERANCE = 1e-4
_UNCONVERGED = "a regression did not converge, so the weights are approximate"

_N_SPLITS = Option(
    "n_splits",
    int,
    10,
    "Random halvings of the samples; an edge's weight can reach twice this.",
    minimum=1,
    maximum=1000,
)


def _build(problem: Problem, n_splits: int = _N_SPLITS.default) -> Model:
    def estimate(draws: Draws) -> Estimate:
        # A separation is a difference already, so the first group's network stays zero.
        networks = np.zeros((len(draws), 2, comb(problem.n_genes, 2)))
        for network, draw in zip(networks, draws, strict=True):
            first, second = (_values(problem, draw[group]) for group in problem.design.columns)
            network[1] = separations(first, second, problem.checkpoint)
        return Estimate(networks)

    return Model(estimate, partial(_describe, problem, n_splits))


def _values(problem: Problem, rows: Integers) -> Floats:
    """Give some samples' values: if aligned, as normal scores, so that only dependence differs.

    Equal means and spreads would not do, as densities also tell apart skewness and outliers.
    """
    from scipy.special import ndtri
    from scipy.stats import rankdata

    values = problem.values[rows]
    return ndtri(rankdata(values, axis=0) / (len(rows) + 1)) if problem.aligned else values


def _describe(problem: Problem, n_splits: int, _: Floats) -> Description:
    observed, random = problem.design.observed, np.random.default_rng(problem.seed)
    groups = [observed[0, group] for group in problem.design.columns]
    weights, all_converged = np.zeros(comb(problem.n_genes, 2), dtype=np.int64), True
    for _split in range(n_splits):
        parts = [np.array_split(random.permutation(rows), 2) for rows in groups]
        # Each half is ranked on its own. Otherwise it would hold just the ranks that the other
        # lacks, and every density ratio would predict the group, with the wrong sign.
        halves = [[_values(problem, part[half]) for part in parts] for half in (0, 1)]
        for (first, second), for_regression in (halves, halves[::-1]):
            features = log_density_ratios(
                np.vstack(for_regression), first, second, problem.checkpoint
            )
            sizes = [len(group) for group in for_regression]
            folds = np.concatenate([deal_folds(size, random) for size in sizes])
            labels = np.repeat([0.0, 1.0], sizes)
            coefficients, converged = fit_lasso(features, labels, folds, problem.checkpoint)
            weights += coefficients != 0
            all_converged &= converged
    return Description(
        bases.correlations(problem)(observed).networks[0],
        {"weight": weights},
        {"weight": to_square(weights.astype(np.float64)).sum(axis=1).astype(np.int64)},
        remarks=() if all_converged else (_UNCONVERGED,),
    )


def bandwidths(samples: Floats) -> Floats:
    """Return each gene's bandwidth by Silverman's rule, or from its deviation where ties abound."""
    deviations = samples.std(axis=0, ddof=1)
    lower, upper = np.quantile(samples, [0.25, 0.75], axis=0)
    spreads = np.minimum(deviations, (upper - lower) / _NORMAL_QUARTILE_RANGE)
    spreads = np.select([spreads > 1e-9, deviations > 1e-9], [spreads, deviations], default=1.0)
    return 0.9 * spreads * len(samples) ** -0.2


def _densities(points: Floats, samples: Floats, own_rows: int | None = None) -> Iterator[Floats]:
    """Yield the samples' density at a few points at a time, by point, gene and gene.

    If the samples are the points from row `own_rows` on, each is left out of its own density.
    """
    widths, (n_samples, n_genes) = bandwidths(samples), samples.shape
    step = max(1, _ENTRIES_IN_CACHE // (n_genes * max(len(points), n_genes)))
    scaled_points, scaled_samples = points / widths / 2**0.5, samples / widths / 2**0.5
    heights = 1 / (2 * np.pi * np.outer(widths, widths))
    for start in range(0, len(points), step):
        bumps = scaled_points[start : start + step, np.newaxis] - scaled_samples
        bumps *= bumps
        np.exp(np.negative(bumps, out=bumps).clip(_LEAST_EXPONENT, out=bumps), out=bumps)
        counts = np.full(len(bumps), n_samples)
        if own_rows is not None:
            own = np.eye(len(bumps), n_samples, start - own_rows, dtype=bool)
            bumps[own], counts = 0, counts - own.sum(axis=1)
        densities = bumps.mT @ bumps
        densities *= heights
        densities *= 1 / counts[:, np.newaxis, np.newaxis]
        yield densities.clip(_LEAST_DENSITY, out=densities)


def log_density_ratios(
    points: Floats, first: Floats, second: Floats, checkpoint: Checkpoint = lambda: None
) -> Floats:
    """Return JDINAC's features: ``log(f2 / f1)`` by point and edge, from two groups' samples."""
    blocks = []
    for f1, f2 in zip(_densities(points, first), _densities(points, second), strict=True):
        checkpoint()
        blocks.append(to_condensed(np.log(f2 / f1)))
    return np.vstack(blocks)


def separations(first: Floats, second: Floats, checkpoint: Checkpoint = lambda: None) -> Floats:
    """Return how well each edge's densities tell the groups apart, from 0 to 1.

    That is the gap between the groups' means of ``f2 / (f1 + f2)``, each sample being left out
    of its own density. Unlike JDINAC's regressions, it is cheap enough for every relabelling.
    """
    points, n_first = np.vstack([first, second]), len(first)
    contrast = np.repeat([-1 / n_first, 1 / len(second)], [n_first, len(second)])
    gaps, done = np.zeros(points.shape[1] ** 2), 0
    densities = _densities(points, first, 0), _densities(points, second, n_first)
    for f1, f2 in zip(*densities, strict=True):
        checkpoint()
        f1 += f2
        f2 /= f1
        gaps += contrast[done : done + len(f2)] @ f2.reshape(len(f2), -1)
        done += len(f2)
    # Rounding keeps groups whose densities are equal from differing by their last digits.
    return to_condensed(gaps.reshape(points.shape[1], -1)).round(12).clip(0)


def fit_lasso(
    features: Floats, labels: Floats, folds: Integers, checkpoint: Checkpoint = lambda: None
) -> tuple[Floats, bool]:
    """Return the slopes at the least cross-validated deviance, and whether they converged."""
    predictors = np.ones((1 + features.shape[1], len(labels)))
    predictors[1:] = standardise(features).T
    largest = np.abs(predictors[1:] @ (labels - labels.mean())).max() / len(labels)

    def path(training: np.ndarray) -> Iterator[tuple[Floats, bool]]:
        coefficients, shares = np.zeros(len(predictors)), training / training.sum()
        for penalty in largest * _PENALTY_SHARES:
            checkpoint()
            converged = kernels.solve_logistic_lasso(
                predictors, labels, shares, penalty, _TOLERANCE, coefficients
            )
            yield coefficients, converged

    def deviances(fold: int) -> Iterator[float]:
        held_out = folds == fold
        signed = predictors[:, held_out] * (1 - 2 * labels[held_out])
        return (np.logaddexp(0, fit @ signed).sum() for fit, _ in path(~held_out))

    best = until_rising(map(deviances, range(N_FOLDS))).sum(axis=1).argmin()
    if best == 0:
        return np.zeros(features.shape[1]), True
    coefficients, converged = next(islice(path(np.ones(len(labels))), best, None))
    return coefficients[1:], converged


JDINAC = Method(
    name="jdinac",
    label="JDINAC",
    summary="Finds pairs whose joint distribution differs in any way, linear or not. It is slow.",
    citation=(
        "Ji J, He D, Feng Y, He Y, Xue F, Xie L (2017). JDINAC: joint density-based "
        "non-parametric differential interaction network analysis and classification using "
        "high-dimensional sparse omics data. Bioinformatics 33, 3080-3087."
    ),
    edge_score="How well the pair's joint density tells the groups apart, from 0 to 1.",
    build=_build,
    association="correlation",
    options=(_N_SPLITS,),
    max_groups=2,
    min_group_size=2 * N_FOLDS,
    columns={
        "gene": {"weight": "The sum of its edges' weights."},
        "edge": {"weight": "How many fits, of two for each split, kept the edge. It is no test."},
    },
    n_permutations=99,
)
