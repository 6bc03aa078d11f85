"""The differential connectivity score δ_E (Grimes et al. 2019, equation 6)."""

from collections.abc import Sequence
from math import comb, isqrt

import numpy as np

from . import kernels
from .design import Floats, Integers, Networks

LEVELS = ("pathway", "gene", "edge", "edge_set")
Scores = dict[str, Floats]
"""For each level, an array of shape ``(relabellings, sets of edges)``."""

# Beyond this norm, powers of small gaps can underflow unless each set is scaled by its largest.
_LARGEST_PLAIN_NORM = 16


def score(
    networks: Networks, norm: float, noise: float = 0.0, edge_sets: Sequence[Integers] = ()
) -> Scores:
    """Score the pathway, each gene, each edge and each named set under each relabelling.

    With more than two groups, an edge's ``|S1 - S2|^p`` is its mean over all pairs of groups.
    Gaps no larger than `noise` are rounding, and count as zero.

    Examples
    --------
    >>> networks = np.array([[[0.5, 0.1, 0.0], [0.0, 0.1, 0.0]]])
    >>> score(networks, norm=1)["gene"]
    array([[0.25, 0.25, 0.  ]])
    """
    count, n_groups, n_edges = networks.shape
    gaps = np.empty((count, comb(n_groups, 2), n_edges))
    kernels.absolute_gaps(networks, noise, gaps)
    if norm < 1:
        gaps, norm = gaps**norm, 1
    edges = gaps[:, 0] if n_groups == 2 else power_mean(gaps, norm, axis=1)

    n_genes = genes_in(n_edges)
    if norm > _LARGEST_PLAIN_NORM:
        own_edges = to_square(edges)[:, ~np.eye(n_genes, dtype=bool)]
        genes = power_mean(own_edges.reshape(count, n_genes, n_genes - 1), norm, axis=2)
    else:
        sums = np.zeros((count, n_genes))
        kernels.sum_by_gene(edges**norm, sums)
        genes = (sums / (n_genes - 1)) ** (1 / norm)
    scores = {"pathway": power_mean(genes, norm, axis=1)[:, None], "gene": genes, "edge": edges}
    if edge_sets:
        named = [power_mean(edges[:, chosen], norm, axis=1) for chosen in edge_sets]
        scores["edge_set"] = np.column_stack(named)
    return scores


def power_mean(values: Floats, power: float, axis: int) -> Floats:
    """Return the root of the mean power, or the largest value if the power is infinite."""
    largest = values.max(axis=axis, keepdims=True)
    ratios = values / np.where(largest > 0, largest, 1)
    return largest.squeeze(axis) * (ratios**power).mean(axis=axis) ** (1 / power)


def genes_in(n_edges: int) -> int:
    """Return how many genes have this many pairs."""
    return isqrt(2 * n_edges) + 1


def to_square(edges: Floats, diagonal: float = 0.0) -> Floats:
    """Turn the last axis, of condensed edges, into a symmetric matrix."""
    n_genes = genes_in(edges.shape[-1])
    first, second = np.triu_indices(n_genes, 1)
    square = np.full((*edges.shape[:-1], n_genes, n_genes), diagonal)
    square[..., first, second] = square[..., second, first] = edges
    return square


def to_condensed(square: Floats) -> Floats:
    """Turn the last two axes, a symmetric matrix, into condensed edges."""
    first, second = np.triu_indices(square.shape[-1], 1)
    return np.ascontiguousarray(square[..., first, second])
