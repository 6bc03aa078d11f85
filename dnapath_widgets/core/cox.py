"""Proportional hazards models of one gene each, fitted side by side.

The partial likelihood is Efron's (1977). Newton's steps are halved until they raise it: a full
step overshoots where a gene has outliers.
"""

import numpy as np
from numpy.typing import NDArray

from .design import Floats

_MOST_STEPS = 200
_TOLERANCE = 1e-9
_VALUES_IN_A_BATCH = 2**15


def fit_cox(scores: Floats, times: Floats, events: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Return each gene's log hazard ratio and its standard error, or NaN if they are not finite.

    `scores` are standardised values, by patient and gene.

    Examples
    --------
    >>> scores = np.array([[1.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])
    >>> fit_cox(scores, np.arange(3.0), np.ones(3, dtype=bool))[0].round(2)
    array([0.57,  nan])
    """
    # From the longest time to the shortest, so that running sums are sums over those at risk.
    order = np.lexsort([events, -times])
    risk_sets = _RiskSets(times[order], events[order])
    fits, step = np.empty((2, scores.shape[1])), max(1, _VALUES_IN_A_BATCH // len(times))
    for start in range(0, scores.shape[1], step):
        fits[:, start : start + step] = _newton_raphson(
            scores[order, start : start + step], risk_sets
        )
    return fits[0], fits[1]


class _RiskSets:
    """Who is at risk at each event, of patients sorted by falling time and then by event."""

    def __init__(self, times: Floats, events: NDArray[np.bool_]) -> None:
        self.events = np.flatnonzero(events)
        _, firsts, tie, sizes = np.unique(
            -times[events], return_index=True, return_inverse=True, return_counts=True
        )
        self.before = self.events[firsts][tie]
        self.last = self.before + sizes[tie] - 1
        self._gone = ((self.events - self.before) / sizes[tie])[:, np.newaxis]

    def sums(self, values: Floats) -> Floats:
        """Sum over those at risk, of whom events at the same time have left in equal parts."""
        running = np.pad(values, ((1, 0), (0, 0))).cumsum(axis=0)
        return self._gone * running[self.before] + (1 - self._gone) * running[self.last + 1]


def _newton_raphson(scores: Floats, risk_sets: _RiskSets) -> Floats:
    slopes, steps = np.zeros((2, scores.shape[1]))
    best, information = np.full((2, scores.shape[1]), -np.inf)
    ordered = _always_highest(scores, risk_sets) | _always_highest(-scores, risk_sets)
    moving = ~ordered
    for _ in range(_MOST_STEPS):
        genes = np.flatnonzero(moving)
        if len(genes) == 0:
            break
        tried = slopes[genes] + steps[genes]
        likelihood, gradient, curvature = _derivatives(scores[:, genes], tried, risk_sets)
        better = (likelihood >= best[genes] - _TOLERANCE) & (curvature > 0)
        kept = genes[better]
        slopes[kept], best[kept] = tried[better], likelihood[better]
        information[kept] = curvature[better]
        steps[genes] /= 2
        steps[kept] = gradient[better] / curvature[better]
        moving[kept] = np.abs(steps[kept]) > _TOLERANCE * (1 + np.abs(slopes[kept]))
    failed = ordered | moving
    return np.where(failed, np.nan, [slopes, np.abs(information) ** -0.5])


def _always_highest(scores: Floats, risk_sets: _RiskSets) -> NDArray[np.bool_]:
    return (scores[risk_sets.events] == np.maximum.accumulate(scores)[risk_sets.last]).all(axis=0)


def _derivatives(scores: Floats, slopes: Floats, risk_sets: _RiskSets) -> Floats:
    """Return the log-likelihood, its gradient and the information; NaN if a slope is too steep."""
    logs = scores * slopes
    logs -= logs.max(axis=0)
    hazards = np.exp(logs)
    totals = risk_sets.sums(hazards)
    totals[totals < np.finfo(np.float64).tiny] = np.nan
    means = risk_sets.sums(hazards * scores) / totals
    variances = risk_sets.sums(hazards * scores**2) / totals - means**2
    terms = logs[risk_sets.events] - np.log(totals), scores[risk_sets.events] - means, variances
    return np.sum(terms, axis=1)
