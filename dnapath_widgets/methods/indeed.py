"""INDEED (Zuo et al. 2016): sparse networks, and genes ranked by expression and neighbours."""

from collections.abc import Callable, Iterator

import numpy as np

from ..core.design import Floats, Networks
from ..core.glasso import ROUGH_TOLERANCE, GlassoFit, glasso, glasso_path, partial_correlations
from ..core.measures import bases
from ..core.problem import Description, Model, Problem
from ..core.scores import to_condensed, to_square
from ..core.standardising import standardise
from .record import Findings, Method
from .validation import N_FOLDS, deal_folds, until_rising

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

    def fit(correlations: Floats, group: int) -> GlassoFit:
        return glasso(to_square(correlations, 1), penalties[group], _TOLERANCE, problem.checkpoint)

    def sparse_networks(correlations: Networks) -> Networks:
        networks = np.empty_like(correlations)
        for draw, group in np.ndindex(networks.shape[:2]):
            precision = fit(correlations[draw, group], group).precision
            networks[draw, group] = to_condensed(partial_correlations(precision))
        return networks

    def describe(networks: Floats) -> Description:
        observed = correlate(problem.design.observed).networks[0]
        remarks = {
            _EMPTY: not networks.any(),
            _UNCONVERGED: not all(fit(observed[group], group).converged for group in (0, 1)),
        }
        return Description(
            networks,
            {"difference": networks[1] - networks[0]},
            arrays={"penalties": penalties},
            remarks=tuple(remark for remark, applies in remarks.items() if applies),
        )

    return Model(bases.transformed(correlate, sparse_networks), describe)


def choose_penalty(values: Floats, seed: int, checkpoint: Callable[[], None]) -> float:
    """Cross-validate, and return the largest penalty within one standard error of the best."""
    scores, folds = standardise(values), deal_folds(len(values), np.random.default_rng(seed))

    def losses(fold: int) -> Iterator[float]:
        training, held_out = scores[folds != fold], scores[folds == fold]
        covariance = training.T @ training / len(training)
        target = held_out.T @ held_out / len(held_out)
        for fit in glasso_path(covariance, _PENALTIES, ROUGH_TOLERANCE, checkpoint):
            yield fit.misfit(target)

    table = until_rising(map(losses, range(N_FOLDS)))
    means = table.mean(axis=1)
    error = table[means.argmin()].std(ddof=1) / np.sqrt(N_FOLDS)
    return float(_PENALTIES[np.argmax(means <= means.min() + error)])


def _activity(findings: Findings) -> dict[str, np.ndarray]:
    """Add to each gene's evidence of differential expression that of its rewired neighbours.

    The evidence is the score test of a logistic regression of group on gene. Wald's test would
    fall to zero just where a gene separates the groups.
    """
    values, n_samples = findings.values, findings.design.n_samples
    labels = standardise(findings.design.membership[1][:, np.newaxis])[:, 0]
    z = np.sqrt(n_samples) * (labels @ standardise(values)) / (n_samples - 1)
    neighbours = to_square(findings.rewired.astype(np.float64))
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
