"""The tables of pathways, genes and edges."""

from contextlib import suppress
from functools import lru_cache
from typing import ClassVar

import pandas as pd

from ..errors import InputError
from ..pl.detail import PathwayView
from ..results.blocks import rewired
from ..results.result import Result
from .filters import Filter
from .paging import Mask
from .table import Listing, Table


class PathwayTable(Table):
    """All tested pathways. Searching a gene's name lists the pathways that hold it.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> table = dw.widgets.PathwayTable(dw.widgets.State(result))
    >>> table.search("interactions")
    >>> table.rows["pathway"].tolist()
    ['DAP12 interactions']
    """

    title, prompt, selects = "Pathways", "Search by name or gene", "pathway"
    key_columns = searched = ("pathway",)
    listed_by, marked_by, filtered_by = ("result",), ("pathway",), "pathway_filter"

    def _list(self, result: Result) -> Listing:
        rows = result.pathways.reset_index()
        return Listing("pathways", rows)

    def _passing(self, result: Result, kept: Filter) -> Mask:
        expressed = result.filter_pathways(**kept.expression).index if kept.expression else None
        return super()._passing(result, kept) & self._among("pathway", expressed)

    def _matching(self, text: str) -> Mask:
        found = super()._matching(text)
        if text.strip() and self.state.result is not None:
            with suppress(InputError):
                found |= self._among("pathway", self.state.result.pathways_with(text.strip()))
        return found


class GeneTable(Table):
    """The genes of the selected pathway. It marks the selected gene, or else the edge's two.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    title, selects = "Genes", "gene"
    key_columns, searched = ("gene",), ("gene", "label")
    listed_by: ClassVar[tuple[str, ...]] = ("result", "pathway", "pair")
    marked_by, filtered_by = ("gene", "edge"), "gene_filter"

    def _list(self, result: Result) -> Listing:
        if (detail := self.state.detail) is None:
            return Listing()
        return Listing("genes", detail.genes.reset_index())

    def _passing(self, result: Result, kept: Filter) -> Mask:
        expressed = _expressed_genes(result, kept) if kept.expression else None
        return super()._passing(result, kept) & self._among("gene", expressed)

    def _marked(self) -> Mask:
        genes = self.state.edge or () if self.state.gene is None else [self.state.gene]
        return self._among("gene", genes)


@lru_cache(maxsize=1)
def _expressed_genes(result: Result, kept: Filter) -> pd.Index:
    return result.filter_genes(**kept.expression).index


class AllGenesTable(GeneTable):
    """Every gene, with its partners. Selecting one opens the pathway where it is strongest, if any.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    title, listed_by = "All genes", ("result",)
    # The state holds only genes of the pathway on view, so a gene that is in none is kept here.
    _outsider: str | None = None

    def select(self, key: str) -> None:
        if pathway := self._cell(key, "top_pathway"):
            self.state.go_to(pathway, gene=key)
            return
        self.state.gene, self._outsider = None, key
        self._refresh()

    def _cell(self, gene: str, column: str) -> str:
        rows = self._listing.rows
        return rows.loc[rows["gene"] == gene, column].item()

    def _refresh(self) -> None:
        if self.state.gene is not None or self._source != [self.state.result]:
            self._outsider = None
        super()._refresh()

    def _remark(self) -> str:
        gene = self._outsider
        return "" if gene is None else f"{self._cell(gene, 'label')} is in no tested pathway."

    def _list(self, result: Result) -> Listing:
        rows = result.gene_summary.reset_index()
        return Listing("gene_summary", rows.rename(columns={"symbol": "label"}))

    def _passing(self, result: Result, kept: Filter) -> Mask:
        tests = self._listing.rows.rename(columns={"mean_score": "score", "min_padj": "padj"})
        expressed = _expressed_genes(result, kept) if kept.expression else None
        return kept.within_limits(tests) & self._among("gene", expressed)

    def _marked(self) -> Mask:
        return self._among("gene", [self.state.gene or self._outsider])


