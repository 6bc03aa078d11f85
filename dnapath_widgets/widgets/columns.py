"""The tables' headings and what they mean, in the words of a result's legend."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..pl.detail import Detail
from ..pl.text import number
from ..results import changes, silence
from ..results.result import Result

# Columns of every method's tables. Any other is the method's own, and is shown as it comes.
COMMON = re.compile(
    r"(gene|label|assoc|mean)\d*|pathway|score|pvalue|padj|log2fc|de_pvalue|change|before|after"
    r"|n_genes|n_dc_genes|n_dc_edges|n_permutations|silent_in"
)


@dataclass(frozen=True)
class Column:
    """One column on screen. table.css says which give way when a table is narrow."""

    name: str
    heading: str
    help: str
    kind: Literal["phrase", "name", "word", "number"] = "number"
    colour: str | None = None
    own: bool = False


_PATHWAY = Column("pathway", "Pathway", "The pathway's name.", "phrase")
_GENE = Column("label", "Gene", "The gene's symbol, or its identifier.", "name")
_DE_PVALUE = Column("de_pvalue", "DE p", "The p-value of a difference in expression.")
SKIPPED = [_PATHWAY, Column("reason", "Reason", "Why it was not tested.", "phrase")]
SURVIVAL = [
    _GENE,
    Column("hazard_ratio", "Hazard", "The hazard ratio for one standard deviation of expression."),
    Column("lower", "From", "The lower end of its 95% confidence interval."),
    Column("upper", "To", "The upper end of its 95% confidence interval."),
    Column("padj", "FDR", "The Cox model's p-value in all patients, adjusted for these genes."),
]


def cell_text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else ""
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return number(float(value)) if isinstance(value, Real) else str(value)


def pathway_columns(result: Result) -> list[Column]:
    levels = result.legend.levels
    rewired = Column("n_dc_genes", "Rewired", "Genes whose links differ significantly.")
    edges = Column("n_dc_edges", "Sig. edges", "Edges that differ significantly.")
    fdr = Column("padj", "FDR", "The false discovery rate: the p-value adjusted for all pathways.")
    silent = Column("n_silent_genes", "Silent", silence.MEANINGS["n_silent_genes"])
    return [
        _PATHWAY,
        Column("n_genes", "Genes", "How many of its genes were measured and tested."),
        *([rewired] if "gene" in levels else []),
        *([edges] if "edge" in levels else []),
        *([silent] if silent.name in result.blocks.pathways else []),
        Column("score", "Score", "How much the groups' networks differ, over all of its edges."),
        _pvalue("pathways"),
        fdr,
    ]


def gene_columns(detail: Detail) -> list[Column]:
    first, second = detail.pair
    return [
        _GENE,
        Column("score", "Score", "How much the gene's links differ between the groups."),
        *_tests(detail.result, "gene"),
        Column("log2fc", "log2 FC", f"The log2 fold change in expression: {second} over {first}."),
        _DE_PVALUE,
        *_silent_in(detail.genes),
        *_own(detail.result, "gene", detail.genes),
    ]


def summary_columns(result: Result) -> list[Column]:
    first, second, *others = result.groups
    ratio = "the highest group over the lowest" if others else f"{second} over {first}"
    best = "Its smallest adjusted p-value, not adjusted again for its number of pathways."
    tests = [
        Column("n_dc_pathways", "Rewired in", "The pathways in which it is significantly rewired."),
        Column("padj", "Best adj. p", best),
    ]
    return [
        _GENE,
        Column("n_pathways", "Pathways", "The tested pathways that hold the gene."),
        Column("score", "Score", "The mean of its scores in those pathways."),
        *(tests if "gene" in result.legend.levels else []),
        Column("log2fc", "log2 FC", f"The log2 fold change in expression: {ratio}."),
        _DE_PVALUE,
        *_silent_in(result.blocks.measured),
    ]


def partner_columns(detail: Detail) -> list[Column]:
    partner = Column("partner", "Partner", "The gene at the edge's other end.", "name")
    return [partner, _PATHWAY, *_edge_numbers(detail)]


def edge_set_columns(result: Result) -> list[Column]:
    return [
        Column("edge_set", "Set", "The name of the set of edges.", "name"),
        _PATHWAY,
        Column("n_edges", "Edges", "How many edges the set has."),
        Column("score", "Score", "How much the set's edges differ between the groups."),
        *_tests(result, "edge_set"),
    ]


def _edge_numbers(detail: Detail) -> list[Column]:
    legend = detail.result.legend
    associations = [
        Column(name, group, f"The {legend.association} in {group}.", colour=colour)
        for name, (group, colour) in zip(("before", "after"), detail.colours.items(), strict=True)
    ]
    score = Column("score", "Score", legend.edge_score)
    return [*associations, score, *_tests(detail.result, "edge")]


def edge_columns(detail: Detail) -> list[Column]:
    first, second = detail.pair
    change = f"What happens from {first} to {second}. {changes.RULE}"
    return [
        Column("label1", "Gene 1", "One gene of the pair.", "name"),
        Column("label2", "Gene 2", "The other gene of the pair.", "name"),
        *_edge_numbers(detail),
        Column("change", "Change", change, "word"),
        *_own(detail.result, "edge", detail.edges),
    ]


def _silent_in(genes: pd.DataFrame) -> list[Column]:
    column = Column("silent_in", "Silent in", silence.MEANINGS["silent_in"], "word")
    return [column] if column.name in genes and any(genes[column.name]) else []


def _pvalue(others: str) -> Column:
    return Column("pvalue", "p", f"The p-value, not adjusted for the other {others}.")


def _tests(result: Result, level: str) -> list[Column]:
    others = level.replace("_", " ") + "s"
    adjusted = Column("padj", "Adj. p", f"The p-value, adjusted for all {others} of the pathway.")
    return [_pvalue(others), adjusted] if level in result.legend.levels else []


def _own(result: Result, level: str, table: pd.DataFrame) -> Iterable[Column]:
    for name in table.columns:
        if not COMMON.fullmatch(name):
            numeric = pd.api.types.is_numeric_dtype(table[name])
            heading = name.replace("_", " ").capitalize()
            kind: Literal["number", "word"] = "number" if numeric else "word"
            yield Column(name, heading, result.legend.explain(level, name), kind, own=True)
