"""What the report's script is given: tables as text, networks as drawn, and the overview."""

from itertools import combinations
from typing import Any

import numpy as np

from ..analysis.resources import single_threaded_blas
from ..pl.detail import Pair, PathwayView, pathway_detail
from ..pl.graph import differential_graph
from ..pl.marks import has_like_random_sets, marks
from ..pl.overview_figure import overview_spec, standing_out_spec
from ..pl.spec import CONFIG
from ..pl.text import cell_text, heading_of
from ..results.blocks import Columns, as_columns
from ..results.columns import Column, described, shown
from ..results.result import Result
from ..wording import counted
from .tables import edge_counts, even_share, top_genes

MOST_PATHWAYS = 1500
EDGE_BUDGET = 40_000
MOST_EDGES = 150_000
TOP_GENES = 25
# The columns that a table leaves out, for want of room, if it has another.
_CROWDED_OUT = {
    "silent_in": ["pvalue"],
    "cor1": ["pvalue"],
    "specific_view": ["score", "pvalue", "n_rewired_edges"],
}


def report_data(result: Result) -> dict[str, Any]:
    pathways = as_columns(result.pathways.reset_index())
    columns = {"pathways": _columns(result, "pathways", pathways), "genes": [], "edges": []}
    details: list[Any] = []
    sizes = edge_counts(result).head(MOST_PATHWAYS)
    usual, most = even_share(sizes, EDGE_BUDGET), even_share(sizes, MOST_EDGES)
    # The layouts are so small that BLAS's threads make them several times slower.
    with single_threaded_blas():
        for pathway in sizes.index:
            detail = pathway_detail(result, pathway, _most_different(result, pathway))
            if not details:
                columns["genes"] = _columns(result, "genes", detail.gene_columns)
                columns["edges"] = _columns(result, "edges", detail.named_edges(slice(1)))
            n_edges = min(max(usual, detail.n_notable), most)
            details.append([pathway, _pathway(detail, columns, n_edges)])
    overview = standing_out_spec if has_like_random_sets(result) else overview_spec
    return {
        "columns": {name: list(map(heading_of, kept)) for name, kept in columns.items()},
        "pathways": _rows(pathways, ["pathway"], columns["pathways"]),
        "details": details,
        "overview": {**overview(result), "config": CONFIG},
    }


def top_gene_table(result: Result) -> tuple[list[dict[str, Any]], list[Any]]:
    """Return the headings and the rows of the best findings among all genes."""
    genes = as_columns(top_genes(result, TOP_GENES).reset_index())
    columns = _columns(result, "gene_summary", genes)
    rows = _rows(genes, ["label"], columns) if len(genes["label"]) else []
    return list(map(heading_of, columns)), rows


def report_limits(result: Result, data: dict[str, Any]) -> list[str]:
    """Say what was left out to keep the file small."""
    listed = sum(len(detail["edges"]) for _, detail in data["details"])
    total = int(edge_counts(result).sum())
    remarks = ["This report holds no sample's expression values."]
    if len(result.pathways) > MOST_PATHWAYS:
        remarks.append(
            f"It has no genes or edges beyond the first {counted(MOST_PATHWAYS, 'pathway')}."
        )
    if listed < total:
        remarks.append(
            f"It lists each pathway's strongest edges: {listed:,} of {counted(total, 'edge')}. "
            "An export to a folder of CSV files holds them all."
        )
    return remarks


def _most_different(result: Result, pathway: str) -> Pair | None:
    if len(result.groups) == 2:
        return None
    networks = dict(zip(result.groups, result.blocks.networks(pathway), strict=True))
    return max(
        combinations(result.groups, 2),
        key=lambda pair: np.linalg.norm(networks[pair[0]] - networks[pair[1]]),
    )


def _pathway(detail: PathwayView, columns: dict[str, list[Column]], n_edges: int) -> dict[str, Any]:
    graph = differential_graph(detail)
    caption = graph.caption
    if len(detail.result.groups) > 2:
        caption += " Drawn for the two that differ most here: {} and {}.".format(*detail.pair)
    return {
        "url": detail.web_page,
        "caption": caption,
        "colours": list(detail.colours.items()),
        "keys": [vars(key) for key in graph.keys],
        "nodes": [_rounded(node) for node in graph.nodes],
        "links": [_rounded(link) for link in graph.links],
        "genes": _rows(detail.gene_columns, ["gene"], columns["genes"]),
        "edges": _rows(detail.named_edges(slice(n_edges)), ["gene1", "gene2"], columns["edges"]),
        "edgeCount": len(detail.rewired_edges),
    }


def _rounded(mark: Any) -> dict[str, Any]:
    return {k: round(v, 2) if isinstance(v, float) else v for k, v in vars(mark).items()}


def _columns(result: Result, name: str, table: Columns) -> list[Column]:
    # Each pathway is drawn for a pair of its own, which its legend names.
    pair = ("the legend's first group", "its second") if name == "genes" else None
    columns = described(name, table, result.legend, result.groups, pair)
    crowded = [column for other in table for column in _CROWDED_OUT.get(other, ())]
    return shown(columns, without=["before", "after", *crowded])


def _rows(table: Columns, keys: list[str], columns: list[Column]) -> list[Any]:
    """Write each row as its key, its mark, and its cells."""
    key = zip(*(table[name].tolist() for name in keys), strict=True)
    cells = (map(cell_text, table[column.name].tolist()) for column in columns)
    return list(zip(key, marks(table).tolist(), *cells, strict=True))
