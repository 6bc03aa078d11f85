"""Ranks within relabelled groups, without sorting again."""

from ..design import Draws, Floats, Integers
from .jit import kernel


@kernel
def rank_within_groups(
    cells: Integers, draws: Draws, bounds: Integers, weights: Floats, mass: Floats, ranks: Floats
) -> None:
    """Fill ``ranks[relabelling, row drawn, gene]``, with ties averaged.

    `mass` is scratch, with a row for each of a gene's distinct values in rising order and one
    more, and ``cells[sample, gene]`` is a position in its flat form. A sample takes up as many
    ranks as it weighs.
    """
    size, flat = cells.shape[1], mass.ravel()
    below = mass[-1]
    for b in range(len(draws)):
        for group in range(len(bounds) - 1):
            for cell in range(len(flat)):
                flat[cell] = 0.0
            for k in range(bounds[group], bounds[group + 1]):
                row, weight = cells[draws[b, k]], weights[k]
                for j in range(size):
                    flat[row[j]] += weight
            for level in range(len(mass) - 1):
                tied = mass[level]
                for j in range(size):
                    tied[j], below[j] = below[j] + (tied[j] + 1) / 2, below[j] + tied[j]
            for k in range(bounds[group], bounds[group + 1]):
                row, ranked = cells[draws[b, k]], ranks[b, k]
                for j in range(size):
                    ranked[j] = flat[row[j]]
