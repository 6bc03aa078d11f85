"""Ranks within relabelled groups, without sorting again."""

from ..design import Draws, Floats, Integers
from .jit import kernel


@kernel
def rank_within_groups(
    levels: Integers, draws: Draws, bounds: Integers, weights: Floats, tally: Floats, ranks: Floats
) -> None:
    """Fill ``ranks[relabelling, row drawn, gene]``, with ties averaged.

    ``levels[sample, gene]`` numbers each gene's distinct values in rising order. A sample takes
    up as many ranks as it weighs. `tally` is scratch of shape ``(2, samples, genes)``.
    """
    n_levels, size = levels.shape
    mass, ties = tally[0], tally[1]
    for b in range(len(draws)):
        for group in range(len(bounds) - 1):
            for level in range(n_levels):
                for j in range(size):
                    mass[level, j] = ties[level, j] = 0.0
            for k in range(bounds[group], bounds[group + 1]):
                row = levels[draws[b, k]]
                for j in range(size):
                    mass[row[j], j] += weights[k]
                    ties[row[j], j] += 1.0
            for level in range(n_levels):
                for j in range(size):
                    ties[level, j] = mass[level, j] * (1.0 - 1.0 / ties[level, j]) / 2.0
            for level in range(1, n_levels):
                for j in range(size):
                    mass[level, j] += mass[level - 1, j]
            for k in range(bounds[group], bounds[group + 1]):
                row = levels[draws[b, k]]
                for j in range(size):
                    ranks[b, k, j] = mass[row[j], j] - ties[row[j], j]
