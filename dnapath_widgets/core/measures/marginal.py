"""Correlations of two genes at a time."""

from collections.abc import Callable

import numpy as np

from .. import kernels
from ..design import Floats, Resamples
from ..problem import Estimate, Estimator, Problem
from .bases import correlations, empty_networks, levels_of, ranks
from .record import Measure
from .thresholds import THRESHOLDS, with_thresholds


def spearman(problem: Problem) -> Estimator:
    return correlations(problem, ranks(problem))


def kendall(problem: Problem) -> Estimator:
    levels = levels_of(problem.values)

    def estimate(resamples: Resamples) -> Estimate:
        networks = empty_networks(problem, resamples)
        kernels.kendall(levels, resamples, problem.design.bounds, networks)
        return Estimate(networks)

    return estimate


def gaussian_rank(problem: Problem) -> Estimator:
    """Correlate the normal quantiles of rank / (n + 1)."""
    from scipy.special import ndtri

    rank, design = ranks(problem), problem.design
    # Averaged ranks are whole or half, so twice a rank is a place in a table.
    tables = [ndtri(np.arange(2 * size + 1) / (2 * size + 2)) for size in design.sizes]

    def stack(resamples: Resamples) -> Floats:
        scores = rank(resamples)
        for columns, table in zip(design.columns, tables, strict=True):
            scores[:, columns] = table.take((2 * scores[:, columns] + 0.25).astype(np.intp))
        return scores

    return correlations(problem, stack)


def biweight(problem: Problem) -> Estimator:
    return kernels.midcorrelations(problem)


def _correlation(
    name: str, label: str, summary: str, build: Callable[..., Estimator], *, weighted: bool = False
) -> Measure:
    return Measure(
        name,
        label,
        summary,
        with_thresholds(build),
        THRESHOLDS,
        weighted,
        fast=build is not kendall,
    )


PEARSON = _correlation(
    "pearson",
    "Pearson correlation",
    "Plain co-expression: genes that rise and fall together, directly or through others.",
    correlations,
    weighted=True,
)
SPEARMAN = _correlation(
    "spearman",
    "Spearman correlation",
    "Co-expression by ranks: choose it when a few extreme samples could sway the result.",
    spearman,
    weighted=True,
)
KENDALL = _correlation(
    "kendall",
    "Kendall correlation",
    "How often two genes order a pair of samples alike: good for few samples or many ties.",
    kendall,
)
GAUSSIAN_RANK = _correlation(
    "gaussian_rank",
    "Gaussian rank correlation",
    "Resists outliers like Spearman, and loses almost nothing when the data are well behaved.",
    gaussian_rank,
)
BICOR = _correlation(
    "bicor",
    "biweight midcorrelation",
    "Pearson with outlying values weighed down: the measure that WGCNA users know.",
    biweight,
)
