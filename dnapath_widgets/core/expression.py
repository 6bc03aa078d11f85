"""Differential expression and silent genes, which are reported beside the scores."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from .design import TIE, Design, Floats
from .regression import residuals, span, within_strata

SHARE_AT_FLOOR = 0.8
SILENT = f"constant, or at its lowest value in {SHARE_AT_FLOOR:.0%} of the samples or more"


def differential_expression(
    values: Floats, design: Design, covariates: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return each column's fold change, and the p-value of its groups' means.

    The test is Welch's or, with covariates, pairs or strata, the F-test of the groups in one
    linear model that holds them all. For two groups, each is a two-sided t-test. The p-value is
    NaN where the model cannot tell the groups from the rest.
    """
    from scipy.special import fdtrc

    means, variances = design.moments(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        if (covariates is None or covariates.size == 0) and not design.strata.any():
            ratios, freedom = _welch(means, variances, design.sizes[:, np.newaxis])
        else:
            means, ratios, freedom = _linear_model(values, design, covariates, means)
        pvalues = fdtrc(design.n_groups - 1, freedom, ratios)
    spans = np.ptp(means, axis=0)
    changes = means[1] - means[0] if design.n_groups == 2 else spans
    return changes, np.where(spans == 0, 1.0, pvalues)


def silent_genes(values: Floats, membership: Floats) -> NDArray[np.bool_]:
    """Mark, by group and gene, those that are constant or nearly always at their lowest value.

    `values` are by sample and gene, and `membership` holds weights by group and sample. A
    gene with one value in all samples is unmeasured, and not silent.

    Examples
    --------
    >>> counts = np.array([[9, 7, 8, 6, 9, 0, 0, 1, 0, 0]]).T
    >>> silent_genes(counts, np.eye(2).repeat(5, axis=1)).tolist()
    [[False], [True]]
    """
    rounding = TIE * np.ptp(values, axis=0)
    at_floor = values <= values.min(axis=0) + rounding
    silent = np.zeros((len(membership), values.shape[1]), dtype=bool)
    for group, weights in enumerate(membership):
        if (members := weights > 0).any():
            share = np.average(at_floor[members], axis=0, weights=weights[members])
            constant = np.ptp(values[members], axis=0) <= rounding
            silent[group] = constant | (share >= SHARE_AT_FLOOR - TIE)
    return silent & (rounding > 0)


def name_silent_groups(silent: NDArray[np.bool_], groups: Sequence[str]) -> list[str]:
    return [", ".join(compress(groups, marks)) for marks in silent.T]


def _welch(means: Floats, variances: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Welch (1951). A group without variance is taken as the limit of a very small one."""
    n_groups = len(means)
    means = means - means.mean(axis=0)
    scale = variances.max(axis=0) + np.ptp(means, axis=0) ** 2
    precisions = sizes / np.maximum(variances, 1e-24 * scale)
    shares = precisions / precisions.sum(axis=0)
    between = (precisions * (means - (shares * means).sum(axis=0)) ** 2).sum(axis=0)
    imbalance = ((1 - shares) ** 2 / (sizes - 1)).sum(axis=0) / (n_groups**2 - 1)
    return between / (n_groups - 1) / (1 + 2 * (n_groups - 2) * imbalance), 1 / (3 * imbalance)


def _linear_model(
    values: Floats, design: Design, covariates: Floats | None, means: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return the groups' means up to a constant, their F-ratios and the residuals' freedom."""
    covariates = np.empty((design.n_samples, 0)) if covariates is None else covariates
    nuisance = span(within_strata(covariates, design.strata))
    groups, values = (
        residuals(within_strata(each, design.strata), nuisance)
        for each in (design.membership.T, values - values[0])
    )
    contrasts = span(groups)
    freedom = design.n_samples - design.strata.max() - design.n_groups - nuisance.shape[1]
    if contrasts.shape[1] < design.n_groups - 1:
        return means, np.full(values.shape[1], np.nan), freedom
    between = ((contrasts.T @ values) ** 2).mean(axis=0)
    ratios = between / ((residuals(values, contrasts) ** 2).sum(axis=0) / freedom)
    effects = np.linalg.pinv(groups, rcond=1e-9) @ values
    return design.shares @ design.membership.T @ effects, ratios, freedom
