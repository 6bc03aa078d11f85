"""Correlations and shrinkage partial correlations of every group, under many relabellings."""

from typing import NamedTuple

import numpy as np

from ..design import Design, Draws, Floats, Networks
from .jit import kernel, step
from .lanes import WIDTH, LaneArray, Lanes, allocate, any_above, as_lanes, fill, if_above, sqrt
from .symmetric import PIVOTS, TILE, add_products, padded, sweep

# A subtraction that leaves less than this share of a gene's variation has lost too many digits.
_SAFE_REMAINDER = 1e-4
# Keeps the matrix invertible when every product of two genes is the same in all samples.
_LEAST_SHRINKAGE = 1e-8


class Correlator:
    """Estimates one pathway's networks, and owns the scratch space for that.

    Parameters
    ----------
    design
        The groups.
    n_genes
        The size of the pathway.
    partial
        Invert the correlations.
    shrink
        Shrink them first, by the intensity of Schäfer and Strimmer (2005).
    share_shrinkage
        Give every group the mean of the groups' intensities.
    """

    def __init__(
        self, design: Design, n_genes: int, *, partial: bool, shrink: bool, share_shrinkage: bool
    ) -> None:
        row, groups = padded(n_genes), design.n_groups
        self._design = design
        self._n_genes = n_genes
        self._plan = _Plan(design.bounds, design.weights, partial, shrink, share_shrinkage)
        self._scratch = _Scratch(
            rows=allocate(int(np.diff(design.bounds).max()), row),
            row_factors=allocate(design.n_samples),
            matrices=allocate(groups, row, row),
            means=allocate(groups, row),
            scales=allocate(groups, row),
            fourth_moments=allocate(groups),
            shrinkages=allocate(groups),
            panels=allocate(2, PIVOTS, row),
        )

    def of_samples(self, centred: Floats, products: Floats, draws: Draws) -> Networks:
        """Relabel the rows of `centred`, whose columns sum to zero and have these products."""
        design = self._design
        largest = -1 if design.is_weighted else int(np.diff(design.bounds).argmax())
        return self._run(centred[np.newaxis], draws, products, largest)

    def of_stack(self, stack: Floats) -> Networks:
        """Take one matrix for each relabelling, whose rows are already in the order drawn."""
        in_order = np.tile(np.arange(stack.shape[1], dtype=np.int32), (len(stack), 1))
        return self._run(stack, in_order, np.empty((0, 0)), -1)

    def _run(self, values: Floats, draws: Draws, products: Floats, subtracted: int) -> Networks:
        n_edges = self._n_genes * (self._n_genes - 1) // 2
        networks = np.empty((len(draws), self._design.n_groups, n_edges))
        _correlate(values, draws, products, subtracted, self._plan, self._scratch, networks)
        return networks


class _Plan(NamedTuple):
    bounds: np.ndarray
    weights: Floats
    partial: bool
    shrink: bool
    share_shrinkage: bool


class _Scratch(NamedTuple):
    rows: Floats
    row_factors: Floats
    matrices: Floats
    means: Floats
    scales: Floats
    fourth_moments: Floats
    shrinkages: Floats
    panels: Floats


