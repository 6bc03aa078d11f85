"""The Python that reproduces what is on screen."""

from collections.abc import Iterable, Iterator

import traitlets as t

from ..pl.marks import has_like_random_sets, is_run_wide
from ..pl.panels import VIEW
from .assets import script, stylesheet
from .filters import Filter, query_for
from .parts import View
from .recipes import Recipe, as_code, call
from .state import State

SHOWN = ("pathway", "gene", "edge", "pair", "n_edges", "view", "adjusted")
FILTERS = ("pathway_filter", "gene_filter", "edge_filter")
_RESULT, _PATHWAY = Recipe(None, "result"), Recipe(None, "pathway")


class Code(View):
    """A script that runs the comparison, and makes the tables and figures that are on view.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> setup = dw.widgets.Setup(dw.widgets.State())
    >>> setup.pathways.search.value = "DAP12"
    >>> setup.runner.run().join()
    >>> "pathways = pathways.search('DAP12')" in dw.widgets.Code(setup.state).text
    True
    """

    _esm = script("code")
    _css = stylesheet("texts")

    text = t.Unicode().tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-panel", "dp-code")
        self.follow(self._write, "result", "origin", *SHOWN, *FILTERS)

    def _write(self) -> None:
        self.text = script_of(self.state)


def script_of(state: State) -> str:
    if state.result is None:
        return ""
    origin = state.own_origin
    making = ("# `result` is the Result on screen.",) if origin is None else origin.statements
    imports = [line for line in making if line.startswith("import ")]
    blocks: list[Iterable[str]] = [
        [*imports, "import dnapath_widgets as dw"],
        [line for line in making if line not in imports],
        _overview(state),
        _tables(state),
        _figures(state),
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"


def _overview(state: State) -> Iterator[str]:
    kept = state.pathway_filter
    table = "result.pathways"
    if kept.expression:
        table = call("result.filter_pathways", **kept.expression)
    yield f"pathway_table = {table}{_query(kept, has_fdr=False)}"
    if state.result is not None and has_like_random_sets(state.result):
        yield "standing_out = dw.pl.standing_out(result)"
    yield "overview = dw.pl.overview(result)"
    yield "expression_overview = dw.pl.expression_overview(result)"


def _tables(state: State) -> Iterator[str]:
    if state.result is None or state.pathway is None:
        return
    genes_kept, edges_kept = (
        _query(kept, has_fdr=is_run_wide(state.result))
        for kept in (state.gene_filter, state.edge_filter)
    )
    yield f"pathway = {as_code(state.pathway)}"
    yield f"gene_table = result.genes.query('pathway == @pathway'){genes_kept}"
    if expression := state.gene_filter.expression:
        yield call("expressed = result.filter_genes", **expression) + ".index"
        yield "gene_table = gene_table.query('gene in @expressed')"
    edges = call("result.edges", _PATHWAY, **_pair(state))
    yield f"edge_table = {edges}{edges_kept}"
    if state.gene is not None:
        yield f"gene = {as_code(state.gene)}"
        yield "edge_table = edge_table.query('gene1 == @gene or gene2 == @gene')"
        yield f"across_pathways = result.edges_of_gene(gene){edges_kept}"


def _figures(state: State) -> Iterator[str]:
    if (edge := state.shown_edge) is None:
        return
    pair = _pair(state)
    view = {} if state.view == VIEW.default else {"view": state.view}
    count = {} if state.n_edges is None else {"n_edges": state.n_edges}
    adjusted = {"adjusted": True} if state.adjusted else {}
    yield call("network = dw.pl.network", _RESULT, _PATHWAY, **view, **pair, **count)
    yield call("heatmaps = dw.pl.heatmaps", _RESULT, _PATHWAY, **pair)
    yield call("samples = dw.pl.edge", _RESULT, _PATHWAY, edge, **adjusted, **pair)


def _pair(state: State) -> dict[str, object]:
    return {} if state.result and state.pair == state.result.groups else {"pair": state.pair}


def _query(kept: Filter, *, has_fdr: bool) -> str:
    return f".query({query_for(kept, has_fdr=has_fdr)!r})" if kept.query else ""
