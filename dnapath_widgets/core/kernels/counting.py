"""From permuted networks to the counts behind p-values.

Permutations are the last two axes of each array, as `in_blocks` lays them out.
"""

import numpy as np

from ..design import TIE, Floats, Integers
from .jit import inlined, kernel
from .lanes import (
    LaneArray,
    Lanes,
    as_lanes,
    count_bits,
    fill,
    if_above,
    larger,
    lowest_bit,
    sqrt,
    sum_of_lanes,
    where_above,
)


@kernel
def absolute_gaps(networks: Floats, noise: float, gaps: Floats, roots: Floats) -> None:
    """Fill ``gaps[pair of groups, edge]``, unless it has room for no edge.

    `roots` starts as zeros, and gets the root mean square of each gene's gaps and then of all.
    A gap within `noise` is none.
    """
    groups, sums, pair = as_lanes(networks), as_lanes(roots)[:-1], 0
    for first in range(len(groups)):
        for second in range(first + 1, len(groups)):
            ones, others, found, edge = groups[first], groups[second], as_lanes(gaps)[pair], 0
            for i in range(len(sums)):
                for j in range(i + 1, len(sums)):
                    for block in range(sums.shape[1]):
                        gap = ones[edge, block] - others[edge, block]
                        gap = larger(gap, 0.0 - gap)
                        gap = if_above(gap, noise, gap, 0.0)
                        if len(found):
                            found[edge, block] = gap
                        _add_to_both(sums, i, j, block, gap * gap)
                    edge += 1
            pair += 1
    for block in range(sums.shape[1]):
        total = fill(0.0)
        for i in range(len(sums)):
            mean = sums[i, block] / (pair * (len(sums) - 1))
            sums[i, block], total = sqrt(mean), total + mean
        as_lanes(roots)[-1, block] = sqrt(total / len(sums))


@kernel
def sum_by_gene(edges: Floats, sums: Floats) -> None:
    """Add each row of condensed `edges` to the rows of both of its genes."""
    edge = 0
    for i in range(len(sums)):
        for j in range(i + 1, len(sums)):
            for block in range(sums.shape[1]):
                _add_to_both(as_lanes(sums), i, j, block, as_lanes(edges)[edge, block])
            edge += 1


@inlined
def _add_to_both(sums: LaneArray, i: int, j: int, block: int, value: Lanes) -> None:
    sums[i, block] += value
    sums[j, block] += value


@kernel
def count_exceedances(
    scores: Floats, observed: Floats, weakest_first: Integers, maxima: Floats, counts: Integers
) -> None:
    """Count the permutations in each row of `scores` that reach the observed one.

    ``counts[0]`` takes the row itself. ``counts[1]`` takes the largest of that row and all weaker
    ones, which is the step-down of Westfall and Young (1993). Padding is -1, and never counts.
    `maxima` is scratch, of the shape of a row.
    """
    rows, largest = as_lanes(scores), as_lanes(maxima)
    for block in range(len(largest)):
        largest[block] = fill(-1.0)
    for k in weakest_first:
        limit, own, stepped = observed[k] * (1 - TIE) if observed[k] > 0 else -1.0, 0, 0
        for block in range(len(largest)):
            score = rows[k, block]
            largest[block] = larger(score, largest[block])
            own += count_bits(where_above(score, limit))
            stepped += count_bits(where_above(largest[block], limit))
        counts[0, k] += own
        counts[1, k] += stepped


@kernel
def sum_and_keep_largest(scores: Floats, scale: float, sums: Floats, largest: Floats) -> None:
    """Add each row's scores and their squares to `sums`, and keep its highest in `largest`.

    The terms are rounded to a fine grid, which depends on `scale`, a power of two. Their sums are
    then exact, and so the same however the permutations are shared out.
    """
    rows = as_lanes(scores)
    # Adding a large number and taking it away again drops the digits below the grid.
    first, second = scale * 2.0**22, scale * scale * 2.0**16
    for k in range(len(rows)):
        total = squares = fill(0.0)
        kept = largest[k]
        for block in range(rows.shape[1]):
            score = larger(rows[k, block], 0.0)
            total += (score + first) - first
            squares += (score * score + second) - second
            lanes = where_above(rows[k, block], kept[0])
            while lanes:
                _insert(kept, scores[k, block, lowest_bit(lanes)])
                lanes &= lanes - np.uint64(1)
        sums[k, 0] += sum_of_lanes(total)
        sums[k, 1] += sum_of_lanes(squares)


@inlined
def _insert(rising: Floats, value: float) -> None:
    """Drop the lowest of the sorted numbers and `value`, without a branch to mispredict."""
    for place in range(len(rising) - 1):
        rising[place] = max(rising[place], min(value, rising[place + 1]))
    rising[-1] = max(rising[-1], value)
