"""The differential network. This is the only module that knows ipycytoscape.

There each node and edge would be a widget, which is slow and leaks. So its widget stays empty
and serves as the canvas and the source of clicks, while `Drawing` feeds it plain data.
"""

from dataclasses import asdict
from typing import Any

import traitlets as t
from ipycytoscape import CytoscapeWidget, Graph
from ipywidgets import widget_serialization

from ..pl.detail import PathwayView
from ..pl.graph import MAX_EDGES, usual_edge_count
from ..pl.graph import Graph as Panel
from ..pl.network_figure import network_spec
from ..pl.panels import network_panels
from ..pl.spec import Spec
from .assets import script, stylesheet
from .parts import Group
from .plots import Illustrator
from .state import State


class Drawing(Illustrator):
    """The network's elements, with the heading, slider and legend around the canvas."""

    _esm = script("figures", "canvas", "network")
    _css = stylesheet("network")
    actions = ("clear", "limit", "look", "describe", "send_library")

    scene = t.Dict().tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-drawing")
        self.follow(self._draw, "result", "pathway", "pair", "n_edges", "view", "gene", "edge")

    def clear(self) -> None:
        with self.state.hold_trait_notifications():
            self.state.gene = self.state.edge = None

    def limit(self, n_edges: int) -> None:
        self.state.n_edges = n_edges

    def look(self, view: str) -> None:
        self.state.view = view

    def describe(self) -> Spec:
        """Return the drawing as a plotly figure, which unlike the canvas can be saved as SVG."""
        detail = self.state.detail
        return {} if detail is None else network_spec(detail, self._panels(detail))

    def _panels(self, detail: PathwayView) -> list[Panel]:
        state = self.state
        return network_panels(detail, state.view, state.n_edges, state.gene, state.edge)

    def _draw(self) -> None:
        state, detail = self.state, self.state.detail
        if detail is None:
            self.scene = {}
            return
        self.scene = {
            "panels": list(map(asdict, self._panels(detail))),
            "view": state.view,
            "title": detail.pathway,
            "url": detail.web_page,
            "colours": list(detail.colours.items()),
            "gene": state.gene,
            "edge": state.edge,
            "edgeCount": state.n_edges or usual_edge_count(detail),
            "edgeLimit": min(MAX_EDGES, len(detail.edges)),
        }


class Canvas(CytoscapeWidget):
    # The base class would open a default graph, replace it at once and never close it.
    graph: Any = t.Instance(Graph, allow_none=True).tag(sync=True, **widget_serialization)


class Network(Group):
    """The selected pathway's network. A click selects a gene or an edge.

    It is drawn as `dw.pl.network` describes.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    def __init__(self, state: State) -> None:
        self.drawing = Drawing(state)
        self.canvas = Canvas(
            cytoscape_layout={"name": "preset", "fit": False},
            # The drawing is stretched to fit, and the wheel should scroll the notebook.
            user_zooming_enabled=False,
            user_panning_enabled=False,
            pixel_ratio=2.0,  # Labels are blurred at 1.
            _dom_classes=("dp-canvas",),
        )
        super().__init__(state, [self.drawing, self.canvas], "dp-panel", "dp-network")
        self._on_close.callback(self.canvas.graph.close)
        self.canvas.on("node", "tap", self._select_gene)
        self.canvas.on("edge", "tap", self._select_edge)

    def _select_gene(self, node: dict[str, Any]) -> None:
        with self.state.acting(), self.state.hold_trait_notifications():
            self.state.gene, self.state.edge = node["data"]["gene"], None

    def _select_edge(self, edge: dict[str, Any]) -> None:
        with self.state.acting():
            self.state.edge = edge["data"]["genes"]
