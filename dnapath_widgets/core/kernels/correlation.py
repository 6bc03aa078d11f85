"""Correlations and partial correlations of every group, under many relabellings."""

import functools
from typing import NamedTuple

import numpy as np

from ..design import Design, Draws, Floats
from ..problem import Estimate, Estimator
from .complements import Pool, measure_both, pool_of
from .edges import allocate_networks, as_estimate, write_correlations
from .jit import kernel
from .lanes import WIDTH, as_lanes, fill
from .moments import Moments, allocate_moments, measure_group
from .shrinkage import Inversion, allocate_inversion, estimate_intensities, invert

_NO_POOL = pool_of(np.empty((0, 0)))


class _Recipe(NamedTuple):
    partial: bool
    shrink: bool
    share_shrinkage: bool
    held: Floats


class Correlator:
    """Estimates one pathway's networks, and owns the scratch space for that.

    Parameters
    ----------
    partial
        Invert the correlations.
    shrink
        Shrink them first.
    share_shrinkage
        Shrink all groups by one intensity.
    """

    def __init__(
        self, design: Design, n_genes: int, *, partial: bool, shrink: bool, share_shrinkage: bool
    ) -> None:
        few_samples = shrink and bool(2 * np.diff(design.bounds).mean() < n_genes)
        self._design = design
        self._recipe = _Recipe(partial, shrink, share_shrinkage, held=np.empty(0))
        self._moments = allocate_moments(design, n_genes, by_sample=few_samples)
        self._inversion = allocate_inversion(design, self._moments, wanted=partial)

    def hold_shrinkage(self) -> None:
        """From now on, also give networks shrunk as those of the last relabelling were."""
        self._recipe = self._recipe._replace(held=self._inversion.intensities[:, -1].copy())

    def of_samples(self, values: Floats, *, partitions: bool = False) -> Estimator:
        """Return what draws from the rows of `values`.

        `partitions` promises that every draw holds each row once, so that one of two groups can
        be found by subtracting the other. A bootstrap's draws do not.
        """
        # The second centring removes the rounding error of the first, which large values make felt.
        centred = values - values.mean(axis=0)
        centred -= centred.mean(axis=0)
        splits_in_two = partitions and self._design.n_groups == 2
        pool = pool_of(centred) if splits_in_two and not self._moments.by_sample else _NO_POOL
        return functools.partial(self._run, centred[np.newaxis], pool)

    def of_stack(self, stack: Floats) -> Estimate:
        """Take one matrix for each relabelling, whose rows are already in the order drawn."""
        in_order = np.arange(stack.shape[1], dtype=np.int32)[np.newaxis].repeat(len(stack), axis=0)
        return self._run(stack, _NO_POOL, in_order)

    def _run(self, values: Floats, pool: Pool, draws: Draws) -> Estimate:
        n_versions = 2 if len(self._recipe.held) else 1
        networks = allocate_networks(n_versions, self._design.n_groups, values.shape[2], len(draws))
        _correlate(values, pool, draws, self._recipe, self._moments, self._inversion, networks)
        return as_estimate(networks, len(draws))


@kernel
def _correlate(
    values: Floats,
    pool: Pool,
    draws: Draws,
    recipe: _Recipe,
    moments: Moments,
    inversion: Inversion,
    networks: Floats,
) -> None:
    n_groups, size = networks.shape[1], values.shape[2]
    products, scales = as_lanes(moments.products), as_lanes(moments.scales)
    for block in range(networks.shape[3]):
        lanes = draws[block * WIDTH : (block + 1) * WIDTH]
        if len(pool.samples.chosen):
            measure_both(values, pool, lanes, recipe.shrink, moments)
        else:
            sources = values[min(block * WIDTH, len(values) - 1) :]
            for group in range(n_groups):
                measure_group(sources, lanes, group, recipe.shrink, moments)
        if recipe.shrink:
            estimate_intensities(moments, recipe.share_shrinkage, inversion, size)
        for group in range(n_groups):
            for version in range(len(networks)):
                edges = as_lanes(networks)[version, group, :, block]
                if recipe.partial:
                    own = as_lanes(inversion.intensities)[group]
                    intensity = fill(recipe.held[group]) if version else own
                    invert(moments, group, intensity, inversion, edges, size)
                else:
                    write_correlations(products[group], scales[group], edges, size)
