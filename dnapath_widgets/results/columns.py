"""Every column of a result's tables: the one source for files, the explorer and the exports."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from ..core.expression import SILENT
from .changes import RULE
from .contents import SIGNIFICANCE, Legend

Kind: TypeAlias = Literal[
    "phrase", "name", "label", "word", "count", "number", "probability", "flag"
]


@dataclass(frozen=True)
class Column:
    """One column of a table.

    Attributes
    ----------
    name
        ``assoc`` and ``mean`` stand for ``assoc1``, ``assoc2`` and so on.
    label
        Its heading in the explorer and the report. Without one, it is not shown there.
    meaning
        It may name the ``{group}`` of a numbered column, the ``{first}`` and ``{second}`` groups
        with their ``{ratio}`` or ``{step}``, the legend's ``{association}`` or ``{edge_score}``.
    kind
        How its values are written, and what a file must hold. A label is text or a number.
    stored
        A result file may hold it, and must unless it is `optional`.
    level
        It is shown only if the method tests this level.
    derive
        Computes it from the table's other columns, whenever a result is opened.
    """

    name: str
    label: str
    meaning: str
    kind: Kind = "number"
    stored: bool = False
    optional: bool = False
    level: str | None = None
    derive: Callable[[Any], Any] | None = None

    @property
    def is_numeric(self) -> bool:
        """Whether it holds counts, numbers or probabilities."""
        return self.kind in ("count", "number", "probability")


def _tests(level: str, score: str, adjusted: tuple[str, str] | None = None) -> list[Column]:
    others = level.replace("_", " ") + "s"
    within = "Adj. p", f"The p-value, adjusted by step-down for all {others} of the pathway."
    raw = f"The permutation p-value, not adjusted for the other {others}."
    return [
        Column("score", "Score", score, stored=True),
        Column("pvalue", "p", raw, "probability", stored=True, level=level),
        Column("padj", *(adjusted or within), "probability", stored=True, level=level),
    ]


def _count(name: str, label: str, meaning: str, level: str | None = None) -> Column:
    return Column(name, label, meaning, "count", stored=True, level=level)


_PATHWAY = Column("pathway", "Pathway", "The pathway's name.", "phrase")
_GENE = [
    Column("gene", "", "The gene's identifier in the data.", "name"),
    Column("symbol", "", "The gene's symbol, or its identifier where none is known.", "name"),
    Column("label", "Gene", "The gene's symbol, or its identifier.", "name"),
]
_EXPRESSION = [
    Column("mean", "", "The mean log expression in {group}."),
    Column("log2fc", "log2 FC", "The log2 fold change in expression: {ratio}."),
    Column("de_pvalue", "DE p", "The p-value of a difference in expression, not adjusted."),
]
_STORED_EXPRESSION = [replace(column, label="", stored=True) for column in _EXPRESSION]
_SILENT_IN = Column(
    "silent_in", "Silent in", f"The groups in which the gene is silent: {SILENT}.", "word"
)
_PASSING = f"with an adjusted p-value of {SIGNIFICANCE} or less"

COLUMNS: dict[str, list[Column]] = {
    "pathways": [
        _PATHWAY,
        _count("n_genes", "Genes", "How many of its genes were measured and tested."),
        _count("n_dc_genes", "Rewired", f"Its genes {_PASSING}.", "gene"),
        _count("n_dc_edges", "Sig. edges", f"Its edges {_PASSING}.", "edge"),
        Column(
            "n_silent_genes",
            "Silent",
            f"Its genes that are silent in a group: {SILENT}. They may be all that sets the "
            "groups apart.",
            "count",
        ),
        *_tests(
            "pathway",
            "How much the groups' networks differ, over all of the pathway's edges.",
            ("FDR", "The false discovery rate: Benjamini-Hochberg, across all tested pathways."),
        ),
        *_STORED_EXPRESSION,
        _count("n_permutations", "", "The permutations behind its p-value."),
        Column("id", "", "The pathway's identifier in its database.", "name"),
        Column("url", "", "The pathway's web page.", "phrase"),
        Column("merged", "", "Nearly identical pathways that this one stands for.", "phrase"),
    ],
    "genes": [
        replace(_PATHWAY, stored=True),
        replace(_GENE[0], stored=True),
        *_GENE[1:],
        *_tests("gene", "How much the gene's edges differ between the groups."),
        *_EXPRESSION,
        _SILENT_IN,
    ],
    "edges": [
        Column("partner", "Partner", "The gene at the edge's other end.", "name"),
        _PATHWAY,
        Column("gene1", "", "One gene of the pair.", "name"),
        Column("gene2", "", "The other gene of the pair.", "name"),
        Column("symbol1", "", "The symbol of gene1.", "name"),
        Column("symbol2", "", "The symbol of gene2.", "name"),
        Column("label1", "Gene 1", "One gene of the pair.", "name"),
        Column("label2", "Gene 2", "The other gene of the pair.", "name"),
        Column("assoc", "{group}", "The {association} in {group}.", stored=True),
        Column("before", "{first}", "The {association} in {first}."),
        Column("after", "{second}", "The {association} in {second}."),
        *_tests("edge", "{edge_score}"),
        Column("change", "Change", f"What happens {{step}}. {RULE}", "word"),
    ],
    "gene_summary": [
        *_GENE,
        Column("n_pathways", "Pathways", "The tested pathways that hold the gene.", "count"),
        Column("mean_score", "Score", "The mean of the gene's scores in its pathways."),
        Column("max_score", "", "The largest of the gene's scores in its pathways."),
        Column(
            "n_dc_pathways",
            "Rewired in",
            f"The pathways in which it has an adjusted p-value of {SIGNIFICANCE} or less.",
            "count",
            level="gene",
        ),
        Column(
            "min_padj",
            "Best adj. p",
            "The smallest of its adjusted p-values, not adjusted again for its pathways.",
            level="gene",
        ),
        Column("top_pathway", "", "The pathway in which the gene is most significant.", "phrase"),
        *_EXPRESSION,
        _SILENT_IN,
    ],
    "measured": [
        replace(_GENE[1], stored=True),
        Column("platform", "", "The platform that measured it.", "name", True, optional=True),
        *_STORED_EXPRESSION,
    ],
    "edge_sets": [
        Column("edge_set", "Set", "The name of the set of edges.", "label", stored=True),
        replace(_PATHWAY, stored=True),
        _count("n_edges", "Edges", "How many edges the set has."),
        *_tests("edge_set", "How much the set's edges differ between the groups."),
    ],
    "skipped": [
        _PATHWAY,
        Column("reason", "Reason", "Why the pathway was not tested.", "phrase", stored=True),
    ],
    "samples": [Column("group", "Group", "The sample's group.", "name", stored=True)],
    "survival": [
        *_GENE,
        Column("hazard_ratio", "Hazard", "The hazard ratio for one standard deviation."),
        Column("lower", "From", "The lower end of its 95% confidence interval."),
        Column("upper", "To", "The upper end of its 95% confidence interval."),
        Column("pvalue", "", "The Cox model's p-value in all patients."),
        Column("padj", "FDR", "The Cox model's p-value in all patients, adjusted for these genes."),
    ],
}


def registered(table: str, groups: Sequence[str]) -> list[tuple[Column, str]]:
    """Return a table's columns, with one of each numbered column for each group, and that group."""
    found = []
    for column in COLUMNS[table]:
        if "{group}" in column.meaning:
            found += [
                (replace(column, name=f"{column.name}{k}"), g) for k, g in enumerate(groups, 1)
            ]
        else:
            found.append((column, ""))
    return found


