"""All pathways in one plot."""

from collections.abc import Iterable
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..results.contents import SIGNIFICANCE
from ..results.result import Result
from ..wording import counted
from .colours import INK, NEUTRAL, SIGNIFICANT
from .marks import NO_MARK, REWIRED, STANDS_OUT, has_like_random_sets, marks
from .spec import Spec, as_figure, heading, points, scatter_layout
from .text import number

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

USUAL_LABELS = 3
SIZE_TICKS = [step * 10**power for power in range(4) for step in (1, 2, 5)]


def overview(result: Result, *, label: Iterable[str] | None = None) -> "Figure":
    """Plot each pathway's score against its significance.

    Diamonds are the pathways that stand out from random gene sets.

    Parameters
    ----------
    result
        What `compare` returned.
    label
        The pathways to name in the plot; by default, the three best findings, if rewired.

    Returns
    -------
    plotly.graph_objects.Figure
        One point for each pathway.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> sum(len(trace.x) for trace in dw.pl.overview(result).data)
    2
    """
    return _labelled(overview_spec(result), result, label)


def expression_overview(result: Result, *, label: Iterable[str] | None = None) -> "Figure":
    """Plot each pathway's rewiring against the difference in its mean expression.

    The dotted line is at an expression p-value of 0.05. Rewired pathways to its left are those
    that a test of expression alone would miss.

    Parameters
    ----------
    result
        What `compare` returned.
    label
        As in `overview`.

    Returns
    -------
    plotly.graph_objects.Figure
        One point for each pathway.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> dw.pl.expression_overview(result).layout.xaxis.title.text
    'Differential expression (−log10 p)'
    """
    return _labelled(expression_overview_spec(result), result, label)


def standing_out(result: Result, *, label: Iterable[str] | None = None) -> "Figure":
    """Plot each pathway's excess against its size, over a grey cloud of random gene sets.

    Diamonds stand out from the random sets. One may lie within the cloud, since the excess is
    only that of its network, and ``specific_view`` may name another view. The axis first
    leaves out the most extreme 1% at each end, unless they are rewired pathways.

    Parameters
    ----------
    result
        What `compare` returned.
    label
        As in `overview`.

    Returns
    -------
    plotly.graph_objects.Figure
        One point for each random set and each pathway.

    Raises
    ------
    InputError
        If the result has no random sets that were scored as its pathways were.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
    >>> dw.pl.standing_out(result).data[0].name
    'Random'
    """
    return _labelled(standing_out_spec(result), result, label)


def standing_out_spec(result: Result) -> Spec:
    if (background := result.background) is None or not has_like_random_sets(result):
        raise InputError(
            "This result has no random gene sets that were scored as its pathways were. "
            "Use the overview instead."
        )
    table, sets = result.pathways, background.sets
    layout = scatter_layout("Genes in the set", "Excess (1 is noise)")
    # Plotly distorts the ring around a selected point on a log axis of its own.
    layout["xaxis"] |= {"tickvals": np.log10(SIZE_TICKS).tolist(), "ticktext": SIZE_TICKS}
    usual = np.quantile(np.append(sets["excess"], table["excess"]), [0.01, 0.99])
    kept = np.append(usual, table["excess"][marks(table) != NO_MARK])
    room = 0.1 * (kept.max() - kept.min()) or 1
    layout["yaxis"]["range"] = [float(kept.min() - room), float(kept.max() + room)]
    grey: dict[str, Any] = {"color": NEUTRAL, "size": 10, "opacity": 0.25}
    cloud = points(np.log10(sets["n_genes"]), sets["excess"], [], "Random", **grey)
    others, rewired, *ahead = _traces(table, np.log10(table["n_genes"]), table["excess"])
    others["marker"] |= {"color": "#666666", "size": 2.5}
    traces = [cloud | {"hoverinfo": "skip"}, others, rewired | {"name": "Rewired"}, *ahead]
    return {"data": traces, "layout": layout}


def overview_spec(result: Result) -> Spec:
    """Describe the overview as plain data. Each point's ``customdata`` is its pathway."""
    table = result.pathways
    layout = scatter_layout("Rewiring score", "Significance (−log10 p)")
    return {"data": _traces(table, table["score"], _minus_log10(table["pvalue"])), "layout": layout}