def _off_view(detail: PathwayView) -> tuple[str, ...]:
    """Name the associations for which the pair on view stands in, and other groups' columns."""
    numbers = range(1, len(detail.result.groups) + 1)
    others = (f"cor{number}" for number in numbers if number not in detail.group_numbers)
    return (*(f"assoc{number}" for number in numbers), *others)


class EdgeTable(Table):
    """The edges of the selected pathway, or of the selected gene within it.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    title, selects = "Edges", "edge"
    key_columns: ClassVar[tuple[str, ...]] = ("gene1", "gene2")
    searched: ClassVar[tuple[str, ...]] = ("gene1", "gene2", "label1", "label2", "change")
    listed_by: ClassVar[tuple[str, ...]] = ("result", "pathway", "pair", "gene")
    marked_by: ClassVar[tuple[str, ...]] = ("edge",)
    filtered_by = "edge_filter"

    def _list(self, result: Result) -> Listing:
        detail, gene = self.state.detail, self.state.gene
        if detail is None:
            return Listing()
        rows, scope = detail.edges, ""
        if gene is not None:
            rows = rows[(rows["gene1"] == gene) | (rows["gene2"] == gene)]
            scope = f"of {detail.genes.at[gene, 'label']}"
        return Listing("edges", rows, scope, _off_view(detail))

    def _marked(self) -> Mask:
        rows, (first, second) = self._listing.rows, self.state.edge or (None, None)
        return ((rows["gene1"] == first) & (rows["gene2"] == second)).to_numpy()


class GeneEdgeTable(EdgeTable):
    """The selected gene's edges in all of its pathways. Selecting one opens its pathway.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    title, nothing = "Across pathways", "Select a gene to list its edges in all of its pathways."
    key_columns, searched = ("pathway", "gene1", "gene2"), ("pathway", "partner")
    listed_by, marked_by = ("result", "pair", "gene"), ("pathway", "edge")

    def select(self, key: list[str]) -> None:
        self.state.go_to(key[0], gene=self.state.gene, edge=key[1:])

    def _list(self, result: Result) -> Listing:
        detail, gene = self.state.detail, self.state.gene
        if detail is None or gene is None:
            return Listing()
        rows, symbols = result.edges_of_gene(gene), result.symbols
        rows["partner"] = rows["gene1"].mask(rows["gene1"] == gene, rows["gene2"]).map(symbols)
        for name, number in zip(("before", "after"), detail.group_numbers, strict=True):
            rows[name] = rows[f"assoc{number}"]
        return Listing("edges", rows, f"of {symbols[gene]}", (*_off_view(detail), "change"))

    def _marked(self) -> Mask:
        return super()._marked() & self._among("pathway", [self.state.pathway])


class EdgeSetTable(Table):
    """The named sets of edges, in each pathway that holds them. Selecting one opens that.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    title, selects, nothing = "Edge sets", "pathway", "No sets of edges were named in the set-up."
    key_columns, searched = ("pathway",), ("edge_set", "pathway")
    listed_by, marked_by = ("result",), ("pathway",)

    def _list(self, result: Result) -> Listing:
        return Listing("edge_sets", result.edge_sets)


class SkippedTable(Table):
    """The pathways that were not tested, with the reasons.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    title, nothing = "Skipped", "Every pathway was tested."
    key_columns, searched = ("pathway",), ("pathway", "reason")
    listed_by, marked_by = ("result",), ()

    def _list(self, result: Result) -> Listing:
        return Listing("skipped", result.skipped.reset_index())


class SurvivalTable(Table):
    """Cox models of the selected pathway's rewired genes, hubs included, after a survival split.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    title, selects, nothing = "Survival", "gene", "This pathway has no rewired gene."
    key_columns, searched = ("gene",), ("gene", "label")
    listed_by, marked_by = ("result", "origin", "pathway"), ("gene",)

    def _list(self, result: Result) -> Listing:
        detail, origin = self.state.detail, self.state.own_origin
        if detail is None or origin is None or origin.cox_models is None:
            return Listing()
        genes = detail.genes
        chosen = genes.index[rewired(genes)]
        if chosen.empty:
            return Listing()
        rows = origin.cox_models(chosen.tolist()).join(genes["label"])
        return Listing("survival", rows.rename_axis("gene").reset_index())
