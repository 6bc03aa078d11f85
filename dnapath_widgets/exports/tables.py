"""A result as flat tables, and the choice of edges where a format cannot hold them all."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..pl.marks import is_run_wide
from ..results.blocks import Columns, rewired, take
from ..results.columns import described, telling
from ..results.contents import count_edges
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
    tables = {
        "pathways": result.pathways.join(info).reset_index(),
        "genes": result.genes,
        "gene_summary": result.gene_summary.reset_index(),
        "edge_sets": result.edge_sets,
        "skipped": result.skipped.rename_axis("pathway").reset_index(),
    }
    if (background := result.background) is not None:
        tables["factors"] = background.factors.rename_axis("factor").reset_index()
        tables["random_sets"] = background.sets
    return tables


def top_genes(result: Result, count: int) -> pd.DataFrame:
    """Return the best findings among all genes, by symbol; none if they were not tested."""
    genes = result.gene_summary
    top = genes.head(count if "fdr" in genes else 0).set_index("symbol").rename_axis("label")
    return top[telling("gene_summary", top)]


def glossary(result: Result, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Say what each column of each table means, for a reader who has only the file."""
    rows = []
    for name, table in tables.items():
        columns = described(name, table, result.legend, result.groups)
        rows += [(name, heading, columns[heading].meaning) for heading in table]
    return pd.DataFrame(rows, columns=["table", "column", "meaning"])


def stack_edges(result: Result, blocks: Mapping[str, Columns]) -> pd.DataFrame:
    """Join pathways' edges in one table that names the pathway and the genes' symbols."""
    if not blocks:
        return pd.DataFrame(columns=["pathway", "gene1", "gene2", "symbol1", "symbol2"])
    table, symbols = result.blocks.stack(blocks), result.symbols
    table.insert(3, "symbol1", table["gene1"].map(symbols))
    table.insert(4, "symbol2", table["gene2"].map(symbols))
    return table


def edge_counts(result: Result) -> pd.Series:
    return count_edges(result.pathways["n_genes"])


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
    for pathway in sizes.index:
        edges = result.blocks.edges(pathway)
        wanted = rewired(edges)
        wanted[:share] = True
        if cutoff is not None:
            wanted |= np.abs(edges["score"]) > cutoff
        chosen[pathway] = take(edges, wanted)
    table, total = stack_edges(result, chosen), int(sizes.sum())
    if len(table) == total:
        return EdgeChoice(table, True, f"This file holds all {counted(total, 'edge')}.")
    kinds = [f"the strongest {share:,} of each pathway"]
    if "edge" in result.legend.levels:
        kinds.append("every significant one" + " within its pathway" * (not is_run_wide(result)))
    if cutoff is not None:
        kinds.append(f"every one whose score exceeds {cutoff:g} in size")
    return EdgeChoice(
        table,
        False,
        f"This file holds {len(table):,} of {total:,} edges: {', and '.join(kinds)}. "
        "An export to a folder of CSV files holds them all.",
    )