def expression_overview_spec(result: Result) -> Spec:
    table, limit = result.pathways, float(-np.log10(SIGNIFICANCE))
    layout = scatter_layout("Differential expression (−log10 p)", "Rewiring (−log10 p)")
    line = {"type": "line", "x0": limit, "x1": limit, "yref": "paper", "y0": 0, "y1": 1}
    key = {"name": f"DE p = {SIGNIFICANCE}", "showlegend": True}
    layout["shapes"] = [line | {"line": {"color": "#777777", "dash": "dot", "width": 2}, **key}]
    x, y = _minus_log10(table["de_pvalue"]), _minus_log10(table["pvalue"])
    return {"data": _traces(table, x, y), "layout": layout}


def _labelled(spec: Spec, result: Result, label: Iterable[str] | None) -> "Figure":
    """Number some pathways' points, and name them below the plot, since names are long."""
    if label is None:
        names = result.filter_pathways(max_padj=SIGNIFICANCE).index[:USUAL_LABELS]
    else:
        names = result.subset(label).pathways.index
    spots = {
        name: {"x": x, "y": y}
        for trace in spec["data"]
        if "customdata" in trace
        for name, x, y in zip(trace["customdata"], trace["x"], trace["y"], strict=True)
    }
    numbered = list(enumerate((name for name in names if name in spots), 1))
    pointer = {"ay": -20, "arrowwidth": 1, "arrowcolor": INK, "standoff": 3}
    # Fanned out, since the strongest pathways often lie side by side.
    arrows = [
        {"text": str(k), "ax": 12 * (1 - (k - 1) % 3), **spots[name], **pointer}
        for k, name in numbered
    ]
    lines = [f"{k}  {shorten(name, 100, placeholder='…')}" for k, name in numbered]
    below = {"xref": "paper", "x": 0, "yref": "paper", "y": 0, "yanchor": "top", "yshift": -55}
    key = heading("\n".join(lines), align="left", **below)
    margin = {"t": 50, "r": 30, "b": 70 + 16 * len(lines)}
    annotations = [*arrows, key] if arrows else []
    return as_figure(spec, annotations=annotations, margin=margin, height=margin["b"] + 380)


def _minus_log10(pvalues: pd.Series) -> Any:
    return -np.log10(pvalues.clip(lower=1e-300))


def _traces(table: pd.DataFrame, x: Any, y: Any) -> list[dict[str, Any]]:
    table = table.assign(x=x, y=y)[np.isfinite(x + y)]
    mark, rewired = marks(table), f"Rewired, FDR ≤ {SIGNIFICANCE:.0%}"
    others = _points(table[mark == NO_MARK], "", color=NEUTRAL, size=6, opacity=0.55)
    if "specific_padj" not in table:
        return [others, _points(table[mark == REWIRED], rewired, color=SIGNIFICANT, size=7)]
    diamond = {"symbol": "diamond", "size": 9, "line": {"color": INK, "width": 1}}
    return [
        others,
        _points(table[mark == REWIRED], rewired, color=SIGNIFICANT, size=5, opacity=0.55),
        _points(table[mark == STANDS_OUT], "Stands out", color=SIGNIFICANT, **diamond),
    ]


def _points(table: pd.DataFrame, name: str, **marker: Any) -> dict[str, Any]:
    trace = points(table["x"], table["y"], map(_description, table.itertuples()), name, **marker)
    return trace | {"customdata": table.index.tolist()}


def _description(row: Any) -> str:
    lines = [
        fill(row.Index, 40),
        f"{counted(row.n_genes, 'gene')}, score {number(row.score)}, FDR {number(row.padj)}",
        f"log2 fold change {number(row.log2fc)}, p {number(row.de_pvalue)}",
    ]
    if view := getattr(row, "specific_view", ""):
        ahead = f"FDR of standing out {number(row.specific_padj)}, seen most in its {view}"
        lines[2:2] = [f"excess {number(row.excess)}", fill(ahead, 40)]
    return "\n".join(lines)
