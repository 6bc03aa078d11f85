"""Turns matrices of ``Lanes`` into networks, whose edges run (0, 1), (0, 2), ..., (1, 2), ..."""

from math import comb

import numpy as np

from ..design import Floats
from ..problem import Estimate
from .jit import inlined, step
from .lanes import TILE, WIDTH, LaneArray, allocate, sqrt
from .symmetric import PANEL
from .tiles import Row, Tile, add_dots, diagonal, read_tile


def allocate_networks(n_versions: int, n_groups: int, n_genes: int, count: int) -> Floats:
    """Return room for `count` permutations, by version, group, edge, block and lane."""
    return allocate(n_versions, n_groups, comb(n_genes, 2), -(-count // WIDTH), zeroed=False)


def as_estimate(networks: Floats, count: int) -> Estimate:
    """Permutations stay adjacent in memory, which is also how they are scored."""
    return Estimate(*networks.reshape(*networks.shape[:3], -1)[..., :count].transpose(0, 3, 1, 2))


@step
def write_correlations(products: LaneArray, scales: LaneArray, edges: LaneArray, size: int) -> None:
    for i in range(0, size, TILE):
        for j in range(0, i + 1, TILE):
            _write_tile(read_tile(products, i, j, 1.0), i, j, 1.0, scales, edges, size)


@step
def write_partial_correlations(
    root: LaneArray, rank: int, scales: LaneArray, edges: LaneArray, size: int
) -> None:
    """Write the network whose precision is ``I - root @ root.T``, where `root` has `rank` columns.

    With a rank of zero, the precision is ``root @ root.T`` and `root` is upper triangular.
    """
    base, sign = (1.0, 1.0) if rank else (0.0, -1.0)
    for i in range(0, size, TILE):
        start, stop = (0, rank) if rank else (i, size)
        tile = add_dots(diagonal(0.0), 1.0, root, i, root, i, start, stop)
        for a in range(TILE):
            scales[i + a] = 1.0 / sqrt(base - sign * tile[a][a])
        _write_tile(tile, i, i, sign, scales, edges, size)
    for first in range(0, size, PANEL):
        for i in range(first + TILE, size, TILE):
            start, stop = (0, rank) if rank else (i, size)
            for j in range(first, min(i, first + PANEL), TILE):
                tile = add_dots(diagonal(0.0), 1.0, root, i, root, j, start, stop)
                _write_tile(tile, i, j, sign, scales, edges, size)


@inlined
def _write_tile(
    tile: Tile, i: int, j: int, sign: float, scales: LaneArray, edges: LaneArray, size: int
) -> None:
    # As a loop this is not unrolled, and indexing the tile pushes its sums out of the registers.
    _write_row(tile[0], i, j, sign, scales, edges, size)
    _write_row(tile[1], i + 1, j, sign, scales, edges, size)
    _write_row(tile[2], i + 2, j, sign, scales, edges, size)
    _write_row(tile[3], i + 3, j, sign, scales, edges, size)


@inlined
def _write_row(
    row: Row, i: int, j: int, sign: float, scales: LaneArray, edges: LaneArray, size: int
) -> None:
    """Scale what lies below the diagonal, and put it among the edges."""
    for b in range(TILE):
        gene = j + b
        if gene < i < size:
            edge = np.uintp(gene * (2 * size - gene - 3) // 2 - 1 + i)
            # Adding zero turns a negative zero into a plain one.
            edges[edge] = sign * scales[gene] * scales[i] * row[b] + 0.0
