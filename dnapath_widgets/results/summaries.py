"""Summaries across pathways, in tables and in words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.expression import SILENT
from ..core.options import Option
from ..wording import counted, listed
from .columns import derived
from .contents import SIGNIFICANCE, StoredResult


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
    return table.assign(**derived("gene_summary", table)).sort_values(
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


def silence_note(contents: StoredResult, silent: NDArray[np.bool_], pathways: pd.DataFrame) -> str:
    symbols = contents.measured["symbol"]
    by_group = "; ".join(
        f"in '{group}', {listed(symbols[genes], 5)}"
        for group, genes in zip(contents.groups, silent, strict=True)
        if genes.any()
    )
    note = (
        f"Found {counted(int(silent.any(axis=0).sum()), 'gene')} silent in a group, that is, "
        f"{SILENT}: {by_group}. The edges of such a gene read silent, since they differ in its "
        "expression and not in its wiring."
    )
    affected = (pathways["padj"] <= SIGNIFICANCE) & (pathways["n_silent_genes"] > 0)
    if affected.any():
        note += f" That alone may explain {counted(int(affected.sum()), 'significant pathway')}."
    return note
