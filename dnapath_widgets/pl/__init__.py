"""Plotly figures of data and results. They need no widgets and no running kernel."""

from .edge_figure import edge
from .heatmap_figure import heatmaps
from .network_figure import network
from .overview_figure import expression_overview, overview, standing_out
from .pca_figure import pca

__all__ = ["edge", "expression_overview", "heatmaps", "network", "overview", "pca", "standing_out"]
