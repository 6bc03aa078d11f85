"""Plotly figures of a result. They need no widgets and no running kernel."""

from .network_figure import network
from .overview_figure import overview

__all__ = ["network", "overview"]