def described(
    table: str,
    values: Any,
    legend: Legend,
    groups: Sequence[str],
    pair: Sequence[str] | None = None,
) -> dict[str, Column]:
    """Return, in the registry's order, the columns that `values` has, in a result's own words.

    A method's own columns come last. `pair` holds the two groups that are on view.
    """
    first, second, *others = pair or groups
    words = {
        "ratio": "the highest group over the lowest" if others else f"{second} over {first}",
        "step": "between the groups that differ most" if others else f"from {first} to {second}",
        "first": first,
        "second": second,
        "association": legend.association,
        "edge_score": legend.edge_score,
    }
    found = {}
    for column, group in registered(table, groups):
        if column.name in values:
            texts = (column.label * (column.level in (None, *legend.levels)), column.meaning)
            label, meaning = (_filled(text, words | {"group": group}) for text in texts)
            found[column.name] = replace(column, label=label, meaning=meaning)
    for name in (name for name in values if name not in found):
        meaning = legend.explain("edge" if table == "edges" else "gene", name)
        kinds: dict[str, Kind] = {"f": "number", "i": "count", "u": "count", "b": "flag"}
        kind = kinds.get(values[name].dtype.kind, "word")
        found[name] = Column(name, name.replace("_", " ").capitalize(), meaning, kind)
    return found


def shown(columns: Mapping[str, Column], without: Iterable[str] = ()) -> list[Column]:
    """Keep the columns that belong on a screen."""
    return [column for name, column in columns.items() if column.label and name not in without]


def derived(table: str, values: Any) -> dict[str, Any]:
    """Compute the columns of a table that are derived from its others."""
    return {column.name: column.derive(values) for column in COLUMNS[table] if column.derive}


def _filled(text: str, words: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda found: words.get(found[1], found[0]), text)
