"""Which samples form which group, and which of them may trade places."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Resamples: TypeAlias = NDArray[np.int32]
"""One permutation or bootstrap a row: the first group's samples, then the second's, and so on."""
Networks: TypeAlias = Floats
"""Associations by permutation, group and edge. Edges run (0, 1), (0, 2), ..., (1, 2), ..."""

TIE = 1e-9
"""Numbers that differ by no more than this share of their scale are equal, but for rounding."""


@dataclass(frozen=True, eq=False)
class Design:
    """The groups of a comparison.

    Attributes
    ----------
    membership
        Shape ``(groups, samples)``: one or zero, or each sample's group probabilities.
    strata
        Shape ``(samples,)``, numbered from zero: samples trade places only within a stratum.
    paired
        Each stratum is a subject, with one sample in every group.
    covariate
        Shape ``(samples,)``: a number that the networks follow, and which is then what is
        permuted. The two groups are its lower and upper halves.
    centred_strata
        The strata's means are regressed out of the values.
    """

    membership: Floats
    strata: Integers
    paired: bool = False
    covariate: Floats | None = None
    centred_strata: bool = False

    @classmethod
    def from_labels(
        cls, labels: Integers, strata: Integers | None = None, *, paired: bool = False
    ) -> Self:
        """Build the design in which sample ``k`` is in group ``labels[k]``."""
        membership = np.equal.outer(np.arange(labels.max() + 1), labels).astype(np.float64)
        return cls(membership, np.zeros_like(labels) if strata is None else strata, paired)

    def of_samples(self, kept: Integers) -> Self:
        """Return the design of some of the samples."""
        strata = np.unique(self.strata[kept], return_inverse=True)[1]
        covariate = None if self.covariate is None else self.covariate[kept]
        membership = self.membership.take(kept, axis=1)
        return replace(self, membership=membership, strata=strata, covariate=covariate)

    @property
    def n_groups(self) -> int:
        return self.membership.shape[0]

    @property
    def n_samples(self) -> int:
        return self.membership.shape[1]

    @cached_property
    def is_weighted(self) -> bool:
        return bool(((self.membership != 0) & (self.membership != 1)).any())

    @cached_property
    def observed(self) -> Resamples:
        """The labels as they were given, as one permutation."""
        return np.nonzero(self.membership)[1].astype(np.int32)[np.newaxis]

    @cached_property
    def weights(self) -> Floats:
        """The weight of each column of a permutation."""
        return self.membership[self.membership > 0]

    @cached_property
    def bounds(self) -> Integers:
        """The column of a permutation at which each group starts, and the last one ends."""
        return np.concatenate([[0], np.count_nonzero(self.membership, axis=1).cumsum()])

    @cached_property
    def columns(self) -> tuple[slice, ...]:
        """Each group's columns of a permutation."""
        return tuple(slice(*ends) for ends in pairwise(self.bounds.tolist()))

    @cached_property
    def shares(self) -> Floats:
        """`membership` scaled so that its product with the values is the groups' means."""
        return self.membership / self.membership.sum(axis=1, keepdims=True)

    @cached_property
    def sizes(self) -> Floats:
        """Each group's number of samples; with weights, Kish's effective number."""
        return self.membership.sum(axis=1) ** 2 / (self.membership**2).sum(axis=1)

    @cached_property
    def balance(self) -> Floats:
        """Sample weights, of mean one in each group, that give all groups the same strata mix."""
        if self.centred_strata:
            return np.ones(self.n_samples)
        counts = np.array([np.bincount(self.strata, row) for row in self.membership]) + 1e-6
        overlap = 1 / (1 / counts).sum(axis=0)
        weights = (self.membership * (overlap / counts)[:, self.strata]).sum(axis=0)
        return weights / (self.membership.T @ (self.shares @ weights))

    def medians(self, values: Floats) -> Floats:
        """Return each group's median of one value a sample."""
        return np.array([np.median(values[members > 0]) for members in self.membership])

    def moments(self, values: Floats) -> tuple[Floats, Floats]:
        """Return each group's means and unbiased variances, of shape ``(groups, genes)``."""
        means, variances = np.empty((2, self.n_groups, values.shape[1]))
        for group, (columns, size) in enumerate(zip(self.columns, self.sizes, strict=True)):
            samples = self.observed[0, columns]
            shares = self.shares[group, samples]
            # Differences from one sample give a constant gene a variance of exactly zero.
            deviations = values[samples] - values[samples[0]]
            shift = shares @ deviations
            deviations -= shift
            means[group] = values[samples[0]] + shift
            variances[group] = shares @ deviations**2 * size / (size - 1)
        return means, variances
