"""Summaries across pathways."""

from collections.abc import Mapping

import pandas as pd

from ..core.options import Option
from ..wording import counted
from .contents import SIGNIFICANCE


def headline(padj: pd.Series, group_sizes: Mapping[str, int], fdr: float, limit: str = "") -> str:
    """`limit` says why the pathways can only be ranked: a count of zero would then mislead."""
    found, pathways = int((padj <= fdr).sum()), counted(len(padj), "pathway")
    *first, last = (f"{group} ({size:,})" for group, size in group_sizes.items())
    groups = f"{', '.join(first)} and {last}"
    if limit and not found:
        return f"Ranked {pathways} by the difference in wiring between {groups}. {limit}"
    verb = "is" if 1 in (found, len(padj)) else "are"
    return (
        f"{found:,} of {pathways} {verb} wired differently between {groups}, at a false "
        f"discovery rate of {100 * fdr:g}%."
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
        max_score=("score", "max"),
        min_padj=("padj", "first"),
        top_pathway=("pathway", "first"),
    )
    table = measured[["symbol"]].join(table).join(measured.drop(columns="symbol"))
    return table.sort_values(
        ["n_dc_pathways", "min_padj", "mean_score"], ascending=[False, True, False]
    )


def filtered(
    table: pd.DataFrame, padj: pd.Series, max_padj: float, max_de: float, top_expressed: float
) -> pd.DataFrame:
    limits = {"max_padj": max_padj, "max_de_pvalue": max_de, "top_expressed": top_expressed}
    for name, limit in limits.items():
        Option(name, float, 1, "", minimum=0, maximum=1).check(limit)
    levels = table.filter(regex=r"^mean\d+$").mean(axis=1)
    high = levels.rank(ascending=False, pct=True) <= top_expressed
    expressed = high & (table["de_pvalue"].fillna(1) <= max_de)
    return table[expressed & (padj.fillna(1) <= max_padj)].copy()
