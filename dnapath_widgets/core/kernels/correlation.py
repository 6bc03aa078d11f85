"""Correlations and shrinkage partial correlations of every group, under many relabellings."""

from typing import NamedTuple

import numpy as np

from ..design import Design, Draws, Floats
from ..problem import Estimate
from .jit import kernel, step
from .lanes import WIDTH, LaneArray, Lanes, allocate, as_lanes, fill, if_above, sqrt
from .moments import Moments, allocate_moments, measure_group, measure_remainder
from .symmetric import invert_low_rank, padded, pivots_at_once, sweep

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
        counts = np.diff(design.bounds)
        few_samples = shrink and bool(2 * counts.max() < n_genes)
        self._design = design
        self._remainder = -1 if design.is_weighted or few_samples else int(counts.argmax())
        self._n_edges = n_genes * (n_genes - 1) // 2
        self._moments = allocate_moments(design, n_genes)
        self._held = np.empty(0)
        self._inversion = _Inversion(
            partial,
            shrink,
            share_shrinkage,
            few_samples,
            design.sizes,
            squares=allocate(design.n_groups),
            shrinkages=allocate(design.n_groups),
            matrix=allocate(row, row),
            panel=allocate(int(counts.max()) if few_samples else pivots_at_once(n_genes), row),
        )
        self._inversion.shrinkages[:] = _RIDGE

    def hold_shrinkage(self) -> None:
        """From now on, also give networks shrunk as those of the last relabelling were."""
        self._held = self._inversion.shrinkages[:, -1].copy()

    def of_samples(self, centred: Floats, totals: Floats, draws: Draws) -> Estimate:
        """Relabel the rows of `centred`, whose columns sum to zero and have these products."""
        return self._run(centred[np.newaxis], totals, draws, self._remainder)

    def of_stack(self, stack: Floats) -> Estimate:
        """Take one matrix for each relabelling, whose rows are already in the order drawn."""
        in_order = np.tile(np.arange(stack.shape[1], dtype=np.int32), (len(stack), 1))
        return self._run(stack, np.empty((0, 0)), in_order, -1)

    def _run(self, values: Floats, totals: Floats, draws: Draws, remainder: int) -> Estimate:
        shape = (2 if len(self._held) else 1, self._design.n_groups, self._n_edges)
        networks = allocate(*shape, -(-len(draws) // WIDTH), zeroed=False)
        _correlate(
            values, totals, draws, remainder, self._held, self._moments, self._inversion, networks
        )
        # Relabellings stay adjacent in memory, which is also how they are scored.
        return Estimate(*networks.reshape(*shape, -1)[..., : len(draws)].transpose(0, 3, 1, 2))


class _Inversion(NamedTuple):
    partial: bool
    shrink: bool
    share_shrinkage: bool
    few_samples: bool
    sizes: Floats
    squares: Floats
    shrinkages: Floats
    matrix: Floats
    panel: Floats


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
    """Fill ``networks[version, group, edge, block]``. Group `remainder` comes by subtraction."""
    n_groups, size, shrink = networks.shape[1], values.shape[2], inversion.shrink
    products, scales = as_lanes(moments.products), as_lanes(moments.scales)
    for block in range(networks.shape[3]):
        lanes = draws[block * WIDTH : (block + 1) * WIDTH]
        sources = values[min(block * WIDTH, len(values) - 1) :]
        for turn in range(n_groups):
            group = (remainder + 1 + turn) % n_groups
            if group != remainder or not measure_remainder(
                values[0], totals, lanes, group, shrink, moments
            ):
                measure_group(sources, lanes, group, shrink, moments)
            if shrink:
                as_lanes(inversion.squares)[group] = _squares(products[group], scales[group], size)
        if shrink:
            _estimate_shrinkages(as_lanes(moments.fourths), inversion)
        for group in range(n_groups):
            for version in range(len(networks)):
                matrix, factors, sign = products[group], scales[group], 1.0
                if inversion.partial:
                    own = as_lanes(inversion.shrinkages)[group]
                    sign = _invert(
                        moments, group, fill(held[group]) if version else own, inversion, size
                    )
                    matrix, factors = as_lanes(inversion.matrix), as_lanes(inversion.panel)[0]
                _condense(matrix, factors, sign, as_lanes(networks)[version, group], block, size)


@step
def _squares(products: LaneArray, scales: LaneArray, size: int) -> Lanes:
    """Sum the squared correlations."""
    squares = fill(0.0)
    for i in range(size):
        row_squares = fill(0.0)
        for j in range(i):
            value = products[i, j] * scales[j]
            row_squares += value * value
        squares += row_squares * scales[i] * scales[i]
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
def _invert(
    moments: Moments, group: int, shrinkage: Lanes, inversion: _Inversion, size: int
) -> float:
    """Leave a multiple of the precision in ``inversion.matrix``, and its scales in the panel.

    Return the sign that turns the scaled matrix into partial correlations.
    """
    matrix, panel = as_lanes(inversion.matrix), as_lanes(inversion.panel)
    scales, offsets = as_lanes(moments.scales)[group], as_lanes(moments.offsets)[group]
    if inversion.few_samples:
        start, stop, sign = moments.bounds[group], moments.bounds[group + 1], 1.0
        rows = as_lanes(moments.rows)[start:stop]
        for k in range(len(rows)):
            factor = sqrt((1.0 - shrinkage) * moments.weights[start + k])
            for j in range(size):
                panel[k, j] = factor * (rows[k, j] * scales[j] - offsets[j])
        invert_low_rank(matrix, panel[: len(rows)], shrinkage, size)
    else:
        products, sign = as_lanes(moments.products)[group], -1.0
        for i in range(size):
            factor = (shrinkage - 1.0) * scales[i]
            for j in range(i):
                matrix[i, j] = factor * scales[j] * products[i, j]
            matrix[i, i] = fill(-1.0)
        sweep(matrix, panel, size)
    for i in range(size):
        panel[0, i] = 1.0 / sqrt(-sign * matrix[i, i])
    return sign


@step
def _condense(
    matrix: LaneArray, scales: LaneArray, sign: float, edges: LaneArray, block: int, size: int
) -> None:
    start = 0
    for i in range(size - 1):
        factor, row = sign * scales[i], edges[start:]
        for j in range(size - 1 - i):
            # Adding zero turns a negative zero into a plain one.
            row[j, block] = factor * scales[i + 1 + j] * matrix[i + 1 + j, i] + 0.0
        start += size - 1 - i
