"""A differential network, for any renderer.

It follows Figures 3 and 4 of Grimes et al. (2019), or Figure 3 of Ha et al. (2015) where the
method picks its edges by a cut-off.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import isnan
from typing import Any

import numpy as np

from ..core.design import Floats, Integers
from ..results.blocks import rewired, take
from ..results.changes import CHANGES
from ..results.contents import SIGNIFICANCE
from ..wording import counted
from .detail import Pair, PathwayView, records
from .keys import HUB, SHAPES, Key, difference_keys, platform_shapes
from .layout import place
from .marks import is_run_wide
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

    Under a cut-off, `group` is where it is more positive.
    It is `dashed` if its sign flips, and `dotted` if one of its genes is silent.
    """

    genes: Pair
    width: float
    group: str
    significant: bool
    description: str
    dashed: bool = False
    dotted: bool = False


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    links: list[Link]
    caption: str
    keys: list[Key]
    title: str = ""


def usual_edge_count(detail: PathwayView) -> int:
    """Count the significant edges, topped up with enough others to show their surroundings."""
    if detail.n_notable and detail.result.legend.edge_cutoff is not None:
        return min(detail.n_notable, MAX_EDGES)
    surroundings = min(USUAL_EDGES, len(detail.gene_columns["gene"]), len(detail.rewired_edges))
    return min(max(detail.n_notable, surroundings), MAX_EDGES)


def drawn_edges(detail: PathwayView, n_edges: int | None, edge: Pair | None = None) -> Integers:
    """Return the rows of the strongest edges that link few enough genes, and then `edge`'s."""
    count = usual_edge_count(detail) if n_edges is None else n_edges
    ends = np.column_stack([detail.edge_columns[end][:count] for end in ("gene1", "gene2")])
    first_seen = np.sort(np.unique(ends, return_index=True)[1]) // 2
    rows = np.arange(first_seen[MAX_LINKED_GENES:].min(initial=len(ends)))
    return rows if edge is None else np.union1d(rows, np.flatnonzero(detail.find_edge(edge)))


def differential_graph(
    detail: PathwayView,
    n_edges: int | None = None,
    gene: str | None = None,
    edge: Pair | None = None,
) -> Graph:
    """Draw the strongest part of a pathway, with `gene` and `edge` however weak they are."""
    strongest = drawn_edges(detail, n_edges)
    rows = strongest if edge is None else drawn_edges(detail, n_edges, edge)
    edges = records(detail.named_edges(rows))
    ends = [(row.gene1, row.gene2) for row in edges[: len(strongest)]]
    linked = set(chain(*ends))
    gene_rows = {name: row for row, name in enumerate(detail.gene_columns["gene"])}
    wanted = [name for name in (gene, *(edge or ())) if name is not None and name not in linked]
    positions = place(ends, _rim([name for name in gene_rows if name not in linked], wanted))

    genes = take(detail.gene_columns, np.array([gene_rows[name] for name in positions]))
    # Against at least a doubling, so that a pathway of trivial changes has no large genes.
    most_change = largest(detail.gene_columns["log2fc"], at_least=1)
    sizes = scaled(genes["log2fc"], most_change, NODE_SIZES)
    nodes = [
        _node(detail, row, positions[row.gene], size, ringed, row.gene in linked)
        for row, size, ringed in zip(records(genes), sizes, rewired(genes).tolist(), strict=True)
    ]
    scores = detail.edge_columns["score"]
    most_score = largest(scores)
    widths = scaled(scores[rows], most_score, EDGE_WIDTHS)
    marks = zip(edges, widths, detail.rewired_edges[rows].tolist(), strict=True)
    return Graph(
        nodes,
        [_link(detail, *mark) for mark in marks],
        _caption(detail, len(ends), len(nodes)),
        difference_keys(detail, most_score, most_change),
    )


def _rim(unlinked: list[str], wanted: Sequence[str]) -> list[str]:
    """Keep the strongest genes; wanted ones take the places of the weakest, and move no other."""
    rim = unlinked[:MAX_RIM_GENES]
    missing = [gene for gene in dict.fromkeys(wanted) if gene not in rim]
    spare = [spot for spot, gene in enumerate(rim) if gene not in wanted]
    for gene in missing:
        rim[spare.pop()] = gene
    return rim


def largest(values: Floats, at_least: float = 0) -> float:
    return float(np.abs(values).max(where=np.isfinite(values), initial=at_least))


