"""Find samples whose values are copies or technical replicates of each other."""

import numpy as np
from numpy.typing import NDArray

# With fewer genes, distances are too noisy to tell a replicate from a similar patient.
_LEAST_GENES = 500
_MOST_COPIES = 4
# Technical noise matters least in the most variable genes of arrays, and in the highest counts.
# Each view has its number of genes, and the ratio of squared distances that is far closer.
_VIEWS = ((np.var, 1000, 0.2), (np.mean, 500, 0.12))
# In a smaller study, a tight pair or triplet is as likely to be one of its conditions.
_LEAST_INDIVIDUALS = 8
_BLOCK = 1000


def find_copies(values: NDArray[np.float64]) -> list[tuple[int, ...]]:
    """Give the sets of rows that are far closer to each other than nearest neighbours are.

    `values` are finite logarithms, samples by genes.
    """
    if values.shape[1] < _LEAST_GENES or len(values) <= _MOST_COPIES:
        return []
    some = values[:: len(values) // 200 + 1]
    found: list[tuple[int, ...]] = []
    for merit, count, ratio in _VIEWS:
        points = _centred(values[:, np.argsort(-merit(some, axis=0), kind="stable")[:count]])
        known = {row for rows in found for row in rows}
        found += [rows for rows in _tight_sets(points, ratio) if set(rows) - known]
    return sorted(found)


def _centred(values: NDArray[np.float64]) -> NDArray[np.float32]:
    values = values - values.mean(axis=0)
    values -= values.mean(axis=1, keepdims=True)
    return (values / (np.abs(values).max() or 1)).astype(np.float32)


def _tight_sets(points: NDArray[np.float32], ratio: float) -> list[tuple[int, ...]]:
    neighbours, distances = _nearest(points, _MOST_COPIES)
    gaps = distances[:, :-1] < ratio * distances[:, 1:]
    n_close = np.where(gaps.any(axis=1), gaps.argmax(axis=1) + 1, 0)
    everyone = np.arange(len(points))
    within, beyond = distances[everyone, (n_close - 1).clip(0)], distances[everyone, n_close]
    # More exact copies than that leave no gap among the nearest.
    n_close[distances[:, -1] == 0] = _MOST_COPIES
    circles = [tuple(sorted([row, *neighbours[row, :n].tolist()])) for row, n in enumerate(n_close)]
    few = len(set(circles)) < _LEAST_INDIVIDUALS
    # A rare subtype is far from the rest too, but no tighter than other neighbours are.
    limit = (ratio / 2 if few else ratio) * np.quantile(beyond, 0.25)

    def are_copies(rows: tuple[int, ...]) -> bool:
        width = within[list(rows)].max()
        mutual = all(circles[row] == rows for row in rows)
        return bool(width == 0 or (mutual and width < limit and (len(rows) == 2 or not few)))

    return [rows for rows in set(circles) if len(rows) > 1 and are_copies(rows)]


def _nearest(
    points: NDArray[np.float32], count: int
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Give each row's nearest other rows, in order, and their squared distances."""
    norms = (points**2).sum(axis=1)
    neighbours, distances = [], []
    for start in range(0, len(points), _BLOCK):
        rows = slice(start, start + _BLOCK)
        sizes = norms[rows, None] + norms
        squared = sizes - 2 * (points[rows] @ points.T)
        squared[squared < 1e-5 * sizes] = 0  # Rounding error.
        np.fill_diagonal(squared[:, rows], np.inf)
        nearest = np.argpartition(squared, range(count), axis=1)[:, :count].copy()
        neighbours.append(nearest)
        distances.append(np.take_along_axis(squared, nearest, axis=1))
    return np.vstack(neighbours), np.vstack(distances)
