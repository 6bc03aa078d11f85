"""One pathway of a result, seen from one pair of groups."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..results.blocks import Columns, rewired, take
from ..results.changes import CHANGES
from ..results.result import Result
from ..wording import listed
from .colours import pair_colours

Pair = tuple[str, str]


@dataclass(frozen=True, eq=False)
class PathwayView:
    """A pathway's genes and edges, strongest first: as arrays to draw, and as tables to list."""

    result: Result
    pathway: str
    pair: Pair

    @property
    def colours(self) -> dict[str, str]:
        return pair_colours(self.result.groups, self.pair)

    @property
    def web_page(self) -> str:
        """The pathway's address. A result may come from anyone, so it must be a web page."""
        url = str(self.result.blocks.url(self.pathway))
        return url if url.startswith(("https://", "http://")) else ""

    @cached_property
    def gene_columns(self) -> Columns:
        """``label`` is unique, and ``log2fc`` goes from the first group of `pair` to the second."""
        genes, (first, second) = dict(self._genes), self._positions
        genes["gene"], symbols = self.result.blocks.identifiers(genes["gene"]), genes.pop("symbol")
        uses = Counter(symbols)
        labels = [
            symbol if uses[symbol] == 1 else f"{symbol} ({gene})"
            for gene, symbol in zip(genes["gene"], symbols, strict=True)
        ]
        genes["label"] = np.array(labels, dtype=object)
        genes["log2fc"] = genes[f"mean{second + 1}"] - genes[f"mean{first + 1}"]
        return genes

    @cached_property
    def edge_columns(self) -> Columns:
        """``gene1`` and ``gene2`` are rows of `gene_columns`, and ``change`` is a position too.

        ``before`` and ``after`` are the associations in the groups of `pair`.
        """
        edges = self.result.blocks.edges(self.pathway, self._positions)
        if self.result.legend.edge_cutoff is not None:
            edges = take(edges, np.lexsort([-np.abs(edges["score"]), ~rewired(edges)]))
        measured = self._genes["gene"]
        rows = np.empty(measured.max() + 1, dtype=np.intp)
        rows[measured] = np.arange(len(measured))
        before, after = (edges[f"assoc{position + 1}"] for position in self._positions)
        ends = {end: rows[edges[end]] for end in ("gene1", "gene2")}
        return edges | ends | {"before": before, "after": after}

    @cached_property
    def rewired_edges(self) -> NDArray[np.bool_]:
        return rewired(self.edge_columns)

    @cached_property
    def beyond_cutoff(self) -> NDArray[np.bool_]:
        """Whether each edge passes the method's cut-off, if it has one. That is no test."""
        cutoff = self.result.legend.edge_cutoff
        return np.abs(self.edge_columns["score"]) > (np.inf if cutoff is None else cutoff)

    @property
    def n_notable(self) -> int:
        """How many edges are rewired or beyond the cut-off. They come first."""
        return int((self.rewired_edges | self.beyond_cutoff).sum())

    @cached_property
    def genes(self) -> pd.DataFrame:
        """`gene_columns`, indexed by identifier."""
        return pd.DataFrame(self.gene_columns).set_index("gene")

    @cached_property
    def edges(self) -> pd.DataFrame:
        """All `named_edges`, with their genes as categories, which are quick to search and sort."""
        edges: dict[str, Any] = dict(self.edge_columns)
        genes = self.gene_columns
        order = np.argsort([label.casefold() for label in genes["label"]])
        for end in "12":
            codes = order.argsort()[edges[f"gene{end}"]]
            for name in ("gene", "label"):
                edges[name + end] = pd.Categorical.from_codes(codes, genes[name][order])
        edges["change"] = pd.Categorical.from_codes(edges["change"], CHANGES)
        return pd.DataFrame(edges, copy=False)

    def named_edges(self, rows: slice | NDArray[Any]) -> Columns:
        """Return some of `edge_columns` in words, with their genes' ``label1`` and ``label2``."""
        edges, genes = take(self.edge_columns, rows), self.gene_columns
        names = {
            name + end: genes[name][edges[f"gene{end}"]]
            for name in ("gene", "label")
            for end in "12"
        }
        return edges | names | {"change": np.take(CHANGES, edges["change"])}

    def find_edge(self, edge: Pair) -> NDArray[np.bool_]:
        """Mark the row of an edge whose genes are in the order of their identifiers."""
        first, second = (self.gene_columns["gene"] == gene for gene in edge)
        return first[self.edge_columns["gene1"]] & second[self.edge_columns["gene2"]]

    @property
    def group_numbers(self) -> list[int]:
        """What the numbered columns of the groups of `pair` end in."""
        return [position + 1 for position in self._positions]

    @cached_property
    def _genes(self) -> Columns:
        return self.result.blocks.genes(self.pathway)

    @property
    def _positions(self) -> list[int]:
        return [self.result.groups.index(group) for group in self.pair]


def records(columns: Columns) -> list[SimpleNamespace]:
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return [SimpleNamespace(**dict(zip(columns, row, strict=True))) for row in rows]


def check_pair(result: Result, pair: Sequence[str] | None) -> Pair:
    """Return two different groups of a result: by default, the first two."""
    names = result.groups[:2] if pair is None else tuple(map(str, pair))
    if len(names) != 2 or names[0] == names[1] or not set(names) <= set(result.groups):
        raise InputError(
            f"pair must be two different groups of {listed(result.groups)}, not {pair!r}."
        )
    return names[0], names[1]


def check_gene(result: Result, pathway: str | None, gene: str) -> str:
    """Return the identifier of a pathway's gene, which may be given by its symbol."""
    members = result.members(pathway) if pathway else []
    if gene in members:
        return gene
    symbols = result.symbols[members]
    named = symbols.index[symbols.str.upper() == str(gene).upper()]
    if len(named) != 1:
        raise InputError(
            f"{gene!r} is not one gene of the pathway {pathway!r}. See result.members(pathway)."
        )
    return named[0]


def check_edge(result: Result, pathway: str | None, ends: object) -> Pair:
    """Return two genes of a pathway in the order of their identifiers."""
    given = ends if isinstance(ends, tuple | list) else ()
    genes = sorted({check_gene(result, pathway, gene) for gene in given})
    if len(genes) != 2:
        raise InputError(f"An edge is two different genes, not {ends!r}.")
    return genes[0], genes[1]


def pathway_detail(result: Result, pathway: str, pair: Sequence[str] | None = None) -> PathwayView:
    result.blocks.members(pathway)  # Refuses an unknown name now, and not when it is drawn.
    return PathwayView(result, pathway, check_pair(result, pair))
