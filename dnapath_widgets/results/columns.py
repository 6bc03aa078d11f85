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
    gives_way_to
        It is not shown in a table that has this column.
    """

    name: str
    label: str
    meaning: str
    kind: Kind = "number"
    stored: bool = False
    optional: bool = False
    level: str | None = None
    derive: Callable[[Any], Any] | None = None
    gives_way_to: str | None = None

    @property
    def is_numeric(self) -> bool:
        """Whether it holds counts, numbers or probabilities."""
        return self.kind in ("count", "number", "probability")


def _tests(level: str, score: str, adjusted: tuple[str, str] | None = None) -> list[Column]:
    others = level.replace("_", " ") + "s"
    within = "Adj. p", f"The p-value, adjusted by step-down for the {others} within the pathway."
    raw = f"The permutation p-value, not adjusted for the other {others}."
    return [
        Column("score", "Score", score, stored=True),
        Column("pvalue", "p", raw, "probability", stored=True, level=level),
        Column("padj", *(adjusted or within), "probability", True, level=level, gives_way_to="fdr"),
    ]


def _count(name: str, label: str, meaning: str, level: str | None = None) -> Column:
    return Column(name, label, meaning, "count", stored=True, level=level)


def _count_within(what: str, label: str, meaning: str, level: str) -> Column:
    return replace(_count(f"n_dc_{what}", label, meaning, level), gives_way_to=f"n_rewired_{what}")


def _new(
    name: str, label: str, meaning: str, kind: Kind = "number", level: str | None = None
) -> Column:
    """Describe a stored column that a file of format 1, or a run without a background, lacks."""
    return Column(name, label, meaning, kind, stored=True, optional=True, level=level)


def _fdr(level: str) -> Column:
    meaning = f"The false discovery rate, corrected for every {level} of every tested pathway."
    return _new("fdr", "FDR", meaning, "probability", level)


def _specific(peers: str, adjusted: str) -> list[Column]:
    return [
        _new("specific_z", "", f"How far it is ahead of {peers}, as a normal score."),
        _new(
            "specific_pvalue",
            "",
            f"The p-value of being more rewired than {peers}. It is no lower than a pvalue above "
            f"{SIGNIFICANCE}, as what is not rewired cannot stand out.",
            "probability",
        ),
        _new(
            "specific_padj",
            "Stands out",
            f"The false discovery rate of standing out from {peers}, and at least {adjusted}.",
            "probability",
        ),
    ]


_Z = _new("z", "", "The score's distance from its mean under permutation, in standard deviations.")
_EXCESS = _new(
    "excess", "Excess", "The squared score as a multiple of its mean under permutation: 1 is noise."
)
_AGAINST_ALL = [
    *_specific("genes of like expression and connectivity", "fdr"),
    _new("fdr", "FDR", "The false discovery rate of its change against all genes.", "probability"),
    _new("z", "z", "How much its correlations with all other genes change, against permutations."),
    replace(_EXCESS, label=""),
    _new("pvalue", "", "The p-value of that change, not adjusted.", "probability"),
    _new(
        "gained_partners",
        "Gains",
        "Whose correlation with it grows most from {first} to {second}. It is no test.",
        "phrase",
    ),
    _new(
        "lost_partners",
        "Loses",
        "Whose correlation with it shrinks most from {first} to {second}. It is no test.",
        "phrase",
    ),
]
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
_PASSING = f"with an adjusted p-value of {SIGNIFICANCE} or less within the pathway"
_MARKED = f"with a false discovery rate of {SIGNIFICANCE} or less over the whole run"
*_PATHWAY_TEST, _PATHWAY_FDR = _tests(
    "pathway",
    "How much the groups' networks differ, over all of the pathway's edges.",
    ("FDR", "The false discovery rate: Benjamini-Hochberg, across all tested pathways."),
)

COLUMNS: dict[str, list[Column]] = {
    "pathways": [
        _PATHWAY,
        *_specific("random gene sets of its size and expression", "padj"),
        _PATHWAY_FDR,
        _EXCESS,
        _new("n_rewired_genes", "Rewired", f"Its genes {_MARKED}.", "count", "gene"),
        _count_within("genes", "Rewired within", f"Its genes {_PASSING}.", "gene"),
        _count("n_genes", "Genes", "How many of its genes were measured and tested."),
        _new(
            "coverage", "", "The share of its genes that were measured and tested.", "probability"
        ),
        _new("n_rewired_edges", "Edges", f"Its edges {_MARKED}.", "count", "edge"),
        _count_within("edges", "Edges within", f"Its edges {_PASSING}.", "edge"),
        Column(
            "n_silent_genes",
            "Silent",
            f"Its genes that are silent in a group: {SILENT}. They may be all that sets the "
            "groups apart.",
            "count",
        ),
        *_PATHWAY_TEST,
        _Z,
        _new(
            "specific_view",
            "Seen in",
            "What sets it apart most: its network, its plain correlations, or its genes' "
            "correlations with all other genes.",
            "word",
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
        _fdr("gene"),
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
        Column("cor", "r in {group}", "The plain Pearson correlation in {group}."),
        *_tests("edge", "{edge_score}"),
        _fdr("edge"),
        Column("change", "Change", f"What happens {{step}}. {RULE}", "word"),
    ],
    "gene_summary": [
        *_GENE,
        *(replace(column, stored=False) for column in _AGAINST_ALL),
        Column("n_pathways", "Pathways", "The tested pathways that hold the gene.", "count"),
        Column(
            "n_rewired_pathways",
            "Rewired in",
            f"The pathways in which it is rewired, {_MARKED}.",
            "count",
            level="gene",
        ),
        Column("mean_score", "Score", "The mean of the gene's scores in its pathways."),
        Column("max_score", "", "The largest of the gene's scores in its pathways."),
        Column(
            "n_dc_pathways",
            "Rewired within",
            f"The pathways in which it is rewired, {_PASSING}.",
            "count",
            level="gene",
            gives_way_to="n_rewired_pathways",
        ),
        Column(
            "min_padj",
            "Best adj. p",
            "The smallest of its adjusted p-values, not adjusted again for its pathways.",
            level="gene",
            gives_way_to="fdr",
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
    "all_genes": [
        replace(_SILENT_IN, stored=True, optional=True),
        replace(_GENE[1], stored=True),
        *_STORED_EXPRESSION,
        *(replace(c, optional=c.name.startswith("specific")) for c in _AGAINST_ALL),
    ],
    "random_sets": [
        _count("n_genes", "Genes", "How many genes the random set has."),
        *_tests("set", "How much the groups' networks differ, over all of the set's edges.")[:2],
        replace(_Z, optional=False),
        replace(_EXCESS, optional=False),
        Column("weight", "", "Gives the sets the pathways' spread of sizes.", stored=True),
    ],
    "factors": [
        Column("factor", "Factor", "Its number, from the strongest down.", "count"),
        Column(
            "share", "Share", "Its share of the squared change in all correlations.", stored=True
        ),
        Column("stronger_in", "Stronger in", "The group in which it varies most.", "name", True),
        Column("genes", "Genes", "The genes that follow it most closely.", "phrase", True),
        Column(
            "pathways", "Pathways", "Tested pathways that are rich in its genes.", "phrase", True
        ),
        Column(
            "follows",
            "Follows",
            "The samples' columns that explain it within the groups, with the share explained.",
            "phrase",
            True,
        ),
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

# Where an entry names several columns, the first that a result has is taken.
_TELLING = {
    "pathways": ("specific_padj", "padj", "excess score", "n_rewired_genes n_dc_genes", "n_genes"),
    "gene_summary": ("specific_padj", "fdr", "z", "gained_partners", "lost_partners", "n_pathways"),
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
    kept = (column for column in columns.values() if column.gives_way_to not in columns)
    return [column for column in kept if column.label and column.name not in without]


def telling(table: str, values: Any) -> list[str]:
    """Name the few columns of `values` for a printed table of pathways or of genes."""
    present = ([name for name in names.split() if name in values] for names in _TELLING[table])
    return [names[0] for names in present if names]


def derived(table: str, values: Any) -> dict[str, Any]:
    """Compute the columns of a table that are derived from its others."""
    return {column.name: column.derive(values) for column in COLUMNS[table] if column.derive}


def _filled(text: str, words: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda found: words.get(found[1], found[0]), text)
