"""Regresses covariates and batches out of the values, with the groups in the model."""

import numpy as np
import pandas as pd

from ..core.design import Design, Floats
from ..errors import InputError
from ..wording import listed

# Whole numbers with this few values, each met several times, are codes such as batch 1, 2, 3.
_MOST_CODES = 12
_SAMPLES_PER_CODE = 3
_NEARLY_CONFOUNDED = 0.7
_LEAST_FREEDOM = 4


def remove_covariates(
    values: Floats, covariates: pd.DataFrame, design: Design
) -> tuple[Floats, list[str]]:
    """Return the values without the covariates' effects, and notes on what was done."""
    if covariates.columns.empty:
        return values, []
    encoded = [_encode(column) for _, column in covariates.items()]
    predictors = np.hstack(encoded)
    names = listed(covariates.columns)
    kinds = [f"'{name}' ({_kind(column)})" for name, column in covariates.items()]
    notes = [f"Regressed out {', '.join(kinds)}, with the groups in the model."]

    groups = design.membership.T
    overlap = _explained(groups, predictors)
    if overlap > 1 - 1e-9:
        raise InputError(
            f"The groups can be told from {names} alone, so no adjustment can separate the two. "
            "Take that out of covariates."
        )
    if overlap > _NEARLY_CONFOUNDED:
        notes.append(
            f"The groups nearly coincide with {names} ({overlap:.0%} of their variation), "
            "so the adjustment and the fold changes are uncertain."
        )
    if design.paired:
        subjects = _encode(pd.Series(design.strata, dtype="category"))
        if _explained(subjects, predictors, least=True) > 1 - 1e-9:
            raise InputError(
                "The subject cannot be a covariate: removing it makes the groups' networks "
                "identical. paired_by already accounts for it, so take it out of covariates."
            )
    model = np.hstack([groups, predictors])
    if design.n_samples - np.linalg.matrix_rank(model) < _LEAST_FREEDOM:
        raise InputError(
            f"{design.n_samples} samples are too few to adjust for {names}. "
            "Use fewer covariates, or ones with fewer levels."
        )

    effects = predictors @ (np.linalg.pinv(model)[design.n_groups :] @ values)
    # A gene that is constant in a group would otherwise follow the covariates there.
    constant = groups @ (design.moments(values)[1] == 0) > 0
    effects[constant] = 0
    return values - effects, notes


def _is_categorical(column: pd.Series) -> bool:
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return True
    few = column.nunique() <= min(_MOST_CODES, len(column) / _SAMPLES_PER_CODE)
    return bool(few and (column == column.round()).all())


def _kind(column: pd.Series) -> str:
    return f"{column.nunique()} categories" if _is_categorical(column) else "a number"


def _encode(column: pd.Series) -> Floats:
    """Return centred predictors of unit size."""
    table = pd.get_dummies(column.astype(str)) if _is_categorical(column) else column.to_frame()
    predictors = table.to_numpy(dtype=np.float64)
    if not np.isfinite(predictors).all():
        raise InputError(f"The covariate '{column.name}' has infinite values. Mend or drop them.")
    if column.nunique() == 1:
        return np.zeros_like(predictors)
    return (predictors - predictors.mean(axis=0)) / predictors.std(axis=0)


def _explained(targets: Floats, predictors: Floats, *, least: bool = False) -> float:
    """Return the largest (or least) share of a contrast of `targets` that is predictable."""
    from scipy.linalg import orth

    basis = orth(targets - targets.mean(axis=0), rcond=1e-9)
    projected = orth(predictors, rcond=1e-9).T @ basis
    return float(np.linalg.eigvalsh(projected.T @ projected)[0 if least else -1])
