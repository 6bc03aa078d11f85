"""INDEED (Zuo et al. 2016): sparse networks, and genes ranked by expression and neighbours."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..core.design import Floats, Networks
from ..core.glasso import ROUGH_TOLERANCE, glasso, glasso_path, sparse_networks
from ..core.measures import bases
from ..core.problem import Description, Model, Problem
from ..core.scores import to_square
from ..core.standardising import standardise
from .cross_validation import N_FOLDS, until_rising
from .record import Method, PathwayEvidence

_PENALTIES = np.geomspace(1, 0.01, 20)
_TOLERANCE = 1e-5
_EMPTY = "cross-validation left no edge in either group's network, so nothing could differ"
_UNCONVERGED = "the graphical lasso did not converge, so the networks are approximate"


def _build(problem: Problem) -> Model:
    groups = [problem.values[members > 0] for members in problem.design.membership]
    penalties = np.array([choose_penalty(g, problem.seed, problem.checkpoint) for g in groups])
    if problem.aligned:
        penalties[:] = np.exp(np.log(penalties).mean())

    correlate = bases.correlations(problem)

    def sparsify(correlations: Networks) -> Networks:
        networks = [
            sparse_networks(correlations[:, group], penalty, _TOLERANCE, problem.checkpoint)
            for group, penalty in enumerate(penalties)
        ]
        return np.stack(networks, axis=1)

    def describe(networks: Floats) -> Description:
        observed = to_square(correlate(problem.design.observed).networks[0], 1)
        fits = map(
            partial(glasso, tolerance=_TOLERANCE, checkpoint=problem.checkpoint),
            observed,
            penalties,
        )
        remarks = {_EMPTY: not networks.any(), _UNCONVERGED: not all(fit.converged for fit in fits)}
        return Description(
            networks,
            {"difference": networks[1] - networks[0]},
            arrays={"penalties": penalties},
            remarks=tuple(remark for remark, applies in remarks.items() if applies),
        )

    return Model(bases.transformed(correlate, sparsify), describe)


def choose_penalty(values: Floats, seed: int, checkpoint: Callable[[], None]) -> float:
    """Cross-validate, and return the largest penalty within one standard error of the best."""
    scores = standardise(values)
    # A constant gene's likelihood grows without bound as the penalty shrinks.
    scores = scores[:, scores.any(axis=0)]
    if scores.size == 0:
        return float(_PENALTIES[0])
    folds = np.random.default_rng(seed).permutation(len(scores)) % N_FOLDS
    held_out = np.array(
        [scores[folds == fold].T @ scores[folds == fold] for fold in range(N_FOLDS)]
    )
    sizes = np.bincount(folds).reshape(-1, 1, 1)
    training = (held_out.sum(axis=0) - held_out) / (len(scores) - sizes)
    fits = glasso_path(training, _PENALTIES, ROUGH_TOLERANCE, checkpoint)
    table = until_rising(fit.misfit(held_out / sizes) for fit in fits)
    means = table.mean(axis=1)
    error = table[means.argmin()].std(ddof=1) / np.sqrt(N_FOLDS)
    return float(_PENALTIES[np.argmax(means <= means.min() + error)])


def _activity(tested: PathwayEvidence) -> dict[str, np.ndarray]:
    """Add to each gene's evidence of differential expression that of its rewired neighbours.

    The evidence is the score test of a logistic regression of group on gene. Wald's test would
    fall to zero just where a gene separates the groups.
    """
    values, n_samples = tested.values, tested.design.n_samples
    labels = standardise(tested.design.membership[1][:, np.newaxis])[:, 0]
    z = np.sqrt(n_samples) * (labels @ standardise(values)) / (n_samples - 1)
    neighbours = to_square(tested.rewired_edges.astype(np.float64))
    return {
        "de_z": z,
        "degree": np.count_nonzero(neighbours, axis=1),
        "activity": np.abs(z) + neighbours @ np.abs(z),
    }


INDEED = Method(
    name="indeed",
    label="INDEED",
    summary="Compares sparse networks, and ranks genes by their own and their neighbours' change.",
    citation=(
        "Zuo Y, Cui Y, Di Poto C, Varghese RS, Yu G, Li R, Ressom HW (2016). INDEED: integrated "
        "differential expression and differential network analysis of omic data for biomarker "
        "discovery. Methods 111, 12-20."
    ),
    edge_score="The size of the gap between the groups' sparse partial correlations.",
    build=_build,
    association="sparse partial correlation",
    conditional=True,
    max_groups=2,
    min_group_size=N_FOLDS,
    gene_columns=_activity,
    columns={
        "gene": {
            "de_z": "The z-score of its difference in expression: positive if the second group's "
            "is higher.",
            "degree": "How many of its edges differ significantly.",
            "activity": "The size of its z-score, plus those of its partners in these edges.",
        },
        "edge": {"difference": "The second group's partial correlation minus the first's."},
    },
    n_permutations=199,
)
