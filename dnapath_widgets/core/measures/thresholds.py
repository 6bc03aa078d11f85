"""Transforms that clear a network of its weak edges."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..design import TIE, Networks
from ..options import Option
from ..problem import Estimator, Problem
from .bases import transformed

THRESHOLDS = (
    Option(
        "soft_threshold",
        float,
        None,
        "Raise the size of each correlation to this power, as WGCNA does; the sign is lost.",
        minimum=1,
        maximum=50,
    ),
    Option(
        "hard_threshold",
        float,
        None,
        "Set correlations no larger than this in size to zero.",
        minimum=0,
        maximum=1,
    ),
)

_GRID = 512
_MAD_TO_SD = 1.482602218505602


def with_thresholds(build: Callable[..., Estimator]) -> Callable[..., Estimator]:
    """Let a correlation take `THRESHOLDS` (Grimes et al. 2019, equations 2 and 3)."""
    return partial(_thresholded, build)


def _thresholded(
    build: Callable[..., Estimator],
    problem: Problem,
    soft_threshold: float | None = None,
    hard_threshold: float | None = None,
    **options: Any,
) -> Estimator:
    estimate = build(problem, **options)
    if hard_threshold is not None:
        # A rank correlation can equal the threshold, and rounding must not lift it over.
        estimate = transformed(estimate, lambda r: r * (np.abs(r) > hard_threshold + TIE))
    if soft_threshold is not None:
        estimate = transformed(estimate, lambda r: np.abs(r) ** soft_threshold)
    return estimate


def local_fdr(networks: Networks) -> Networks:
    """Return each edge's chance of being noise, by Efron's (2004) empirical Bayes rule.

    That is a normal density, with the median and MAD of the network's edges, over their own
    kernel density. Where most edges are equal, those are noise and the others are not.
    """
    edges = networks.reshape(-1, networks.shape[-1])
    lower, median, upper = np.percentile(edges, [25, 50, 75], axis=1, keepdims=True)
    spread = _MAD_TO_SD * np.median(np.abs(edges - median), axis=1, keepdims=True)
    varies = spread[:, 0] > TIE
    ratios = (np.abs(edges - median) <= TIE).astype(np.float64)
    if varies.any():
        edges, spread = edges[varies], spread[varies]
        deviation = edges.std(axis=1, ddof=1, keepdims=True)
        bandwidth = (
            0.9 * np.minimum(deviation, (upper - lower)[varies] / 1.34) * edges.shape[1] ** -0.2
        )
        null = np.exp(-0.5 * ((edges - median[varies]) / spread) ** 2) / spread / np.sqrt(2 * np.pi)
        ratios[varies] = null / _kernel_density(edges, bandwidth)
    return ratios.reshape(networks.shape)


def _kernel_density(rows: Networks, bandwidth: Networks) -> Networks:
    """Evaluate each row's Gaussian kernel density at its own values, binned on a grid."""
    start = rows.min(axis=1, keepdims=True) - 3 * bandwidth
    step = (np.ptp(rows, axis=1, keepdims=True) + 6 * bandwidth) / (_GRID - 1)
    upper_share, cell = np.modf((rows - start) / step)
    cell = cell.astype(np.intp) + _GRID * np.arange(len(rows))[:, np.newaxis]
    mass = np.bincount(cell.ravel(), 1 - upper_share.ravel(), len(rows) * _GRID)
    mass += np.bincount(cell.ravel() + 1, upper_share.ravel(), len(rows) * _GRID)
    smoothing = np.exp(-2 * (np.pi * np.fft.rfftfreq(_GRID) * bandwidth / step) ** 2)
    smooth = np.fft.irfft(np.fft.rfft(mass.reshape(-1, _GRID)) * smoothing).ravel()
    between = smooth[cell] * (1 - upper_share) + smooth[cell + 1] * upper_share
    return np.maximum(between, 1e-12) / step / rows.shape[1]
