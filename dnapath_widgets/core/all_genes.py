"""Each gene's rewiring against all other genes, its partners, and the factors that carry it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import kernels
from .alignment import align
from .design import TIE, Design, Floats, Integers, Resamples
from .measures.bases import ranks
from .null import NullDistribution
from .problem import Problem
from .standardising import standardise

N_COMPONENTS = 32
N_PARTNERS = 3
_MOST_FACTORS = 5
_FACTOR_PERMUTATIONS = 39
_BATCH = 8
_ROWS_OF_A_BLOCK = 256


def normal_scores(values: Floats, design: Design) -> Floats:
    """Replace each gene by the normal quantiles of its ranks within its group, and align those.

    A few extreme samples would otherwise decide which genes lead, and not recur in another cohort.
    """
    from scipy.special import ndtri

    groups = Design.from_labels(np.unique(design.membership.argmax(0), return_inverse=True)[1])
    scores = np.empty(values.shape)
    ranked = ranks(Problem(np.ascontiguousarray(values), groups))(groups.observed)[0]
    for columns, size in zip(groups.columns, groups.sizes, strict=True):
        scores[groups.observed[0, columns]] = ndtri(ranked[columns] / (size + 1))
    return standardise(align(scores, design))


@dataclass(frozen=True)
class GenesAgainstAll:
    """What `compare_genes` found.

    Attributes
    ----------
    null
        Of each gene's score: the root mean square change in its correlations with all genes.
    permuted
        Those scores, by gene and permutation.
    connectivity
        Each gene's sum of squared correlations, in all groups together.
    factors
        Shape ``(factors, genes)``: the directions in which the groups differ beyond chance.
    shares
        Each factor's share of the whole squared difference.
    """

    null: NullDistribution
    permuted: Floats
    connectivity: Floats
    factors: Floats
    shares: Floats


def compare_genes(
    scores: Floats, design: Design, resamples: Resamples, checkpoint: Callable[[], None]
) -> GenesAgainstAll:
    """Test all genes at once, from their `normal_scores`."""
    changes = _CorrelationChanges(scores, design)
    observed = changes(design.observed)
    sizes, chance = [_root_mean_squares(observed)], []
    for start in range(0, len(resamples), _BATCH):
        checkpoint()
        batch = changes(resamples[start : start + _BATCH])
        sizes.append(_root_mean_squares(batch))
        if start < _FACTOR_PERMUTATIONS:
            chance += np.linalg.eigvalsh(batch @ batch.mT)[:, -1].tolist()
    null, permuted = NullDistribution.of(sizes[0][:, 0]), np.hstack(sizes[1:])
    null.add(permuted)
    _, lengths, factors = np.linalg.svd(observed[0].astype(np.float64), full_matrices=False)
    # A factor must exceed the largest one of 95% of the permutations.
    exceedances = (np.array(chance)[:, np.newaxis] >= lengths**2).sum(axis=0)
    count = min(_MOST_FACTORS, int(((exceedances + 1) / (len(chance) + 1) <= 0.05).sum()))
    shares = lengths[:count] ** 2 / (lengths**2).sum()
    return GenesAgainstAll(null, permuted, changes.connectivity, factors[:count], shares)


class _CorrelationChanges:
    """The difference between the groups' correlation matrices, times their leading eigenvectors.

    The other eigenvectors hold little but noise, and without them the time grows only linearly
    with the genes. The covariances become correlations by their first-order correction,
    ``-r (Δ variance of one gene + Δ variance of the other) / 2``. Without it, the permutations of
    a well-connected gene would vary far more than its observed groups, which have equal variances.
    """

    def __init__(self, scores: Floats, design: Design) -> None:
        from scipy.linalg import helmert

        self._design = design
        self._contrasts = np.sqrt(2 / (design.n_groups - 1)) * helmert(design.n_groups)
        variances, axes = _principal_axes(scores)
        loadings = axes * variances
        self.connectivity = np.vecdot(loadings, loadings)
        self._scores, self._squares, self._axes, self._loadings, self._components = (
            np.ascontiguousarray(each, dtype=np.float32)
            for each in (scores, scores**2, axes, loadings.T, (scores @ axes).T)
        )
        self._stacked = np.vstack([self._scores, self._loadings])

    def __call__(self, resamples: Resamples) -> Any:
        """Return the changes by resample, contrast of groups with eigenvector, and gene."""
        design, n_genes = self._design, self._scores.shape[1]
        places = np.empty((len(resamples), design.n_samples), dtype=np.intp)
        np.put_along_axis(places, resamples, design.observed, axis=1)
        weights = (self._contrasts @ design.shares)[:, places].swapaxes(0, 1)
        weights = weights.reshape(-1, 1, design.n_samples).astype(np.float32)
        halves = (weights[:, 0] @ self._squares / 2)[:, np.newaxis]
        others = (self._axes.T * halves) @ self._axes
        left = np.concatenate([self._components * weights, -others], axis=2)
        changes = (left.reshape(-1, left.shape[2]) @ self._stacked).reshape(len(left), -1, n_genes)
        changes -= halves * self._loadings
        return changes.reshape(len(resamples), -1, n_genes)


def _principal_axes(scores: Floats) -> tuple[Floats, Floats]:
    """Return the leading eigenvalues of the genes' correlations, and their eigenvectors."""
    from scipy.linalg import eigh

    wide = len(scores) < scores.shape[1]
    products = (scores @ scores.T if wide else scores.T @ scores) / (len(scores) - 1)
    size = len(products)
    variances, vectors = eigh(products, subset_by_index=(max(0, size - N_COMPONENTS), size - 1))
    kept = variances > TIE * variances[-1]
    axes = scores.T @ vectors[:, kept] if wide else vectors[:, kept]
    return variances[kept], axes / np.linalg.norm(axes, axis=0)


def _root_mean_squares(changes: Any) -> Floats:
    squares = np.einsum("rkg,rkg->gr", changes, changes).astype(np.float64)
    return np.sqrt(squares / changes.shape[2])


def main_partners(scores: Floats, design: Design, checkpoint: Callable[[], None]) -> Integers:
    """Find the genes whose correlation with each gene grows most, and shrinks most, in size.

    The change is from the first group to the second. The shape is ``(2, N_PARTNERS, genes)``, and
    -1 stands for none.
    """
    groups = []
    for shares in design.shares[:2]:
        rows = (np.sqrt(shares[:, np.newaxis]) * (scores - shares @ scores))[shares > 0]
        groups.append((rows / np.linalg.norm(rows, axis=0).clip(TIE)).T.astype(np.float32, "C"))
    n_genes = scores.shape[1]
    changes = np.zeros((2, N_PARTNERS, n_genes), dtype=np.float32)
    partners = np.full(changes.shape, -1)
    for start in range(0, n_genes, _ROWS_OF_A_BLOCK):
        checkpoint()
        before, after = (genes[start:][:_ROWS_OF_A_BLOCK] @ genes[start:].T for genes in groups)
        kernels.keep_partners(before, after, start, changes, partners)
    return partners
