"""Ranks within permuted groups, without sorting again."""

from ..design import Floats, Integers, Resamples
from .jit import kernel


@kernel
def rank_within_groups(
    cells: Integers,
    resamples: Resamples,
    bounds: Integers,
    weights: Floats,
    mass: Floats,
    ranks: Floats,
) -> None:
    """Fill ``ranks[permutation, row drawn, gene]``, with ties averaged.

    `mass` is scratch, with a row for each of a gene's distinct values in rising order and one
    more, and ``cells[sample, gene]`` is a position in its flat form. A sample takes up as many
    ranks as it weighs.
    """
    size, flat = cells.shape[1], mass.ravel()
    below = mass[-1]
    for b in range(len(resamples)):
        for group in range(len(bounds) - 1):
            for cell in range(len(flat)):
                flat[cell] = 0.0
            for k in range(bounds[group], bounds[group + 1]):
                row, weight = cells[resamples[b, k]], weights[k]
                for j in range(size):
                    flat[row[j]] += weight
            for level in range(len(mass) - 1):
                tied = mass[level]
                for j in range(size):
                    tied[j], below[j] = below[j] + (tied[j] + 1) / 2, below[j] + tied[j]
            for k in range(bounds[group], bounds[group + 1]):
                row, ranked = cells[resamples[b, k]], ranks[b, k]
                for j in range(size):
                    ranked[j] = flat[row[j]]
