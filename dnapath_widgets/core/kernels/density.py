"""Gaussian kernel densities of all pairs of genes."""

import numpy as np

from ..design import Floats
from .jit import kernel, step

# JDINAC's floor, for values of unit variance.
_LEAST_DENSITY = 1e-10
# Gaussian kernels are clipped here, far below that floor, as subnormal numbers are slow.
_LARGEST_EXPONENT = 48.0


@kernel
def pair_densities(
    points: Floats, samples: Floats, widths: Floats, own_row: int, densities: Floats
) -> None:
    """Write the density of the samples, which are by gene and sample, for each point and edge.

    Sample k is the point ``own_row + k``, if there is one, and is left out of its own density.
    """
    n_genes, n_samples = samples.shape
    bumps, sums = np.empty((n_genes, n_samples)), np.empty((n_genes, n_genes))
    sharpness, heights = 0.5 / widths**2, 1 / (np.sqrt(2 * np.pi) * widths)
    flat = bumps.reshape(-1)
    for point in range(len(points)):
        for gene in range(n_genes):
            value, factor = points[point, gene], sharpness[gene]
            for sample in range(n_samples):
                bumps[gene, sample] = factor * (value - samples[gene, sample]) ** 2
        for cell in range(len(flat)):
            flat[cell] = _decay(flat[cell])
        count = n_samples
        if 0 <= point - own_row < n_samples:
            bumps[:, point - own_row], count = 0.0, count - 1
        np.dot(bumps, bumps.T, sums)
        edge = 0
        for first in range(n_genes):
            share = heights[first] / count
            for second in range(first + 1, n_genes):
                density = share * heights[second] * sums[first, second]
                densities[point, edge] = max(density, _LEAST_DENSITY)
                edge += 1


@step
def _decay(exponent: float) -> float:
    """Return ``exp(-exponent)`` to 11 digits. Unlike a call of `exp`, this is vectorised."""
    small, value = min(exponent, _LARGEST_EXPONENT) / -256, 1.0
    for order in range(9, 0, -1):
        value = 1 + small * (1 / order) * value
    for _ in range(8):
        value *= value
    return value
