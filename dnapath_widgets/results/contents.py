"""Everything that a result holds, in the form in which it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..core.design import Floats

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Legend:
    """What a result's numbers mean, so that views need not know its method.

    Attributes
    ----------
    method, citation
        The method's name on screen, and its paper.
    association
        What the networks hold, such as ``"partial correlation"``.
    signed
        Some associations are negative.
    edge_score
        What an edge's ``score`` means.
    edge_cutoff
        If the method picks edges by the size of their score, the size that they must exceed.
    levels
        Which of ``"pathway"``, ``"gene"``, ``"edge"`` and ``"edge_set"`` have p-values.
    pathway_source
        Where the pathways came from, with the version.
    columns
        What each further column means, under ``"gene"`` or ``"edge"`` and its name.
    """

    method: str
    citation: str
    association: str
    signed: bool
    edge_score: str
    edge_cutoff: float | None
    levels: tuple[str, ...]
    pathway_source: str
    columns: Mapping[str, Mapping[str, str]] = field(hash=False)

    def explain(self, level: str, column: str) -> str:
        """Say what a column means that not every result has."""
        unexplained = f"A column that the {self.method} method adds."
        return self.columns.get(level, {}).get(column, unexplained)


@dataclass(frozen=True, eq=False)
class Contents:
    """The parts of a `Result`.

    `genes` and `edges` hold one block of rows for each row of `pathways`, in that order. A
    block of genes is sorted by identifier, and a block of edges is condensed in that order.
    `measured` describes the columns of `expression`, and `samples` its rows.
    """

    pathways: pd.DataFrame
    pathway_info: pd.DataFrame
    genes: pd.DataFrame
    edges: pd.DataFrame
    edge_sets: pd.DataFrame
    skipped: pd.DataFrame
    measured: pd.DataFrame
    samples: pd.DataFrame
    expression: Floats
    details: Mapping[str, Mapping[str, Floats]]
    groups: tuple[str, ...]
    notes: tuple[str, ...]
    parameters: Mapping[str, Any]
    legend: Legend
    version: str
