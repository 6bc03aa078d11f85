"""Correlations of two genes given the rest of the pathway (Grimes et al. 2019, equation 4)."""

import functools

import numpy as np

from ..design import Design
from ..glasso import best_by_bic, sparse_networks
from ..options import Option
from ..problem import Estimator, Problem
from ..scores import to_square
from . import bases, thresholds
from .record import Measure
from .thresholds import THRESHOLDS, with_thresholds

_RANKS = Option("ranks", bool, False, "Use each gene's ranks, so that outliers count less.")
_LOCAL_FDR = Option(
    "local_fdr",
    float,
    None,
    "Keep only edges whose chance of being noise is at most this, such as 0.2.",
    minimum=0,
    maximum=1,
)
_PENALTY = Option(
    "penalty",
    float,
    None,
    "How strongly weak links are set to zero; by default chosen by BIC for each pathway.",
    minimum=0.001,
    maximum=1,
)
_PENALTIES = np.geomspace(0.02, 1, 25)


def _pcor(problem: Problem, ranks: bool = False, local_fdr: float | None = None) -> Estimator:
    stack = bases.ranks(problem) if ranks else None
    estimate = bases.correlations(problem, stack, partial=True, shrink=True)
    if local_fdr is None:
        return estimate
    return bases.transformed(estimate, lambda r: r * (thresholds.local_fdr(r) <= local_fdr))


def _unshrunk(problem: Problem) -> Estimator:
    return bases.correlations(problem, partial=True)


def _fewer_than_samples(design: Design) -> int:
    return int(design.sizes.min()) - 1


def _glasso(problem: Problem, penalty: float | None = None) -> Estimator:
    chosen = penalty or _penalty_by_bic(problem)
    sparse = functools.partial(sparse_networks, penalty=chosen, checkpoint=problem.checkpoint)
    return bases.transformed(bases.correlations(problem), sparse)


def _penalty_by_bic(problem: Problem) -> float:
    """Choose on all samples, blind to their labels, as for one group of the mean size."""
    values, design = problem.values, problem.design
    if problem.aligned:  # Which group got which chance offsets must not decide the penalty.
        values = values - design.membership.T @ (design.shares @ values)
    pooled = Problem(values, Design.from_labels(np.zeros_like(design.strata)))
    edges = bases.correlations(pooled)(pooled.design.observed).networks[0, 0]
    size = design.sizes.mean()
    return best_by_bic(to_square(edges, 1), size, _PENALTIES, problem.checkpoint).penalty


PCOR = Measure(
    "pcor",
    "partial correlation",
    "Direct links: what two genes share once the rest of the pathway is accounted for. "
    "It works with few samples, and is the usual choice.",
    with_thresholds(_pcor),
    (_RANKS, _LOCAL_FDR, *THRESHOLDS),
    fast=True,
    takes_weights=True,
    conditional=True,
)
PCOR_MLE = Measure(
    "pcor_mle",
    "unshrunk partial correlation",
    "Direct links without shrinkage: only for groups with far more samples than a pathway has "
    "genes.",
    with_thresholds(_unshrunk),
    THRESHOLDS,
    takes_weights=True,
    conditional=True,
    max_genes=_fewer_than_samples,
)
GLASSO = Measure(
    "glasso",
    "sparse partial correlation",
    "The graphical lasso: direct links with the weak ones set to zero, for a sparse picture.",
    _glasso,
    (_PENALTY,),
    takes_weights=True,
    conditional=True,
    n_permutations=199,
)
