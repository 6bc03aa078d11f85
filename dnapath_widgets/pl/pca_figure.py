"""A first look at the samples, which shows outliers and mislabelled groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..errors import InputError
from ..io.column_types import tidied
from ..io.dataset import unpack
from ..io.labels import as_text
from ..prepare.values import prepare_values
from ..wording import listed
from .colours import NEUTRAL, group_colours
from .spec import Spec, as_figure, points, scatter_layout

if TYPE_CHECKING:
    from anndata import AnnData
    from plotly.graph_objects import Figure

VARIABLE_GENES = 500


@dataclass(frozen=True, eq=False)
class Components:
    """Each sample's first two principal components, and the shares of variance in them."""

    scores: pd.DataFrame
    shares: tuple[float, float]


def pca(
    data: "AnnData | pd.DataFrame", groupby: str | pd.Series | None = None, *, scale: str = "auto"
) -> "Figure":
    """Plot the samples on the first two principal components of the 500 most variable genes.

    Parameters
    ----------
    data, groupby, scale
        As for `compare`.

    Returns
    -------
    plotly.graph_objects.Figure
        One point for each sample, coloured by group.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> [trace.name for trace in dw.pl.pca(dw.example(), "lineage").data]
    ['B', 'T']
    """
    if isinstance(data, pd.DataFrame) and isinstance(groupby, str) and groupby in data:
        data, groupby = data.drop(columns=groupby), data[groupby]
    dataset = unpack(data)
    if isinstance(groupby, str):
        if groupby not in dataset.samples:
            raise InputError(f"There is no column '{groupby}', only {listed(dataset.samples)}.")
        groupby = dataset.samples[groupby]
    known = tidied(pd.Series(groupby), []).dropna().rename(index=as_text)
    groups = dict.fromkeys(map(as_text, known.astype("category").cat.categories))
    components = principal_components(prepare_values(dataset.values, scale=scale)[0])
    return as_figure(pca_spec(components, known.astype(object).map(as_text), list(groups)))


def principal_components(values: pd.DataFrame) -> Components:
    array = values.to_numpy()
    chosen = array[:, np.argsort(-array.var(axis=0), kind="stable")[:VARIABLE_GENES]]
    if min(chosen.shape) < 2 or not np.ptp(chosen, axis=0).any():
        raise InputError("Principal components need two or more samples and genes that vary.")
    left, singular, _ = np.linalg.svd(chosen - chosen.mean(axis=0), full_matrices=False)
    first, second = (singular[:2] ** 2 / (singular**2).sum()).tolist()
    return Components(pd.DataFrame(left[:, :2] * singular[:2], values.index), (first, second))


def pca_spec(components: Components, labels: pd.Series, groups: Sequence[str]) -> Spec:
    """Colour the samples by their `labels`; those in none of the `groups` are grey."""
    scores = components.scores
    labels = labels.reindex(scores.index)
    clouds = [("Not compared" * bool(groups), NEUTRAL, scores[~labels.isin(groups)])]
    clouds += [(g, colour, scores[labels == g]) for g, colour in group_colours(groups).items()]
    titles = (f"Component {k} ({s:.0%} of variance)" for k, s in enumerate(components.shares, 1))
    return {
        "data": [
            points(own[0], own[1], own.index, name, color=colour, size=8, opacity=0.8)
            for name, colour, own in clouds
            if len(own)
        ],
        "layout": scatter_layout(*titles),
    }
