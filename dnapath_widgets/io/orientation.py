"""Tell whether a table's genes are its rows or its columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..genesets.identifiers import human_genes, kind_of, usual_kind
from ..wording import listed
from .headings import announces

_SAMPLE_NAME = re.compile(
    r"GSM\d+.*|[SED]RR\d+.*|(TCGA|GTEX)[-.].*|(?i:(sample|patient).*|.*\.bam)"
)
_GENE_KINDS = ("ensembl", "foreign_ensembl", "probe", "transcript")


class Context(NamedTuple):
    """What is known from outside a table. Each function gives a share of some labels.

    Attributes
    ----------
    in_sample_sheet
        The share that a sample sheet lists as samples.
    in_other_file
        The share that another of the expression files also has.
    """

    in_sample_sheet: Callable[[Sequence[str]], float]
    in_other_file: Callable[[Sequence[str]], float]


def gene_share(labels: Sequence[str]) -> float:
    """Give the share of labels that name genes. Numbers and names like C3 could be anything."""
    table = human_genes()

    def is_gene(label: str) -> bool:
        if len(label) < 3 or label.isdecimal():
            return False
        return kind_of(label) in _GENE_KINDS or table.current(label) is not None

    return _share(labels, is_gene)


def find_genes(
    name: str, corner: str, rows: Sequence[str], columns: Sequence[str], context: Context
) -> str:
    """Answer ``"rows"`` or ``"columns"`` from the first clear evidence, or ask.

    `corner` is the heading of the row labels.
    """
    for for_rows, for_columns in _evidence(corner, rows, columns, context):
        if abs(for_rows - for_columns) > 0.25:
            return "rows" if for_rows > for_columns else "columns"
    raise InputError(
        f"It is unclear whether the genes of {name} are its rows ({listed(rows, 3)}) or its "
        f"columns ({listed(columns, 3)}). Give genes_in='rows' or genes_in='columns'."
    )


def _evidence(
    corner: str, rows: Sequence[str], columns: Sequence[str], context: Context
) -> Iterator[tuple[float, float]]:
    """Yield the support for genes in rows and for genes in columns, strongest kind first."""
    yield len(columns) == 1 and len(rows) > 1, 0
    yield context.in_sample_sheet(columns), context.in_sample_sheet(rows)
    yield gene_share(rows), gene_share(columns)
    yield _share(columns, _SAMPLE_NAME.fullmatch), _share(rows, _SAMPLE_NAME.fullmatch)
    yield len(rows) >= max(2000, 5 * len(columns)), len(columns) >= max(2000, 5 * len(rows))
    # UCSC Xena heads its genes "sample", so the corner is believed only this late.
    yield announces(corner, "gene"), announces(corner, "sample")
    yield _entrez_share(rows), _entrez_share(columns)
    # Files that go side by side have their genes in common, and perhaps names like rep1 too.
    shared_rows, shared_columns = context.in_other_file(rows), context.in_other_file(columns)
    yield shared_rows > 0.5 and not shared_columns, shared_columns > 0.5 and not shared_rows


def _entrez_share(labels: Sequence[str]) -> float:
    if len(labels) < 30 or usual_kind(labels) != "entrez":
        return 0
    return _share(labels, human_genes().current)


def _share(labels: Sequence[str], test: Callable[[str], object]) -> float:
    spread = labels[:: len(labels) // 300 + 1]
    return sum(bool(test(label)) for label in spread) / max(1, len(spread))
