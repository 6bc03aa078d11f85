"""Each gene's rewiring against all other genes, its partners, and the factors that carry it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import kernels
from .alignment import align
from .design import TIE, Design, Floats, Integers, Resamples
from .measures.bases import ranks
from .null import NullDistribution, pooled_exceedances
from .problem import Problem
from .standardising import standardise

Singles: TypeAlias = NDArray[np.float32]

N_COMPONENTS = 32
N_PARTNERS = 3
_MOST_FACTORS = 5
_FACTOR_PERMUTATIONS = 39
# Of standardised ranks, in single precision.
_NO_VARIANCE = 1e-5
_ROWS_OF_A_BLOCK = 256


def aligned_ranks(values: Floats, design: Design) -> Floats:
    """Replace each gene by its ranks within its group, and align those.

    A few extreme samples would otherwise decide which genes lead, and not recur in another cohort.
    """
    groups = Design.from_labels(np.unique(design.membership.argmax(0), return_inverse=True)[1])
    scores = np.empty(values.shape)
    ranked = ranks(Problem(np.ascontiguousarray(values), groups))(groups.observed)[0]
    for columns, size in zip(groups.columns, groups.sizes, strict=True):
        scores[groups.observed[0, columns]] = ranked[columns] / (size + 1)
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
    """Test all genes at once, from their `aligned_ranks`."""
    scores = _with_chance_spreads(scores, design)
    variances, axes = _principal_axes(scores)
    change = partial(
        _change, scores.astype(np.float32, "C"), axes.T.astype(np.float32, "C"), design
    )
    observed, chance = change(design.observed[0]), []
    permuted = np.empty((scores.shape[1], len(resamples)))
    for number, resample in enumerate(resamples):
        checkpoint()
        found = change(resample)
        permuted[:, number] = _root_mean_squares(found)
        if number < _FACTOR_PERMUTATIONS:
            chance.append(np.linalg.eigvalsh(found @ found.T)[-1])
    null = NullDistribution.of(_root_mean_squares(observed))
    null.add(permuted)
    _, lengths, factors = np.linalg.svd(observed.astype(np.float64), full_matrices=False)
    # A factor must exceed the largest one of 95% of the permutations.
    exceedances = pooled_exceedances(np.array(chance), lengths**2)
    count = min(_MOST_FACTORS, int(((exceedances + 1) / (len(chance) + 1) <= 0.05).sum()))
    shares = lengths[:count] ** 2 / (lengths**2).sum()
    return GenesAgainstAll(null, permuted, axes**2 @ variances**2, factors[:count], shares)


def _with_chance_spreads(scores: Floats, design: Design) -> Floats:
    """Let each gene's spread differ between the groups as much as it does in a permutation.

    That changes no correlation within a group. Groups of exactly equal spreads would fit the
    eigenvectors better than permuted ones can, and all genes would seem a little rewired.
    """
    order = design.membership.argmax(axis=1).argsort(kind="stable")
    freedom = (design.sizes[order, np.newaxis] - 1).clip(1)
    variances = np.random.default_rng(0).chisquare(freedom, (design.n_groups, scores.shape[1]))
    return standardise(scores * (design.membership[order].T @ np.sqrt(variances / freedom)))


def _change(scores: Singles, axes: Singles, design: Design, resample: Integers) -> Singles:
    """Return the differences between the groups' correlation matrices, times the `axes`.

    Those are the leading eigenvectors of all samples' correlations. The others hold little but
    noise, and without them the time grows only linearly with the genes.
    """
    from scipy.linalg import helmert

    products = np.empty((design.n_groups, *axes.shape), dtype=np.float32)
    for product, columns in zip(products, design.columns, strict=True):
        rows, weights = scores[resample[columns]], design.weights[columns].astype(np.float32)
        weights /= weights.sum()
        variances = np.einsum("i,ij,ij->j", weights, rows, rows) - (weights @ rows) ** 2
        scales = 1 / np.sqrt(np.where(variances > _NO_VARIANCE, variances, np.inf))
        components = (axes * scales) @ rows.T
        components -= (components @ weights)[:, np.newaxis]
        np.multiply((components * weights) @ rows, scales, out=product)
    # With these contrasts, squares add up to the mean squared gap between two groups.
    contrasts = np.sqrt(2 / (design.n_groups - 1)) * helmert(design.n_groups)
    return np.tensordot(contrasts.astype(np.float32), products, 1).reshape(-1, axes.shape[1])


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


def _root_mean_squares(changes: Singles) -> Floats:
    squares = np.einsum("kg,kg->g", changes, changes).astype(np.float64)
    return np.sqrt(squares / changes.shape[1])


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
    changes: Any = np.zeros((2, N_PARTNERS, n_genes), dtype=np.float32)
    partners = np.full(changes.shape, -1)
    for start in range(0, n_genes, _ROWS_OF_A_BLOCK):
        checkpoint()
        before, after = (genes[start:][:_ROWS_OF_A_BLOCK] @ genes[start:].T for genes in groups)
        kernels.keep_partners(before, after, start, changes, partners)
    return partners
