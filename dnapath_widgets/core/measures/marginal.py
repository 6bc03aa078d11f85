"""Correlations of two genes at a time."""

from ..problem import Estimator, Problem
from .bases import correlations, ranks
from .record import Measure


def _spearman(problem: Problem) -> Estimator:
    return correlations(problem, ranks(problem))


PEARSON = Measure(
    "pearson",
    "Pearson correlation",
    "Plain co-expression: genes that rise and fall together, directly or through others.",
    correlations,
    takes_weights=True,
)
SPEARMAN = Measure(
    "spearman",
    "Spearman correlation",
    "Co-expression by ranks: choose it when a few extreme samples could sway the result.",
    _spearman,
    takes_weights=True,
)
