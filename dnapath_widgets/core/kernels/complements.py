"""The moments of two groups that split the samples, with the larger found by subtraction."""

from typing import NamedTuple

import numpy as np

from ..design import Floats, Integers, Resamples
from .jit import inlined, step
from .lanes import TILE, LaneArray, Lanes, as_lanes, fill, if_set, where_above
from .moments import Moments, add_gene, measure_group, set_scale
from .sharing import Samples, lay_out, mark_chosen, multiply_chosen

# A subtraction that leaves less than this share of a gene's variation has lost too many digits.
_SAFE_REMAINDER = 1e-4


class Pool(NamedTuple):
    """All samples, centred and followed by a column of ones, and their cross-products."""

    samples: Samples
    totals: Floats


def pool_of(centred: Floats) -> Pool:
    columns = np.column_stack([centred, np.ones(len(centred))])
    return Pool(lay_out(columns), columns.T @ columns)


@step
def measure_both(
    values: Floats, pool: Pool, resamples: Resamples, fourths: bool, into: Moments
) -> None:
    """Find both groups' moments. A group that would lose digits is measured from its own rows."""
    bounds, chosen = into.bounds, pool.samples.chosen
    smaller = int(2 * bounds[1] > bounds[2])
    mark_chosen(resamples, bounds[smaller], bounds[smaller + 1], chosen)
    multiply_chosen(pool.samples, as_lanes(into.products)[smaller])
    _centre_both(pool.totals, smaller, into)
    if fourths:
        _fourth_moments(values[0], chosen, smaller, into)
    for group in range(2):
        if _lost_digits(as_lanes(into.products)[group], pool.totals):
            measure_group(values, resamples, group, fourths, into)


@inlined
def _centre_both(totals: Floats, smaller: int, into: Moments) -> None:
    """The products with the column of ones are the groups' sums."""
    small, large = as_lanes(into.products)[smaller], as_lanes(into.products)[1 - smaller]
    small_means, large_means = as_lanes(into.means)[smaller], as_lanes(into.means)[1 - smaller]
    ones = len(totals) - 1
    for i in range(ones):
        small_sum, large_sum = small[ones, i], totals[ones, i] - small[ones, i]
        small_means[i] = small_sum / into.masses[smaller]
        large_means[i] = large_sum / into.masses[1 - smaller]
        for j in range(i + 1):
            product = small[i, j]
            small[i, j] = product - small_sum * small_means[j]
            large[i, j] = totals[i, j] - product - large_sum * large_means[j]
        set_scale(into, smaller, i, small[i, i])
        set_scale(into, 1 - smaller, i, large[i, i])


@inlined
def _lost_digits(products: LaneArray, totals: Floats) -> bool:
    lost = 0
    for i in range(len(totals) - 1):
        lost |= where_above(_SAFE_REMAINDER * totals[i, i], products[i, i])
    return lost > 0


@step
def _fourth_moments(values: Floats, chosen: Integers, smaller: int, into: Moments) -> None:
    """In one pass, in which each lane standardises a sample as its group there requires."""
    scales, offsets, last = as_lanes(into.scales), as_lanes(into.offsets), len(values) - 1
    small, large, larger = fill(0.0), fill(0.0), 1 - smaller
    for k in range(0, len(values), TILE):
        rows = k, min(k + 1, last), min(k + 2, last), min(k + 3, last)
        is_small = chosen[rows[0]], chosen[rows[1]], chosen[rows[2]], chosen[rows[3]]
        a = b = c = d = fill(0.0), fill(0.0)
        for j in range(values.shape[1]):
            maps = scales[smaller, j], scales[larger, j], offsets[smaller, j], offsets[larger, j]
            a = add_gene(a, _standardise(values[rows[0], j], is_small[0], maps))
            b = add_gene(b, _standardise(values[rows[1], j], is_small[1], maps))
            c = add_gene(c, _standardise(values[rows[2], j], is_small[2], maps))
            d = add_gene(d, _standardise(values[rows[3], j], is_small[3], maps))
        for row in range(min(TILE, len(values) - k)):
            pairs = (a[1], b[1], c[1], d[1])[row]
            small += if_set(chosen[k + row], pairs, fill(0.0))
            large += if_set(chosen[k + row], fill(0.0), pairs)
    as_lanes(into.fourths)[smaller] = into.masses[smaller] * small
    as_lanes(into.fourths)[larger] = into.masses[larger] * large


@inlined
def _standardise(value: float, is_small: int, maps: tuple[Lanes, Lanes, Lanes, Lanes]) -> Lanes:
    return value * if_set(is_small, maps[0], maps[1]) - if_set(is_small, maps[2], maps[3])
