"""Mutual information, and the networks that prune it down to direct links."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .. import kernels
from ..design import TIE, Floats, Integers, Networks, Resamples
from ..options import Option
from ..problem import Estimate, Estimator, Problem
from .bases import as_matrices, correlations, empty_networks, in_parts, ranks, transformed
from .record import Measure

_BINS = Option(
    "bins",
    int,
    None,
    "Classes of equal size for each gene; by default the cube root of the smallest group's size.",
    minimum=2,
    maximum=100,
)
_DEPENDENCE = Option(
    "dependence",
    str,
    "spearman",
    "How the information between two genes is estimated: from a correlation, or from bins.",
    choices=("spearman", "pearson", "binned"),
)
_N_BAGS = Option("n_bags", int, 100, "Bootstrap samples behind each network.", minimum=10)


def _binned(problem: Problem, bins: int | None = None) -> Estimator:
    """All groups get the same bins, of which three are needed to see a U shape."""
    from scipy.special import entr

    design, rank = problem.design, ranks(problem)
    n_bins = bins or max(3, round(design.sizes.min() ** (1 / 3)))

    def estimate(resamples: Resamples) -> Estimate:
        networks, ranked = empty_networks(problem, resamples), rank(resamples)
        edges = np.empty_like(networks[:, 0])
        for group, (columns, size) in enumerate(zip(design.columns, design.sizes, strict=True)):
            places = (ranked[:, columns].mT - 0.5 + 1e-9) * (n_bins / size)
            counts = np.arange(size + 1)
            count_logs = entr(counts / size) + (counts > 0) / (2 * size)
            kernels.mutual_information(places.astype(np.uint8, "C"), n_bins, count_logs, edges)
            networks[:, group] = edges
        return Estimate(networks)

    return in_parts(problem, estimate)


def _information(problem: Problem, dependence: str) -> Estimator:
    if dependence == "binned":
        return _binned(problem)
    stack = ranks(problem) if dependence == "spearman" else None
    estimate = correlations(problem, stack)
    # The cap keeps the mutual information of perfectly correlated genes finite.
    return transformed(estimate, lambda r: -0.5 * np.log1p(-np.minimum(r * r, 0.999999)))


def _pruned(
    prune: Callable[[Floats], Floats], problem: Problem, dependence: str = "spearman"
) -> Estimator:
    return transformed(_information(problem, dependence), partial(as_matrices, prune))


def _aracne(dependences: Floats) -> Floats:
    pruned = np.empty_like(dependences)
    kernels.aracne(dependences, pruned)
    return pruned


def _mrnet(dependences: Floats) -> Floats:
    blocks, gains = kernels.in_blocks(dependences), np.zeros_like(dependences)
    kernels.mrnet(blocks, kernels.allocate(3, blocks.shape[2]), gains)
    return np.maximum(gains, gains.mT)


def _clr(dependences: Floats) -> Floats:
    """Combine how far an edge stands out among each of its genes' edges (Faith et al. 2007)."""
    size = dependences.shape[-1]
    excess = dependences - dependences.sum(axis=-1, keepdims=True) / (size - 1)
    excess[:, range(size), range(size)] = 0
    variances = np.vecdot(excess, excess)[..., np.newaxis] / max(size - 2, 1)
    squares = np.where(excess > TIE, excess**2, 0) / np.maximum(variances, TIE**2)
    return np.sqrt(squares + squares.mT)


def _c3net(dependences: Floats) -> Floats:
    """Keep each gene's strongest edge (Altay and Emmert-Streib 2010)."""
    strongest = dependences >= dependences.max(axis=-1, keepdims=True) - TIE
    return dependences * (strongest | strongest.mT)


def _bc3net(problem: Problem, n_bags: int = 100, dependence: str = "spearman") -> Estimator:
    """Bag C3NET, and keep what recurs beyond chance (de Matos Simoes and Emmert-Streib 2012)."""
    from scipy.special import bdtrc

    information = _information(problem, dependence)
    c3net = transformed(information, partial(as_matrices, _c3net))
    bags = np.hstack([_bags(group, n_bags, problem.seed) for group in problem.design.columns])

    def bagged(resample: Resamples) -> Networks:
        problem.checkpoint()
        batches = np.array_split(resample[bags], range(16, n_bags, 16))
        counts = np.vstack([c3net(batch).networks > TIE for batch in batches]).sum(axis=0)
        chance = counts.mean(axis=-1, keepdims=True) / n_bags
        pvalues = bdtrc(counts - 1, n_bags, chance)
        return np.where(pvalues <= 0.05 / counts.shape[-1], counts / n_bags, 0)

    return lambda resamples: Estimate(np.array([bagged(resample) for resample in resamples]))


def _bags(columns: slice, n_bags: int, seed: int) -> Integers:
    """Seeded by its size, a group's bags do not depend on its place among the groups."""
    size = columns.stop - columns.start
    return columns.start + np.random.default_rng([seed, size]).integers(size, size=(n_bags, size))


def _pruning(name: str, label: str, summary: str, prune: Callable[[Floats], Floats]) -> Measure:
    return Measure(name, label, summary, partial(_pruned, prune), (_DEPENDENCE,))


MUTUAL_INFORMATION = Measure(
    "mutual_information",
    "mutual information",
    "Any dependence, even a U shape that correlations miss. It needs some 50 samples a group.",
    _binned,
    (_BINS,),
)
ARACNE = _pruning(
    "aracne",
    "ARACNE information",
    "Drops the weakest link of every three genes: choose it to see the backbone of a pathway.",
    _aracne,
)
CLR = _pruning(
    "clr",
    "CLR score",
    "Links that stand out among both genes' other links: good when some genes follow everything.",
    _clr,
)
MRNET = _pruning(
    "mrnet",
    "MRNET score",
    "Each gene's most informative partners, discounting those that repeat each other.",
    _mrnet,
)
C3NET = _pruning(
    "c3net",
    "C3NET information",
    "Only each gene's strongest partner: choose it to see who changed partners.",
    _c3net,
)
BC3NET = Measure(
    "bc3net",
    "BC3NET frequency",
    "How often a link is a gene's strongest across bootstrap samples: steadier than C3NET, "
    "and slow.",
    _bc3net,
    (_N_BAGS, _DEPENDENCE),
    n_permutations=99,
)
