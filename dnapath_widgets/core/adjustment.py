"""Takes covariates out of the values, and leaves samples that may be permuted.

Plain residuals may not: those of one batch add up to zero, and one of high leverage is too small.
So they are rotated into as many independent samples as they have degrees of freedom (Theil 1965;
Huh and Jhun 2001). For Gaussian values, what is left is exactly a smaller study without covariates.
"""

from dataclasses import replace

import numpy as np

from .design import Design, Floats, Integers
from .regression import explained_shares, residuals, span
from .standardising import standardise

_ROUNDING = 1e-10


class Adjustment:
    """Regresses the covariates out of each group on its own.

    With common slopes, one group's noise would reach the other, and a covariate that acts more
    strongly in one group would pass for rewiring.

    Parameters
    ----------
    covariates
        Shape ``(samples, predictors)``, each of unit size.
    genes
        Shape ``(samples, genes)``: values that tell typical samples from extreme ones.
    with_strata
        Regress the strata out as well.

    Attributes
    ----------
    design
        That of the samples which `apply` returns.
    """

    def __init__(
        self, design: Design, covariates: Floats, genes: Floats, *, with_strata: bool = False
    ) -> None:
        self._trend = _trend(design)
        self._certainty = np.sqrt(1 - explained_shares(self._trend, covariates)[-1])
        if with_strata:
            covariates = np.hstack([covariates, np.eye(design.strata.max() + 1)[design.strata]])
        self._rotations = [
            _Rotation(rows, self._trend, covariates, genes) for rows in _fitted_together(design)
        ]
        self._kept = np.sort(np.concatenate([each.kept.ravel() for each in self._rotations]))
        if with_strata:
            fillers = np.concatenate([each.fillers.ravel() for each in self._rotations])
            strata = design.strata.copy()
            strata[fillers] = strata.max() + 1 + np.arange(len(fillers))
            design = replace(design, strata=strata, centred_strata=True)
        self.design = design.of_samples(self._kept)

    def apply(self, values: Floats) -> Floats:
        """Rotate `values`, whose group means are already adjusted for the covariates."""
        rotated = np.empty(values.shape)
        for rotation in self._rotations:
            rotated[rotation.kept] = rotation.apply(values)
        # Adjusted means are noisier than plain ones, which matters where they are not aligned.
        means = np.linalg.pinv(self._trend) @ (values - values.mean(axis=0))
        return rotated[self._kept] + self._trend[self._kept] @ (self._certainty * means)


def _trend(design: Design) -> Floats:
    """Return the predictors that the test is about."""
    if design.covariate is None:
        return design.membership.T
    return np.hstack([np.ones((design.n_samples, 1)), standardise(design.covariate[:, np.newaxis])])


def _fitted_together(design: Design) -> list[Integers]:
    """Return the samples of each regression, with a row for each independent unit."""
    if design.is_weighted or design.covariate is not None:
        return [np.arange(design.n_samples)[:, np.newaxis]]
    groups = [design.observed[0, columns] for columns in design.columns]
    if design.paired:
        return [np.column_stack([group[design.strata[group].argsort()] for group in groups])]
    return [group[:, np.newaxis] for group in groups]


class _Rotation:
    """Turns a regression's residuals into those of fewer units, without the covariates.

    Each unit is predicted from the more typical ones alone, as in the recursive residuals of
    Brown, Durbin and Evans (1975). An outlier that leaked into the rest of its batch would look
    like several samples that agree. A subject's samples are fitted side by side, to the
    covariates of all of them, so that they stay a pair.
    """

    def __init__(self, rows: Integers, trend: Floats, covariates: Floats, genes: Floats) -> None:
        self._rows = rows
        base = span(self._by_unit(trend))
        model = np.hstack([base, span(residuals(self._by_unit(covariates), base))])
        sizes = _sizes(self._apply(np.eye(len(rows)) - model @ model.T, genes))

        starters = _pivots(model / np.sqrt(sizes[:, np.newaxis]))
        predicted = np.setdiff1d(np.arange(len(rows)), starters)
        predicted = predicted[np.argsort(-sizes[predicted], kind="stable")]
        kept = np.append(predicted, starters[_pivots((base / np.sqrt(sizes[:, None]))[starters])])
        self.kept = rows[kept]
        self.fillers = rows[kept[len(predicted) :]]
        self._matrix = _centring(base[kept], len(predicted)) @ _recursive(model, predicted).T

    def apply(self, values: Floats) -> Floats:
        return self._apply(self._matrix, values).reshape(*self.kept.shape, values.shape[1])

    def _by_unit(self, values: Floats) -> Floats:
        return values[self._rows].reshape(len(self._rows), -1)

    def _apply(self, matrix: Floats, values: Floats) -> Floats:
        """A gene that is constant, or that the covariates explain, comes out exactly zero."""
        values = self._by_unit(values)
        values -= values[0].copy()
        left = matrix @ values
        return left * (np.abs(left).max(axis=0) > _ROUNDING * np.abs(values).max(axis=0))


def _sizes(left: Floats) -> Floats:
    """Return how extreme each unit's residuals are."""
    scores = standardise(left)
    # A batch of two has equal and opposite residuals. The small odd term breaks that tie by
    # value, so that the result does not depend on the samples' names.
    return (scores**2 + 1e-4 * np.tanh(scores**3)).mean(axis=1) + 1e-3


def _pivots(model: Floats) -> Integers:
    """Pick as many long rows as there are columns, which together determine a fit."""
    from scipy.linalg import qr

    return qr(model.T, mode="r", pivoting=True)[1][: model.shape[1]]


def _centring(base: Floats, count: int) -> Floats:
    """Return the orthonormal columns that are free of `base` and nearest to the first units."""
    basis = span(base)
    left, cosines, _ = np.linalg.svd(basis[count:].T)
    basis = basis @ left
    mirrors = basis.copy()
    mirrors[count:] += basis[count:] / cosines
    return np.eye(len(base), count) - mirrors / (1 + cosines) @ basis[:count].T


def _recursive(model: Floats, units: Integers) -> Floats:
    """Return orthonormal columns, each a unit's residual in a fit without the units before it."""
    vectors, triangle = np.linalg.qr(np.hstack([model, np.eye(len(model))[:, units]]))
    return (vectors * np.sign(triangle.diagonal()))[:, model.shape[1] :]
