"""The null distribution of a family of scores, and all that is read from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from . import kernels
from .design import TIE, Floats, Integers

N_LARGEST = 8
# A p-value comes from the pooled tails only where they expect at most this many exceedances of
# one hypothesis. Further in, too many are missing from those that were kept.
_POOLED_EXCEEDANCES = N_LARGEST / 4
_LEAST_SPREAD = 0.5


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
    sums
        Shape ``(hypotheses, 2)``: of the permuted scores, and of their squares.
    largest
        Each hypothesis's `N_LARGEST` highest permuted scores, rising, or -1 for want of them.
    n_further
        Later permutations, of which it is only known that none reached an observed score.
    """

    observed: Floats
    exceedances: Integers
    sums: Floats
    largest: Floats
    n_permutations: int = 0
    n_further: int = 0

    @classmethod
    def of(cls, observed: Floats) -> Self:
        size = len(observed)
        counts, largest = np.zeros((2, size), dtype=np.int64), np.full((size, N_LARGEST), -1.0)
        # A view would keep its whole batch alive.
        return cls(observed.copy(), counts, np.zeros((size, 2)), largest)

    def of_hypotheses(self, kept: np.ndarray) -> Self:
        """Keep some hypotheses, for all but `step_down`."""
        arrays = (
            self.observed[kept],
            self.exceedances[:, kept],
            self.sums[kept],
            self.largest[kept],
        )
        return type(self)(*arrays, self.n_permutations)

    def add(self, scores: Floats) -> None:
        """Take in scores of shape ``(hypotheses, permutations)``, none of which is negative."""
        blocks = kernels.in_blocks(scores, padding=-1)
        maxima = np.empty(blocks.shape[1:])
        kernels.count_exceedances(
            blocks, self.observed, self._weakest_first, maxima, self.exceedances
        )
        kernels.sum_and_keep_largest(blocks, self._scale, self.sums, self.largest)
        self.n_permutations += scores.shape[1]

    def merge(self, other: Self) -> None:
        """Take in other permutations of the same family."""
        self.exceedances += other.exceedances
        self.sums += other.sums
        self.largest = np.sort(np.hstack([self.largest, other.largest]))[:, N_LARGEST:].copy()
        self.n_permutations += other.n_permutations

    @property
    def n_total(self) -> int:
        return self.n_permutations + self.n_further

    def pvalues(self) -> Floats:
        """Return (b + 1) / (B + 1), after Phipson and Smyth (2010)."""
        return (self.exceedances[0] + 1) / (self.n_total + 1)

    def step_down(self) -> Floats:
        """Return Westfall-Young p-values, which never fall as the scores get weaker."""
        strongest_first = self._weakest_first[::-1]
        counts = np.empty_like(self.exceedances[1])
        counts[strongest_first] = np.maximum.accumulate(self.exceedances[1, strongest_first])
        return (counts + 1) / (self.n_permutations + 1)

    def z_scores(self) -> Floats:
        """Return each score's distance from its null mean, in null standard deviations."""
        means, variances = self._moments(self.sums, self.n_permutations)
        return (self.observed - means) / np.sqrt(np.where(variances > 0, variances, np.inf))

    def excess(self) -> Floats:
        """Return each squared score as a multiple of its null mean, or 1 where that is zero."""
        means = self.sums[:, 1] / self.n_permutations
        return np.divide(self.observed**2, means, out=np.ones_like(means), where=means > 0)

    def studentised(self) -> tuple[Floats, Floats]:
        """Return `observed` and `largest` as z-scores.

        The observed score counts in the moments like any permuted one, which keeps them
        exchangeable. No spread counts as far below the family's usual one: an edge of a sparse
        network that is nearly always zero would otherwise be extreme whenever it is not.
        """
        sums = self.sums + self.observed[:, np.newaxis] ** [1, 2]
        means, variances = self._moments(sums, self.n_permutations + 1)
        usual = np.average(variances, weights=variances) if variances.any() else 1
        spreads = np.sqrt(variances.clip(_LEAST_SPREAD**2 * usual))
        tails = (self.largest - means[:, np.newaxis]) / spreads[:, np.newaxis]
        return (self.observed - means) / spreads, tails[self.largest >= 0]

    def _moments(self, sums: Floats, count: int) -> tuple[Floats, Floats]:
        means, squares = sums.T / count
        variances = squares - means**2
        # Less than this is what the rounding of the sums leaves of a constant.
        return means, variances * (variances > 10 * TIE * self._scale**2)

    @cached_property
    def _weakest_first(self) -> Integers:
        return np.argsort(self.observed)

    @cached_property
    def _scale(self) -> float:
        return float(2 ** np.ceil(np.log2(self.observed.max() or 1)))


def pooled_pvalues(nulls: Sequence[NullDistribution]) -> Floats:
    """Return the p-values of all hypotheses, with the smallest refined from their pooled tails.

    A thousand permutations cannot single out one edge among a million. So each score is
    studentised, and one that hardly any of its own permutations reach is ranked among those of
    all hypotheses (Storey and Tibshirani 2003). The families must share their permutations.
    """
    observed, tails = map(np.concatenate, zip(*(n.studentised() for n in nulls), strict=True))
    own, n_splits = np.concatenate([null.pvalues() for null in nulls]), nulls[0].n_total + 1
    bound = _POOLED_EXCEEDANCES / n_splits
    rare = np.flatnonzero((own <= N_LARGEST / n_splits) & (observed > 0))
    pool = np.concatenate([tails, observed])
    pooled = pooled_exceedances(pool, observed[rare]) / (n_splits * len(observed))
    own[rare] = np.where(pooled <= bound, pooled, own[rare].clip(bound))
    return own.clip(max=1)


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