def scaled(values: Floats, most: float, limits: tuple[float, float]) -> list[float]:
    shares = np.where(np.isnan(values), 0, np.abs(values) / (most or 1))
    return np.interp(shares, (0, 1), limits).tolist()


def _node(
    detail: PathwayView, row: Any, at: tuple[float, float], size: float, ringed: bool, linked: bool
) -> Node:
    first, second = detail.pair
    lines = [
        row.label if row.gene in row.label else f"{row.label} ({row.gene})",
        _test_line(row),
        f"log2 fold change {number(row.log2fc)} ({second} over {first})",
    ]
    if silent_in := getattr(row, "silent_in", ""):
        lines.append(f"silent in {silent_in}")
    higher = second if row.log2fc > 0 else first
    label = f"{HUB} {row.label}" if getattr(row, "hub", False) else row.label
    shape = platform_shapes(detail).get(getattr(row, "platform", ""), SHAPES[0])
    return Node(row.gene, label, *at, size, higher, ringed, linked, "\n".join(lines), shape)


def _link(detail: PathwayView, row: Any, width: float, bold: bool) -> Link:
    by_sign = detail.result.legend.edge_cutoff is not None
    rose = row.after > row.before if by_sign else abs(row.after) > abs(row.before)
    flipped, silent = row.change == "flipped", row.change == "silent"
    genes, group = (row.gene1, row.gene2), detail.pair[rose]
    return Link(genes, width, group, bold, describe_edge(detail, row), flipped, silent)


def describe_edge(detail: PathwayView, row: Any) -> str:
    return "\n".join([f"{row.label1} – {row.label2}: {row.change}", *edge_findings(detail, row)])


def edge_findings(detail: PathwayView, row: Any) -> list[str]:
    first, second = detail.pair
    associations = f"{number(row.before)} in {first}, {number(row.after)} in {second}"
    findings = [_test_line(row), f"{detail.result.legend.association} {associations}"]
    if detail.result.blocks.is_conditional:
        before, after = (number(getattr(row, f"cor{k}")) for k in detail.group_numbers)
        findings.append(f"plain correlation {before} in {first}, {after} in {second}")
    if row.change == "silent":
        genes = take(
            detail.gene_columns, np.isin(detail.gene_columns["gene"], [row.gene1, row.gene2])
        )
        findings += [f"{g.label} is silent in {g.silent_in}" for g in records(genes) if g.silent_in]
    return findings


def _test_line(row: Any) -> str:
    if hasattr(row, "fdr"):
        tested = f", FDR {number(row.fdr)}"
    else:
        tested = f", adjusted p {number(row.padj)} within the pathway"
    return f"score {number(row.score)}{'' if isnan(row.padj) else tested}"


def _count_of_marks(detail: PathwayView) -> str:
    result, found = detail.result, int(detail.rewired_edges.sum())
    significant = "significant" if is_run_wide(result) else "significant within the pathway"
    if "edge" not in result.legend.levels:
        return "This method does not test edges"
    if (result.n_permutations + 1) * SIGNIFICANCE < 1:
        return f"No edge can be significant with {counted(result.n_permutations, 'permutation')}"
    if found == 0:
        return f"No edge is {significant}"
    silent = detail.edge_columns["change"][detail.rewired_edges] == CHANGES.index("silent")
    some = f" ({silent.sum():,} of a silent gene)" if silent.any() else ""
    return f"{counted(found, 'edge')} {'is' if found == 1 else 'are'} {significant}{some}"


def _caption(detail: PathwayView, n_edges: int, n_genes: int) -> str:
    strongest = f"the strongest {n_edges:,} of {len(detail.rewired_edges):,}"
    sentences = [f"{_count_of_marks(detail)}; showing {strongest}."]
    if (cutoff := detail.result.legend.edge_cutoff) is not None:
        found = int(detail.beyond_cutoff.sum())
        some = f"{found:,} edges score" if found > 1 else f"{found or 'No'} edge scores"
        sentences.insert(0, f"{some} beyond ±{cutoff:g}.")
    if n_genes < (all_genes := len(detail.gene_columns["gene"])):
        sentences.append(f"Only the strongest part: {n_genes} of {all_genes:,} genes.")
    if len(detail.result.groups) > 2:
        sentences.append(f"Scores and tests cover all {len(detail.result.groups)} groups.")
    return " ".join(sentences)
