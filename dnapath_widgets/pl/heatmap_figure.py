"""Both groups' associations within a pathway, and their difference."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..core.options import Option
from ..results.result import Result
from .detail import PathwayView, pathway_detail
from .spec import Spec, as_figure, heading, titled
from .text import category, literal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

N_GENES = Option("n_genes", int, 30, "How many of the strongest genes to draw.", minimum=2)
# No group has purple or this green, and a see-through middle suits light and dark pages.
NEGATIVE, ZERO, POSITIVE = "#1b9e5a", "rgba(150,150,150,0.08)", "#8856d0"
DOMAINS = ([0, 0.32], [0.34, 0.66], [0.68, 1])


def heatmaps(
    result: Result,
    pathway: str,
    *,
    pair: Sequence[str] | None = None,
    n_genes: int = N_GENES.default,
) -> "Figure":
    """Draw each group's associations, and the second's minus the first's, on one colour scale.

    Parameters
    ----------
    result
        What `compare` returned.
    pathway
        The name of a tested pathway.
    pair
        The two groups to show; by default, the first two.
    n_genes
        How many of the most rewired genes to draw. Those that change alike are put together.

    Returns
    -------
    plotly.graph_objects.Figure
        Three heat maps, side by side.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> [trace.name for trace in dw.pl.heatmaps(result, "DAP12 interactions").data]
    ['B', 'T', 'T − B']
    """
    detail = pathway_detail(result, pathway, pair)
    genes, total = heatmap_genes(detail, N_GENES.check(n_genes)), len(detail.genes)
    which = f"The {len(genes):,} most rewired of" if len(genes) < total else "All"
    title = titled(pathway, f"{which} {total:,} genes.", room=10, l=80, b=80, r=100)
    # At a notebook's usual width, this height makes the three maps square.
    return as_figure(heatmap_spec(detail, genes), **title, height=title["margin"]["t"] + 320)


def heatmap_genes(detail: PathwayView, n_genes: int = N_GENES.default) -> list[str]:
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist

    genes = detail.genes.index[:n_genes]
    before, after = _networks(detail, list(genes))
    return genes[leaves_list(linkage(pdist((after - before).fillna(0)), "average"))].tolist()


def heatmap_spec(detail: PathwayView, genes: list[str]) -> Spec:
    (first, second), (before, after) = detail.pair, _networks(detail, genes)
    maps = {first: before, second: after, f"{second} − {first}": after - before}
    limit = max(float(values.abs().max(axis=None)) for values in maps.values()) or 1
    labels = [category(label) for label in detail.genes.loc[genes, "label"]]
    axis = {"type": "category", "showgrid": False, "ticks": "", "tickfont": {"size": 9}}
    if len(genes) <= N_GENES.default:  # Few enough to name each, if in small print.
        axis |= {"dtick": 1, "tickfont": {"size": min(10, 230 // len(genes))}}
    unit = {"text": literal(detail.result.legend.association), "side": "right"}
    layout: dict[str, Any] = {
        "coloraxis": {
            "colorscale": [[0, NEGATIVE], [0.5, ZERO], [1, POSITIVE]],
            "cmin": -limit,
            "cmax": limit,
            "colorbar": {"thickness": 10, "len": 0.8, "outlinewidth": 0, "xpad": 4, "title": unit},
        },
        "yaxis": axis | {"autorange": "reversed"},
        "annotations": [],
    }
    traces = []
    for place, ((name, values), domain) in enumerate(zip(maps.items(), DOMAINS, strict=True)):
        suffix = str(place + 1) if place else ""
        layout[f"xaxis{suffix}"] = axis | {"domain": domain, "tickangle": -90}
        above = {"xref": f"x{suffix} domain", "x": 0.5, "yref": "y domain", "y": 1}
        colour = {"color": detail.colours[name]} if name in detail.colours else {}
        layout["annotations"].append(heading(name, **above, font={"size": 13, **colour}))
        traces.append(_heatmap(name, values, labels) | {"xaxis": f"x{suffix}"})
    return {"data": traces, "layout": layout}


def _networks(detail: PathwayView, genes: list[str]) -> list[pd.DataFrame]:
    networks = (detail.result.network(detail.pathway, group) for group in detail.pair)
    return [network.loc[genes, genes].where(np.isfinite) for network in networks]


def _heatmap(name: str, values: pd.DataFrame, labels: list[str]) -> dict[str, Any]:
    blank = np.eye(len(values), dtype=bool) | values.isna().to_numpy()
    return {
        "type": "heatmap",
        "name": literal(name),
        "x": labels,
        "y": labels,
        "z": values.astype(object).mask(blank, None).to_numpy().tolist(),
        "coloraxis": "coloraxis",
        "hoverongaps": False,
        "hovertemplate": "%{y} – %{x}: %{z:.3g}<extra></extra>",
    }
