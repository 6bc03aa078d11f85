"""Linear algebra on symmetric matrices of ``Lanes``, kept in their lower triangle."""

from .jit import step
from .lanes import LaneArray, Lanes, fill, sqrt

TILE = 4
_ROWS_IN_CACHE = 48
_TILES_IN_CACHE = 32

Tile = tuple[Lanes, Lanes, Lanes, Lanes]


def padded(size: int) -> int:
    """Return a row length that holds whole tiles, and is odd so that rows share no cache set."""
    return -(-size // TILE) * TILE + 1


def pivots_at_once(size: int) -> int:
    """Return how many rows of scratch `sweep` wants: more, once the matrix outgrows the cache."""
    return min(max(8, size // 16), _ROWS_IN_CACHE)


@step
def _read(matrix: LaneArray, i: int, j: int) -> Tile:
    return matrix[i, j], matrix[i, j + 1], matrix[i, j + 2], matrix[i, j + 3]


@step
def _write(matrix: LaneArray, i: int, j: int, tile: Tile) -> None:
    matrix[i, j], matrix[i, j + 1], matrix[i, j + 2], matrix[i, j + 3] = tile


@step
def _add_multiple(tile: Tile, factor: Lanes, other: Tile) -> Tile:
    return (
        tile[0] + factor * other[0],
        tile[1] + factor * other[1],
        tile[2] + factor * other[2],
        tile[3] + factor * other[3],
    )


@step
def add_products(matrix: LaneArray, left: LaneArray, right: LaneArray, size: int) -> None:
    """Add ``left.T @ right`` to the matrix, sixteen sums at a time."""
    n_tiles = (size + TILE - 1) // TILE
    for start in range(0, len(left), _ROWS_IN_CACHE):
        lefts, rights = left[start : start + _ROWS_IN_CACHE], right[start : start + _ROWS_IN_CACHE]
        for first in range(0, n_tiles, _TILES_IN_CACHE):
            for row in range(first, n_tiles):
                for column in range(first, min(row + 1, first + _TILES_IN_CACHE)):
                    i, j = TILE * row, TILE * column
                    a, b = _read(matrix, i, j), _read(matrix, i + 1, j)
                    c, d = _read(matrix, i + 2, j), _read(matrix, i + 3, j)
                    for k in range(len(lefts)):
                        other = _read(rights, k, j)
                        a = _add_multiple(a, lefts[k, i], other)
                        b = _add_multiple(b, lefts[k, i + 1], other)
                        c = _add_multiple(c, lefts[k, i + 2], other)
                        d = _add_multiple(d, lefts[k, i + 3], other)
                    _write(matrix, i, j, a)
                    _write(matrix, i + 1, j, b)
                    _write(matrix, i + 2, j, c)
                    _write(matrix, i + 3, j, d)


@step
def sweep(matrix: LaneArray, columns: LaneArray, size: int) -> None:
    """Replace minus a positive definite correlation matrix by its inverse.

    Sweeping pivot k of value -d adds ``u u' / d``, where u is column k with 1 added to its
    k-th entry, and then 2 to the pivot. That form has no special row or column, so as many
    sweeps as the scratch `columns` has rows go through `add_products` together.
    """
    for start in range(0, size, len(columns)):
        count = min(len(columns), size - start)
        for waiting in range(count):
            k = start + waiting
            for i in range(size):
                columns[waiting, i] = matrix[max(i, k), min(i, k)]
            for tile in range((size + TILE - 1) // TILE):
                entries = _read(columns, waiting, TILE * tile)
                for earlier in range(waiting):
                    column = _read(columns, earlier, TILE * tile)
                    entries = _add_multiple(entries, columns[earlier, k], column)
                _write(columns, waiting, TILE * tile, entries)
            factor = 1.0 / sqrt(0.0 - columns[waiting, k])
            columns[waiting, k] += 1.0
            for i in range(size):
                columns[waiting, i] *= factor
        add_products(matrix, columns[:count], columns[:count], size)
    for k in range(size):
        matrix[k, k] += 2.0


@step
def invert_low_rank(matrix: LaneArray, rows: LaneArray, ridge: Lanes, size: int) -> None:
    """Set the matrix to ``rows.T @ rows + ridge * I``, inverted and times ``-ridge``.

    Each row is one Sherman-Morrison update, which beats `sweep` while rows are few. The rows are
    overwritten.
    """
    overlaps = matrix[-1]  # The padding row is free.
    for k in range(len(rows)):
        row, left = rows[k], ridge + _dot(rows[k], rows[k], size)
        for earlier in range(k):
            overlaps[earlier] = _dot(rows[earlier], row, size)
            left -= overlaps[earlier] * overlaps[earlier]
        factor = 1.0 / sqrt(left)
        for tile in range((size + TILE - 1) // TILE):
            entries = _read(rows, k, TILE * tile)
            for earlier in range(k):
                other = _read(rows, earlier, TILE * tile)
                entries = _add_multiple(entries, 0.0 - overlaps[earlier], other)
            _write(rows, k, TILE * tile, entries)
        for j in range(size):
            row[j] *= factor
    for i in range(size):
        for j in range(i):
            matrix[i, j] = fill(0.0)
        matrix[i, i] = fill(-1.0)
    add_products(matrix, rows, rows, size)


@step
def _dot(first: LaneArray, second: LaneArray, size: int) -> Lanes:
    total = fill(0.0)
    for j in range(size):
        total += first[j] * second[j]
    return total
