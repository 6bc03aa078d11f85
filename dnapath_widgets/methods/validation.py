"""Cross-validation along a path of falling penalties."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..core.design import Floats, Integers

N_FOLDS = 5
_PATIENCE = 4


def deal_folds(n_samples: int, random: np.random.Generator) -> Integers:
    """Deal the samples at random into folds of like size."""
    return random.permutation(n_samples) % N_FOLDS


def until_rising(paths: Iterable[Iterator[float]]) -> Floats:
    """Return the folds' losses by penalty and fold, to a few penalties beyond the lowest mean.

    The smallest penalties take nearly all of a path's time, and they overfit.
    """
    table, totals = [], []
    for losses in zip(*paths, strict=True):
        table.append(losses)
        totals.append(sum(losses))
        if min(totals[-_PATIENCE:]) > min(totals):
            break
    return np.array(table)
