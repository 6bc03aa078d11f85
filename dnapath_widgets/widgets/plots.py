"""Plotly figures that follow the selection, and whose points select things."""

from importlib.resources import files
from typing import Any, ClassVar

import traitlets as t

from ..pl.edge_figure import can_adjust, edge_spec
from ..pl.heatmap_figure import heatmap_genes, heatmap_spec
from ..pl.marks import has_like_random_sets
from ..pl.overview_figure import expression_overview_spec, overview_spec, standing_out_spec
from ..pl.spec import CONFIG, Spec
from .assets import script, stylesheet
from .parts import View
from .state import State


class Illustrator(View):
    """A view that needs plotly.js, which a page asks for once, when it first has a use for it."""

    config = t.Dict(CONFIG).tag(sync=True)

    def send_library(self) -> None:
        library = files("plotly") / "package_data" / "plotly.min.js"
        self.send({"library": True}, [library.read_bytes()])


class Plot(Illustrator):
    """The base of the plots.

    Attributes
    ----------
    figure
        Plotly's ``data`` and ``layout``.
    selected
        The ``customdata`` of the point to ring, or the row and column of a heat map's cell.
        A click passes the same to `select`.
    switch
        The label, help and value of a box to tick, if the plot has one. It calls `flip`.
    """

    _esm = script("figures", "plot")
    _css = stylesheet("plot")
    actions = ("send_library", "select", "flip")

    style_name: ClassVar[str]
    drawn_from: ClassVar[tuple[str, ...]]

    title = t.Unicode().tag(sync=True)
    caption = t.Unicode().tag(sync=True)
    empty = t.Unicode("Nothing to plot yet.").tag(sync=True)
    figure = t.Dict().tag(sync=True)
    selected = t.Any(None).tag(sync=True)
    switch = t.List(t.Any()).tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-panel", "dp-plot", self.style_name)
        self.follow(self._refresh, *self.drawn_from)

    def select(self, key: Any) -> None:
        """Answer a click on a point. By default, it selects nothing."""

    def _draw(self) -> Spec:
        raise NotImplementedError

    def _refresh(self) -> None:
        with self.hold_sync():
            self.figure = self._draw()


class Overview(Plot):
    """Each pathway's score against its significance. A click on a point selects its pathway.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    style_name, drawn_from = "dp-overview", ("result",)
    _describe, _title = staticmethod(overview_spec), "Overview"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.title = self._title
        self.follow(lambda: self.set_trait("selected", state.pathway), "pathway")

    def select(self, key: str) -> None:
        self.state.pathway = key

    def _draw(self) -> Spec:
        return {} if self.state.result is None else self._describe(self.state.result)


class ExpressionOverview(Overview):
    """Each pathway's rewiring against its differential expression. A click selects it.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    style_name = "dp-expression"
    _describe, _title = staticmethod(expression_overview_spec), "Rewiring and expression"


class StandingOut(Overview):
    """Each pathway's excess against its size, over random gene sets. A click selects it.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    _title = "Pathways and random sets"

    def _draw(self) -> Spec:
        result = self.state.result
        self.empty = "This takes a result whose random sets were scored as its pathways were."
        return standing_out_spec(result) if result and has_like_random_sets(result) else {}


class EdgeSamples(Plot):
    """The samples of both groups behind the selected edge, or else behind the strongest.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    style_name = "dp-samples"
    drawn_from = ("result", "pathway", "pair", "gene", "edge", "adjusted")

    def flip(self, adjusted: bool) -> None:
        self.state.adjusted = adjusted

    def _draw(self) -> Spec:
        state, detail, edge = self.state, self.state.detail, self.state.shown_edge
        if detail is None or edge is None:
            self.title, self.caption, self.switch = "Samples", "", []
            return {}
        self.title = " – ".join(detail.genes.loc[list(edge), "label"])
        self.caption = self.title + ("" if state.edge else ", the strongest edge")
        help = "Take out what the pathway's other genes explain, as a partial correlation does"
        self.switch = ["Adjusted", help, state.adjusted] if can_adjust(detail.result) else []
        return edge_spec(detail, edge, state.adjusted)


class Heatmaps(Plot):
    """Both groups' associations and their difference. A click on a cell selects its edge.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    style_name, drawn_from = "dp-heatmaps", ("result", "pathway", "pair")
    _genes: list[str]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.follow(self._mark, *self.drawn_from, "edge")

    def select(self, key: list[int]) -> None:
        row, column = key
        if row != column:
            self.state.edge = self._genes[row], self._genes[column]

    def _draw(self) -> Spec:
        detail = self.state.detail
        if detail is None:
            self.title, self.caption, self._genes = "Heat maps", "", []
            return {}
        self.title, self._genes = detail.pathway, heatmap_genes(detail)
        shown, total = len(self._genes), len(detail.genes)
        genes = f"the {shown} most rewired of {total:,}" if shown < total else f"its {total}"
        self.caption = f"The {detail.result.legend.association} of each pair of {genes} genes."
        return heatmap_spec(detail, self._genes)

    def _mark(self) -> None:
        cell = [self._genes.index(gene) for gene in self.state.edge or () if gene in self._genes]
        self.selected = cell if len(cell) == 2 else None


class PcaPlot(Plot):
    """The samples of the set-up on their first two principal components, by group.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    style_name, drawn_from = "dp-pca", ("preview",)
    late = ("figure",)

    def _draw(self) -> Spec:
        preview = self.state.preview
        self.title, self.empty = "Samples", "The samples appear here once the data are read."
        self.caption = "Similar samples lie together. Point at a stray one for its name."
        return {} if preview is None else preview.pca
