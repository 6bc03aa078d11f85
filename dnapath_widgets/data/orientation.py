"""Tell whether a table's genes are its rows or its columns."""

import re
from collections.abc import Callable, Iterator, Sequence

from ..errors import InputError
from ..wording import listed
from .identifiers import human_genes, kind_of, usual_kind
from .labels import announces

_SAMPLE_NAME = re.compile(
    r"GSM\d+.*|[SED]RR\d+.*|(TCGA|GTEX)[-.].*|(?i:(sample|patient).*|.*\.bam)"
)
_GENE_KINDS = ("ensembl", "foreign_ensembl", "probe", "transcript")


def gene_share(labels: Sequence[str]) -> float:
    """Give the share of labels that name genes. Numbers and names like C3 could be anything."""
    table = human_genes()

    def is_gene(label: str) -> bool:
        if len(label) < 3 or label.isdecimal():
            return False
        return kind_of(label) in _GENE_KINDS or table.current(label) is not None

    return _share(labels, is_gene)


def find_genes(
    name: str,
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    known_share: Callable[[Sequence[str]], float],
) -> str:
    """Answer ``"rows"`` or ``"columns"`` from the first clear evidence, or ask.

    `corner` is the heading of the row labels, and `known_share` gives the share of some labels
    that the sample sheet lists.
    """
    for for_rows, for_columns in _evidence(corner, rows, columns, known_share):
        if abs(for_rows - for_columns) > 0.25:
            return "rows" if for_rows > for_columns else "columns"
    raise InputError(
        f"It is unclear whether the genes of {name} are its rows ({listed(rows, 3)}) or its "
        f"columns ({listed(columns, 3)}). Give genes_in='rows' or genes_in='columns'."
    )


def _evidence(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    known_share: Callable[[Sequence[str]], float],
) -> Iterator[tuple[float, float]]:
    """Yield the support for genes in rows and for genes in columns, strongest kind first."""
    yield len(columns) == 1 and len(rows) > 1, 0
    yield known_share(columns), known_share(rows)
    yield gene_share(rows), gene_share(columns)
    yield _share(columns, _SAMPLE_NAME.fullmatch), _share(rows, _SAMPLE_NAME.fullmatch)
    yield len(rows) >= max(2000, 5 * len(columns)), len(columns) >= max(2000, 5 * len(rows))
    # UCSC Xena heads its genes "sample", so the corner is believed only this late.
    yield announces(corner, "gene"), announces(corner, "sample")
    yield _entrez_share(rows), _entrez_share(columns)


def _entrez_share(labels: Sequence[str]) -> float:
    if len(labels) < 30 or usual_kind(labels) != "entrez":
        return 0
    return _share(labels, human_genes().current)


def _share(labels: Sequence[str], test: Callable[[str], object]) -> float:
    spread = labels[:: len(labels) // 300 + 1]
    return sum(bool(test(label)) for label in spread) / max(1, len(spread))
