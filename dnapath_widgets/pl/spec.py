"""Figures as plain data, which the widgets send to the browser without loading plotly."""

from textwrap import fill
from typing import TYPE_CHECKING, Any, TypeAlias

from .colours import INK
from .text import literal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Spec: TypeAlias = dict[str, Any]

# Without the toolbar's button that uploads a chart.
CONFIG = {"showSendToCloud": False, "displaylogo": False, "responsive": True}


def as_figure(spec: Spec, **layout: Any) -> "Figure":
    """Make a figure for print, with further `layout` that the widgets' small plots do without."""
    from .figure import Figure

    usual = {"template": "plotly_white", "font": {"color": INK}, "margin": {"t": 50, "r": 30}}
    return Figure(spec["data"], usual | spec["layout"] | layout)


def titled(title: str, subtitle: str, *, room: int = 0, **margin: int) -> dict[str, Any]:
    """Lay out a title, in lines that fit a narrow figure, with `room` in pixels below it."""
    title, subtitle = fill(title, 70), fill(subtitle, 100)
    height = 70 + 22 * title.count("\n") + 16 * subtitle.count("\n")
    top = {"x": 0.02, "yref": "container", "y": 1, "yanchor": "top", "pad": {"t": 14}}
    if "\n" in title:  # Plotly anchors several lines by the first one's foot.
        top["pad"] = {"t": 26}
    return {
        "title": {"text": literal(title), "subtitle": {"text": literal(subtitle)}, **top},
        "margin": {"t": height + room, "r": 30, **margin},
    }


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
