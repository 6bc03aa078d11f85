"""The samples behind one edge."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..results.result import Result
from .detail import Pair, PathwayView, check_edge, pathway_detail, records
from .graph import edge_findings
from .spec import Spec, as_figure, points, scatter_layout, titled
from .text import number

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def edge(
    result: Result,
    pathway: str,
    genes: Sequence[str],
    *,
    adjusted: bool = False,
    pair: Sequence[str] | None = None,
) -> "Figure":
    """Plot two genes against each other in both groups, with a least-squares line for each.

    Parameters
    ----------
    result
        What `compare` returned.
    pathway
        The name of a tested pathway.
    genes
        Two genes of the pathway, by identifier or symbol.
    adjusted
        Take out what the pathway's other genes explain, by each group's own network. That is
        what a partial correlation measures, and it needs a result that holds them.
    pair
        The two groups to show; by default, the first two.

    Returns
    -------
    plotly.graph_objects.Figure
        A scatter plot with one point for each sample.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> figure = dw.pl.edge(result, "DAP12 interactions", ("LCK", "SYK"), adjusted=True)
    >>> [len(trace.x) for trace in figure.data if trace.mode == "markers"]
    [95, 33]
    """
    detail = pathway_detail(result, pathway, pair)
    ends = check_edge(result, pathway, genes)
    (row,) = records(detail.named_edges(detail.find_edge(ends)))
    title, findings = f"{row.label1} – {row.label2}", edge_findings(detail, row)
    subtitle = f"In {pathway}: {'; '.join(findings)}."
    return as_figure(edge_spec(detail, ends, adjusted), **titled(title, subtitle, room=20))


def can_adjust(result: Result) -> bool:
    return result.blocks.is_conditional


def edge_spec(detail: PathwayView, genes: Pair, adjusted: bool) -> Spec:
    result = detail.result
    if adjusted and not can_adjust(result):
        raise InputError(
            f"Adjusted values belong to partial correlations, and this result holds "
            f"{result.legend.association}. Leave adjusted out."
        )
    values = result.expression(result.members(detail.pathway) if adjusted else genes)
    traces = []
    for group, colour in detail.colours.items():
        own = values[result.samples["group"] == group]
        if adjusted:
            own = _residuals(own, result.network(detail.pathway, group), genes)
        traces += _cloud(own[genes[0]], own[genes[1]], group, colour)
    unit = "adjusted" if adjusted else "log expression"
    titles = (f"{detail.genes.at[gene, 'label']} ({unit})" for gene in genes)
    return {"data": traces, "layout": scatter_layout(*titles)}


def _residuals(values: pd.DataFrame, partial: pd.DataFrame, genes: Pair) -> pd.DataFrame:
    """Regress two genes on the others, with the coefficients that the network implies.

    Least squares would leave nothing where there are more genes than samples.
    """
    pattern = np.eye(len(partial)) - partial.to_numpy()
    scales = np.sqrt(np.abs(np.diag(np.linalg.pinv(pattern, hermitian=True))))
    ends = partial.index.get_indexer(genes)
    precision = pattern[:, ends] * np.outer(scales, scales[ends])
    spread = values.std().fillna(0)
    standard = (values - values.mean()) / spread.mask(spread == 0, 1)
    residuals = standard.to_numpy() @ precision @ np.linalg.pinv(precision[ends])
    return pd.DataFrame(residuals * spread.to_numpy()[ends], values.index, list(genes))


def _cloud(x: pd.Series, y: pd.Series, group: str, colour: str) -> list[dict[str, Any]]:
    varies = x.nunique() > 1 and y.nunique() > 1
    name = f"{group} (r = {number(x.corr(y))})" if varies else group
    cloud = points(x, y, x.index, name, color=colour, size=6, opacity=0.7)
    if not varies:
        return [cloud]
    ends = np.array([x.min(), x.max()])
    heights = y.mean() + x.cov(y) / x.var() * (ends - x.mean())
    line = {"x": ends.tolist(), "y": heights.tolist(), "line": {"color": colour, "width": 2}}
    quiet = {"mode": "lines", "hoverinfo": "skip", "showlegend": False}
    return [trace | {"legendgroup": colour} for trace in (cloud, line | quiet)]
