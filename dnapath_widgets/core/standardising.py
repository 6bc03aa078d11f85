"""Gives genes a mean of zero and a variance of one, over all samples or within groups."""

import numpy as np

from .design import Design, Floats

# On a log scale, a spread this small is the rounding error of a constant gene.
_ROUNDING = 1e-12


def standardise(values: Floats, trend: Floats | None = None) -> Floats:
    """Standardise along the last axis but one, after removing any straight line in `trend`.

    A constant gene becomes zero.

    Examples
    --------
    >>> standardise(np.array([[1.0, 7.0], [2.0, 7.0], [3.0, 7.0]]))
    array([[-1.,  0.],
           [ 0.,  0.],
           [ 1.,  0.]])
    """
    n_samples = values.shape[-2]
    means = np.full((1, n_samples), 1 / n_samples) @ values
    scores = values - means
    if trend is not None:
        line = standardise(trend[..., np.newaxis])
        scores -= line @ (line.mT @ scores / (n_samples - 1))
    squares = np.einsum("...ij,...ij->...j", scores, scores)[..., np.newaxis, :]
    spreads = np.sqrt(squares / (n_samples - 1))
    scores *= 1 / np.where(spreads > _ROUNDING * (1 + np.abs(means)), spreads, np.inf)
    return scores


def standardise_groups(stack: Floats, design: Design, trend: Floats | None = None) -> Floats:
    """Standardise each group of values whose samples are laid out like a permutation."""
    groups = [
        standardise(stack[..., group, :], None if trend is None else trend[..., group])
        for group in design.columns
    ]
    return np.concatenate(groups, axis=-2)
