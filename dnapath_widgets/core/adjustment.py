"""Takes covariates out of the values, and leaves samples that may be permuted.

Plain residuals may not: those of one batch add up to zero, and one of high leverage is too small.
So they are rotated into as many independent samples as they have degrees of freedom (Theil 1965;
Huh and Jhun 2001). For Gaussian values, what is left is exactly a smaller study without covariates.
"""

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

    Attributes
    ----------
    design
        That of the samples which `apply` returns.
    """

    def __init__(self, design: Design, covariates: Floats, genes: Floats) -> None:
        self._trend = _trend(design)
        self._rotations = [
            _Rotation(rows, self._trend, covariates, genes) for rows in _fitted_together(design)
        ]
        self._kept = np.sort(np.concatenate([each.kept.ravel() for each in self._rotations]))
        self.design = design.of_samples(self._kept)
        self._certainty = np.sqrt(1 - explained_shares(self._trend, covariates)[-1])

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
    """The smallest rotation of a regression's residuals that makes some of them zero.

    One unit goes for each predictor, and the others take up its residual. A subject's samples
    are fitted side by side, to the covariates of all of them, so that they stay a pair.
    """

    def __init__(self, rows: Integers, trend: Floats, covariates: Floats, genes: Floats) -> None:
        self._rows = rows
        base = span(self._by_unit(trend))
        nuisance = span(residuals(self._by_unit(covariates), base))
        self._model = np.hstack([base, nuisance])

        spent = _most_typical(nuisance, self._residuals(genes))
        self._stays = ~np.isin(np.arange(len(rows)), spent)
        self.kept = rows[self._stays]
        emptied = span(residuals(np.equal.outer(np.arange(len(rows)), spent) * 1.0, base))
        # One reflection for each pair of principal vectors swaps the two spaces.
        left, cosines, right = np.linalg.svd(nuisance.T @ emptied)
        self._emptied = emptied @ right.T
        self._mirrors = (nuisance @ left + self._emptied) / (1 + cosines)

    def apply(self, values: Floats) -> Floats:
        rotated = self._residuals(values)
        rotated -= self._mirrors @ (self._emptied.T @ rotated)
        return rotated[self._stays].reshape(*self.kept.shape, values.shape[1])

    def _by_unit(self, values: Floats) -> Floats:
        return values[self._rows].reshape(len(self._rows), -1)

    def _residuals(self, values: Floats) -> Floats:
        """A gene that is constant, or that the covariates explain, comes out exactly zero."""
        values = self._by_unit(values)
        values -= values[0].copy()
        left = residuals(values, self._model)
        return left * (np.abs(left).max(axis=0) > _ROUNDING * np.abs(values).max(axis=0))


def _most_typical(nuisance: Floats, left: Floats) -> Integers:
    """Pick one unit for each predictor, by high leverage and small residuals.

    An outlier, shared out among its batch, would look like several samples that agree.
    """
    from scipy.linalg import qr

    scores = standardise(left)
    # The cubes tell apart the two samples of a batch, so that their names have no say.
    sizes = (scores**2 + 1e-4 * np.tanh(scores**3)).mean(axis=1) + 1e-3
    return qr(nuisance.T / np.sqrt(sizes), mode="r", pivoting=True)[1][: nuisance.shape[1]]
