"""A differential network, for any renderer.

It follows Figures 3 and 4 of Grimes et al. (2019), or Figure 3 of Ha et al. (2015) where the
method picks its edges by a cut-off.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ..results.contents import SIGNIFICANCE
from ..wording import counted
from .detail import Detail, Pair
from .keys import HUB, SHAPES, Key, difference_keys, platform_shapes
from .layout import place
from .text import number

USUAL_EDGES = 20
MAX_EDGES = 100
MAX_LINKED_GENES = 60
MAX_RIM_GENES = 24
NODE_SIZES = (11, 32)
EDGE_WIDTHS = (0.75, 6)


@dataclass(frozen=True)
class Node:
    """A gene: sized by its fold change, in the colour of the `group` that expresses it more."""

    gene: str
    label: str
    x: float
    y: float
    size: float
    group: str
    rewired: bool
    linked: bool
    description: str
    shape: str = SHAPES[0]


@dataclass(frozen=True)
class Link:
    """An edge: as wide as its score, in the colour of the `group` where it is stronger.

    Under a cut-off, `group` is where it is more positive, and `significant` means beyond it.
    """

    genes: Pair
    width: float
    group: str
    significant: bool
    description: str
    dashed: bool = False


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    links: list[Link]
    caption: str
    keys: list[Key]
    title: str = ""


def stands_out(detail: Detail, edges: pd.DataFrame) -> pd.Series:
    """Mark the edges that pass the method's cut-off, or where it has none, its test."""
    cutoff = detail.result.legend.edge_cutoff
    return edges["padj"] <= SIGNIFICANCE if cutoff is None else edges["score"].abs() > cutoff


def usual_edge_count(detail: Detail) -> int:
    """Count the significant edges, topped up with enough others to show their surroundings."""
    significant = int(stands_out(detail, detail.edges).sum())
    if significant and detail.result.legend.edge_cutoff is not None:
        return min(significant, MAX_EDGES)
    surroundings = min(USUAL_EDGES, len(detail.genes), len(detail.edges))
    return min(max(significant, surroundings), MAX_EDGES)


def differential_graph(
    detail: Detail, n_edges: int | None = None, gene: str | None = None, edge: Pair | None = None
) -> Graph:
    """Draw the strongest part of a pathway, with `gene` and `edge` however weak they are."""
    edges = _strongest(detail.edges, usual_edge_count(detail) if n_edges is None else n_edges)
    ends = list(zip(edges["gene1"], edges["gene2"], strict=True))
    linked = set(chain(*ends))
    wanted = [name for name in (gene, *(edge or ())) if name is not None and name not in linked]
    rim = _rim([name for name in detail.genes.index if name not in linked], wanted)
    positions = place(ends, rim)
    caption = _caption(detail, edges, len(positions))
    if edge is not None and edge not in ends:
        edges = pd.concat([edges, detail.edge_row(edge)])

    genes = detail.genes.loc[list(positions)]
    # Against at least a doubling, so that a pathway of trivial changes has no large genes.
    sizes = scaled(genes["log2fc"], max(1, detail.genes["log2fc"].abs().max()), NODE_SIZES)
    widths = scaled(edges["score"], detail.edges["score"].abs().max(), EDGE_WIDTHS)
    nodes = [
        _node(detail, row, positions[row.Index], size, row.Index in linked)
        for row, size in zip(genes.itertuples(), sizes, strict=True)
    ]
    marks = zip(edges.itertuples(), widths, stands_out(detail, edges), strict=True)
    return Graph(nodes, [_link(detail, *mark) for mark in marks], caption, difference_keys(detail))


def _strongest(edges: pd.DataFrame, count: int) -> pd.DataFrame:
    genes: set[str] = set()
    top = edges.head(count)
    for taken, ends in enumerate(zip(top["gene1"], top["gene2"], strict=True)):
        genes.update(ends)
        if len(genes) > MAX_LINKED_GENES:
            return top.head(taken)
    return top


def _rim(unlinked: list[str], wanted: Sequence[str]) -> list[str]:
    """Keep the strongest genes; wanted ones take the places of the weakest, and move no other."""
    rim = unlinked[:MAX_RIM_GENES]
    missing = [gene for gene in dict.fromkeys(wanted) if gene not in rim]
    spare = [spot for spot, gene in enumerate(rim) if gene not in wanted]
    for gene in missing:
        rim[spare.pop()] = gene
    return rim


def scaled(values: pd.Series, largest: float, limits: tuple[float, float]) -> list[float]:
    shares = np.nan_to_num(values.abs().to_numpy() / (largest or 1))
    return np.interp(shares, (0, 1), limits).tolist()


def _node(detail: Detail, row: Any, at: tuple[float, float], size: float, linked: bool) -> Node:
    first, second = detail.pair
    lines = [
        row.label if row.Index in row.label else f"{row.label} ({row.Index})",
        _test_line(row),
        f"log2 fold change {number(row.log2fc)} ({second} over {first})",
    ]
    higher = second if row.log2fc > 0 else first
    rewired = row.padj <= SIGNIFICANCE
    label = f"{HUB} {row.label}" if getattr(row, "hub", False) else row.label
    shape = platform_shapes(detail)[row.platform] if detail.platforms else SHAPES[0]
    return Node(row.Index, label, *at, size, higher, rewired, linked, "\n".join(lines), shape)


def _link(detail: Detail, row: Any, width: float, bold: bool) -> Link:
    by_sign = detail.result.legend.edge_cutoff is not None
    rose = row.after > row.before if by_sign else abs(row.after) > abs(row.before)
    turned = by_sign and row.before * row.after < 0
    genes, group = (row.gene1, row.gene2), detail.pair[rose]
    return Link(genes, width, group, bold, describe_edge(detail, row), turned)


def describe_edge(detail: Detail, row: Any) -> str:
    first, second = detail.pair
    lines = [
        f"{row.label1} – {row.label2}: {row.change}",
        _test_line(row),
        f"{detail.result.legend.association} {number(row.before)} in {first}, "
        f"{number(row.after)} in {second}",
    ]
    return "\n".join(lines)


def _test_line(row: Any) -> str:
    tested = "" if np.isnan(row.padj) else f", adjusted p {number(row.padj)}"
    return f"score {number(row.score)}{tested}"


def _caption(detail: Detail, drawn: pd.DataFrame, n_genes: int) -> str:
    found, cutoff = int(stands_out(detail, detail.edges).sum()), detail.result.legend.edge_cutoff
    strongest = f"the strongest {len(drawn):,} of {len(detail.edges):,}"
    if cutoff is not None:
        some = f"{found:,} edges score" if found > 1 else f"{found or 'No'} edge scores"
        sentences = [f"{some} beyond ±{cutoff:g}; showing {strongest}."]
    elif "edge" not in detail.result.legend.levels:
        sentences = [f"This method does not test edges; showing {strongest}."]
    elif found == 0:
        sentences = [f"No edge is significant; showing {strongest}."]
    else:
        verb = "is" if found == 1 else "are"
        sentences = [f"{counted(found, 'edge')} {verb} significant; showing {strongest}."]
    if n_genes < len(detail.genes):
        sentences.append(f"Only the strongest part: {n_genes} of {len(detail.genes):,} genes.")
    if len(detail.result.groups) > 2:
        sentences.append(f"Scores and tests cover all {len(detail.result.groups)} groups.")
    return " ".join(sentences)
