"""From a table to expression values: which cells are values, and whose they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genesets.identifiers import usual_kind
from ..wording import counted, listed
from .geo import geo_samples
from .gsea import gct_annotations
from .headings import announces, distinct, simplified
from .labels import text_index
from .numbers import NO_LABEL, decimal_mark, looks_numeric, numeric_share
from .orientation import Context, find_genes, gene_share
from .table import Table

STAR_COLUMNS = ["unstranded", "forward", "reverse"]

_SUMMARY_ROW = re.compile(r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|(?i:total|sum)")
# limma and edgeR put these beside logFC. Alone, they could be samples.
_SHORT_STATISTICS = {"t", "B", "F", "LR"}


@dataclass(frozen=True)
class Layout:
    """What the user said about a table; see :func:`read_expression`. None means to infer it."""

    genes_in: str | None = None
    id_column: str | None = None
    ignore_columns: Sequence[str] = ()
    decimal: str | None = None


@dataclass
class Matrix:
    """One file's values, samples by genes, with the annotations of both in the same order."""

    values: pd.DataFrame
    samples: pd.DataFrame
    genes: pd.DataFrame
    notes: list[str] = field(default_factory=list)


def read_matrix(table: Table, layout: Layout, context: Context) -> Matrix:
    """Read a table's values, and the annotations that stand beside and above them."""
    from_geo = geo_samples(table)
    _require_rows(table, from_geo is not None)
    n_described, n_above = gct_annotations(table)
    table = _with_header(table)
    glimpse = table.glimpse()
    shares = [numeric_share(cells) for cells in glimpse]
    if n_above is None:
        n_above = _count_text_rows(table, [i for i, share in enumerate(shares) if share >= 0.5])
    above = [table.row(index) for index in range(n_above)]
    if above:
        table = table.without_first(n_above)
        glimpse = table.glimpse()
        shares = [numeric_share(cells) for cells in glimpse]

    text = {i for i, share in enumerate(shares) if share < 0.5} | set(range(1, n_described + 1))
    if layout.id_column is None:
        key = _find_id_column(table, text)
    else:
        key = table.position(layout.id_column, "id_column")
    ignored = {table.position(heading, "ignore_columns") for heading in layout.ignore_columns}
    if not table.header[0] or (key > 0 and _are_row_numbers(table.texts(0))):
        ignored.add(0)
    others = [i for i in range(len(table.header)) if i != key and i not in ignored]
    labels = _row_labels(table, key, others)
    _require_wide(table, labels)
    if layout.id_column is None:
        _require_names(table.name, table.header[key], glimpse[key])

    genes_in = layout.genes_in or ("rows" if from_geo is not None or n_described else None)
    if genes_in is None:
        annotations = _annotation_columns(table, others, text, "rows")
        headings = [table.header[i] for i in sorted(set(others) - set(annotations))]
        _require_values(table, headings)
        genes_in = find_genes(table.name, table.header[key], labels, headings, context)
    described = _annotation_columns(table, others, text, genes_in)
    measured = sorted(set(others) - set(described))
    # A clinical table has numbers too, but few, and under no gene's name.
    is_clinical = (
        genes_in == "columns"
        and layout.genes_in is None
        and len(measured) <= len(described)
        and not gene_share([table.header[i] for i in measured])
    )
    _require_values(table, [] if is_clinical else measured)

    spelled = (glimpse[index] for index in measured[:: len(measured) // 500 + 1])
    decimal = layout.decimal or decimal_mark(spelled, table.separator, table.name)
    values = pd.DataFrame(
        table.numbers(measured, decimal, key).T,
        index=text_index(table.header[index] for index in measured),
        columns=text_index(labels),
        copy=False,
    )
    by_column = pd.DataFrame(
        [[row[i] for i in measured] for row in above],
        index=distinct(row[key] for row in above),
        columns=values.index,
        dtype=object,
    ).T
    by_row = table.frame(described).set_axis(values.columns)
    if from_geo is not None:
        by_column = from_geo.reindex(values.index, fill_value="")
    if genes_in == "rows":
        matrix = Matrix(values, by_column, by_row)
    else:
        matrix = Matrix(values.T, by_row, by_column)
    matrix.notes.append(f"The genes were read from the {genes_in}.")
    if described:
        names = listed(table.header[i] for i in described)
        matrix.notes.append(
            f"Read {counted(len(described), 'column')} as annotations, not as values: {names}."
        )
    return _tidied(matrix, table.name)


def _require_rows(table: Table, from_geo: bool) -> None:
    if table.n_rows:
        return
    if from_geo:
        raise InputError(
            f"{table.name} describes samples but holds no values, as is usual for RNA-seq. "
            "Download the counts from the series' supplementary files, read those, and give this "
            "file as samples."
        )
    raise InputError(f"{table.name} has a header but no rows of values.")


def _require_values(table: Table, columns: Sequence[object]) -> None:
    if not columns:
        raise InputError(
            f"{table.name} has no columns of expression values, only {listed(table.header)}. Give "
            "a table with a number for each gene and sample; a sample sheet goes in samples."
        )


def _require_names(name: str, heading: str, cells: Sequence[str]) -> None:
    """Keep a column of values from passing for the rows' names."""
    if announces(heading, "identifier") or numeric_share(cells) != 1:
        return
    fractions = (cell for cell in cells if not cell.removesuffix(".0").isdecimal())
    if gene_share([heading]) or any(map(looks_numeric, fractions)):
        raise InputError(
            f"{name} has no column that names its rows: '{heading}' holds {listed(cells[:3])}. Add "
            "the genes' or the samples' names or, if those are names, give it as id_column."
        )


def _require_wide(table: Table, labels: list[str]) -> None:
    if len(set(labels)) <= len(labels) / 2 and all(
        any(announces(cell, role) for cell in table.header) for role in ("gene", "sample")
    ):
        raise InputError(
            f"{table.name} has one row for each gene and sample. Pivot it, so that each sample has "
            "a column."
        )


def _with_header(table: Table) -> Table:
    """Give headings to HTSeq's and STAR's files, whose first row is already data."""
    corner, *cells = table.header
    if announces(corner, "identifier") or (numeric_share(cells) < 1 and len(cells) > 1):
        return table
    if corner == "N_unmapped" and len(cells) == len(STAR_COLUMNS):
        return table.headless(["gene", *STAR_COLUMNS])
    is_gene = gene_share([corner]) or corner.isdecimal()
    if len(cells) == 1 and (is_gene or numeric_share(cells) != 0):
        return table.headless(["gene", "value"])
    if is_gene:
        raise InputError(
            f"{table.name} has no header: its first row is {listed(table.header, 4)}. Add a row "
            "that names the samples."
        )
    return table


def _count_text_rows(table: Table, numeric_columns: list[int]) -> int:
    """Count the rows below the header that describe the columns, such as a row of groups."""
    columns = [index for index in numeric_columns if index > 0]
    for count in range(table.n_rows if len(columns) > 1 else 0):
        row = table.row(count)
        if numeric_share(row[index] for index in columns) != 0:
            return count
    return 0


def _are_row_numbers(cells: list[str]) -> bool:
    return usual_kind(cells) == "position"


def _find_id_column(table: Table, text: set[int]) -> int:
    """Take the first column, unless it cannot name the rows and another can."""

    def names_rows(index: int) -> bool:
        cells = list(filter(None, table.texts(index)))
        numbered = _are_row_numbers(cells) and not announces(table.header[index], "sample")
        if numbered or len(set(cells)) <= len(cells) / 2:
            return False
        return not any(looks_numeric(cell) and not cell.isdecimal() for cell in cells[:20])

    headed = [i for i, heading in enumerate(table.header) if announces(heading, "identifier")]
    last = [index for index in headed if index == len(table.header) - 1 > 1 and 0 not in headed]
    candidates = dict.fromkeys([*([] if 0 in text else last), 0, *headed, *sorted(text)])
    return next(filter(names_rows, candidates), 0) if len(candidates) > 1 else 0


def _row_labels(table: Table, key: int, others: list[int]) -> list[str]:
    """Give the identifiers. Where one is blank, as in cBioPortal's files, another stands in."""
    labels = ["" if label.lower() in NO_LABEL else label for label in table.texts(key)]
    for index in others:
        if all(labels):
            break
        if announces(table.header[index], "gene"):
            labels = [a or b for a, b in zip(labels, table.texts(index), strict=True)]
    return labels


def _annotation_columns(
    table: Table, others: list[int], text: set[int], genes_in: str
) -> list[int]:
    role = "about genes" if genes_in == "rows" else "about samples"
    statistics = _SHORT_STATISTICS if "logfc" in map(simplified, table.header) else set()
    return [
        index
        for index in others
        if index in text
        or announces(table.header[index], role)
        or table.header[index] in statistics
    ]


def _tidied(matrix: Matrix, name: str) -> Matrix:
    """Drop the rows that are no genes, refuse transcripts, and look for symbols."""
    genes = matrix.values.columns
    if usual_kind(genes.tolist()) == "transcript":
        raise InputError(
            f"{name} lists transcripts, such as '{genes[0].split('|')[0]}', and pathways list "
            "genes. Add them up by gene with tximport or pytximport, or use the gene-level file "
            "(quant.genes.sf, genes.results)."
        )
    if not all(matrix.values.index):
        raise InputError(f"{name} has a sample without a name. Name it, or remove it.")
    unnamed = np.asarray(genes == "")
    summaries = genes.isin(list(filter(_SUMMARY_ROW.fullmatch, genes.tolist())))
    if unnamed.any():
        matrix.notes.append(f"Left out {counted(int(unnamed.sum()), 'row')} without a gene name.")
    if summaries.any():
        matrix.notes.append(f"Left out the summary rows {listed(genes[summaries])}.")
    if (dropped := unnamed | summaries).any():
        matrix.values, matrix.genes = matrix.values.loc[:, ~dropped], matrix.genes.loc[~dropped]
    if matrix.values.empty:
        raise InputError(f"{name} names no genes. Say which column does, with id_column.")

    matrix.genes = matrix.genes.map(lambda cell: "" if cell.lower() in NO_LABEL else cell)
    if not any(announces(heading, "symbol") for heading in matrix.genes):
        for _, cells in matrix.genes.items():
            if usual_kind(cells) in ("other", "title_case") and gene_share(cells.tolist()) > 0.3:
                matrix.genes = matrix.genes.assign(symbol=cells.to_numpy())
                break
    return matrix
