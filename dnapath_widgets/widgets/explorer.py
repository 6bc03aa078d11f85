"""The whole screen: the set-up beside the linked views of a result."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

import ipywidgets as w
import pandas as pd

from ..results.result import Result, load
from .download import Download
from .network import Network
from .pair import PairPicker
from .parts import Group, View, box, script, set_class, stylesheet
from .plots import Overview
from .setup.panel import Setup
from .state import State
from .tables import EdgeTable, GeneTable, PathwayTable
from .texts import Alert, Notes, Summary

if TYPE_CHECKING:
    from anndata import AnnData


def explore(
    source: "AnnData | pd.DataFrame | Result | str | PathLike[str] | None" = None,
    pathways: Mapping[str, Iterable[Any]] | None = None,
    *,
    groupby: str | None = None,
) -> "Explorer":
    """Open the explorer: set up a comparison, run it, and browse what it found.

    Parameters
    ----------
    source
        Data to compare, or a finished result or its ``.dnapath`` file. By default, the example.
        In a samples-by-genes DataFrame, the columns of text describe the samples.
    pathways
        A mapping from name to genes, offered before the bundled Reactome.
    groupby
        The column that the set-up starts with.

    Returns
    -------
    Explorer
        A widget. Its ``state`` holds the result and the selection.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> app = dw.explore(dw.compare(dw.example(), pathways, groupby="lineage", progress=False))
    >>> app.state.pathway = "DAP12 interactions"
    >>> app.state.gene = "SYK"
    >>> dw.widgets.EdgeTable(app.state).page["scope"]
    'of SYK'
    """
    if isinstance(source, str | PathLike):
        source = load(source)
    if isinstance(source, Result):
        return Explorer(State(source), None, pathways, groupby=groupby)
    return Explorer(State(), source, pathways, groupby=groupby)


class Welcome(View):
    """What stands in for the views until there is a result. It brings the screen's styles."""

    _esm = script("welcome")
    _css = stylesheet("explorer")


class Explorer(Group):
    """All parts on one screen. `explore` makes one.

    Attributes
    ----------
    state
        The result and the selection.
    """

    def __init__(
        self,
        state: State,
        data: "AnnData | pd.DataFrame | None" = None,
        pathways: Mapping[str, Iterable[Any]] | None = None,
        *,
        groupby: str | None = None,
    ) -> None:
        self._build_setup = lambda: Setup(state, data, pathways, groupby=groupby)
        self._sidebar = box([self._build_setup()] if state.result is None else [], "dp-sidebar")
        self.toggle = w.ToggleButton(description="Set-up", tooltip="Show or hide the set-up")
        tabs = w.Tab([Overview(state), Notes(state)], titles=["Overview", "Notes"])
        views = [PathwayTable(state), Network(state), tabs, GeneTable(state), EdgeTable(state)]
        name = w.HTML("<h1>dnapath</h1>")
        header = box(
            [name, self.toggle, Summary(state), PairPicker(state), Download(state)], "dp-header"
        )
        stage = box([Welcome(state, "dp-welcome"), box(views, "dp-results")], "dp-stage")
        body = box([self._sidebar, stage], "dp-body")
        super().__init__(state, [header, Alert(state), body], "dp-explorer")
        self.toggle.observe(self._fold, "value")
        self.follow(self._make_room, "result")

    @property
    def setup(self) -> Setup:
        """The set-up. With a finished result, it is not built until it is wanted."""
        if not self._sidebar.children:
            self._sidebar.children = [self._build_setup()]
        return self._sidebar.children[0]

    def _make_room(self) -> None:
        self.toggle.value = self.state.result is None
        set_class(self, "dp-has-result", self.state.result is not None)

    def _fold(self, change: Any) -> None:
        with self.state.acting():
            if change.new:
                self._sidebar.children = [self.setup]
            set_class(self, "dp-unfolded", change.new)