@kernel
def _correlate(
    values: Floats,
    draws: Draws,
    products: Floats,
    subtracted: int,
    plan: _Plan,
    scratch: _Scratch,
    networks: Networks,
) -> None:
    """Fill `networks`. Group `subtracted`, if any, is all samples less the other groups."""
    n_groups, size = networks.shape[1], values.shape[2]
    matrices, scales = as_lanes(scratch.matrices), as_lanes(scratch.scales)
    panels, shrinkages = as_lanes(scratch.panels), as_lanes(scratch.shrinkages)
    for first in range(0, len(draws), WIDTH):
        for turn in range(n_groups):
            group = (subtracted + 1 + turn) % n_groups
            if group == subtracted and _subtract_others(products, group, plan, scratch):
                _measure_remainder(values[0], draws, first, group, plan, scratch)
            else:
                _measure_group(values, draws, first, group, plan, scratch)
        for group in range(n_groups):
            squares = _normalise(matrices[group], scales[group], size)
            shrinkages[group] = _shrinkage(squares, group, plan, scratch)
        for group in range(n_groups):
            if plan.partial:
                _shrink(matrices[group], _applied_shrinkage(shrinkages, group, plan), size)
                sweep(matrices[group], panels[0], panels[1], size)
                for i in range(size):
                    scales[group, i] = 1.0 / sqrt(0.0 - matrices[group, i, i])
                _normalise(matrices[group], scales[group], size)
            _write_condensed(scratch.matrices[group], networks[first : first + WIDTH], group, size)


@step
def _measure_group(
    values: Floats, draws: Draws, first: int, group: int, plan: _Plan, scratch: _Scratch
) -> None:
    """Find a group's means, centred cross-products and fourth moments from its own samples."""
    start, stop, size = plan.bounds[group], plan.bounds[group + 1], values.shape[2]
    weights = plan.weights[start:stop]
    for k in range(stop - start):
        for lane in range(WIDTH):
            draw = min(first + lane, len(draws) - 1)
            source, sample = min(draw, len(values) - 1), draws[draw, start + k]
            for j in range(size):
                scratch.rows[k, j, lane] = values[source, sample, j]

    rows, factors = as_lanes(scratch.rows)[: stop - start], as_lanes(scratch.row_factors)
    matrix, scales = as_lanes(scratch.matrices)[group], as_lanes(scratch.scales)[group]
    means, total = as_lanes(scratch.means)[group], _total(weights)
    # Summing differences from the first sample makes a constant gene's mean exact.
    for j in range(size):
        means[j] = fill(0.0)
    for k in range(len(rows)):
        for j in range(size):
            means[j] += weights[k] * (rows[k, j] - rows[0, j])
    for j in range(size):
        means[j] = rows[0, j] + means[j] / total
    for k in range(len(rows)):
        root, factors[k] = np.sqrt(weights[k]), fill(total / weights[k])
        for j in range(size):
            rows[k, j] = root * (rows[k, j] - means[j])

    for i in range(len(matrix)):
        for j in range(min(i + TILE, len(matrix))):
            matrix[i, j] = fill(0.0)
    add_products(matrix, rows, rows, size)
    _invert_spreads(matrix, scales, size)
    if plan.shrink:
        no_offsets = as_lanes(scratch.panels)[0, 0]
        for j in range(size):
            no_offsets[j] = fill(0.0)
        moment = _fourth_moment(rows, factors, scales, no_offsets, size)
        as_lanes(scratch.fourth_moments)[group] = moment


@step
def _subtract_others(products: Floats, group: int, plan: _Plan, scratch: _Scratch) -> bool:
    """Derive a group's means and cross-products from the totals; tell whether they are exact."""
    matrices, means, size = as_lanes(scratch.matrices), as_lanes(scratch.means), len(products)
    matrix, count = matrices[group], plan.bounds[group + 1] - plan.bounds[group]
    for i in range(size):
        means[group, i] = fill(0.0)
        for j in range(i + 1):
            matrix[i, j] = fill(products[i, j])
    for other in range(len(matrices)):
        other_count = plan.bounds[other + 1] - plan.bounds[other]
        for i in range(size if other != group else 0):
            summed = other_count * means[other, i]
            means[group, i] -= summed / count
            for j in range(i + 1):
                matrix[i, j] -= matrices[other, i, j] + summed * means[other, j]
    for i in range(size):
        summed = count * means[group, i]
        for j in range(i + 1):
            matrix[i, j] -= summed * means[group, j]
        if any_above(_SAFE_REMAINDER * products[i, i], matrix[i, i]):
            return False
    return True


