"""A pathway as its difference, as either group or as both, always on one layout."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ..core.options import Option
from .detail import Detail, Pair
from .graph import Graph, Link, describe_edge, differential_graph, scaled, stands_out
from .keys import group_keys

VIEW = Option(
    "view", str, "difference", "What is drawn.", choices=("difference", "first", "second", "both")
)
GENE_SIZE = 14
ASSOCIATION_WIDTHS = (0.2, 6)


def network_panels(
    detail: Detail,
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
    edges = _with_strongest(detail, difference)
    largest = detail.edges[["before", "after"]].abs().max(axis=None)
    caption = f"The {len(difference.links)} edges that differ most"
    if n_others := len(edges) - len(difference.links):
        caption += f", and the {n_others} strongest others among their genes"
    return [_group_graph(detail, difference, edges, side, largest, f"{caption}.") for side in sides]


def _with_strongest(detail: Detail, difference: Graph) -> pd.DataFrame:
    """Add the strongest links among the linked genes, lest the groups seem to share nothing."""
    genes = {gene for link in difference.links for gene in link.genes}
    edges = detail.edges[detail.edges["gene1"].isin(genes) & detail.edges["gene2"].isin(genes)]
    ends = pd.MultiIndex.from_frame(edges[["gene1", "gene2"]])
    drawn = ends.isin([link.genes for link in difference.links])
    strength = edges[~drawn][["before", "after"]].abs().max(axis=1)
    others = strength[strength > 0].nlargest(len(difference.links) // 2).index
    return pd.concat([edges[drawn], edges.loc[others]])


def _group_graph(
    detail: Detail, difference: Graph, edges: pd.DataFrame, side: int, largest: Any, caption: str
) -> Graph:
    group, values = detail.pair[side], edges[("before", "after")[side]]
    widths = scaled(values, largest, ASSOCIATION_WIDTHS)
    marks = zip(edges.itertuples(), values, widths, stands_out(detail, edges), strict=True)
    links = [
        Link((row.gene1, row.gene2), width, group, bold, describe_edge(detail, row), value < 0)
        for row, value, width, bold in marks
        if value != 0
    ]
    nodes = [replace(node, group=group, size=GENE_SIZE) for node in difference.nodes]
    return Graph(nodes, links, caption, group_keys(detail), group)
