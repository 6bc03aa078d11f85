"""What a study's covariates are, whether they can be adjusted for, and what that leaves."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.adjustment import Adjustment
from ..core.design import Design, Floats
from ..core.expression import silent_genes
from ..core.regression import explained_shares, residuals, span, within_strata
from ..errors import InputError
from ..wording import listed

MIN_GROUP_SIZE = 3
_UNBALANCED, _NEARLY_CONFOUNDED, _CONFOUNDED = 0.05, 0.7, 1 - 1e-9
_GENES_LOOKED_AT = 2000

# Whole numbers with this few values, each met several times, are codes such as batch 1, 2, 3.
_FEW_CODES, _SAMPLES_PER_CODE = 12, 3
_CODE_WORDS = re.compile(
    r"batch|\b(plate|run|lane|flow ?cell|chip|slide|array|pool|site|cent(re|er)|hospital|lab|cohort"
    r"|study|block|litter|cage|family|patient|subject|donor|individual|animal|mouse|pair|id)\b"
)
_AMOUNT_WORDS = re.compile(
    r"\b(age|bmi|weight|size|dose|score|count|depth|reads|time|(hour|day|week|month|year)s?)\b"
)


@dataclass(frozen=True, eq=False)
class Covariates:
    """What is regressed out of a design.

    Attributes
    ----------
    table
        The covariates that the user named, if any.
    adjustment
        Its ``design`` is the permutation test's, whose groups are smaller by what this costs them.
    """

    table: pd.DataFrame
    design: Design
    groups: tuple[str, ...]
    adjustment: Adjustment

    @cached_property
    def predictors(self) -> Floats:
        return predictors_of(self.table)

    @cached_property
    def overlap(self) -> float:
        """The share of the groups' variation that the covariates explain."""
        return explained_shares(self.design.membership.T, self.predictors)[-1]

    def remove(self, values: Floats) -> Floats:
        """Return the values that are shown: without the covariates' effects in one linear model."""
        groups = self.design.membership.T
        within_groups = residuals(self.predictors, span(groups))
        slopes = np.linalg.pinv(within_groups, rcond=1e-9) @ residuals(values, span(groups))
        effects = (within_groups if self.overlap > _CONFOUNDED else self.predictors) @ slopes
        # A gene that is silent in a group would otherwise follow the covariates there.
        effects[groups @ silent_genes(values, self.design.membership) > 0] = 0
        return values - effects

    def notes(self) -> list[str]:
        notes, names = [f"Regressed out {self._kinds()}. {self._worth()}"], listed(self.table)
        if self.overlap > _CONFOUNDED:
            notes.append(
                f"The groups can be told from {names} alone. Fold changes are not adjusted and "
                "have no p-values, and a batch that changes correlations would pass for rewiring."
            )
        elif self.overlap > _NEARLY_CONFOUNDED:
            notes.append(
                f"The groups nearly coincide with {names} ({self.overlap:.0%} of their "
                "variation), so the fold changes are uncertain."
            )
        return notes

    def require_enough_samples(self) -> None:
        if _sizes(self.adjustment).min() < MIN_GROUP_SIZE - 1e-9:
            raise InputError(
                f"{self.design.n_samples} samples are too few to adjust for {self._kinds()}. "
                f"{self._worth()} Each group needs {MIN_GROUP_SIZE}. Use fewer covariates or merge "
                "their rare levels; give subjects as paired_by, and matched sets as strata."
            )

    def _kinds(self) -> str:
        kinds = [f"'{name}' ({_kind(column)})" for name, column in self.table.items()]
        return ", ".join(kinds + ["the strata"] * self.adjustment.design.centred_strata)

    def _worth(self) -> str:
        sizes = zip(self.groups, _sizes(self.adjustment), strict=True)
        left = ", ".join(f"{round(size, 1):g} in '{group}'" for group, size in sizes)
        return f"That leaves the worth of this many independent samples: {left}."


def fit_covariates(
    table: pd.DataFrame,
    design: Design,
    groups: tuple[str, ...],
    values: pd.DataFrame,
    *,
    aligned: bool,
) -> Covariates | None:
    """Check the covariates and decide what is regressed out, if anything is.

    Large strata are regressed out too, if slopes would otherwise take up part of their effect or
    if alignment would rest on the few samples in which the groups overlap.
    """
    table = table.loc[:, table.nunique() > 1]
    named, stratified = not table.columns.empty, design.strata.any() and not design.paired
    if not (named or (stratified and aligned and _imbalance(design) > _UNBALANCED)):
        return None
    _refuse_stand_ins(table, design)
    some = values.columns.argsort()[:: values.shape[1] // _GENES_LOOKED_AT + 1]
    predictors, genes = predictors_of(table), values.to_numpy()[:, some]
    adjustment = Adjustment(design, predictors, genes)
    if stratified:
        both = Adjustment(design, predictors, genes, with_strata=True)
        if (_sizes(both) >= np.maximum(_sizes(adjustment) / 2, MIN_GROUP_SIZE)).all():
            adjustment = both
        elif not named:
            return None
    covariates = Covariates(table, design, groups, adjustment)
    covariates.require_enough_samples()
    return covariates


def _imbalance(design: Design) -> float:
    """Return the share of the groups' variation that lies between strata."""
    groups = design.membership.T
    return explained_shares(groups, groups - within_strata(groups, design.strata))[-1]


def _refuse_stand_ins(table: pd.DataFrame, design: Design) -> None:
    for name, column in table.items():
        if explained_shares(_encode(column), design.membership.T)[0] > _CONFOUNDED:
            raise InputError(
                f"The groups can be told from '{name}' alone, and it does not vary within "
                "them, so there is nothing to adjust. Take it out of covariates."
            )
        levels, subjects = pd.factorize(column)[0], pd.factorize(design.strata)[0]
        if design.paired and is_categorical(column) and (levels == subjects).all():
            raise InputError(
                "The subject cannot be a covariate: removing it makes the groups' networks "
                "identical. paired_by already accounts for it, so take it out of covariates."
            )


def _sizes(adjustment: Adjustment) -> Floats:
    return adjustment.design.membership.sum(axis=1)


def predictors_of(table: pd.DataFrame) -> Floats:
    """Encode the columns that vary."""
    encoded = (_encode(column) for _, column in table.items() if column.nunique() > 1)
    return np.hstack([np.empty((len(table), 0)), *encoded])


def is_categorical(column: pd.Series) -> bool:
    """Tell labels, and whole numbers that are codes for them, from amounts."""
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return True
    n_values = column.nunique()
    if not (column == column.round()).all():
        return False
    if n_values <= min(_FEW_CODES, len(column) / _SAMPLES_PER_CODE):
        return True
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]", " ", str(column.name)).lower()
    if _AMOUNT_WORDS.search(words) or n_values == len(column):
        return False
    numbered = 0 <= column.min() <= 1 and column.max() <= 1.5 * n_values
    return bool(_CODE_WORDS.search(words) or (numbered and n_values <= 0.6 * len(column)))


def _kind(column: pd.Series) -> str:
    return f"{column.nunique()} categories" if is_categorical(column) else "a number"


def _encode(column: pd.Series) -> Floats:
    """Return centred predictors of unit size."""
    table = pd.get_dummies(column.astype(str)) if is_categorical(column) else column.to_frame()
    predictors = table.to_numpy(dtype=np.float64)
    if not np.isfinite(predictors).all():
        raise InputError(f"The covariate '{column.name}' has infinite values. Mend or drop them.")
    return (predictors - predictors.mean(axis=0)) / predictors.std(axis=0)
