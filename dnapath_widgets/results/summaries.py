"""Summaries across pathways, in tables and in words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.expression import SILENT
from ..core.options import Option
from ..wording import counted, listed
from .background import Background
from .blocks import rewired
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


def background_headline(contents: StoredResult, background: Background | None, fdr: float) -> str:
    """Say which pathways stand out from random sets, and which genes from genes like them."""
    if background is None:
        return ""
    pathways, genes, sentences = contents.pathways, contents.all_genes, []
    if "specific_padj" in pathways:
        found = int((pathways["specific_padj"] <= fdr).sum())
        share = (pathways["pvalue"] <= SIGNIFICANCE).mean()
        who = f"{found:,} pathways stand" if found > 1 else f"{found or 'no'} pathway stands"
        sentences.append(
            f"At p ≤ {SIGNIFICANCE}, {share:.0%} of all pathways are rewired, and so are "
            f"{background.share_rewired:.0%} of random gene sets; {who} out from that background."
        )
    else:
        sentences.append("There are too few other genes for a background of random sets.")
    found = int((genes["fdr"] <= fdr).sum())
    verb, tested = "is" if found == 1 else "are", counted(len(genes), "gene")
    sentence = f"Against all others, {found:,} of {tested} {verb} rewired"
    if found and "specific_padj" in genes:
        found = int((genes["specific_padj"] <= fdr).sum())
        who = f"{found:,} stand" if found > 1 else f"{found or 'none'} stands"
        sentence += f", and {who} out from genes of like expression and connectivity"
    return " ".join([*sentences, f"{sentence}."])


def best_first(table: pd.DataFrame) -> pd.DataFrame:
    """Put first the rows that stand out, and order both parts by their lead over their peers."""
    rest = ~(table["specific_padj"] <= SIGNIFICANCE)
    return table.iloc[np.lexsort([-table["specific_z"], rest])]


def summarise_genes(
    genes: pd.DataFrame, measured: pd.DataFrame, all_genes: pd.DataFrame
) -> pd.DataFrame:
    """Join each gene's test against all others, if it had one, with those in its pathways."""
    ranked = genes.assign(passing=genes["padj"] <= SIGNIFICANCE, rewired=rewired(genes))
    groups = ranked.sort_values(["padj", "score"], ascending=[True, False]).groupby("gene")
    table = groups.agg(
        n_pathways=("pathway", "size"),
        n_dc_pathways=("passing", "sum"),
        mean_score=("score", "mean"),
        max_score=("score", "max"),
        min_padj=("padj", "first"),
        top_pathway=("pathway", "first"),
    )
    table = measured[["symbol"]].join(table).join(measured.drop(columns="symbol"))
    if "fdr" in genes:
        table["n_rewired_pathways"] = groups["rewired"].sum()
    table = table.sort_values(
        ["n_dc_pathways", "min_padj", "mean_score"], ascending=[False, True, False]
    )
    if len(all_genes.columns):
        table = _with_all_genes(table, all_genes)
    return table.assign(**derived("gene_summary", table))


def _with_all_genes(in_pathways: pd.DataFrame, all_genes: pd.DataFrame) -> pd.DataFrame:
    table = in_pathways.reindex(all_genes.index).assign(**all_genes)
    for name in table.filter(regex="^n_"):
        table[name] = table[name].fillna(0).astype(int)
    table["top_pathway"] = table["top_pathway"].fillna("")
    table = table.sort_values("z", ascending=False, kind="stable")
    return best_first(table) if "specific_z" in table else table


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
