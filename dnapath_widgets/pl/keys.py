"""The legends of the networks, for any renderer."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from ..results.changes import CHANGES
from .detail import PathwayView
from .marks import is_run_wide, threshold

SHAPES = ("circle", "square", "diamond", "triangle-up", "hexagon", "pentagon")
HUB = "★"


@dataclass(frozen=True)
class Key:
    """A line of a legend. Its `mark` is group, pale, dashed, dotted, ring, a shape, or empty."""

    mark: str
    text: str
    help: str = ""
    group: str | None = None


def platform_shapes(detail: PathwayView) -> dict[str, str]:
    return dict(zip(detail.result.blocks.platforms, cycle(SHAPES)))


def difference_keys(detail: PathwayView, most_score: float, most_change: float) -> list[Key]:
    by_cutoff = detail.result.legend.edge_cutoff is not None
    how, words = ("more positive", "Higher") if by_cutoff else ("stronger", "Stronger, higher")
    groups = [
        Key(
            "group",
            f"{words} in {group}",
            f"Edges that are {how} in {group}, and genes that {group} expresses more",
            group,
        )
        for group in detail.pair
    ]
    lines = [Key("dashed", "Sign flips", "Positive in one group, and negative in the other")]
    lines *= detail.result.legend.signed
    if (detail.edge_columns["change"] == CHANGES.index("silent")).any():
        lines.append(Key("dotted", "Silent gene", "One of its genes hardly varies in one group"))
    sizes = [
        Key("", f"Width: score (0–{most_score:.2g})", "From the thinnest edge to the widest"),
        Key("", f"Size: log2 FC (0–{most_change:.2g})", "The fold change, in either direction"),
    ]
    return [*groups, *lines, *_shared_keys(detail, "not significant"), *sizes]


def group_keys(detail: PathwayView, strongest: float) -> list[Key]:
    legend = detail.result.legend
    negative = Key("dashed", "Negative", "One gene rises as the other falls")
    width = Key("", f"Width: {legend.association} (0–{strongest:.2g})")
    return [*[negative] * legend.signed, *_shared_keys(detail, "no clear change"), width]


def _shared_keys(detail: PathwayView, pale: str) -> list[Key]:
    legend, small = detail.result.legend, threshold(detail.result)
    within = "" if is_run_wide(detail.result) else " within pathway"
    keys = []
    if "edge" in legend.levels:
        keys.append(Key("pale", f"Pale: {pale}{within}", f"Bold edges differ, with {small}"))
    if "gene" in legend.levels:
        keys.append(Key("ring", f"Rewired{within or ' gene'}", f"Its links differ, with {small}"))
    if np.any(detail.gene_columns.get("hub", False)):
        keys.append(Key("", f"{HUB} Hub", "A gene with many of the edges that differ"))
    return keys + [Key(shape, name) for name, shape in platform_shapes(detail).items()]
