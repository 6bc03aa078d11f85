"""What the exported columns mean, for a reader who has only the file."""

from collections.abc import Iterable, Mapping

import pandas as pd

from ..results import changes, silence
from ..results.contents import SIGNIFICANCE
from ..results.result import Result

_WITHIN_A_PATHWAY = "The p-value, adjusted by step-down for all {} of the pathway."
_SHARED = {
    "pathway": "The pathway's name.",
    "gene": "The gene's identifier in the data.",
    "gene1": "One gene of the pair.",
    "gene2": "The other gene of the pair.",
    "symbol": "The gene's symbol, or its identifier where none is known.",
    "symbol1": "The symbol of gene1.",
    "symbol2": "The symbol of gene2.",
    "n_genes": "How many of its genes were measured and tested.",
    "pvalue": "The permutation p-value, not adjusted. It is empty where the method has no test.",
    "n_dc_genes": f"Its genes with an adjusted p-value of {SIGNIFICANCE} or less.",
    "n_dc_edges": f"Its edges with an adjusted p-value of {SIGNIFICANCE} or less.",
    "de_pvalue": "The p-value of a difference in expression, not adjusted.",
    "n_permutations": "The relabellings behind its p-value.",
    "id": "The pathway's identifier in its database.",
    "url": "The pathway's web page.",
    "merged": "Nearly identical pathways that this one stands for.",
    "n_pathways": "The tested pathways that hold the gene.",
    "n_dc_pathways": "The pathways in which the gene is significantly rewired.",
    "mean_score": "The mean of the gene's scores in its pathways.",
    "max_score": "The largest of the gene's scores in its pathways.",
    "min_padj": "The smallest of its adjusted p-values, not adjusted again for its pathways.",
    "top_pathway": "The pathway in which the gene is most significant.",
    "edge_set": "The name of the set of edges.",
    "n_edges": "How many edges the set has.",
    "reason": "Why the pathway was not tested.",
}


def meanings(result: Result, table: str, columns: Iterable[str]) -> dict[str, str]:
    """Explain the columns of one of the exported tables."""
    own = {
        "pathways": {
            "score": "How much the groups' networks differ, over all of the pathway's edges.",
            "padj": "The false discovery rate: Benjamini-Hochberg, across all tested pathways.",
        },
        "genes": {
            "score": "How much the gene's edges differ between the groups.",
            "padj": _WITHIN_A_PATHWAY.format("genes"),
        },
        "edges": {"score": result.legend.edge_score, "padj": _WITHIN_A_PATHWAY.format("edges")},
        "edge_sets": {
            "score": "How much the set's edges differ between the groups.",
            "padj": _WITHIN_A_PATHWAY.format("sets"),
        },
    }
    known = _SHARED | silence.MEANINGS | _by_group(result) | own.get(table, {})
    level = "edge" if table == "edges" else "gene"
    return {column: known.get(column) or result.legend.explain(level, column) for column in columns}


def glossary(result: Result, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return one row for each column of each table."""
    rows = [
        (name, column, meaning)
        for name, table in tables.items()
        for column, meaning in meanings(result, name, table.columns).items()
    ]
    return pd.DataFrame(rows, columns=["table", "column", "meaning"])


def _by_group(result: Result) -> dict[str, str]:
    first, second, *others = result.groups
    words = {
        "log2fc": f"The log2 fold change in expression: {second} over {first}.",
        "change": f"What happens to the edge from {first} to {second}. {changes.RULE}",
    }
    if others:
        words = {
            "log2fc": "The log2 fold change of the highest group over the lowest.",
            "change": f"What happens between the two groups that differ most. {changes.RULE}",
        }
    for number, group in enumerate(result.groups, 1):
        words[f"mean{number}"] = f"The mean log expression in {group}."
        words[f"assoc{number}"] = f"The {result.legend.association} in {group}."
    return words
