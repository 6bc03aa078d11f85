"""The whole screen: the set-up with a preview of its data, or the linked views of a result."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets as w

from ..pl.marks import has_like_random_sets
from ..results.result import Result, load
from . import plots, tables
from .assets import script, stylesheet
from .code import Code
from .downloads import Export
from .network import Network
from .pair import PairPicker
from .parts import Group, View, box, set_class, show
from .recipes import Origin, statements
from .state import State
from .tabs import Tab, Tabs
from .texts import Alert, BackgroundSummary, DataPreview, Notes, Summary

if TYPE_CHECKING:
    from .setup.data import OwnData
    from .setup.panel import Setup


def explore(
    source: "OwnData | Result | None" = None,
    pathways: Mapping[str, Iterable[Any]] | None = None,
    *,
    groupby: str | None = None,
) -> "Explorer":
    """Open the explorer: set up a comparison, run it, and browse what it found.

    Parameters
    ----------
    source
        Data to compare, or the path of an expression file; or a finished result, or its
        ``.dnapath`` file. By default, the example. In a samples-by-genes DataFrame, the columns
        of text describe the samples.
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
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> app = dw.explore(dw.compare(dw.example(), pathways, **options))
    >>> app.state.pathway = "DAP12 interactions"
    >>> app.state.gene = "SYK"
    >>> dw.widgets.EdgeTable(app.state).page["scope"]
    'of SYK'
    """
    if isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".dnapath":
        return Explorer(_saved(source, fspath(source)), None, pathways, groupby=groupby)
    if isinstance(source, Result):
        return Explorer(State(source), None, pathways, groupby=groupby)
    return Explorer(State(), source, pathways, groupby=groupby)


def page(path: str | None = None, shown_as: str = "") -> "Explorer":
    """Open the dashboard's page, on the example or on a saved result of any name."""
    return Explorer(State() if path is None else _saved(path, shown_as))


def _saved(path: str | PathLike[str], shown_as: str) -> State:
    result = load(path)
    state = State(result)
    state.origin = Origin(result, statements("result", "dw.load", shown_as), from_file=True)
    return state


class Welcome(View):
    """What the explorer is for. It brings the screen's styles."""

    _esm = script("welcome")
    _css = stylesheet("explorer")


class Explorer(Group):
    """All parts on one screen. `explore` makes one.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    data
        The data to compare, or the path of an expression file; by default, the example.
    pathways, groupby
        As in `explore`.

    Attributes
    ----------
    state
        The result and the selection.
    tabs
        The places that hold several parts, by name.
    """

    def __init__(
        self,
        state: State,
        data: "OwnData | None" = None,
        pathways: Mapping[str, Iterable[Any]] | None = None,
        *,
        groupby: str | None = None,
    ) -> None:
        self.state, self._given = state, (data, pathways, groupby)
        self._sidebar, self._preview = box([], "dp-sidebar"), box([], "dp-preview")
        if state.result is None:
            self._build_setup()
        self.toggle = w.ToggleButton(description="Set-up", tooltip="Show or hide the set-up")
        self.about = w.ToggleButton(
            description="Notes and code", tooltip="What was done, and the Python that does it"
        )
        self.tabs = {
            name: Tabs(state, tabs, f"dp-at-{name}") for name, tabs in _tabs(state).items()
        }
        name = w.HTML("<h1>dnapath</h1>")
        header = [name, self.toggle, Summary(state), PairPicker(state), self.about, Export(state)]
        start = box([Welcome(state, "dp-welcome"), self._preview], "dp-start")
        stage = box([start, box(self.tabs.values(), "dp-results")], "dp-stage")
        body = box([self._sidebar, stage], "dp-body")
        super().__init__(state, [box(header, "dp-header"), Alert(state), body], "dp-explorer")
        self.toggle.observe(self._fold, "value")
        self.about.observe(self._open_notes, "value")
        self.follow(self._make_room, "result")
        self.follow(self._show_samples, "edge")

    @property
    def setup(self) -> "Setup":
        """The set-up. With a finished result, it is not built until it is wanted."""
        self._build_setup()
        return self._sidebar.children[0]

    def _build_setup(self) -> None:
        from .setup.panel import Setup

        if not self._sidebar.children:
            data, pathways, groupby = self._given
            self._sidebar.children = [Setup(self.state, data, pathways, groupby=groupby)]
            self._preview.children = [DataPreview(self.state), plots.PcaPlot(self.state)]

    def _make_room(self) -> None:
        self.toggle.value = self.state.result is None
        show(self.about, self.state.result is not None)
        set_class(self, "dp-has-result", self.state.result is not None)

    def _fold(self, change: Any) -> None:
        with self.state.acting():
            if change.new:
                self.about.value = False
                self._build_setup()
            set_class(self, "dp-unfolded", change.new)

    def _open_notes(self, change: Any) -> None:
        if change.new:
            self.toggle.value = False
        set_class(self, "dp-with-notes", change.new)

    def _show_samples(self) -> None:
        if self.state.edge is not None:
            self.tabs["plots"].bar.value = "Samples"


def _tabs(state: State) -> dict[str, list[Tab]]:
    def has_survival(_: Result) -> bool:
        return state.own_origin is not None and state.own_origin.cox_models is not None

    def has_edge_sets(result: Result) -> bool:
        return not result.edge_sets.empty

    def has_background(result: Result) -> bool:
        return result.background is not None

    def has_skipped(result: Result) -> bool:
        return not result.skipped.empty

    return {
        "pathways": [
            Tab("Pathways", tables.PathwayTable, "Every tested pathway, the best finding first"),
            Tab("All genes", tables.AllGenesTable, "Every gene, the best finding first"),
            Tab("Background", BackgroundSummary, "Random sets and broad factors", has_background),
            Tab("Edge sets", tables.EdgeSetTable, "The named sets of edges", has_edge_sets),
        ],
        "network": [
            Tab("Network", Network, "The selected pathway's strongest changes"),
            Tab("Heat maps", plots.Heatmaps, "Every pair of its genes, in both groups"),
        ],
        "genes": [
            Tab("Genes", tables.GeneTable, "The genes of the selected pathway"),
            Tab("Survival", tables.SurvivalTable, "Cox models of its key genes", has_survival),
        ],
        "edges": [
            Tab("Edges", tables.EdgeTable, "The pairs of genes in the selected pathway"),
            Tab("Across pathways", tables.GeneEdgeTable, "The selected gene's edges everywhere"),
        ],
        "plots": [
            Tab("Excess", plots.StandingOut, "Pathways against random sets", has_like_random_sets),
            Tab("Overview", plots.Overview, "Each pathway's score against its significance"),
            Tab("Expression", plots.ExpressionOverview, "Rewiring against change in expression"),
            Tab("Samples", plots.EdgeSamples, "The samples behind the selected edge"),
        ],
        "notes": [
            Tab("Notes", Notes, "What was done to the input, and what to cite"),
            Tab("Python code", Code, "The code that reproduces what is on screen"),
            Tab("Skipped", tables.SkippedTable, "The pathways that were not tested", has_skipped),
        ],
    }
