"""From relabelled networks to the counts behind p-values. Relabellings are the last axis."""

from ..design import Floats, Integers
from .jit import kernel


@kernel
def absolute_gaps(networks: Floats, noise: float, gaps: Floats) -> None:
    """Fill ``gaps[pair of groups]`` from ``networks[group]``; a gap within `noise` is none."""
    pair = 0
    for first in range(len(networks)):
        for second in range(first + 1, len(networks)):
            for k in range(networks.shape[1]):
                gap = abs(networks[first, k] - networks[second, k])
                gaps[pair, k] = gap if gap > noise else 0.0
            pair += 1


@kernel
def sum_by_gene(edges: Floats, sums: Floats) -> None:
    """Add each row of condensed `edges` to the rows of both of its genes."""
    edge = 0
    for i in range(len(sums)):
        for j in range(i + 1, len(sums)):
            values, first, second = edges[edge], sums[i], sums[j]
            for b in range(len(values)):
                first[b] += values[b]
                second[b] += values[b]
            edge += 1


@kernel
def count_exceedances(
    scores: Floats, thresholds: Floats, weakest_first: Integers, largest: Floats, counts: Integers
) -> None:
    """Count the relabellings in each row of `scores` that reach its threshold.

    ``counts[0]`` takes the row itself. ``counts[1]`` takes the largest of that row and all weaker
    ones, which is the step-down of Westfall and Young (1993). `largest` starts as zeros.
    """
    for rank in range(len(thresholds)):
        k = weakest_first[rank]
        row, threshold, own, stepped = scores[k], thresholds[k], 0, 0
        for b in range(len(row)):
            largest[b] = row[b] if row[b] > largest[b] else largest[b]
            own += row[b] >= threshold
            stepped += largest[b] >= threshold
        counts[0, k] += own
        counts[1, k] += stepped
