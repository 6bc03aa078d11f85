"""DGCA (McKenzie et al. 2016): each pair's correlations, compared by Fisher's z."""

from functools import partial

import numpy as np

from ..core.design import Floats, Resamples
from ..core.measures import bases
from ..core.null import benjamini_hochberg, pooled_exceedances
from ..core.options import Option
from ..core.problem import Description, Estimator, Model, Problem
from ..core.resampling import Permutations
from .record import Method

_LARGEST_CORRELATION = 0.99
# The variance of Fisher's z times n - 3 (for ranks: Fieller, Hartley and Pearson 1957).
_VARIANCES = {"pearson": 1.0, "spearman": 1.06}
_CLASS_LEVEL = 0.05
_CLASSES = np.array([[f"{first}/{second}" for second in "-0+"] for first in "-0+"], dtype=object)
_POOLED_PERMUTATIONS = 100
_BATCH = 8
_LEAST_PVALUE = np.finfo(np.float64).tiny

_CORRELATION = Option(
    "correlation",
    str,
    "pearson",
    "Spearman's correlation uses ranks, so that outliers count less.",
    choices=tuple(_VARIANCES),
)


def _build(problem: Problem, correlation: str) -> Model:
    ranks = bases.ranks(problem) if correlation == "spearman" else None
    correlate = bases.correlations(problem, ranks)
    standard_error = np.sqrt((_VARIANCES[correlation] / (problem.design.sizes - 3)).sum())

    def in_standard_errors(correlations: Floats) -> Floats:
        capped = correlations.clip(-_LARGEST_CORRELATION, _LARGEST_CORRELATION)
        return np.arctanh(capped, out=capped) / standard_error

    statistic = bases.transformed(correlate, in_standard_errors)
    return Model(correlate, partial(_describe, problem, statistic), statistic)


def _describe(problem: Problem, statistic: Estimator, correlations: Floats) -> Description:
    from scipy.special import betainc, ndtr

    freedom = problem.design.sizes[:, np.newaxis] - 2
    pvalues = betainc(freedom / 2, 0.5, (1 - correlations**2).clip(0, 1)).clip(_LEAST_PVALUE)
    signs = (np.sign(correlations) * (pvalues < _CLASS_LEVEL)).astype(int)
    z = _z(statistic, problem.design.observed)[0]
    z_pvalues = (2 * ndtr(-np.abs(z))).clip(_LEAST_PVALUE)
    columns = {
        "z": z,
        "z_pvalue": z_pvalues,
        "z_padj": benjamini_hochberg(z_pvalues),
        "z_qvalue": storey_qvalues(_pooled_pvalues(problem, statistic, np.abs(z))),
        "assoc_pvalue1": pvalues[0],
        "assoc_pvalue2": pvalues[1],
        "class": _CLASSES[signs[0] + 1, signs[1] + 1],
    }
    return Description(correlations, columns)


def _z(statistic: Estimator, resamples: Resamples) -> Floats:
    return np.diff(statistic(resamples).networks, axis=1)[:, 0]


def _pooled_pvalues(problem: Problem, statistic: Estimator, sizes: Floats) -> Floats:
    """Rank each edge's absolute z among those of all edges under some permutations."""
    resamples = Permutations(problem.design, _POOLED_PERMUTATIONS, problem.seed).draw_all()
    exceedances = np.zeros(len(sizes))
    for start in range(0, len(resamples), _BATCH):
        problem.checkpoint()
        null = np.abs(_z(statistic, resamples[start : start + _BATCH]))
        exceedances += pooled_exceedances(null, sizes)
    return (exceedances + 1) / (len(resamples) * len(sizes) + 1)


def storey_qvalues(pvalues: Floats) -> Floats:
    """Return q-values at λ = 0.5, in the form of Storey, Taylor and Siegmund (2004).

    The p-values above λ estimate the share of null edges, and so cannot be called themselves.

    Examples
    --------
    >>> storey_qvalues(np.array([0.01, 0.02, 0.03, 0.04]))
    array([0.02, 0.02, 0.02, 0.02])
    """
    looks_null = pvalues > 0.5
    null_share = min(1, 2 * (looks_null.sum() + 1) / len(pvalues))
    return benjamini_hochberg(np.where(looks_null, 1, null_share * pvalues))


DGCA = Method(
    name="dgca",
    label="DGCA",
    summary="Compares each pair's correlation, direct or not, and names the kind of change.",
    citation=(
        "McKenzie AT, Katsyv I, Song WM, Wang M, Zhang B (2016). DGCA: a comprehensive R package "
        "for differential gene correlation analysis. BMC Systems Biology 10, 106."
    ),
    edge_score="The gap between the groups' Fisher-transformed correlations, in standard errors.",
    build=_build,
    association="correlation",
    options=(_CORRELATION,),
    max_groups=2,
    min_group_size=4,
    columns={
        "edge": {
            "z": "The score with a sign: positive where the second group's correlation is larger.",
            "z_pvalue": "The p-value of z for independent Gaussian samples, not adjusted.",
            "z_padj": "That p-value, adjusted by Benjamini-Hochberg for the pathway's edges.",
            "z_qvalue": "Storey's q-value, from the z of the pathway's edges under permutation.",
            "assoc_pvalue1": "The p-value of the first group's correlation, not adjusted.",
            "assoc_pvalue2": "The p-value of the second group's correlation, not adjusted.",
            "class": f"Each group's sign, or 0 where its p-value is not below {_CLASS_LEVEL}.",
        }
    },
)
