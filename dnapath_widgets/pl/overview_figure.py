"""All pathways in one plot."""

from collections.abc import Iterable
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..results.contents import SIGNIFICANCE
from ..results.result import Result
from ..wording import counted
from .colours import INK, NEUTRAL, SIGNIFICANT
from .spec import Spec, as_figure, heading, points, scatter_layout
from .text import number

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

USUAL_LABELS = 3


def overview(result: Result, *, label: Iterable[str] | None = None) -> "Figure":
    """Plot each pathway's score against its significance.

    Parameters
    ----------
    result
        What `compare` returned.
    label
        The pathways to name in the plot; by default, the three most significant, if rewired.

    Returns
    -------
    plotly.graph_objects.Figure
        One point for each pathway.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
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
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
    >>> dw.pl.expression_overview(result).layout.xaxis.title.text
    'Differential expression (−log10 p)'
    """
    return _labelled(expression_overview_spec(result), result, label)


def overview_spec(result: Result) -> Spec:
    """Describe the overview as plain data. Each point's ``customdata`` is its pathway."""
    table = result.pathways
    layout = scatter_layout("Rewiring score", "Significance (−log10 p)")
    return {"data": _traces(table, table["score"]), "layout": layout}


def expression_overview_spec(result: Result) -> Spec:
    table, limit = result.pathways, float(-np.log10(SIGNIFICANCE))
    layout = scatter_layout("Differential expression (−log10 p)", "Rewiring (−log10 p)")
    line = {"type": "line", "x0": limit, "x1": limit, "yref": "paper", "y0": 0, "y1": 1}
    key = {"name": f"DE p = {SIGNIFICANCE}", "showlegend": True}
    layout["shapes"] = [line | {"line": {"color": "#777777", "dash": "dot", "width": 2}, **key}]
    return {"data": _traces(table, _minus_log10(table["de_pvalue"])), "layout": layout}


def _labelled(spec: Spec, result: Result, label: Iterable[str] | None) -> "Figure":
    """Number some pathways' points, and name them below the plot, since names are long."""
    if label is None:
        names = result.filter_pathways(max_padj=SIGNIFICANCE).index[:USUAL_LABELS]
    else:
        names = result.subset(label).pathways.index
    spots = {
        name: {"x": x, "y": y}
        for trace in spec["data"]
        for name, x, y in zip(trace["customdata"], trace["x"], trace["y"], strict=True)
    }
    numbered = list(enumerate((name for name in names if name in spots), 1))
    pointer = {"ay": -20, "arrowwidth": 1, "arrowcolor": INK, "standoff": 3}
    # Fanned out, since the strongest pathways often lie side by side.
    marks = [
        {"text": str(k), "ax": 12 * (1 - (k - 1) % 3), **spots[name], **pointer}
        for k, name in numbered
    ]
    lines = [f"{k}  {shorten(name, 100, placeholder='…')}" for k, name in numbered]
    below = {"xref": "paper", "x": 0, "yref": "paper", "y": 0, "yanchor": "top", "yshift": -55}
    key = heading("\n".join(lines), align="left", **below)
    margin = {"t": 50, "r": 30, "b": 70 + 16 * len(lines)}
    annotations = [*marks, key] if marks else []
    return as_figure(spec, annotations=annotations, margin=margin, height=margin["b"] + 380)


def _minus_log10(pvalues: pd.Series) -> Any:
    return -np.log10(pvalues.clip(lower=1e-300))


def _traces(table: pd.DataFrame, x: pd.Series) -> list[dict[str, Any]]:
    table = table.assign(x=x, y=_minus_log10(table["pvalue"]))
    table = table[np.isfinite(table["x"] + table["y"])]
    found = table["padj"] <= SIGNIFICANCE
    return [
        _points(table[~found], "", color=NEUTRAL, size=6, opacity=0.55),
        _points(table[found], f"Rewired, FDR ≤ {SIGNIFICANCE:.0%}", color=SIGNIFICANT, size=7),
    ]


def _points(table: pd.DataFrame, name: str, **marker: Any) -> dict[str, Any]:
    trace = points(table["x"], table["y"], map(_description, table.itertuples()), name, **marker)
    return trace | {"customdata": table.index.tolist()}


def _description(row: Any) -> str:
    return (
        f"{fill(row.Index, 40)}\n"
        f"{counted(row.n_genes, 'gene')}, score {number(row.score)}, FDR {number(row.padj)}\n"
        f"log2 fold change {number(row.log2fc)}, p {number(row.de_pvalue)}"
    )
