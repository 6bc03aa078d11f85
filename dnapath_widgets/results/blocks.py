"""Each pathway's genes and edges as plain arrays.

A DataFrame costs more to make than a usual pathway does to sort, so whatever visits every
pathway works on these, and makes one table at the end.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.design import TIE, Floats, Integers
from ..core.expression import name_silent_groups, silent_genes
from ..core.scores import to_condensed
from .changes import CHANGES, classify_changes
from .columns import derived
from .contents import SIGNIFICANCE, StoredResult, count_edges, known_pathway

Columns: TypeAlias = dict[str, NDArray[Any]]


def as_columns(table: pd.DataFrame) -> Columns:
    return {name: values.to_numpy() for name, values in table.items()}


def take(columns: Columns, rows: slice | NDArray[Any]) -> Columns:
    return {name: values[rows] for name, values in columns.items()}


def strongest_first(rows: Any, blocks: Integers | None = None) -> Integers:
    """Order genes or edges, within any `blocks`: the rewired ones, and then by their test."""
    keys = [-np.abs(rows["score"]), rows["padj"], ~rewired(rows)]
    return np.lexsort(keys if blocks is None else [*keys, blocks])


def rewired(rows: Any) -> NDArray[np.bool_]:
    """Mark genes or edges by their run-wide ``fdr`` or, in a result of format 1, by ``padj``."""
    return np.asarray(rows["fdr" if "fdr" in rows else "padj"] <= SIGNIFICANCE)


class Blocks:
    """Cuts a result's stored tables by pathway. Its methods return copies of them."""

    def __init__(self, contents: StoredResult) -> None:
        self._contents = contents
        self._sizes = contents.pathways["n_genes"].to_numpy()
        self._numbers = {name: number for number, name in enumerate(contents.pathways.index)}
        self._gene_starts = np.append(0, self._sizes.cumsum())
        self._edge_starts = np.append(0, count_edges(self._sizes).cumsum())
        self.is_conditional = contents.is_conditional
        self._membership = contents.membership
        self._group_sizes = self._membership.sum(axis=1)
        self._identifiers = contents.measured.index.to_numpy()
        self._members = contents.measured.index.get_indexer(contents.genes["gene"])

    @cached_property
    def platforms(self) -> tuple[str, ...]:
        """Those of all genes, if they were measured on several."""
        return tuple(sorted(set(map(str, self._genes.get("platform", ())))))

    @cached_property
    def measured(self) -> pd.DataFrame:
        """The stored table of all genes, with ``silent_in`` if any is silent in a group."""
        table = self._contents.measured
        if not self.silent.any():
            return table
        return table.assign(silent_in=name_silent_groups(self.silent, self._contents.groups))

    @cached_property
    def pathways(self) -> pd.DataFrame:
        """The stored table of pathways, with ``n_silent_genes`` if any gene is silent."""
        table, silent = self._contents.pathways, self.silent[:, self._members].any(axis=0)
        if silent.any():
            counts = np.add.reduceat(silent, self._gene_starts[:-1], dtype=int)
            table = table.assign(n_silent_genes=counts)
        return table.assign(**derived("pathways", table))

    @cached_property
    def silent(self) -> NDArray[np.bool_]:
        """Whether a gene is silent, by group and row of ``measured``."""
        return silent_genes(self._contents.expression, self._contents.membership)

    def identifiers(self, rows: Integers) -> NDArray[Any]:
        """Name rows of ``measured``."""
        return self._identifiers[rows]

    def url(self, pathway: str) -> str:
        return self._contents.pathway_info.at[pathway, "url"]

    def members(self, pathway: str) -> Integers:
        """Return a pathway's genes in the order of their identifiers, as rows of ``measured``."""
        return self._members[self._rows(pathway, self._gene_starts)].copy()

    def genes(self, pathway: str) -> Columns:
        """Return a pathway's genes, strongest first. ``gene`` holds rows of ``measured``."""
        block = take(self._genes, self._rows(pathway, self._gene_starts))
        return take(block, strongest_first(block))

    def networks(self, pathway: str) -> Floats:
        """Return a pathway's condensed associations, with a row for each group."""
        rows, numbers = self._rows(pathway, self._edge_starts), range(len(self._contents.groups))
        return np.array([self._edges[f"assoc{number + 1}"][rows] for number in numbers])

    def edges(self, pathway: str, pair: Sequence[int] | None = None) -> Columns:
        """Return a pathway's edges, strongest first.

        ``gene1`` and ``gene2`` hold rows of ``measured``, and ``change`` positions in `CHANGES`.
        The change is between the groups at the positions `pair`, or the two that differ most.
        """
        members, networks = self.members(pathway), self.networks(pathway)
        ends = np.array(pair or (0, 1))[:, np.newaxis]
        if pair is None and len(networks) > 2:
            ends = np.sort([networks.argmin(axis=0), networks.argmax(axis=0)], axis=0)
        before, after = np.take_along_axis(networks, ends, axis=0)
        first, second = (members[end] for end in np.triu_indices(len(members), 1))
        n_samples = np.where(np.abs(before) < np.abs(after), *self._group_sizes[ends])
        silent = (self.silent[ends, first] | self.silent[ends, second]).any(axis=0)
        block = {
            "gene1": first,
            "gene2": second,
            **take(self._edges, self._rows(pathway, self._edge_starts)),
            "change": classify_changes(before, after, n_samples, silent),
            **self._plain_correlations(members),
        }
        return take(block, strongest_first(block))

    def edge_table(self, edges: Columns) -> pd.DataFrame:
        """Make a table of `edges`, with names in place of positions."""
        named = {end: self._contents.measured.index.take(edges[end]) for end in ("gene1", "gene2")}
        named["change"] = pd.Categorical.from_codes(edges["change"], CHANGES)
        return pd.DataFrame(edges | named, copy=False)

    def stack(self, blocks: Mapping[str, Columns]) -> pd.DataFrame:
        """Make one table of one or more pathways' `edges`, with the ``pathway`` first."""
        parts = list(blocks.values())
        joined = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
        table = self.edge_table(joined)
        table.insert(0, "pathway", pd.Index(blocks).repeat([len(part["score"]) for part in parts]))
        return table

    def gene_table(self) -> pd.DataFrame:
        """Return all pathways' `genes` in one table."""
        genes, numbers = self._genes, np.arange(len(self._sizes)).repeat(self._sizes)
        genes = take(genes, strongest_first(genes, numbers))
        genes["gene"] = self._contents.measured.index.take(genes["gene"])
        return pd.DataFrame({"pathway": self._contents.pathways.index.take(numbers), **genes})

    @cached_property
    def _genes(self) -> Columns:
        tests = as_columns(self._contents.genes.drop(columns=["pathway", "gene"]))
        measured = take(as_columns(self.measured), self._members)
        genes = {"gene": self._members, "symbol": measured["symbol"], **tests, **measured}
        return genes | derived("genes", genes)

    @cached_property
    def _edges(self) -> Columns:
        edges = as_columns(self._contents.edges)
        return edges | derived("edges", edges)

    def _plain_correlations(self, members: Integers) -> Columns:
        """Return them where the networks hold associations given the other genes."""
        if not self.is_conditional:
            return {}
        values, columns = self._contents.expression[:, members], {}
        for number, weights in enumerate(self._membership, 1):
            rows = np.sqrt(weights[:, np.newaxis]) * (values - np.average(values, 0, weights))
            lengths = np.linalg.norm(rows, axis=0)
            rows /= np.where(lengths > TIE * np.abs(values).max(axis=0), lengths, np.inf)
            columns[f"cor{number}"] = to_condensed(rows.T @ rows)
        return columns

    def _rows(self, pathway: str, starts: Integers) -> slice:
        number = self._numbers[known_pathway(self._contents, pathway)]
        return slice(starts[number], starts[number + 1])