@step
def _measure_remainder(
    centred: Floats, draws: Draws, first: int, group: int, plan: _Plan, scratch: _Scratch
) -> None:
    """Finish a subtracted group: pass over all samples, and count only its own."""
    start, stop, size = plan.bounds[group], plan.bounds[group + 1], centred.shape[1]
    scales, factors = as_lanes(scratch.scales)[group], as_lanes(scratch.row_factors)
    _invert_spreads(as_lanes(scratch.matrices)[group], scales, size)
    if plan.shrink:
        for sample in range(len(centred)):
            factors[sample] = fill(0.0)
        for lane in range(WIDTH):
            draw = min(first + lane, len(draws) - 1)
            for k in range(start, stop):
                scratch.row_factors[draws[draw, k], lane] = stop - start
        offsets = as_lanes(scratch.panels)[0, 0]
        for j in range(size):
            offsets[j] = as_lanes(scratch.means)[group, j] * scales[j]
        moment = _fourth_moment(centred, factors, scales, offsets, size)
        as_lanes(scratch.fourth_moments)[group] = moment


@step
def _total(weights: Floats) -> float:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    return total


@step
def _invert_spreads(products: LaneArray, scales: LaneArray, size: int) -> None:
    """A constant gene gets scale zero, and so no association with any other."""
    for j in range(size):
        scales[j] = if_above(products[j, j], 0.0, 1.0 / sqrt(products[j, j]), 0.0)


@step
def _fourth_moment(
    rows: LaneArray, factors: LaneArray, scales: LaneArray, offsets: LaneArray, size: int
) -> Lanes:
    """Sum the mean of (z_i z_j)^2 over gene pairs, as ((sum z^2)^2 - sum z^4) / 2."""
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


@step
def _normalise(matrix: LaneArray, scales: LaneArray, size: int) -> Lanes:
    """Scale rows and columns below the diagonal, and return the sum of squares there."""
    squares = fill(0.0)
    for i in range(size):
        row_squares = fill(0.0)
        for j in range(i):
            value = matrix[i, j] * scales[i] * scales[j]
            matrix[i, j] = value
            row_squares += value * value
        squares += row_squares
    return squares


@step
def _shrinkage(squares: Lanes, group: int, plan: _Plan, scratch: _Scratch) -> Lanes:
    """Divide the correlations' summed variances by their summed squares."""
    if not plan.shrink:
        return fill(0.0)
    weights = plan.weights[plan.bounds[group] : plan.bounds[group + 1]]
    squared_weights = 0.0
    for k in range(len(weights)):
        squared_weights += weights[k] * weights[k]
    degrees_of_freedom = _total(weights) * _total(weights) / squared_weights - 1
    variances = (as_lanes(scratch.fourth_moments)[group] - squares) / degrees_of_freedom
    ratio = if_above(squares, 1e-24, variances / squares, 1.0)
    return if_above(ratio, 1.0, 1.0, if_above(ratio, _LEAST_SHRINKAGE, ratio, _LEAST_SHRINKAGE))


@step
def _applied_shrinkage(shrinkages: LaneArray, group: int, plan: _Plan) -> Lanes:
    if not plan.share_shrinkage:
        return shrinkages[group]
    total = fill(0.0)
    for other in range(len(shrinkages)):
        total += shrinkages[other]
    return total / len(shrinkages)


@step
def _shrink(matrix: LaneArray, shrinkage: Lanes, size: int) -> None:
    kept = 1.0 - shrinkage
    for i in range(size):
        for j in range(i):
            matrix[i, j] *= kept
        matrix[i, i] = fill(1.0)


@step
def _write_condensed(matrix: Floats, networks: Networks, group: int, size: int) -> None:
    start = 0
    for i in range(size - 1):
        for lane in range(len(networks)):
            edges = networks[lane, group, start:]
            for j in range(size - 1 - i):
                edges[j] = matrix[i + 1 + j, i, lane]
        start += size - 1 - i
