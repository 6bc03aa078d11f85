"""Correlations of two genes given the rest of the pathway (Grimes et al. 2019, equation 4)."""

from ..problem import Estimator, Problem
from .bases import correlations
from .record import Measure


def _pcor(problem: Problem) -> Estimator:
    return correlations(problem, partial=True)


PCOR = Measure(
    "pcor",
    "partial correlation",
    "Direct links: what two genes share once the rest of the pathway is accounted for. "
    "It works with few samples, and is the usual choice.",
    _pcor,
    takes_weights=True,
)
