"""What the joint density of each pair of genes says about a sample's group."""

from collections.abc import Callable, Iterator
from math import comb

import numpy as np

from ...core import kernels
from ...core.design import Floats

_NORMAL_QUARTILE_RANGE = 1.34
_NO_SPREAD = 1e-9
_ENTRIES_IN_A_BLOCK = 2**15
_PRODUCTS_BETWEEN_CHECKPOINTS = 2**29


def bandwidths(samples: Floats) -> Floats:
    """Return each gene's bandwidth by Silverman's rule, or from its deviation where ties abound."""
    deviations = samples.std(axis=-2, ddof=1)
    lower, upper = np.quantile(samples, [0.25, 0.75], axis=-2)
    spreads = np.minimum(deviations, (upper - lower) / _NORMAL_QUARTILE_RANGE)
    spreads = np.select([spreads > _NO_SPREAD, deviations > _NO_SPREAD], [spreads, deviations], 1.0)
    return 0.9 * spreads * samples.shape[-2] ** -0.2


def log_density_ratios(
    points: Floats, first: Floats, second: Floats, checkpoint: Callable[[], None] = lambda: None
) -> Floats:
    """Return JDINAC's features: ``log(f2 / f1)`` by point and edge, from two groups' samples."""
    f1, f2 = (
        _densities(points, g, bandwidths(g), len(points), checkpoint) for g in (first, second)
    )
    return np.vstack([np.log(upper / lower) for lower, upper in zip(f1, f2, strict=True)])


def separations(
    first: Floats, second: Floats, checkpoint: Callable[[], None] = lambda: None
) -> Floats:
    """Return how well each edge's densities tell the groups apart, from 0 to 1.

    That is the gap between the groups' means of ``f2 / (f1 + f2)``, each sample being left out
    of its own density. Unlike JDINAC's regressions, it is cheap enough for every permutation.
    The groups' values are by permutation, sample and gene.
    """
    (count, n_first, n_genes), n_second = first.shape, second.shape[1]
    contrast = np.repeat([-1 / n_first, 1 / n_second], [n_first, n_second])
    gaps, widths = np.zeros((count, comb(n_genes, 2))), (bandwidths(first), bandwidths(second))
    for k in range(count):
        points, done = np.vstack([first[k], second[k]]), 0
        for f1, f2 in zip(
            _densities(points, first[k], widths[0][k], 0, checkpoint),
            _densities(points, second[k], widths[1][k], n_first, checkpoint),
            strict=True,
        ):
            gaps[k] += contrast[done : done + len(f2)] @ (f2 / (f1 + f2))
            done += len(f2)
    # Rounding keeps groups whose densities are equal from differing by their last digits.
    return gaps.round(12).clip(0)


def _densities(
    points: Floats, samples: Floats, widths: Floats, own_row: int, checkpoint: Callable[[], None]
) -> Iterator[Floats]:
    """Yield the samples' density at a few points at a time, by point and edge.

    Samples that are the points from `own_row` on are left out of their own density.
    """
    n_edges = comb(len(widths), 2)
    step = max(1, min(_ENTRIES_IN_A_BLOCK, _PRODUCTS_BETWEEN_CHECKPOINTS // len(points)) // n_edges)
    by_gene = np.ascontiguousarray(samples.T)
    for start in range(0, len(points), step):
        checkpoint()
        block = np.ascontiguousarray(points[start : start + step])
        densities = np.empty((len(block), n_edges))
        kernels.pair_densities(block, by_gene, widths, own_row - start, densities)
        yield densities
