"""Where a network's genes go, from -1 to 1 on both axes, which views stretch to their shape."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..core.design import Floats, Integers

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
INSIDE_THE_RIM = 0.78
ROUNDS = 80
NUDGES = 8
MOST_STRETCH = 1.4
FARTHEST = 4


def place(
    links: Sequence[tuple[str, str]], others: Sequence[str]
) -> dict[str, tuple[float, float]]:
    """Put linked genes near each other in the middle, and the other genes around the rim."""
    linked, middle = _spread(tuple(links))
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(others)) / max(len(others), 1)
    rim = np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.vstack([middle * (INSIDE_THE_RIM if others else 1), rim])
    low, high = points.min(axis=0), points.max(axis=0)
    points = (points - (low + high) / 2) / np.maximum((high - low) / 2, 1 / MOST_STRETCH)
    return {gene: (x, y) for gene, (x, y) in zip([*linked, *others], points.tolist(), strict=True)}


@lru_cache(maxsize=16)
def _spread(links: tuple[tuple[str, str], ...]) -> tuple[list[str], Floats]:
    """Lay out by graph distance, then move to evenly spaced spots so that no labels collide."""
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse.csgraph import shortest_path

    genes = list(dict.fromkeys(gene for link in links for gene in link))
    if not genes:
        return genes, np.empty((0, 2))
    ends = np.array([[genes.index(gene) for gene in link] for link in links])
    adjacent = np.zeros((len(genes), len(genes)))
    adjacent[ends[:, 0], ends[:, 1]] = 1
    # Separate components would otherwise fly apart, and leave each other tiny.
    distances = np.nan_to_num(shortest_path(adjacent, directed=False), posinf=FARTHEST)
    spots = _sunflower(len(genes))
    _, chosen = linear_sum_assignment(_least_stress(distances, spots) @ spots.T, maximize=True)
    return genes, _step_aside(spots[chosen], ends)


def _least_stress(distances: Floats, jitter: Floats) -> Floats:
    """Minimise Kamada and Kawai's stress by majorisation, far sooner than networkx does."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    sizes, axes = np.linalg.eigh(centring @ distances**2 @ centring / -2)
    # Classical scaling is the start, but it puts a hub's leaves on one spot.
    points = axes[:, [-1, -2]] * np.sqrt(sizes[[-1, -2]].clip(0)) + jitter / 4
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, rcond=1e-10, hermitian=True)
    for _ in range(ROUNDS):
        gaps = np.hypot(*(along[:, np.newaxis] - along for along in points.T))
        pulls = weights * distances / np.maximum(gaps, 1e-9)
        points = solver @ (pulls.sum(axis=1, keepdims=True) * points - pulls @ points)
    return points


def _sunflower(count: int) -> Floats:
    """Return evenly spaced points on the unit disc."""
    turns = np.arange(count)
    radii = np.sqrt((turns + 0.5) / (count - 0.5))
    angles = turns * GOLDEN_ANGLE
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _step_aside(spots: Floats, ends: Integers) -> Floats:
    """Nudge genes off the edges that pass by, which would otherwise seem to link them."""
    points, leeway = spots, min(0.075, 0.35 / np.sqrt(len(spots)))
    for _ in range(NUDGES):
        starts, spans = points[ends[:, 0]], points[ends[:, 1]] - points[ends[:, 0]]
        offsets = points[:, np.newaxis] - starts
        along = np.clip((offsets * spans).sum(axis=2) / (spans**2).sum(axis=1), 0, 1)
        away = offsets - along[..., np.newaxis] * spans
        gaps = np.linalg.norm(away, axis=2, keepdims=True)
        # An edge's own ends have no gap, and so no direction to move in.
        pushes = away / np.maximum(gaps, 1e-6) * np.maximum(2 * leeway - gaps, 0)
        points = spots + np.clip(points + pushes.sum(axis=1) / 2 - spots, -leeway, leeway)
    return points / max(1, np.linalg.norm(points, axis=1).max())
