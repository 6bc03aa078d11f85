"""What the report's script is given: tables as text, networks as drawn, and the overview."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.cores import single_threaded_blas
from ..pl.config import CONFIG
from ..pl.detail import Detail, Pair, pathway_detail
from ..pl.graph import differential_graph
from ..pl.overview_figure import overview_spec
from ..pl.text import number
from ..results.blocks import Columns, as_columns
from ..results.changes import RULE
from ..results.contents import SIGNIFICANCE
from ..results.result import Result
from ..wording import counted
from .glossary import meanings
from .tables import edge_counts, even_share

MOST_PATHWAYS = 1500
EDGE_BUDGET = 40_000
MOST_EDGES = 150_000

_HEADINGS = {
    "pathways": {
        "pathway": "Pathway",
        "n_genes": "Genes",
        "n_dc_genes": "Rewired",
        "n_dc_edges": "Sig. edges",
        "score": "Score",
        "pvalue": "p",
        "padj": "FDR",
    },
    "genes": {
        "label": "Gene",
        "score": "Score",
        "pvalue": "p",
        "padj": "Adj. p",
        "log2fc": "log2 FC",
        "de_pvalue": "DE p",
    },
    "edges": {"label1": "Gene 1", "label2": "Gene 2"},
}
_EDGE_TESTS = {"score": "Score", "pvalue": "p", "padj": "Adj. p", "change": "Change"}
_NEEDS_A_TEST = {"pvalue": None, "padj": None, "n_dc_genes": "gene", "n_dc_edges": "edge"}
_LEFT_OUT = re.compile(r"(gene|mean)\d*|before|after|log2fc|de_pvalue|n_permutations")
_AS_DRAWN = {
    "label": "The gene's symbol, or its identifier.",
    "label1": "One gene of the pair.",
    "label2": "The other gene of the pair.",
    "log2fc": "The log2 fold change in expression: the legend's second group over its first.",
    "change": f"What happens from the legend's first group to its second. {RULE}",
}
_WRITERS: dict[str, Callable[[Any], str]] = {
    "b": lambda value: "yes" if value else "no",
    "i": "{:,}".format,
    "f": number,
}


@dataclass(frozen=True)
class Column:
    name: str
    heading: str
    help: str
    numeric: bool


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
            n_edges = min(max(usual, detail.stands_out.sum()), most)
            details.append([pathway, _pathway(detail, columns, n_edges)])
    return {
        "columns": {name: [vars(column) for column in kept] for name, kept in columns.items()},
        "pathways": _rows(pathways, ["pathway"], columns["pathways"]),
        "details": details,
        "overview": {**overview_spec(result), "config": CONFIG},
    }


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


def _pathway(detail: Detail, columns: dict[str, list[Column]], n_edges: int) -> dict[str, Any]:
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
        "edgeCount": len(detail.stands_out),
    }


def _rounded(mark: Any) -> dict[str, Any]:
    return {k: round(v, 2) if isinstance(v, float) else v for k, v in vars(mark).items()}


def _columns(result: Result, name: str, table: Columns) -> list[Column]:
    headings, levels = dict(_HEADINGS[name]), result.legend.levels
    if name == "edges":
        headings |= {f"assoc{k}": group for k, group in enumerate(result.groups, 1)} | _EDGE_TESTS
    if "n_silent_genes" in table:
        headings["n_silent_genes"] = "Silent"
    for column in table:
        if column not in headings and not _LEFT_OUT.fullmatch(column):
            headings[column] = column.replace("_", " ").capitalize()
    for column, level in _NEEDS_A_TEST.items():
        if (level or name.removesuffix("s")) not in levels:
            headings.pop(column, None)
    if "silent_in" in table:
        headings.pop("pvalue", None)  # The table has no room for both.
    helps = meanings(result, name, table) | _AS_DRAWN
    return [
        Column(column, heading, helps[column], table[column].dtype.kind in "fiu")
        for column, heading in headings.items()
    ]


def _rows(table: Columns, keys: list[str], columns: list[Column]) -> list[Any]:
    """Write each row as its key, whether it is significant, and its cells."""
    key = zip(*(table[name].tolist() for name in keys), strict=True)
    significant = (table["padj"] <= SIGNIFICANCE).astype(int).tolist()
    cells = (_cells(table[column.name]) for column in columns)
    return list(zip(key, significant, *cells, strict=True))


def _cells(values: NDArray[Any]) -> list[str]:
    return list(map(_WRITERS.get(values.dtype.kind, str), values.tolist()))
