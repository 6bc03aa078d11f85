"""All pathways in one plot."""

from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..results.contents import SIGNIFICANCE
from ..results.result import Result
from ..wording import counted
from .colours import NEUTRAL, SIGNIFICANT
from .text import literal, number

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def overview(result: Result) -> "Figure":
    """Plot each pathway's score against its significance.

    Where the method does not test pathways, their size takes the place of significance.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
    >>> sum(len(trace.x) for trace in dw.pl.overview(result).data)
    2
    """
    from .figure import Figure

    return Figure(overview_spec(result)).update_layout(template="plotly_white")


def overview_spec(result: Result) -> dict[str, Any]:
    """Describe the overview as plain data. Each point's ``customdata`` is its pathway."""
    table = result.pathways
    tested = "pathway" in result.legend.levels
    table["height"] = -np.log10(table["pvalue"].clip(lower=1e-300)) if tested else table["n_genes"]
    found = table["padj"] <= SIGNIFICANCE
    return {
        "data": [
            _points(table[~found], color=NEUTRAL, size=6, opacity=0.55) | {"showlegend": False},
            _points(table[found], color=SIGNIFICANT, size=8)
            | {"name": f"FDR ≤ {SIGNIFICANCE:.0%}"},
        ],
        "layout": {
            "xaxis": {"title": {"text": "Rewiring score"}, "zeroline": False},
            "yaxis": {"title": {"text": "−log10 p" if tested else "Genes"}, "zeroline": False},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "showlegend": True,
            "hovermode": "closest",
        },
    }


def _points(table: pd.DataFrame, **marker: Any) -> dict[str, Any]:
    table = table.dropna(subset=["score", "height"])
    return {
        "type": "scatter",
        "mode": "markers",
        "marker": marker,
        "x": table["score"].tolist(),
        "y": table["height"].tolist(),
        "customdata": table.index.tolist(),
        "hoverinfo": "text",
        "hovertext": [_description(row) for row in table.itertuples()],
    }


def _description(row: Any) -> str:
    facts = f"{counted(row.n_genes, 'gene')}, score {number(row.score)}, FDR {number(row.padj)}"
    return literal(f"{fill(row.Index, 40)}\n{facts}")
