"""Differential expression, which is reported beside the scores."""

import numpy as np

from .design import Design, Floats


def expression_pvalues(values: Floats, design: Design) -> Floats:
    """Test each column's means: Welch's test, or the paired test if the design is paired.

    Both are in their one-way form, which for two groups is the two-sided t-test.
    """
    from scipy.special import fdtrc

    means, variances = design.moments(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios, freedom = (
            _paired(values, design)
            if design.paired
            else _welch(means, variances, design.sizes[:, np.newaxis])
        )
        pvalues = fdtrc(design.n_groups - 1, freedom, ratios)
    return np.where(np.ptp(means, axis=0) == 0, 1.0, pvalues)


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


def _paired(values: Floats, design: Design) -> tuple[Floats, Floats]:
    by_subject = np.argsort(design.strata[design.observed].reshape(design.n_groups, -1), axis=1)
    samples = np.take_along_axis(design.observed.reshape(by_subject.shape), by_subject, axis=1)
    within_subject = values[samples] - values[samples].mean(axis=0)
    effects = within_subject.mean(axis=1, keepdims=True)
    n_groups, n_subjects = samples.shape
    freedom = np.array((n_groups - 1) * (n_subjects - 1), dtype=np.float64)
    between = n_subjects * (effects**2).sum(axis=(0, 1)) / (n_groups - 1)
    return between / (((within_subject - effects) ** 2).sum(axis=(0, 1)) / freedom), freedom
