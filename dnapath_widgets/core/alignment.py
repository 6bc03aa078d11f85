"""Keeps differences in mean and spread from passing for rewiring."""

import numpy as np

from .design import Design, Floats


def align(values: Floats, design: Design, seed: int = 0) -> Floats:
    """Give each gene the same spread and nearly the same mean in every group.

    Relabelled groups are otherwise mixtures, in which every two shifted genes correlate. Means
    that are exactly equal would overcorrect small groups, so each gene keeps its difference
    in means up to one standard error. Correlations within a group do not change.
    """
    means, variances = design.moments(values)
    spreads = np.sqrt(variances)
    freedom = design.sizes - 1
    pooled = np.sqrt(freedom @ variances / freedom.sum())
    offsets = _divide(means - design.sizes @ means / design.sizes.sum(), pooled)
    chance_ratio = np.sqrt(design.sizes @ offsets**2 / (design.n_groups - 1))
    offsets /= np.maximum(chance_ratio, 1)

    of_sample = design.membership.T
    return _divide(values - of_sample @ means, of_sample @ spreads) + of_sample @ offsets


def _divide(values: Floats, spreads: Floats) -> Floats:
    return values / np.where(spreads > 0, spreads, np.inf)
