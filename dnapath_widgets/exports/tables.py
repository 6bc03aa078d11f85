"""A result as flat tables, and the choice of edges where a format cannot hold them all."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..results.contents import SIGNIFICANCE
from ..results.result import Result
from ..wording import counted


@dataclass(frozen=True, eq=False)
class EdgeChoice:
    """Some or all of a result's edges, and a sentence that says which."""

    table: pd.DataFrame
    complete: bool
    statement: str


def flat_tables(result: Result) -> dict[str, pd.DataFrame]:
    """Return every table but the edges, with its index as a column."""
    info = result.pathway_info
    info["merged"] = info["merged"].map("; ".join)
    return {
        "pathways": result.pathways.join(info).reset_index(),
        "genes": result.genes,
        "gene_summary": result.gene_summary.reset_index(),
        "edge_sets": result.edge_sets,
        "skipped": result.skipped.rename_axis("pathway").reset_index(),
    }


def edge_tables(result: Result) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each pathway's edges, so that no more than one pathway's are in memory."""
    for pathway in result.pathways.index:
        yield pathway, result.edges(pathway)


def stack_edges(result: Result, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Join pathways' edges in one table that names the pathway and the genes' symbols."""
    if not tables:
        return pd.DataFrame(columns=["pathway", "gene1", "gene2", "symbol1", "symbol2"])
    table = pd.concat(tables.values(), ignore_index=True)
    names = np.array(list(tables), dtype=object)
    table.insert(0, "pathway", names.repeat([len(edges) for edges in tables.values()]))
    symbols = result.symbols
    table.insert(3, "symbol1", table["gene1"].map(symbols))
    table.insert(4, "symbol2", table["gene2"].map(symbols))
    return table


def edge_counts(result: Result) -> pd.Series:
    genes = result.pathways["n_genes"]
    return genes * (genes - 1) // 2


def even_share(sizes: pd.Series, budget: int) -> int:
    """Return the most rows of each block, one at least, that keep all blocks within a budget.

    Examples
    --------
    >>> even_share(pd.Series([10, 100, 1000]), budget=110)
    50
    """
    shares = range(1, budget + 1)
    return max(1, bisect_right(shares, budget, key=lambda share: sizes.clip(upper=share).sum()))


def choose_edges(result: Result, budget: int) -> EdgeChoice:
    """Take each pathway's strongest edges within a budget, and significant ones beyond it."""
    sizes, cutoff = edge_counts(result), result.legend.edge_cutoff
    share, chosen = even_share(sizes, budget), {}
    for pathway, edges in edge_tables(result):
        wanted = (np.arange(len(edges)) < share) | (edges["padj"].to_numpy() <= SIGNIFICANCE)
        if cutoff is not None:
            wanted |= np.abs(edges["score"].to_numpy()) > cutoff
        chosen[pathway] = edges[wanted]
    table, total = stack_edges(result, chosen), int(sizes.sum())
    if len(table) == total:
        return EdgeChoice(table, True, f"This file holds all {counted(total, 'edge')}.")
    kinds = [f"the strongest {share:,} of each pathway"]
    if "edge" in result.legend.levels:
        kinds.append("every significant one")
    if cutoff is not None:
        kinds.append(f"every one whose score exceeds {cutoff:g} in size")
    return EdgeChoice(
        table,
        False,
        f"This file holds {len(table):,} of {total:,} edges: {', and '.join(kinds)}. "
        "An export to a folder of CSV files holds them all.",
    )
