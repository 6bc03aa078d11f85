"""Summaries across pathways."""

from collections.abc import Mapping

import pandas as pd

from ..wording import counted
from .contents import SIGNIFICANCE


def headline(padj: pd.Series, group_sizes: Mapping[str, int], fdr: float) -> str:
    found = int((padj <= fdr).sum())
    *first, last = (f"{group} ({size:,})" for group, size in group_sizes.items())
    return (
        f"{found:,} of {counted(len(padj), 'pathway')} {'is' if found == 1 else 'are'} wired "
        f"differently between {', '.join(first)} and {last}, at a false discovery rate of "
        f"{100 * fdr:g}%."
    )


def summarise_genes(genes: pd.DataFrame, measured: pd.DataFrame) -> pd.DataFrame:
    """Count in how many pathways each gene is rewired, and name its strongest."""
    ranked = genes.assign(rewired=genes["padj"] <= SIGNIFICANCE).sort_values(
        ["padj", "score"], ascending=[True, False]
    )
    table = ranked.groupby("gene").agg(
        n_pathways=("pathway", "size"),
        n_dc_pathways=("rewired", "sum"),
        mean_score=("score", "mean"),
        min_padj=("padj", "first"),
        top_pathway=("pathway", "first"),
    )
    table = measured[["symbol"]].join(table).join(measured.drop(columns="symbol"))
    return table.sort_values(
        ["n_dc_pathways", "min_padj", "mean_score"], ascending=[False, True, False]
    )
