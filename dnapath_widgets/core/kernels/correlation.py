"""Correlations and partial correlations of every group, under many permutations."""

import functools
from typing import NamedTuple

import numpy as np

from ..design import Design, Floats, Resamples
from ..problem import Estimate, Estimator
from .complements import Pool, measure_both, pool_of
from .edges import allocate_networks, as_estimate, write_correlations
from .jit import kernel, step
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
        """From now on, also give networks shrunk as those of the last permutation were."""
        self._recipe = self._recipe._replace(held=self._inversion.intensities[:, -1].copy())

    def of_samples(self, values: Floats) -> Estimator:
        """Return the estimator that resamples the rows of `values`."""
        # Centring twice removes the first pass's rounding error, which matters for large values.
        centred = values - values.mean(axis=0)
        centred -= centred.mean(axis=0)
        splits_in_two = self._design.n_groups == 2 and not self._design.is_weighted
        pool = pool_of(centred) if splits_in_two and not self._moments.by_sample else _NO_POOL
        return functools.partial(self._run, centred[np.newaxis], pool)

    def of_stack(self, stack: Floats) -> Estimate:
        """Take one matrix for each permutation, whose rows are already in the order drawn."""
        in_order = np.arange(stack.shape[1], dtype=np.int32)[np.newaxis].repeat(len(stack), axis=0)
        return self._run(stack, _NO_POOL, in_order)

    def _run(self, values: Floats, pool: Pool, resamples: Resamples) -> Estimate:
        n_versions = 2 if len(self._recipe.held) else 1
        networks = allocate_networks(
            n_versions, self._design.n_groups, values.shape[2], len(resamples)
        )
        _correlate(values, pool, resamples, self._recipe, self._moments, self._inversion, networks)
        return as_estimate(networks, len(resamples))


@kernel
def _correlate(
    values: Floats,
    pool: Pool,
    resamples: Resamples,
    recipe: _Recipe,
    moments: Moments,
    inversion: Inversion,
    networks: Floats,
) -> None:
    n_groups, size = networks.shape[1], values.shape[2]
    products, scales = as_lanes(moments.products), as_lanes(moments.scales)
    # The two groups are complements of each other in a permutation, but not in a bootstrap.
    subtract = len(pool.samples.chosen) > 0 and _are_permutations(resamples, values.shape[1])
    for block in range(networks.shape[3]):
        lanes = resamples[block * WIDTH : (block + 1) * WIDTH]
        if subtract:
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


@step
def _are_permutations(resamples: Resamples, n_samples: int) -> bool:
    last_seen = np.full(n_samples, -1)
    for number in range(len(resamples)):
        for sample in resamples[number]:
            if last_seen[sample] == number:
                return False
            last_seen[sample] = number
    return bool(resamples.shape[1] == n_samples)
