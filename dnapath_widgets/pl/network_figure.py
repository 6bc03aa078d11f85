"""One pathway's network as a plotly figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..core.options import Option
from ..results.result import Result
from .colours import INK, NEUTRAL
from .detail import PathwayView, pathway_detail
from .graph import Graph, Link, Node
from .keys import SHAPES, Key
from .panels import VIEW, network_panels
from .spec import Spec, as_figure, heading, titled
from .text import literal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

N_EDGES = Option("n_edges", int, None, "How many of the strongest edges to draw.", minimum=1)
PALE = 0.4
HALO = ", ".join(f"{x}px {y}px 1px white" for x in (-1, 1) for y in (-1, 1))
PANEL_WIDTH = 2.4
DASHES, DOTS = "dot", "2px,8px"


def network(
    result: Result,
    pathway: str,
    *,
    view: str = VIEW.default,
    pair: Sequence[str] | None = None,
    n_edges: int | None = None,
) -> "Figure":
    """Draw how a pathway's wiring differs, as in Figures 3 and 4 of Grimes et al. (2019).

    An edge has the colour of the group where the association is stronger, and its width is its
    score; it is pale unless it is significant, dashed if its sign flips, and dotted if one of its
    genes is silent. A gene has the colour of the group that expresses it more, its size is its
    fold change, and a ring marks it as rewired. Both marks go by ``fdr``, or in a result of
    format 1 by ``padj``, which holds only within the pathway.

    Where the method picks edges by a cut-off, they are drawn as in Figure 3 of Ha et al. (2015):
    the colour is the sign of the difference. The cut-off chooses edges, and makes none bold.

    Parameters
    ----------
    result
        What `compare` returned.
    pathway
        The name of a tested pathway.
    view
        ``"difference"``; the ``"first"`` or ``"second"`` group's own associations; or ``"both"``
        side by side. The genes keep their places in all of them.
    pair
        The two groups to show; by default, the first two.
    n_edges
        How many of the strongest edges to draw, as far as they link no more than 60 genes.
        By default the significant ones, topped up to 20.

    Returns
    -------
    plotly.graph_objects.Figure
        One network, or two for ``view="both"``.

    References
    ----------
    Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
    network analysis of gene expression data. Scientific Reports 9, 5479.

    Ha MJ, Baladandayuthapani V, Do KA (2015). DINGO: differential network analysis in genomics.
    Bioinformatics 31, 3413-3420.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> dw.pl.network(result, "DAP12 interactions", view="both").layout.title.text
    'DAP12 interactions'
    """
    detail = pathway_detail(result, pathway, pair)
    return as_figure(network_spec(detail, network_panels(detail, view, N_EDGES.check(n_edges))))


def network_spec(detail: PathwayView, panels: list[Graph]) -> Spec:
    colours, traces, titles = detail.colours, [], []
    for place, graph in enumerate(panels):
        nodes, shift = {node.gene: node for node in graph.nodes}, place * PANEL_WIDTH
        traces += [_line(link, nodes, colours[link.group], shift) for link in graph.links]
        traces.append(_genes(graph.nodes, colours, shift))
        if graph.title:
            font = {"color": colours[graph.title], "size": 16}
            titles.append(heading(graph.title, x=shift, y=1.12, font=font))
    right = (len(panels) - 1) * PANEL_WIDTH + 1.15
    return {
        "data": [*traces, *(_key(key, colours) for key in panels[0].keys)],
        "layout": {
            **titled(detail.pathway, panels[0].caption, l=20, r=20, b=20),
            "xaxis": {"visible": False, "range": [-1.15, right]},
            "yaxis": {"visible": False, "range": [-1.15, 1.25 if titles else 1.15]},
            "annotations": titles,
            "legend": {"orientation": "h", "y": 0, "itemclick": False, "itemdoubleclick": False},
            "height": 560,
        },
    }


def _line(link: Link, nodes: dict[str, Node], colour: str, shift: float) -> dict[str, Any]:
    start, end = (nodes[gene] for gene in link.genes)
    dash = DASHES if link.dashed else DOTS if link.dotted else "solid"
    # Plotly describes points and not lines, so each line has a point in its middle.
    return {
        "x": [shift + x for x in (start.x, (start.x + end.x) / 2, end.x)],
        "y": [start.y, (start.y + end.y) / 2, end.y],
        "mode": "lines",
        "line": {"color": colour, "width": link.width, "dash": dash},
        "opacity": 1 if link.significant else PALE,
        "hoverinfo": ["skip", "text", "skip"],
        "hovertext": literal(link.description),
        "showlegend": False,
    }


def _genes(nodes: list[Node], colours: dict[str, str], shift: float) -> dict[str, Any]:
    return {
        "x": [shift + node.x for node in nodes],
        "y": [node.y for node in nodes],
        "mode": "markers+text",
        "text": [literal(node.label) for node in nodes],
        "textposition": "bottom center",
        "textfont": {"color": INK, "shadow": HALO},
        "cliponaxis": False,
        "marker": {
            "size": [node.size for node in nodes],
            "symbol": [node.shape for node in nodes],
            "color": [colours[node.group] for node in nodes],
            "opacity": [1 if node.linked or node.rewired else 0.5 for node in nodes],
            "line": {"color": INK, "width": [3 if node.rewired else 0 for node in nodes]},
        },
        "hoverinfo": "text",
        "hovertext": [literal(node.description) for node in nodes],
        "showlegend": False,
    }


def _key(key: Key, colours: dict[str, str]) -> dict[str, Any]:
    line = {"color": NEUTRAL if key.group is None else colours[key.group], "width": 3}
    ring = {"size": 12, "color": "white", "line": {"color": INK, "width": 3}}
    looks: dict[str, dict[str, Any]] = {
        "group": {"mode": "lines+markers", "line": line, "marker": {"size": 10}},
        "pale": {"mode": "lines", "line": line, "opacity": 2 * PALE},
        "dashed": {"mode": "lines", "line": line | {"dash": DASHES}},
        "dotted": {"mode": "lines", "line": line | {"dash": DOTS}},
        "ring": {"mode": "markers", "marker": ring},
        "": {"mode": "none"},
    }
    for shape in SHAPES:
        looks[shape] = {"mode": "markers", "marker": {"symbol": shape, "size": 11, "color": INK}}
    return {"x": [None], "y": [None], "name": literal(key.text), **looks[key.mark]}
