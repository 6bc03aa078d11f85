"""What a study's covariates are, whether they can be adjusted for, and what that leaves."""

import re

import numpy as np
import pandas as pd

from ..core.adjustment import Adjustment
from ..core.design import Design, Floats
from ..core.regression import explained_shares, residuals, span
from ..errors import InputError
from ..wording import listed

MIN_GROUP_SIZE = 3
_NEARLY_CONFOUNDED, _CONFOUNDED = 0.7, 1 - 1e-9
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


class Covariates:
    """The covariates of a design, checked.

    Attributes
    ----------
    predictors
        Shape ``(samples, predictors)``, centred and of unit size.
    design
        That of the permutation test, whose groups are smaller by what the covariates cost them.
    """

    def __init__(
        self, table: pd.DataFrame, design: Design, groups: tuple[str, ...], values: pd.DataFrame
    ) -> None:
        self._table, self._groups, self._given = table, groups, design
        self.predictors = np.hstack([_encode(column) for _, column in table.items()])
        self._overlap = explained_shares(design.membership.T, self.predictors)[-1]
        self._refuse_stand_ins()

        some = values.columns.argsort()[:: values.shape[1] // _GENES_LOOKED_AT + 1]
        genes = values.to_numpy()[:, some]
        self._adjustment = Adjustment(design, self.predictors, genes)
        self._without_strata = False
        if design.strata.any() and not design.paired:
            self._try_with_strata(genes)
        self.design = self._adjustment.design
        self._refuse_too_many()

    def remove(self, values: Floats) -> Floats:
        """Return the values that are shown: without the covariates' effects in one linear model."""
        design, predictors = self._given, self.predictors
        groups = design.membership.T
        within_groups = residuals(predictors, span(groups))
        slopes = np.linalg.pinv(within_groups, rcond=1e-9) @ residuals(values, span(groups))
        effects = (within_groups if self._overlap > _CONFOUNDED else predictors) @ slopes
        # A gene that is constant in a group would otherwise follow the covariates there.
        effects[groups @ (design.moments(values)[1] == 0) > 0] = 0
        return values - effects

    def rotate(self, shown: Floats) -> Floats:
        """Return the values that are tested, for the samples of `design`."""
        return self._adjustment.apply(shown)

    def notes(self) -> list[str]:
        kinds = [f"'{name}' ({_kind(column)})" for name, column in self._table.items()]
        kinds += ["the strata"] * self._without_strata
        notes = [f"Regressed out {', '.join(kinds)}. {self._worth()}"]
        names = listed(self._table.columns)
        if self._overlap > _CONFOUNDED:
            notes.append(
                f"The groups can be told from {names} alone. Fold changes are not adjusted and "
                "have no p-values, and a batch that changes correlations would pass for rewiring."
            )
        elif self._overlap > _NEARLY_CONFOUNDED:
            notes.append(
                f"The groups nearly coincide with {names} ({self._overlap:.0%} of their "
                "variation), so the fold changes are uncertain."
            )
        return notes

    def _try_with_strata(self, genes: Floats) -> None:
        """Regress out large strata too, or each group's slopes would take up part of their effect.

        Small ones, such as matched sets, would leave too little, and their effects average out.
        """
        strata = _encode(pd.Series(self._given.strata, dtype="category"))
        both = Adjustment(self._given, np.hstack([self.predictors, strata]), genes)
        least = np.maximum(_sizes(self._adjustment.design) * 2 / 3, MIN_GROUP_SIZE)
        if (_sizes(both.design) >= least).all():
            self._adjustment, self._without_strata = both, True

    def _refuse_stand_ins(self) -> None:
        design = self._given
        for name, column in self._table.items():
            if column.nunique() > 1 and (
                explained_shares(_encode(column), design.membership.T)[0] > _CONFOUNDED
            ):
                raise InputError(
                    f"The groups can be told from '{name}' alone, and it does not vary within "
                    "them, so there is nothing to adjust. Take it out of covariates."
                )
        if design.paired and any(
            is_categorical(column) and (pd.factorize(column)[0] == _in_order(design)).all()
            for _, column in self._table.items()
        ):
            raise InputError(
                "The subject cannot be a covariate: removing it makes the groups' networks "
                "identical. paired_by already accounts for it, so take it out of covariates."
            )

    def _refuse_too_many(self) -> None:
        if _sizes(self.design).min() < MIN_GROUP_SIZE - 1e-9:
            kinds = [f"'{name}' ({_kind(column)})" for name, column in self._table.items()]
            raise InputError(
                f"{self._given.n_samples} samples are too few to adjust for {', '.join(kinds)}. "
                f"{self._worth()} Each needs {MIN_GROUP_SIZE}. Use fewer covariates or merge "
                "their rare levels; give subjects as paired_by, and matched sets as strata."
            )

    def _worth(self) -> str:
        sizes = zip(self._groups, _sizes(self.design), strict=True)
        left = ", ".join(f"{round(size, 1):g} in '{group}'" for group, size in sizes)
        return f"What is left counts as independent samples: {left}."


def _sizes(design: Design) -> Floats:
    return design.membership.sum(axis=1)


def _in_order(design: Design) -> Floats:
    return pd.factorize(design.strata)[0]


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
    if column.nunique() == 1:
        return np.zeros_like(predictors)
    return (predictors - predictors.mean(axis=0)) / predictors.std(axis=0)
