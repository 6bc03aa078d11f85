"""The tables of pathways, genes and edges."""

from contextlib import suppress

from ..errors import InputError
from .columns import edge_columns, gene_columns, pathway_columns
from .paging import Mask
from .table import Listing, Table


class PathwayTable(Table):
    """All tested pathways. Searching a gene's name lists the pathways that hold it.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
    >>> table = dw.widgets.PathwayTable(dw.widgets.State(result))
    >>> table.search("interactions")
    >>> table.rows["pathway"].tolist()
    ['DAP12 interactions']
    """

    title, prompt, selects = "Pathways", "Search by name or gene", "pathway"
    key_columns = searched = ("pathway",)
    listed_by, marked_by = ("result",), ("pathway",)

    def _list(self) -> Listing:
        result = self.state.result
        if result is None:
            return Listing()
        rows = result.pathways.reset_index()
        return Listing(rows, pathway_columns(result, rows))

    def _marked(self) -> Mask:
        return (self._listing.rows["pathway"] == self.state.pathway).to_numpy(dtype=bool)

    def _matching(self, text: str) -> Mask:
        found = super()._matching(text)
        if text.strip() and self.state.result is not None:
            with suppress(InputError):
                holders = self.state.result.pathways_with(text.strip())
                found |= self._listing.rows["pathway"].isin(holders).to_numpy()
        return found


class GeneTable(Table):
    """The genes of the selected pathway. It marks the selected gene, or else the edge's two."""

    title, prompt, selects = "Genes", "Search", "gene"
    key_columns, searched = ("gene",), ("gene", "label")
    listed_by, marked_by = ("result", "pathway", "pair"), ("gene", "edge")

    def _list(self) -> Listing:
        detail = self.state.detail
        if detail is None:
            return Listing()
        return Listing(detail.genes.reset_index(), gene_columns(detail))

    def _marked(self) -> Mask:
        genes = self.state.edge or () if self.state.gene is None else [self.state.gene]
        return self._listing.rows["gene"].isin(genes).to_numpy()


class EdgeTable(Table):
    """The edges of the selected pathway, or of the selected gene within it."""

    title, prompt, selects = "Edges", "Search", "edge"
    key_columns, searched = ("gene1", "gene2"), ("gene1", "gene2", "label1", "label2", "change")
    listed_by, marked_by = ("result", "pathway", "pair", "gene"), ("edge",)

    def _list(self) -> Listing:
        detail, gene = self.state.detail, self.state.gene
        if detail is None:
            return Listing()
        rows, scope = detail.edges, ""
        if gene is not None:
            rows = rows[(rows["gene1"] == gene) | (rows["gene2"] == gene)]
            scope = f"of {detail.genes.at[gene, 'label']}"
        return Listing(rows, edge_columns(detail), scope)

    def _marked(self) -> Mask:
        rows, (first, second) = self._listing.rows, self.state.edge or (None, None)
        return ((rows["gene1"] == first) & (rows["gene2"] == second)).to_numpy()
