"""Keeps differences in mean and spread from passing for rewiring."""

from functools import lru_cache

import numpy as np

from .design import Design, Floats, Integers

_ROUNDS = 3
_SAMPLES_COMPARED = 64
_NO_SPREAD = 1e-150
# Offsets in standard errors, by the size of the smallest group, as calibrated by simulation.
# Less leaves a small group's samples dependent, and more dilutes their correlations.
_GROUP_SIZES, _CHANCE_OFFSETS = (4, 7), (0.7, 0.6)
# Where pairs or strata share half the variance, equal spreads cost a second degree of freedom.
_CHANCE_OFFSET_IN_PAIRS = 1.5


def align(values: Floats, design: Design) -> Floats:
    """Give each gene a like mean and spread in every group, as if it were not shifted at all.

    Permuted groups are otherwise mixtures, in which any two shifted genes correlate. A gene is
    only shifted and scaled within a group, so the groups' own correlations stay as they are,
    and the outcome is the same however it had been shifted or scaled before.
    """
    # Differences from one of its samples leave a gene that is constant in a group exactly zero.
    values = values - design.membership.T @ values[design.membership.argmax(axis=1)]
    weights = design.balance
    scores = _standardise(values, design, weights)
    for _ in range(_ROUNDS):
        weights = design.balance * _precisions(scores, design)
        scores = _standardise(values, design, weights)
    return scores + design.membership.T @ _chance_offsets(scores, design, weights)


def _standardise(values: Floats, design: Design, weights: Floats) -> Floats:
    membership, weighted = design.membership, design.membership * weights
    overlaps = weighted @ membership.T + 1e-12 * np.eye(design.n_groups)
    residuals = values - membership.T @ np.linalg.solve(overlaps, weighted @ values)
    freedom = (membership @ design.balance) * (1 - 1 / design.sizes)
    spreads = np.sqrt(weighted @ residuals**2 / freedom[:, np.newaxis]) + _NO_SPREAD
    return residuals / (membership.T @ spreads)


def _precisions(scores: Floats, design: Design) -> Floats:
    """Weigh down samples that are extreme in all genes, as far as that exceeds Gaussian chance.

    One such sample would otherwise set its group's means and spreads. Under Gaussian data a
    sample's log mean square has a variance of about twice the squared cosine between samples.
    """
    mean_squares = np.vecdot(scores, scores) / scores.shape[1] + 1e-9
    some, apart = _pairs_across_groups(design)
    directions = scores[some] / np.sqrt(mean_squares[some, np.newaxis] * scores.shape[1])
    chance = 2 * np.vdot(apart, (directions @ directions.T) ** 2)

    logs = np.log(mean_squares)
    logs -= design.membership.T @ (design.shares @ logs)
    excess = max(0.0, 1 - chance / max(logs.var(), 1e-9))
    return np.exp(-excess * logs)


@lru_cache(maxsize=1)
def _pairs_across_groups(design: Design) -> tuple[Integers, Floats]:
    """Return some samples of each group, and weights that average over their unlike pairs."""
    some = np.concatenate([design.observed[0, c][:_SAMPLES_COMPARED] for c in design.columns])
    apart = 1 - design.membership[:, some].T @ design.membership[:, some]
    return some, apart / apart.sum()


def _chance_offsets(scores: Floats, design: Design, weights: Floats) -> Floats:
    """Stand in for the chance differences in means, without which small groups are too alike.

    The offsets are fixed normal deviates, assigned to genes in order of skewness and to groups in
    order of their first sample. So they depend on neither the seed nor any gene's or group's name.
    """
    numbers = np.random.default_rng(0).standard_normal((design.n_groups, scores.shape[1]))
    skewness = np.einsum("ij,ij,ij->j", scores, scores, scores).round(6)
    offsets = np.empty_like(numbers)
    first_samples = design.membership.argmax(axis=1)
    offsets[np.ix_(first_samples.argsort(kind="stable"), skewness.argsort(kind="stable"))] = numbers
    movable = _share_within_strata(scores, design)
    unpaired = np.interp(design.sizes.min(), _GROUP_SIZES, _CHANCE_OFFSETS)
    size = np.interp(1 - movable.mean(), [0, 0.5], [unpaired, _CHANCE_OFFSET_IN_PAIRS])
    return size * offsets * np.sqrt(movable / (design.membership @ weights)[:, np.newaxis])


def _share_within_strata(scores: Floats, design: Design) -> Floats:
    """Return the share of each gene's variance that permuting within strata can move."""
    counts = np.bincount(design.strata)
    if len(counts) == 1:
        return np.ones(scores.shape[1])
    sums = np.add.reduceat(scores[design.strata.argsort()], counts.cumsum() - counts)
    total = (scores**2).sum(axis=0) + 1e-12
    within = np.maximum(total - (sums**2 / counts[:, np.newaxis]).sum(axis=0), 0)
    return within / total * (len(scores) - 1) / (len(scores) - len(counts))
