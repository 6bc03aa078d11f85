"""The differential connectivity score δ_E (Grimes et al. 2019, equation 6)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce
from math import comb, isqrt

import numpy as np

from . import kernels
from .design import Floats, Integers, Networks
from .problem import Estimate

LEVELS = ("pathway", "gene", "edge", "edge_set")

# Beyond this norm, powers of small gaps can underflow unless each set is scaled by its largest.
_LARGEST_PLAIN_NORM = 16


@dataclass(frozen=True)
class Score:
    """δ_E: the mean of ``|S1 - S2|^p`` over a set of edges, to the power 1/p if p is above 1.

    With more than two groups, an edge's ``|S1 - S2|^p`` is its mean over all pairs of groups.

    Attributes
    ----------
    norm
        The power p.
    noise
        Gaps no larger than this are rounding, and count as zero.
    edge_sets
        The positions of the edges in each set that the user named.

    Examples
    --------
    >>> networks = np.array([[[0.5, 0.1, 0.0], [0.0, 0.1, 0.0]]])
    >>> Score(norm=1).at(["gene"], Estimate(networks))["gene"].T
    array([[0.25, 0.25, 0.  ]])
    """

    norm: float
    noise: float = 0.0
    edge_sets: Sequence[Integers] = ()

    def at(self, levels: Collection[str], found: Estimate | Floats) -> dict[str, Floats]:
        """Return, by level, scores of shape ``(sets of edges, resamples)`` from a `Statistic`."""
        if not isinstance(found, Estimate):
            scores, count = self._of_gaps(found.T[np.newaxis].copy()), len(found)
        else:
            only_pathway = found.held is not None or tuple(levels) == ("pathway",)
            scores, count = self._of_networks(found.networks, not only_pathway), len(found.networks)
            if found.held is not None:
                scores = self._of_networks(found.held, True) | {"pathway": scores["pathway"]}
        if self.edge_sets and "edge_set" in levels:
            scores["edge_set"] = np.array(
                [self._of_all(scores["edge"][each]) for each in self.edge_sets]
            )
        return {level: scores[level][:, :count] for level in levels if level in scores}

    @property
    def _power(self) -> float:
        """A set's score is this power mean of its edges' scores."""
        return max(self.norm, 1)

    def _of_networks(self, networks: Networks, keep_edges: bool) -> dict[str, Floats]:
        by_group = kernels.in_blocks(networks.transpose(1, 2, 0))
        n_groups, n_edges, n_blocks, width = by_group.shape
        n_kept = n_edges if keep_edges or self.norm != 2 else 0
        gaps = kernels.allocate(comb(n_groups, 2), n_kept, n_blocks, zeroed=False)
        roots = kernels.allocate(genes_in(n_edges) + 1, n_blocks)
        kernels.absolute_gaps(by_group, self.noise, gaps, roots)
        gaps, roots = (each.reshape(*each.shape[:-2], n_blocks * width) for each in (gaps, roots))
        if self.norm != 2:
            return self._of_gaps(gaps)
        edges = gaps[0] if n_groups == 2 else self._of_all(gaps)
        return {"pathway": roots[-1:], "gene": roots[:-1], "edge": edges}

    def _of_gaps(self, gaps: Floats) -> dict[str, Floats]:
        """Score gaps of shape ``(pairs of groups, edges, resamples)``."""
        if self.norm < 1:
            gaps **= self.norm
        edges = gaps[0] if len(gaps) == 1 else self._of_all(gaps)
        # Every edge is in two genes' sets, so the genes' scores combine into the pathway's.
        genes = self._of_genes(edges)
        return {"pathway": self._of_all(genes)[np.newaxis], "gene": genes, "edge": edges}

    def _of_all(self, scores: Floats) -> Floats:
        """Combine the scores along the first axis."""
        if self.norm == 2:
            return np.sqrt(np.einsum("i...,i...->...", scores, scores) / len(scores))
        if self.norm <= _LARGEST_PLAIN_NORM:
            return _raised(scores, self._power).mean(axis=0) ** (1 / self._power)
        largest = scores.max(axis=0)
        ratios = scores / np.where(largest > 0, largest, 1)
        return largest * (ratios**self.norm).mean(axis=0) ** (1 / self.norm)

    def _of_genes(self, edges: Floats) -> Floats:
        n_genes = genes_in(len(edges))
        if self.norm > _LARGEST_PLAIN_NORM:
            own_edges = to_square(edges.T)[:, ~np.eye(n_genes, dtype=bool)]
            return self._of_all(own_edges.reshape(-1, n_genes, n_genes - 1).T.copy())
        powers = kernels.in_blocks(_raised(edges, self._power))
        sums = kernels.allocate(n_genes, powers.shape[1])
        kernels.sum_by_gene(powers, sums)
        means = sums.reshape(n_genes, -1)[:, : edges.shape[1]] / (n_genes - 1)
        return means ** (1 / self._power)


def _raised(values: Floats, power: float) -> Floats:
    """Multiply where that will do, as NumPy's powers are slow on processors without AVX-512."""
    if 2 * power % 1:
        return values**power
    return reduce(np.multiply, [values] * int(power) + ([np.sqrt(values)] if power % 1 else []))


def genes_in(n_edges: int) -> int:
    """Return how many genes have this many pairs."""
    return isqrt(2 * n_edges) + 1


def to_square(edges: Floats, diagonal: float = 0.0) -> Floats:
    """Turn the last axis, of condensed edges, into a symmetric matrix."""
    n_genes = genes_in(edges.shape[-1])
    first, second = np.triu_indices(n_genes, 1)
    square = np.full((*edges.shape[:-1], n_genes, n_genes), diagonal, dtype=np.float64)
    square[..., first, second] = square[..., second, first] = edges
    return square


def to_condensed(square: Floats) -> Floats:
    """Turn the last two axes, a symmetric matrix, into condensed edges."""
    first, second = np.triu_indices(square.shape[-1], 1)
    return np.ascontiguousarray(square[..., first, second])
