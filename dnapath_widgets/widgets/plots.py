"""Plotly figures whose points select things."""

from importlib.resources import files

import traitlets as t

from ..pl.config import CONFIG
from ..pl.overview_figure import overview_spec
from .parts import View, script, stylesheet
from .state import State


class Plot(View):
    """The base of the plots. A page asks for plotly.js once, when its first plot comes in view.

    Attributes
    ----------
    figure
        Plotly's ``data`` and ``layout``.
    selected
        The ``customdata`` of the point to ring. A click on a point passes its own to `select`.
    """

    _esm = script("plot")
    _css = stylesheet("plot")
    actions = ("send_library", "select")

    figure = t.Dict().tag(sync=True)
    selected = t.Unicode(None, allow_none=True).tag(sync=True)
    config = t.Dict(CONFIG).tag(sync=True)

    def send_library(self) -> None:
        library = files("plotly") / "package_data" / "plotly.min.js"
        self.send({"library": True}, [library.read_bytes()])

    def select(self, key: str) -> None:
        raise NotImplementedError


class Overview(Plot):
    """Each pathway's score against its significance. A click on a point selects its pathway."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-plot", "dp-overview")
        self.follow(self._draw, "result")
        self.follow(lambda: self.set_trait("selected", state.pathway), "pathway")

    def select(self, key: str) -> None:
        self.state.pathway = key

    def _draw(self) -> None:
        self.figure = {} if self.state.result is None else overview_spec(self.state.result)
