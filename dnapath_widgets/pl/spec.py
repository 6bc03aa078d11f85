"""Figures as plain data, which the widgets send to the browser without loading plotly."""

from typing import TYPE_CHECKING, Any, TypeAlias

from .text import literal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Spec: TypeAlias = dict[str, Any]


def as_figure(spec: Spec) -> "Figure":
    from .figure import Figure

    return Figure(spec).update_layout(template="plotly_white")


def scatter_layout(x_title: str, y_title: str) -> dict[str, Any]:
    return {
        "xaxis": {"title": {"text": literal(x_title)}, "zeroline": False},
        "yaxis": {"title": {"text": literal(y_title)}, "zeroline": False},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "showlegend": True,
        "hovermode": "closest",
    }


def points(x: Any, y: Any, descriptions: Any, name: str, **marker: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": literal(name),
        "showlegend": bool(name),
        "marker": marker,
        "x": x.tolist(),
        "y": y.tolist(),
        "hoverinfo": "text",
        "hovertext": [literal(text) for text in descriptions],
    }


def heading(text: str, **placing: Any) -> dict[str, Any]:
    return {"text": literal(text), "showarrow": False, "yanchor": "bottom", **placing}
