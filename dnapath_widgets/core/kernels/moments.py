"""A group's cross-products and fourth moments, for `WIDTH` relabellings at a time."""

from typing import NamedTuple

import numpy as np

from ..design import Design, Draws, Floats, Integers
from .jit import step
from .lanes import (
    WIDTH,
    LaneArray,
    Lanes,
    allocate,
    any_above,
    as_lanes,
    fill,
    if_above,
    pick,
    sqrt,
)
from .symmetric import add_products, padded

# A subtraction that leaves less than this share of a gene's variation has lost too many digits.
_SAFE_REMAINDER = 1e-4


class Moments(NamedTuple):
    """The groups' places in a relabelling, their moments, and scratch space.

    Attributes
    ----------
    products, scales
        Each group's centred cross-products, and the factors that turn them into correlations.
    rows, offsets
        The samples drawn, which ``rows * scales - offsets`` turns into columns of length one.
    fourths
        Each group's mean of (z_i z_j)^2, summed over gene pairs.
    """

    bounds: Integers
    weights: Floats
    products: Floats
    scales: Floats
    fourths: Floats
    means: Floats
    rows: Floats
    weighted_rows: Floats
    row_factors: Floats
    starts: Integers
    offsets: Floats


def allocate_moments(design: Design, n_genes: int) -> Moments:
    row, n_groups, n_rows = padded(n_genes), design.n_groups, len(design.weights)
    return Moments(
        design.bounds,
        design.weights,
        products=allocate(n_groups, row, row),
        scales=allocate(n_groups, row),
        fourths=allocate(n_groups),
        means=allocate(n_groups, row),
        rows=allocate(n_rows, row),
        weighted_rows=allocate(design.n_samples if design.is_weighted else 0, row),
        row_factors=allocate(design.n_samples),
        starts=np.empty(WIDTH, dtype=np.intp),
        offsets=allocate(n_groups, row),
    )


@step
def measure_group(values: Floats, draws: Draws, group: int, fourths: bool, into: Moments) -> None:
    """Find a group's moments from its own samples. `values` is one matrix, or one a draw.

    Rows are taken as differences from the group's first sample. That is near enough to the
    mean to lose no digits, and leaves a constant gene exactly zero.
    """
    start, stop, size = into.bounds[group], into.bounds[group + 1], values.shape[2]
    rows, weights = as_lanes(into.rows)[start:stop], into.weights[start:stop]
    means, origin = as_lanes(into.means)[group], as_lanes(into.offsets)[group]
    total = 0.0
    for k in range(len(rows)):
        for lane in range(WIDTH):
            draw = min(lane, len(draws) - 1)
            source = min(draw, len(values) - 1)
            into.starts[lane] = (source * values.shape[1] + draws[draw, start + k]) * size
        if k == 0:
            for j in range(size):
                origin[j], means[j] = pick(values, into.starts, j), fill(0.0)
        row, weight = rows[k], weights[k]
        total += weight
        for j in range(size):
            row[j] = difference = pick(values, into.starts, j) - origin[j]
            means[j] += weight * difference

    weighted = as_lanes(into.weighted_rows)[: len(rows)]
    for k in range(len(weighted)):
        for j in range(size):
            weighted[k, j] = weights[k] * rows[k, j]
    products, scales = as_lanes(into.products)[group], as_lanes(into.scales)[group]
    for j in range(size):
        means[j] /= total
    for i in range(size):
        for j in range(i + 1):
            products[i, j] = -total * means[i] * means[j]
    add_products(products, weighted if len(weighted) else rows, rows, size)
    _invert_spreads(products, scales, size)

    offsets, factors = origin, as_lanes(into.row_factors)
    for j in range(size):
        offsets[j], means[j] = means[j] * scales[j], means[j] + origin[j]
    if fourths:
        for k in range(len(rows)):
            factors[k] = fill(total * weights[k])
        as_lanes(into.fourths)[group] = _fourth_moment(rows, factors, scales, offsets, size)


@step
def measure_remainder(
    centred: Floats, totals: Floats, draws: Draws, group: int, fourths: bool, into: Moments
) -> bool:
    """Find a group's moments as those of all samples less the others', if that is exact."""
    if not _subtract_others(totals, group, into):
        return False
    start, stop, size = into.bounds[group], into.bounds[group + 1], len(totals)
    scales = as_lanes(into.scales)[group]
    _invert_spreads(as_lanes(into.products)[group], scales, size)
    if fourths:
        factors, offsets = as_lanes(into.row_factors), as_lanes(into.offsets)[group]
        for sample in range(len(centred)):
            factors[sample] = fill(0.0)
        for lane in range(WIDTH):
            for k in range(start, stop):
                into.row_factors[draws[min(lane, len(draws) - 1), k], lane] = stop - start
        for j in range(size):
            offsets[j] = as_lanes(into.means)[group, j] * scales[j]
        as_lanes(into.fourths)[group] = _fourth_moment(centred, factors, scales, offsets, size)
    return True


@step
def _subtract_others(totals: Floats, group: int, into: Moments) -> bool:
    products, means, size = as_lanes(into.products), as_lanes(into.means), len(totals)
    remainder, count = products[group], into.bounds[group + 1] - into.bounds[group]
    for i in range(size):
        means[group, i] = fill(0.0)
        for j in range(i + 1):
            remainder[i, j] = fill(totals[i, j])
    for other in range(len(products)):
        if other == group:
            continue
        for i in range(size):
            summed = (into.bounds[other + 1] - into.bounds[other]) * means[other, i]
            means[group, i] -= summed / count
            for j in range(i + 1):
                remainder[i, j] -= products[other, i, j] + summed * means[other, j]
    for i in range(size):
        summed = count * means[group, i]
        for j in range(i + 1):
            remainder[i, j] -= summed * means[group, j]
        if any_above(_SAFE_REMAINDER * totals[i, i], remainder[i, i]):
            return False
    return True


@step
def _invert_spreads(products: LaneArray, scales: LaneArray, size: int) -> None:
    """A constant gene gets scale zero, and so no association with any other."""
    for j in range(size):
        scales[j] = if_above(products[j, j], 0.0, 1.0 / sqrt(products[j, j]), 0.0)


@step
def _fourth_moment(
    rows: LaneArray, factors: LaneArray, scales: LaneArray, offsets: LaneArray, size: int
) -> Lanes:
    """The sum of (z_i z_j)^2 over pairs is ((sum z^2)^2 - sum z^4) / 2, which takes one pass."""
    moment = fill(0.0)
    for k in range(len(rows)):
        squares = fourths = fill(0.0)
        for j in range(size):
            z = rows[k, j] * scales[j] - offsets[j]
            square = z * z
            squares += square
            fourths += square * square
        moment += factors[k] * (squares * squares - fourths)
    return moment / 2.0
