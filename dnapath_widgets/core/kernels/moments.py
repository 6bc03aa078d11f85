"""A group's cross-products and fourth moments, from its own samples."""

from typing import NamedTuple

import numpy as np

from ..design import Design, Floats, Integers, Resamples
from .jit import inlined, step
from .lanes import TILE, WIDTH, Lanes, allocate, as_lanes, fill, if_above, pick, sqrt
from .symmetric import add_products
from .tiles import add_multiple, multiple, padded, write_row


class Moments(NamedTuple):
    """The groups' places in a permutation, their moments, and scratch space.

    Attributes
    ----------
    by_sample
        Whether `products` are those of the standardised samples, which are fewer than the genes.
    products, scales
        Each group's centred cross-products, and the factors that turn them into correlations.
    rows, offsets
        The samples drawn, which ``rows * scales - offsets`` turns into columns of length one.
    fourths
        Each group's mean of (z_i z_j)^2, summed over gene pairs.
    """

    bounds: Integers
    weights: Floats
    masses: Floats
    by_sample: bool
    products: Floats
    scales: Floats
    fourths: Floats
    means: Floats
    rows: Floats
    weighted_rows: Floats
    starts: Integers
    offsets: Floats


def allocate_moments(design: Design, n_genes: int, *, by_sample: bool = False) -> Moments:
    row, n_groups, n_rows = padded(n_genes + 1), design.n_groups, len(design.weights)
    side = padded(int(np.diff(design.bounds).max())) if by_sample else row
    return Moments(
        design.bounds,
        design.weights,
        design.membership.sum(axis=1),
        by_sample,
        products=allocate(n_groups, side, side),
        scales=allocate(n_groups, row),
        fourths=allocate(n_groups),
        means=allocate(n_groups, row),
        rows=allocate(n_rows, row),
        weighted_rows=allocate(n_rows + TILE if design.is_weighted or by_sample else 0, row),
        starts=np.empty((design.n_samples, WIDTH), dtype=np.intp),
        offsets=allocate(n_groups, row),
    )


@step
def measure_group(
    values: Floats, resamples: Resamples, group: int, fourths: bool, into: Moments
) -> None:
    """Find a group's moments. `values` is one matrix, or one for each resample."""
    gather_rows(values, resamples, group, into)
    if into.by_sample:
        _multiply_samples(group, into, values.shape[2])
    else:
        multiply_genes(group, into, values.shape[2])
    if fourths:
        as_lanes(into.fourths)[group] = _fourth_moment(group, into, values.shape[2])


@step
def gather_rows(values: Floats, resamples: Resamples, group: int, into: Moments) -> None:
    """Fill the group's `rows` and `means` with differences from its first sample.

    That sample is near enough to the mean to lose no digits, and leaves a constant gene zero.
    """
    start, stop, size = into.bounds[group], into.bounds[group + 1], values.shape[2]
    rows, weights, starts = as_lanes(into.rows)[start:stop], into.weights[start:stop], into.starts
    for lane in range(WIDTH):
        resample = min(lane, len(resamples) - 1)
        first_row = min(resample, len(values) - 1) * values.shape[1]
        for k in range(len(rows)):
            starts[k, lane] = (first_row + resamples[resample, start + k]) * size
    for j in range(0, size, TILE):
        first = pick(values, starts[0], j, size)
        sums = multiple(0.0, first)
        for k in range(len(rows)):
            row = add_multiple(pick(values, starts[k], j, size), -1.0, first)
            sums = add_multiple(sums, weights[k], row)
            write_row(rows, k, j, row)
        for a in range(TILE):
            as_lanes(into.means)[group, j + a] = sums[a] / into.masses[group]


@step
def multiply_genes(group: int, into: Moments, size: int) -> None:
    start, stop = into.bounds[group], into.bounds[group + 1]
    rows, weighted = as_lanes(into.rows)[start:stop], as_lanes(into.weighted_rows)[start:stop]
    products, means = as_lanes(into.products)[group], as_lanes(into.means)[group]
    for k in range(len(weighted)):
        for j in range(size):
            weighted[k, j] = into.weights[start + k] * rows[k, j]
    for i in range(size):
        summed = -into.masses[group] * means[i]
        for j in range(i + 1):
            products[i, j] = summed * means[j]
    add_products(products, (weighted if len(weighted) else rows).T, rows.T, size, len(rows))
    for j in range(size):
        set_scale(into, group, j, products[j, j])


@step
def _multiply_samples(group: int, into: Moments, size: int) -> None:
    """Leave the standardised rows in `weighted_rows`, and multiply them by each other."""
    start, stop = into.bounds[group], into.bounds[group + 1]
    rows, standardised = as_lanes(into.rows)[start:stop], as_lanes(into.weighted_rows)[start:]
    weights, products = into.weights[start:stop], as_lanes(into.products)[group]
    means, scales = as_lanes(into.means)[group], as_lanes(into.scales)[group]
    for j in range(size):
        variation = fill(0.0)
        for k in range(len(rows)):
            standardised[k, j] = centred = np.sqrt(weights[k]) * (rows[k, j] - means[j])
            variation += centred * centred
        set_scale(into, group, j, variation)
        for k in range(len(rows)):
            standardised[k, j] *= scales[j]
    for k in range(len(rows)):
        for other in range(k + 1):
            products[k, other] = fill(0.0)
    add_products(products, standardised, standardised, len(rows), size)


@inlined
def set_scale(into: Moments, group: int, j: int, variation: Lanes) -> None:
    """A constant gene gets scale zero, and so no association with any other."""
    as_lanes(into.scales)[group, j] = scale = if_above(variation, 0.0, 1.0 / sqrt(variation), 0.0)
    as_lanes(into.offsets)[group, j] = as_lanes(into.means)[group, j] * scale


@step
def _fourth_moment(group: int, moments: Moments, size: int) -> Lanes:
    """Work on four rows at a time, so that no sum waits for its last term."""
    start, stop = moments.bounds[group], moments.bounds[group + 1]
    rows, moment = as_lanes(moments.rows), fill(0.0)
    for k in range(start, stop, TILE):
        a = b = c = d = fill(0.0), fill(0.0)
        for j in range(size):
            scale, offset = as_lanes(moments.scales)[group, j], as_lanes(moments.offsets)[group, j]
            a = add_gene(a, rows[k, j] * scale - offset)
            b = add_gene(b, rows[min(k + 1, stop - 1), j] * scale - offset)
            c = add_gene(c, rows[min(k + 2, stop - 1), j] * scale - offset)
            d = add_gene(d, rows[min(k + 3, stop - 1), j] * scale - offset)
        for row in range(min(TILE, stop - k)):
            moment += moments.weights[k + row] * (a[1], b[1], c[1], d[1])[row]
    return moments.masses[group] * moment


@inlined
def add_gene(sums: tuple[Lanes, Lanes], z: Lanes) -> tuple[Lanes, Lanes]:
    """Update the sums of z^2 over genes, and of its products over pairs of them."""
    (squares, pairs), square = sums, z * z
    return squares + square, pairs + squares * square
