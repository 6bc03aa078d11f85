"""Lasso logistic regression by coordinate descent (Friedman, Hastie and Tibshirani 2010)."""

import numpy as np

from ..design import Floats
from .jit import kernel, step

_MOST_ROUNDS = 50
_MOST_PASSES = 200
_LEAST_CURVATURE = 1e-5


@kernel
def solve_logistic_lasso(
    features: Floats,
    labels: Floats,
    shares: Floats,
    penalty: float,
    tolerance: float,
    coefficients: Floats,
) -> bool:
    """Improve `coefficients`, and tell whether they converged.

    They minimise the samples' losses, weighted by `shares`, plus `penalty` times their sizes.
    `features` has a row for each coefficient. The first is the intercept's, and is not penalised.
    """
    n_features, n_samples = features.shape
    curvatures, errors = np.empty(n_samples), np.empty(n_samples)
    active = np.empty(n_features, dtype=np.int64)
    for _ in range(_MOST_ROUNDS):
        logits = np.dot(coefficients, features)
        for sample in range(n_samples):
            chance = 1 / (1 + np.exp(-logits[sample]))
            curvatures[sample] = shares[sample] * max(chance * (1 - chance), _LEAST_CURVATURE)
            errors[sample] = shares[sample] * (labels[sample] - chance)
        slopes, n_active, violation = np.dot(features, errors), 0, 0.0
        for k in range(n_features):
            bound = penalty if k else 0.0
            if coefficients[k] != 0.0:
                violation = max(violation, abs(slopes[k] - bound * np.sign(coefficients[k])))
            elif abs(slopes[k]) > bound:
                violation = max(violation, abs(slopes[k]) - bound)
            else:
                continue
            active[n_active], n_active = k, n_active + 1
        if violation <= tolerance:
            return True
        _descend(
            features, active[:n_active], curvatures, errors, penalty, violation / 10, coefficients
        )
    return False


@step
def _descend(
    features: Floats,
    active: np.ndarray,
    curvatures: Floats,
    errors: Floats,
    penalty: float,
    tolerance: float,
    coefficients: Floats,
) -> None:
    """Minimise the loss's quadratic approximation over the active coefficients."""
    weighted, hessian_diagonal = np.empty((len(active), len(errors))), np.empty(len(active))
    for place, k in enumerate(active):
        for sample in range(len(errors)):
            weighted[place, sample] = curvatures[sample] * features[k, sample]
        hessian_diagonal[place] = np.dot(weighted[place], features[k])
    for _ in range(_MOST_PASSES):
        largest = 0.0
        for place, k in enumerate(active):
            unpenalised = np.dot(features[k], errors) + hessian_diagonal[place] * coefficients[k]
            shrunk = np.sign(unpenalised) * max(abs(unpenalised) - (penalty if k else 0.0), 0.0)
            change = shrunk / hessian_diagonal[place] - coefficients[k]
            if change != 0.0:
                coefficients[k] = shrunk / hessian_diagonal[place]
                largest = max(largest, abs(change) * hessian_diagonal[place])
                for sample in range(len(errors)):
                    errors[sample] -= change * weighted[place, sample]
        if largest <= tolerance:
            return
