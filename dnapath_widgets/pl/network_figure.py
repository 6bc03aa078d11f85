"""One pathway's differential network as a plotly figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..core.options import Option
from ..results.result import Result
from .colours import NEUTRAL
from .detail import pathway_detail
from .graph import Graph, Link, Node, differential_graph
from .text import literal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

N_EDGES = Option("n_edges", int, None, "How many of the strongest edges to draw.", minimum=1)
INK = "#222222"
PALE = 0.4
HIDDEN_AXIS = {"visible": False, "range": [-1.15, 1.15]}


def network(
    result: Result, pathway: str, *, pair: Sequence[str] | None = None, n_edges: int | None = None
) -> "Figure":
    """Draw how a pathway's wiring differs, as in Figures 3 and 4 of Grimes et al. (2019).

    An edge has the colour of the group where the association is stronger, and its width is its
    score; it is pale unless it is significant. A gene has the colour of the group that
    expresses it more, its size is its fold change, and a ring marks it as rewired.

    Parameters
    ----------
    pair
        The two groups to show; by default, the first two.
    n_edges
        How many of the strongest edges to draw, as far as they link no more than 60 genes.
        By default the significant ones, topped up to 20.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
    >>> dw.pl.network(result, "DAP12 interactions").layout.title.text
    'DAP12 interactions'
    """
    from .figure import Figure

    detail = pathway_detail(result, pathway, pair)
    graph, colours = differential_graph(detail, N_EDGES.check(n_edges)), detail.colours
    nodes = {node.gene: node for node in graph.nodes}
    lines = [_line(link, nodes, colours[link.group]) for link in graph.links]
    return Figure(
        [*lines, _genes(graph, colours), *_legend(colours)],
        {
            "template": "plotly_white",
            "title": {"text": literal(pathway), "subtitle": {"text": literal(graph.caption)}},
            "xaxis": HIDDEN_AXIS,
            "yaxis": HIDDEN_AXIS,
            "legend": {"orientation": "h", "y": 0, "itemclick": False, "itemdoubleclick": False},
            "margin": {"l": 20, "r": 20, "b": 20},
            "height": 560,
        },
    )


def _line(link: Link, nodes: dict[str, Node], colour: str) -> dict[str, Any]:
    start, end = (nodes[gene] for gene in link.genes)
    # Plotly describes points and not lines, so each line has a point in its middle.
    return {
        "x": [start.x, (start.x + end.x) / 2, end.x],
        "y": [start.y, (start.y + end.y) / 2, end.y],
        "mode": "lines",
        "line": {"color": colour, "width": link.width},
        "opacity": 1 if link.significant else PALE,
        "hoverinfo": ["skip", "text", "skip"],
        "hovertext": literal(link.description),
        "showlegend": False,
    }


def _genes(graph: Graph, colours: dict[str, str]) -> dict[str, Any]:
    nodes = graph.nodes
    return {
        "x": [node.x for node in nodes],
        "y": [node.y for node in nodes],
        "mode": "markers+text",
        "text": [literal(node.label) for node in nodes],
        "textposition": "bottom center",
        "marker": {
            "size": [node.size for node in nodes],
            "color": [colours[node.group] for node in nodes],
            "opacity": [1 if node.linked or node.rewired else 0.5 for node in nodes],
            "line": {"color": INK, "width": [3 if node.rewired else 0 for node in nodes]},
        },
        "hoverinfo": "text",
        "hovertext": [literal(node.description) for node in nodes],
        "showlegend": False,
    }


def _legend(colours: dict[str, str]) -> list[dict[str, Any]]:
    ring = {"size": 12, "color": "white", "line": {"color": INK, "width": 3}}
    keys: list[dict[str, Any]] = [
        {
            "name": literal(f"Stronger or higher in {group}"),
            "mode": "lines+markers",
            "line": {"color": colour, "width": 3},
            "marker": {"size": 10},
        }
        for group, colour in colours.items()
    ]
    pale = {"mode": "lines", "line": {"color": NEUTRAL, "width": 3}, "opacity": 2 * PALE}
    keys.append({"name": "Pale: not significant", **pale})
    keys.append({"name": "Rewired gene", "mode": "markers", "marker": ring})
    return [{"x": [None], "y": [None], **key} for key in keys]
