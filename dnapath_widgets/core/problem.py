"""What a measure or a method is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from .design import Design, Floats, Networks, Resamples


class Estimate(NamedTuple):
    """The groups' networks under some permutations.

    Attributes
    ----------
    networks
        Estimated from scratch, tuning included. They test the pathway.
    held
        Estimated with the tuning of the observed networks, if there is any to hold. They test
        genes and edges, as a rewired block would otherwise retune and implicate all the rest.
    """

    networks: Networks
    held: Networks | None = None

    def map(self, transform: Callable[[Networks], Networks]) -> "Estimate":
        held = None if self.held is None else transform(self.held)
        return Estimate(transform(self.networks), held)


Estimator: TypeAlias = Callable[[Resamples], Estimate]
Statistic: TypeAlias = Callable[[Resamples], Estimate | Floats]
"""Gives each edge's score, which is never negative, in shape ``(resamples, edges)``.

Where that is the gap between the groups' networks on some scale, it may give those instead.
"""


@dataclass(frozen=True)
class Problem:
    """One pathway's data.

    Attributes
    ----------
    values
        Shape ``(samples, genes)``, finite and in C order.
    aligned
        The groups were aligned, so the estimator should not let them differ in tuning either.
    hold_tuning
        Genes or edges are tested on aligned groups, so `Estimate.held` is wanted.
    seed
        For estimators that draw random numbers.
    checkpoint
        Raises if the run was stopped. Slow estimators call it often.
    """

    values: Floats
    design: Design
    aligned: bool = False
    hold_tuning: bool = False
    seed: int = 0
    checkpoint: Callable[[], None] = lambda: None

    @property
    def n_genes(self) -> int:
        return self.values.shape[1]


@dataclass(frozen=True)
class Description:
    """What the result keeps of a pathway, beside its scores and p-values.

    Attributes
    ----------
    networks
        Shape ``(groups, edges)``.
    edge_columns, gene_columns
        Further columns of the tables.
    arrays
        Other parts of the fit, for `Result.details`.
    remarks
        Ends of sentences that start with the pathways to which they apply.
    """

    networks: Floats
    edge_columns: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    gene_columns: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    arrays: Mapping[str, Floats] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Model:
    """A method, applied to one pathway.

    Attributes
    ----------
    estimate
        Gives the groups' networks.
    describe
        Takes the observed networks. It runs once, so it may be slow.
    statistic
        What is tested. By default, the gaps between the networks of `estimate`.
    """

    estimate: Estimator
    describe: Callable[[Floats], Description] = Description
    statistic: Statistic | None = None

    @property
    def compute(self) -> Statistic:
        """The function that is tested: `statistic` if there is one, or else `estimate`."""
        return self.statistic or self.estimate

    def describe_observed(self, design: Design) -> Description:
        """Estimate and describe the networks of the observed groups.

        Parameters
        ----------
        design
            The samples' groups.

        Returns
        -------
        Description
            What the result keeps of the pathway.
        """
        return self.describe(self.estimate(design.observed).networks[0].copy())
