"""A pathway as its difference, as either group or as both, always on one layout."""

from dataclasses import replace

import numpy as np

from ..core.design import Integers
from ..core.options import Option
from ..results.blocks import rewired
from ..wording import counted
from .detail import Pair, PathwayView, records
from .graph import Graph, Link, describe_edge, differential_graph, drawn_edges, largest, scaled
from .keys import group_keys

VIEW = Option(
    "view", str, "difference", "What is drawn.", choices=("difference", "first", "second", "both")
)
GENE_SIZE = 14
ASSOCIATION_WIDTHS = (0.2, 6)


def network_panels(
    detail: PathwayView,
    view: str = VIEW.default,
    n_edges: int | None = None,
    gene: str | None = None,
    edge: Pair | None = None,
) -> list[Graph]:
    """Return the one or two graphs of a view, which share their caption and legend."""
    difference = differential_graph(detail, n_edges, gene, edge)
    sides = {"difference": [], "first": [0], "second": [1], "both": [0, 1]}[VIEW.check(view)]
    if not sides:
        return [difference]
    differing = drawn_edges(detail, n_edges, edge)
    others = _strongest_among(detail, differing)
    caption = f"The {counted(len(differing), 'edge that differs', 'edges that differ')} most"
    if len(others):
        caption += f", and the {len(others)} strongest of the others among their genes"
    rows = np.append(differing, others)
    return [_group_graph(detail, difference, rows, side, f"{caption}.") for side in sides]


def _strongest_among(detail: PathwayView, drawn: Integers) -> Integers:
    """Find the strongest other links of the linked genes, lest the groups seem to share nothing."""
    edges = detail.edge_columns
    genes = np.union1d(edges["gene1"][drawn], edges["gene2"][drawn])
    among = np.flatnonzero(np.isin(edges["gene1"], genes) & np.isin(edges["gene2"], genes))
    others = np.setdiff1d(among, drawn)
    strength = np.maximum(np.abs(edges["before"][others]), np.abs(edges["after"][others]))
    top = np.argsort(-strength, kind="stable")[: len(drawn) // 2]
    return others[top[strength[top] > 0]]


def _group_graph(
    detail: PathwayView, difference: Graph, rows: Integers, side: int, caption: str
) -> Graph:
    edges, group = detail.named_edges(rows), detail.pair[side]
    values = edges[("before", "after")[side]]
    strongest = max(largest(detail.edge_columns[name]) for name in ("before", "after"))
    widths, bold = scaled(values, strongest, ASSOCIATION_WIDTHS), rewired(edges).tolist()
    marks = zip(records(edges), values.tolist(), widths, bold, strict=True)
    links = [
        Link((row.gene1, row.gene2), width, group, is_bold, describe_edge(detail, row), value < 0)
        for row, value, width, is_bold in marks
        if value != 0
    ]
    nodes = [replace(node, group=group, size=GENE_SIZE) for node in difference.nodes]
    return Graph(nodes, links, caption, group_keys(detail, strongest), group)
