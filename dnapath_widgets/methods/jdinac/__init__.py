"""JDINAC (Ji et al. 2017): pairs of genes whose joint density tells the groups apart."""

from collections.abc import Callable
from functools import partial
from math import comb
from typing import TypeAlias

import numpy as np

from ...core.design import Floats, Integers, Resamples
from ...core.measures import bases
from ...core.options import Option
from ...core.problem import Description, Model, Problem
from ...core.scores import to_square
from ...core.standardising import standardise
from ..cross_validation import N_FOLDS
from ..record import Method, PathwayEvidence
from .densities import log_density_ratios, separations
from .regression import fit_lasso

Picker: TypeAlias = Callable[[Integers], Floats]
"""Gives the values of a group's samples, or of each row of them."""

_VALUES_IN_A_BATCH = 2**17
_UNCONVERGED = "a regression did not converge, so the weights are approximate"

_N_SPLITS = Option(
    "n_splits",
    int,
    10,
    "Random halvings of the samples; an edge's weight can reach twice this.",
    minimum=1,
    maximum=1000,
)


def _build(problem: Problem, n_splits: int) -> Model:
    pick = _normal_scores(problem) if problem.aligned else standardise(problem.values).__getitem__
    step = max(1, _VALUES_IN_A_BATCH // problem.values.size)

    def statistic(resamples: Resamples) -> Floats:
        columns = problem.design.columns
        parts = np.array_split(resamples, range(step, len(resamples), step))
        groups = ([pick(part[:, group]) for group in columns] for part in parts)
        return np.vstack([separations(one, other, problem.checkpoint) for one, other in groups])

    return Model(
        bases.correlations(problem), partial(_describe, problem, pick, n_splits), statistic
    )


def _normal_scores(problem: Problem) -> Picker:
    """Give every gene the same values in a group, so that only dependence can differ.

    Densities also tell apart skewness, outliers and a heap of zeros. So equal means and spreads
    would not do, nor would averaged ranks: ties are broken at random, once for all permutations.
    """
    from scipy.special import ndtri

    keys = np.random.default_rng(problem.seed).random(problem.values.shape)
    ranks = np.lexsort([keys, problem.values], axis=0).argsort(axis=0)

    def pick(rows: Integers) -> Floats:
        size, order = rows.shape[-1], ranks[rows].argsort(axis=-2)
        scores, quantiles = np.empty(order.shape), ndtri(np.arange(1, size + 1) / (size + 1))
        np.put_along_axis(scores, order, quantiles[:, np.newaxis], axis=-2)
        return scores

    return pick


def _describe(problem: Problem, pick: Picker, n_splits: int, networks: Floats) -> Description:
    design, checkpoint = problem.design, problem.checkpoint
    groups = [design.observed[0, group] for group in design.columns]
    weights, all_converged = np.zeros(comb(problem.n_genes, 2), dtype=np.int64), True
    # Random keys are drawn by sample, or by subject, so the groups' order changes no split.
    owners = design.strata if design.paired else np.arange(design.n_samples)
    for keys in np.random.default_rng([problem.seed, 1]).random((n_splits, design.n_samples)):
        parts = [np.array_split(rows[keys[owners[rows]].argsort()], 2) for rows in groups]
        # Each half is ranked on its own. Otherwise it would hold just the ranks that the other
        # lacks, and every density ratio would predict the group, with the wrong sign.
        halves = [[pick(part[half]) for part in parts] for half in (0, 1)]
        for (first, second), for_regression in (halves, halves[::-1]):
            features = log_density_ratios(np.vstack(for_regression), first, second, checkpoint)
            sizes = [len(group) for group in for_regression]
            folds = np.concatenate([np.arange(size) % N_FOLDS for size in sizes])
            slopes, converged = fit_lasso(features, np.repeat([0.0, 1.0], sizes), folds, checkpoint)
            weights += slopes != 0
            all_converged &= converged
    return Description(
        networks,
        {"weight": weights},
        remarks=() if all_converged else (_UNCONVERGED,),
    )


def _gene_weights(tested: PathwayEvidence) -> dict[str, np.ndarray]:
    return {"weight": to_square(tested.edges["weight"]).sum(axis=1).astype(np.int64)}


JDINAC = Method(
    name="jdinac",
    label="JDINAC",
    summary="Finds pairs whose joint distribution differs in any way, linear or not. It is slow.",
    citation=(
        "Ji J, He D, Feng Y, He Y, Xue F, Xie L (2017). JDINAC: joint density-based "
        "non-parametric differential interaction network analysis and classification using "
        "high-dimensional sparse omics data. Bioinformatics 33, 3080-3087."
    ),
    edge_score="How well the pair's joint density tells the groups apart, from 0 to 1.",
    build=_build,
    association="correlation",
    options=(_N_SPLITS,),
    max_groups=2,
    min_group_size=2 * N_FOLDS,
    gene_columns=_gene_weights,
    columns={
        "gene": {"weight": "The sum of its edges' weights."},
        "edge": {"weight": "How many fits, of two for each split, kept the edge. It is no test."},
    },
    n_permutations=99,
)
