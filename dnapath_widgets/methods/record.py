"""What a method declares. Views and pickers read this, and never a method's name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.design import Design, Floats
from ..core.options import Option
from ..core.problem import Model
from ..core.resampling import USUAL_PERMUTATIONS
from ..core.scores import LEVELS


class PathwayEvidence(NamedTuple):
    """A pathway once it is tested.

    Attributes
    ----------
    values
        Samples by genes, not aligned.
    edges
        The columns of its table of edges, the method's own included.
    rewired_edges, rewired_genes
        Whether each has a run-wide ``fdr`` of 0.05 or less.
    """

    values: Floats
    design: Design
    edges: Mapping[str, NDArray[Any]]
    rewired_edges: NDArray[np.bool_]
    rewired_genes: NDArray[np.bool_]


@dataclass(frozen=True)
class Method:
    """A way to compare the groups' networks within one pathway.

    Attributes
    ----------
    name
        The value of ``method=``.
    label
        Its name on screen.
    summary
        When to choose it, for a biologist.
    edge_score
        What an edge's ``score`` means.
    build
        Takes a `Problem`, and the options as keywords.
    association
        What its networks hold. ``None`` leaves that to ``measure=``, which `build` then receives
        together with that measure's options.
    conditional
        Its networks hold associations given the pathway's other genes.
    tested_column
        The column of edges that shows the model's statistic. If it is not ``score``, the
        model's description gives that.
    edge_cutoff
        If its paper picks edges by the size of their score, the size that they must exceed.
    levels
        What it gives p-values for.
    max_groups
        The most groups that it can compare, if there is a limit.
    min_group_size
        The fewest samples that it needs in each group, if that is more than other methods need.
    gene_columns
        Gives further columns for a pathway's genes, from what was found of its edges.
    columns
        Explains in a line each column that it adds, under ``"gene"`` or ``"edge"`` and its name.
    network_at
        If it can follow a continuous covariate: gives a pathway's condensed network from the
        arrays of its `Description` and a value of the covariate.
    takes_weights
        It can weight samples by their group probabilities.
    n_permutations
        The default, which is lower for slow methods.
    citation
        Its paper, in full.
    options
        The keywords that it adds to `compare`.
    """

    name: str
    label: str
    summary: str
    citation: str
    edge_score: str
    build: Callable[..., Model]
    association: str | None = None
    options: tuple[Option, ...] = ()
    edge_cutoff: float | None = None
    levels: tuple[str, ...] = LEVELS
    max_groups: int | None = None
    min_group_size: int = 0
    gene_columns: Callable[[PathwayEvidence], Mapping[str, NDArray[Any]]] | None = None
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict, hash=False)
    network_at: Callable[[Mapping[str, Floats], float], Floats] | None = None
    takes_weights: bool = False
    n_permutations: int = USUAL_PERMUTATIONS
    conditional: bool = False
    tested_column: str = "score"

    @property
    def takes_measure(self) -> bool:
        """Whether ``measure=`` chooses its associations."""
        return self.association is None

    @property
    def takes_continuous(self) -> bool:
        """Whether ``groupby`` may be a continuous covariate."""
        return self.network_at is not None
