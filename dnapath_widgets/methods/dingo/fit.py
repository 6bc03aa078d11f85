"""The three steps of DINGO: the global component, the local one and the bootstrap."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...core.design import Design, Floats, Integers, Networks, Resamples
from ...core.glasso import GlassoFit, best_by_bic, glasso
from ...core.precision_regression import (
    LocalFit,
    component_starts,
    fit_local,
    group_networks,
    regression_start,
)
from ...core.problem import Description, Estimate, Problem
from ...core.resampling import Bootstraps
from ...core.standardising import standardise, standardise_groups

EDGE_CUTOFF = 2.0
_KINDS = np.array(["", "conserved", "differential"], dtype=object)
_PENALTIES_IF_TALL = np.geomspace(0.001, 1, 100)
_PENALTIES_IF_WIDE = np.geomspace(0.1, 3, 100)
_MOST_GENES_FOR_ALL_PENALTIES = 60
_ENTRIES_IN_A_BATCH = 2**17
# Loadings of zero are a fixed point of EM, and it barely moves from those this close to it.
_LEAST_START = 1e-3
_LEAST_SPREAD = 1e-3


class Dingo:
    """One pathway's global component, and the fits that hold it fixed (section 2.2)."""

    def __init__(
        self, problem: Problem, n_bootstraps: int, penalty: float | None, residuals: str
    ) -> None:
        self._problem, self._n_bootstraps = problem, n_bootstraps
        design = problem.design
        self._basis = _basis(design)
        self._values = standardise(problem.values)
        if problem.aligned and design.covariate is not None:
            # Permuting would turn what is left of a trend into shared noise.
            self._values[design.observed[0]] = self._aligned(design.observed, design.observed)[0]

        self._global = _global_network(problem, self._values, penalty)
        whitened = problem.aligned if residuals == "auto" else residuals == "whitened"
        # The paper regresses each gene on the rest. Those residuals are correlated, against the
        # model, and the larger a group's own factor, the less of it is left in them.
        operator = _square_root(self._global.precision) if whitened else self._global.precision
        self._residual_maker = operator / operator.diagonal()
        self.global_component = np.eye(problem.n_genes) - self._residual_maker.T
        spreads = (self._values @ self._residual_maker).std(axis=0, ddof=1)
        self._units = spreads.clip(_LEAST_SPREAD) if whitened else np.ones_like(spreads)

    def estimate(self, resamples: Resamples) -> Estimate:
        return self.statistic(resamples).map(np.tanh)

    def statistic(self, resamples: Resamples) -> Estimate:
        """Return each group's Fisher-transformed partial correlations."""
        places = np.broadcast_to(self._problem.design.observed, resamples.shape)
        return Estimate(
            np.concatenate([self.transformed(fit) for fit in self.fits(resamples, places)])
        )

    def fits(self, rows: Integers, places: Integers) -> Iterator[LocalFit]:
        """Fit, batch by batch, the values of the samples `rows` to the covariates of `places`."""
        problem = self._problem
        step = max(1, _ENTRIES_IN_A_BATCH // (problem.n_genes * max(problem.values.shape)))
        for start in range(0, len(rows), step):
            chosen, placed = rows[start : start + step], places[start : start + step]
            values = self._aligned(chosen, placed) if problem.aligned else self._values[chosen]
            residuals = standardise(values @ self._residual_maker)
            basis = self._basis[:, placed].swapaxes(0, 1)
            fit = fit_local(residuals, basis, self._starts(residuals, basis), problem.checkpoint)
            yield replace(
                fit, loadings=fit.loadings * self._units, noise=fit.noise * self._units**2
            )

    def transformed(self, fit: LocalFit) -> Networks:
        networks = group_networks(self.global_component, fit.loadings, fit.noise)
        return np.arctanh(networks, out=networks)

    def describe(self, networks: Floats) -> Description:
        design = self._problem.design
        fit = next(self.fits(design.observed, design.observed))
        observed = self.transformed(fit)[0]
        pairs = np.array(list(combinations(range(design.n_groups), 2))).T
        errors, n_unsettled = self._standard_errors(observed, pairs)
        coding = _coding(design)
        arrays = {
            "N": self._global.precision,
            "G": self.global_component,
            "Q": np.linalg.solve(coding, fit.loadings[0]).T,
            "Psi": fit.noise[0],
            "x": coding,
            "penalty": np.array(self._global.penalty),
            "log_likelihood": np.array(fit.log_likelihood[0]),
        }
        failures = {
            "the global network": not self._global.converged,
            "the group-specific component": not fit.converged[0],
            "over a tenth of the bootstrap fits": n_unsettled > self._n_bootstraps / 10,
        }
        remarks = tuple(
            f"{part} did not converge, so the edges' scores are approximate"
            for part, failed in failures.items()
            if failed
        )
        columns = _differential_scores(observed, pairs, errors)
        return Description(networks, columns, arrays=arrays, remarks=remarks)

    def _aligned(self, rows: Integers, places: Integers) -> Floats:
        """Standardise every permuted group, as the observed groups were by their alignment."""
        design = self._problem.design
        trend = None if design.covariate is None else design.covariate[places]
        return standardise_groups(self._values[rows], design, trend)

    def _starts(self, residuals: Floats, basis: Floats) -> Floats:
        if self._problem.aligned or self._problem.design.covariate is not None:
            return component_starts(residuals, basis)
        starts = regression_start(residuals, basis)
        stuck = np.abs(starts).max(axis=3).min(axis=(1, 2)) < _LEAST_START
        if stuck.any():
            starts[stuck] = component_starts(residuals[stuck], basis[stuck])[:, :1]
        return starts

    def _standard_errors(self, observed: Floats, pairs: Integers) -> tuple[Floats, int]:
        """Return the bootstrap's errors by pair of groups and edge, and its unconverged fits."""
        count, (first, second) = self._n_bootstraps, pairs
        rows = Bootstraps(self._problem.design, count, self._problem.seed).draw_all()
        sums, squares = np.zeros((2, len(first), observed.shape[1]))
        n_unsettled = 0
        for fit in self.fits(rows, rows):
            deviations = self.transformed(fit) - observed
            gaps = deviations[:, first] - deviations[:, second]
            sums += gaps.sum(axis=0)
            squares += (gaps**2).sum(axis=0)
            n_unsettled += int((~fit.converged).sum())
        return np.sqrt((squares - sums**2 / count).clip(0) / (count - 1)), n_unsettled


def _global_network(problem: Problem, scores: Floats, penalty: float | None) -> GlassoFit:
    n_samples, n_genes = scores.shape
    correlations = scores.T @ scores / (n_samples - 1)
    np.fill_diagonal(correlations, 1)
    if penalty is not None:
        return glasso(correlations, penalty, checkpoint=problem.checkpoint)
    penalties = _PENALTIES_IF_TALL if n_samples > n_genes else _PENALTIES_IF_WIDE
    as_idingo = not problem.aligned and n_genes <= _MOST_GENES_FOR_ALL_PENALTIES
    return best_by_bic(correlations, n_samples, penalties, problem.checkpoint, exhaustive=as_idingo)


def _square_root(matrix: Floats) -> Floats:
    eigenvalues, vectors = np.linalg.eigh(matrix)
    return vectors * np.sqrt(eigenvalues) @ vectors.T


def _basis(design: Design) -> Floats:
    if design.covariate is None:
        return design.membership
    low, high = design.medians(design.covariate)
    return np.array([high - design.covariate, design.covariate - low]) / (high - low)


def _coding(design: Design) -> Floats:
    """Return each group's x: (1, 1) and (1, -1) as in the paper, or (1, value) of a covariate."""
    size = design.n_groups
    if design.covariate is not None:
        return np.column_stack([np.ones(size), design.medians(design.covariate)])
    return np.column_stack([np.ones(size), np.vstack([np.eye(size - 1), -np.ones(size - 1)])])


def _differential_scores(
    observed: Floats, pairs: Integers, errors: Floats
) -> dict[str, np.ndarray]:
    """Score each edge by equation 4, for the pair of groups that it sets furthest apart."""
    first, second = observed[pairs]
    scores = np.divide(first - second, errors, out=np.zeros_like(errors), where=errors > 1e-12)
    strongest = np.abs(scores).argmax(axis=0), np.arange(observed.shape[1])
    drawn, turned = np.abs(scores[strongest]) > EDGE_CUTOFF, (first * second)[strongest] < 0
    return {
        "score": scores[strongest],
        "bootstrap_se": errors[strongest],
        "kind": _KINDS[drawn * (1 + turned)],
    }
