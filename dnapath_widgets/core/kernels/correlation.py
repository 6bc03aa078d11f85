"""Correlations and shrinkage partial correlations of every group, under many relabellings."""

from typing import NamedTuple

import numpy as np

from ..design import Design, Draws, Floats, Networks
from ..problem import Estimate
from .jit import kernel, step
from .lanes import WIDTH, LaneArray, Lanes, allocate, as_lanes, fill, if_above, sqrt
from .moments import Moments, allocate_moments, measure_group, measure_remainder
from .symmetric import PIVOTS, padded, sweep

# Keeps the matrix invertible when every product of two genes is the same in all samples.
_LEAST_SHRINKAGE = 1e-8
# Without shrinkage, keeps the outcome finite when a gene repeats another.
_RIDGE = 1e-13


class Correlator:
    """Estimates one pathway's networks, and owns the scratch space for that.

    Parameters
    ----------
    partial
        Invert the correlations.
    shrink
        Shrink them first, as Schäfer and Strimmer (2005) do.
    share_shrinkage
        Shrink all groups by one intensity.
    """

    def __init__(
        self, design: Design, n_genes: int, *, partial: bool, shrink: bool, share_shrinkage: bool
    ) -> None:
        row = padded(n_genes) if partial else 0
        self._design = design
        self._n_edges = n_genes * (n_genes - 1) // 2
        self._moments = allocate_moments(design, n_genes)
        self._held = np.empty(0)
        self._inversion = _Inversion(
            partial,
            shrink,
            share_shrinkage,
            design.sizes,
            squares=allocate(design.n_groups),
            shrinkages=allocate(design.n_groups),
            matrix=allocate(row, row),
            panels=allocate(2, PIVOTS, row),
        )
        self._inversion.shrinkages[:] = _RIDGE

    def hold_shrinkage(self) -> None:
        """From now on, also give networks shrunk as those of the last relabelling were."""
        self._held = self._inversion.shrinkages[:, -1].copy()

    def of_samples(self, centred: Floats, totals: Floats, draws: Draws) -> Estimate:
        """Relabel the rows of `centred`, whose columns sum to zero and have these products."""
        design = self._design
        largest = -1 if design.is_weighted else int(design.sizes.argmax())
        return self._run(centred[np.newaxis], totals, draws, largest)

    def of_stack(self, stack: Floats) -> Estimate:
        """Take one matrix for each relabelling, whose rows are already in the order drawn."""
        in_order = np.tile(np.arange(stack.shape[1], dtype=np.int32), (len(stack), 1))
        return self._run(stack, np.empty((0, 0)), in_order, -1)

    def _run(self, values: Floats, totals: Floats, draws: Draws, remainder: int) -> Estimate:
        n_versions = 2 if len(self._held) else 1
        networks = np.empty((n_versions, len(draws), self._design.n_groups, self._n_edges))
        _correlate(
            values, totals, draws, remainder, self._held, self._moments, self._inversion, networks
        )
        return Estimate(*networks)


class _Inversion(NamedTuple):
    partial: bool
    shrink: bool
    share_shrinkage: bool
    sizes: Floats
    squares: Floats
    shrinkages: Floats
    matrix: Floats
    panels: Floats


@kernel
def _correlate(
    values: Floats,
    totals: Floats,
    draws: Draws,
    remainder: int,
    held: Floats,
    moments: Moments,
    inversion: _Inversion,
    networks: Floats,
) -> None:
    """Fill `networks`. Group `remainder`, if any, comes last and by subtraction."""
    n_groups, size, shrink = networks.shape[2], values.shape[2], inversion.shrink
    correlations, shrinkages = as_lanes(moments.products), as_lanes(inversion.shrinkages)
    for first in range(0, len(draws), WIDTH):
        block = draws[first : first + WIDTH]
        sources = values[min(first, len(values) - 1) :]
        for turn in range(n_groups):
            group = (remainder + 1 + turn) % n_groups
            if group != remainder or not measure_remainder(
                values[0], totals, block, group, shrink, moments
            ):
                measure_group(sources, block, group, shrink, moments)
        for group in range(n_groups):
            squares = _normalise(correlations[group], as_lanes(moments.scales)[group], size)
            as_lanes(inversion.squares)[group] = squares
        if shrink:
            _estimate_shrinkages(as_lanes(moments.fourths), inversion)
        for group in range(n_groups):
            for version in range(len(networks)):
                matrix = moments.products[group]
                if inversion.partial:
                    shrinkage = fill(held[group]) if version else shrinkages[group]
                    _invert(correlations[group], shrinkage, inversion, size)
                    matrix = inversion.matrix
                _write_condensed(matrix, networks[version, first : first + WIDTH], group, size)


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
def _estimate_shrinkages(fourths: LaneArray, inversion: _Inversion) -> None:
    """The intensity is the share of the squared correlations that is sampling noise.

    A shared one sets the groups' mean noise against their signal, averaged over all samples.
    """
    squares, shrinkages = as_lanes(inversion.squares), as_lanes(inversion.shrinkages)
    sizes, n_samples = inversion.sizes, 0.0
    mean_noise = summed_signal = fill(0.0)
    for group in range(len(sizes)):
        noise = (fourths[group] - squares[group]) / (sizes[group] - 1.0)
        shrinkages[group] = _share(noise, squares[group])
        mean_noise += noise / len(sizes)
        summed_signal += sizes[group] * (squares[group] - noise)
        n_samples += sizes[group]
    if inversion.share_shrinkage:
        for group in range(len(sizes)):
            shrinkages[group] = _share(mean_noise, mean_noise + summed_signal / n_samples)


@step
def _share(noise: Lanes, total: Lanes) -> Lanes:
    share = if_above(total, 1e-24, noise / total, 1.0)
    return if_above(share, 1.0, 1.0, if_above(share, _LEAST_SHRINKAGE, share, _LEAST_SHRINKAGE))


@step
def _invert(correlations: LaneArray, shrinkage: Lanes, inversion: _Inversion, size: int) -> None:
    """Leave the partial correlations in ``inversion.matrix``."""
    matrix, panels, kept = as_lanes(inversion.matrix), as_lanes(inversion.panels), 1.0 - shrinkage
    for i in range(size):
        for j in range(i):
            matrix[i, j] = kept * correlations[i, j]
        matrix[i, i] = fill(1.0)
    sweep(matrix, panels[0], panels[1], size)
    scales = panels[0, 0]
    for i in range(size):
        scales[i] = 1.0 / sqrt(0.0 - matrix[i, i])
    _normalise(matrix, scales, size)


@step
def _write_condensed(matrix: Floats, networks: Networks, group: int, size: int) -> None:
    start = 0
    for i in range(size - 1):
        for lane in range(len(networks)):
            edges = networks[lane, group, start:]
            for j in range(size - 1 - i):
                edges[j] = matrix[i + 1 + j, i, lane]
        start += size - 1 - i
