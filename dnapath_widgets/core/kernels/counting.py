"""The loops between relabelled networks and the counts behind p-values."""

import numpy as np

from ..design import Floats, Integers, Networks
from .jit import kernel


@kernel
def absolute_gaps(networks: Networks, noise: float, gaps: Floats) -> None:
    """Fill ``gaps[relabelling, pair of groups, edge]``; a gap within `noise` is none."""
    n_groups = networks.shape[1]
    for b in range(len(networks)):
        pair = 0
        for first in range(n_groups):
            for second in range(first + 1, n_groups):
                for edge in range(networks.shape[2]):
                    gap = np.abs(networks[b, first, edge] - networks[b, second, edge])
                    gaps[b, pair, edge] = gap if gap > noise else 0.0
                pair += 1


@kernel
def sum_by_gene(edges: Floats, sums: Floats) -> None:
    """Add each row of condensed `edges` to both of its genes in that row of `sums`."""
    size = sums.shape[1]
    for b in range(len(edges)):
        start = 0
        for i in range(size - 1):
            row, partners = edges[b, start:], sums[b, i + 1 :]
            total = 0.0
            for j in range(len(partners)):
                total += row[j]
                partners[j] += row[j]
            sums[b, i] += total
            start += len(partners)


@kernel
def count_exceedances(
    scores: Floats, thresholds: Floats, weakest_first: Integers, counts: Integers
) -> None:
    """Count the rows of `scores` that reach each threshold.

    ``counts[0]`` compares a column with its own threshold. ``counts[1]`` takes the largest of
    that column and all weaker ones, which is the step-down of Westfall and Young (1993).
    """
    for b in range(len(scores)):
        for k in range(len(thresholds)):
            counts[0, k] += scores[b, k] >= thresholds[k]
        largest = 0.0
        for rank in range(len(thresholds)):
            column = np.uint64(weakest_first[rank])  # Unsigned, so never checked for wrapping.
            largest = scores[b, column] if scores[b, column] > largest else largest
            counts[1, column] += largest >= thresholds[column]
