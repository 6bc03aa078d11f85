"""The null distribution of a family of scores, and its p-values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from . import kernels
from .design import TIE, Floats, Integers


@dataclass
class NullDistribution:
    """What is kept of the permuted scores of one family, such as a pathway's genes.

    It takes scores batch by batch and merges with others, in memory that does not grow with them.

    Attributes
    ----------
    observed
        One score for each hypothesis.
    exceedances
        How many permutations reached each observed score: in the first row with that
        hypothesis's own score, and in the second with the largest of it and all weaker ones.
    """

    observed: Floats
    exceedances: Integers
    n_permutations: int = 0

    @classmethod
    def of(cls, observed: Floats) -> Self:
        # A view would keep its whole batch alive.
        return cls(observed.copy(), np.zeros((2, len(observed)), dtype=np.int64))

    def add(self, scores: Floats) -> None:
        """Take in scores of shape ``(hypotheses, permutations)``, none of which is negative."""
        blocks = kernels.in_blocks(scores, padding=-1)
        maxima = np.empty(blocks.shape[1:])
        kernels.count_exceedances(
            blocks, self.observed, self._weakest_first, maxima, self.exceedances
        )
        self.n_permutations += scores.shape[1]

    def merge(self, other: Self) -> None:
        """Take in other permutations of the same family."""
        self.exceedances += other.exceedances
        self.n_permutations += other.n_permutations

    def pvalues(self) -> Floats:
        """Return (b + 1) / (B + 1), after Phipson and Smyth (2010)."""
        return (self.exceedances[0] + 1) / (self.n_permutations + 1)

    def step_down(self) -> Floats:
        """Return Westfall-Young p-values, which never fall as the scores get weaker."""
        strongest_first = self._weakest_first[::-1]
        counts = np.empty_like(self.exceedances[1])
        counts[strongest_first] = np.maximum.accumulate(self.exceedances[1, strongest_first])
        return (counts + 1) / (self.n_permutations + 1)

    @cached_property
    def _weakest_first(self) -> Integers:
        return np.argsort(self.observed)


def pooled_exceedances(null: Floats, observed: Floats) -> Integers:
    """Count, for each observed score, all the `null` scores that reach it, ties included."""
    return null.size - np.sort(null, axis=None).searchsorted(observed * (1 - TIE))


def benjamini_hochberg(pvalues: Floats) -> Floats:
    """Adjust p-values for the false discovery rate.

    SciPy's function is in ``scipy.stats``, whose import takes longer than a small run.

    Examples
    --------
    >>> benjamini_hochberg(np.array([0.01, 0.04, 0.03]))
    array([0.03, 0.04, 0.04])
    """
    largest_first = np.argsort(-pvalues)
    ranks = np.arange(len(pvalues), 0, -1)
    adjusted = np.empty_like(pvalues)
    adjusted[largest_first] = np.minimum.accumulate(pvalues[largest_first] * len(pvalues) / ranks)
    return adjusted
