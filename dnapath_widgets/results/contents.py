"""Everything that a result holds, in the form in which it is stored."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.design import Floats
from ..core.measures import MEASURES
from ..errors import InputError
from ..methods import METHODS
from ..wording import counted, listed

SIGNIFICANCE = 0.05
_SUBSET_NOTE = re.compile(r"This is a subset of [\d,]+ of (\d[\d,]*) pathway")


def count_edges(n_genes: Any) -> Any:
    return n_genes * (n_genes - 1) // 2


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
class StoredResult:
    """The parts of a `Result`.

    `genes` and `edges` hold one block of rows for each row of `pathways`, in that order. A
    block of genes is sorted by identifier, and a block of edges is condensed in that order.
    `measured` describes the columns of `expression`, and `samples` its rows. The last three
    tables have no columns if the run had no background.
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
    all_genes: pd.DataFrame = field(default_factory=pd.DataFrame)
    random_sets: pd.DataFrame = field(default_factory=pd.DataFrame)
    factors: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def membership(self) -> Floats:
        """Each sample's weight in each group, of shape ``(groups, samples)``."""
        weights = [
            self.samples.get(f"probability{number}", self.samples["group"] == group)
            for number, group in enumerate(self.groups, 1)
        ]
        return np.array(weights, dtype=np.float64)

    @property
    def is_conditional(self) -> bool:
        """Whether its networks hold associations given the pathway's other genes."""
        measure, method = self.parameters.get("measure"), self.parameters["method"]
        record = MEASURES.get(str(measure)) or METHODS.get(method)
        return record is not None and record.conditional

    @property
    def n_tested(self) -> int:
        """How many pathways the p-values are adjusted for. A subset has that only in its note."""
        first = next(filter(None, map(_SUBSET_NOTE.match, self.notes)), None)
        return int(first[1].replace(",", "")) if first else len(self.pathways)

    def subset(self, kept: NDArray[np.bool_]) -> "StoredResult":
        """Keep some rows of `pathways`, and what belongs to them."""
        names, sizes = self.pathways.index[kept], self.pathways["n_genes"].to_numpy()
        genes = self.genes[kept.repeat(sizes)].reset_index(drop=True)
        kept_genes = self.measured.index.isin(genes["gene"])
        note = (
            f"This is a subset of {len(names):,} of {counted(len(kept), 'pathway')}. "
            "Its p-values are still adjusted for all that were tested."
        )
        return replace(
            self,
            pathways=self.pathways[kept],
            pathway_info=self.pathway_info[kept],
            genes=genes,
            edges=self.edges[kept.repeat(count_edges(sizes))].reset_index(drop=True),
            edge_sets=self.edge_sets[self.edge_sets["pathway"].isin(names)].reset_index(drop=True),
            measured=self.measured[kept_genes],
            expression=self.expression[:, kept_genes],
            all_genes=self.all_genes[self.all_genes.index.isin(genes["gene"])],
            details={name: fit for name, fit in self.details.items() if name in names},
            notes=(*self.notes, note),
        )


def known_pathway(contents: StoredResult, pathway: str) -> str:
    if pathway in contents.pathways.index:
        return pathway
    if pathway in contents.skipped.index:
        reason = contents.skipped.at[pathway, "reason"]
        raise InputError(f"The pathway {pathway!r} was not tested: {reason}.")
    near = get_close_matches(str(pathway), contents.pathways.index.tolist())
    hint = f"The nearest names are {listed(near)}." if near else "See result.pathways.index."
    raise InputError(f"The result has no pathway {pathway!r}. {hint}")


def group_position(contents: StoredResult, group: str) -> int:
    if str(group) not in contents.groups:
        raise InputError(f"The result has no group {group!r}, only {listed(contents.groups)}.")
    return contents.groups.index(str(group))


def gene_identifier(contents: StoredResult, gene: str, *, in_a_pathway: bool = True) -> str:
    """A gene of the pathways goes before another measured one with the same symbol."""
    for table in (contents.measured, contents.all_genes)[: 1 if in_a_pathway else 2]:
        if str(gene) in table.index:
            return str(gene)
        named = table.index[table["symbol"].str.upper() == str(gene).upper()] if len(table) else []
        if len(named) == 1:
            return named[0]
        if len(named):
            raise InputError(f"The gene {gene!r} stands for {listed(named)}. Give one of these.")
    raise InputError(f"The gene {gene!r} is in no tested pathway. See result.genes.")
