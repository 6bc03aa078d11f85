"""Read expression data, with their sample annotations, from the files that users have."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..wording import counted, listed
from .column_types import typed
from .dataset import Dataset, pack
from .files import File, Files, as_list, find_files, load
from .h5ad import read_h5ad
from .headings import announces
from .joining import join_sheets, listed_share, repaired_names
from .labels import cell_texts
from .lanes import combine_lanes
from .matrix import Layout, read_matrix
from .numbers import looks_numeric
from .orientation import Context
from .sample_names import SHEET_ROW
from .sample_sheets import SampleSheet, Sheet, read_sheets
from .stacking import Source, stack
from .table import Table
from .tabular import read_tables

if TYPE_CHECKING:
    from anndata import AnnData


def read_expression(
    files: Files | Mapping[str, Files],
    samples: SampleSheet | Sequence[SampleSheet] | None = None,
    *,
    genes_in: str | None = None,
    id_column: str | None = None,
    value_column: str | None = None,
    ignore_columns: str | Sequence[str] = (),
    sample_column: str | None = None,
    sheet: str | None = None,
    samples_sheet: str | None = None,
    layer: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> AnnData:
    """Read expression values as they were saved, and attach the samples' annotations.

    Everything after `samples` is inferred. Give it only to correct a guess, or when asked.

    Parameters
    ----------
    files
        Delimited text, a workbook, Parquet, h5ad, GCT or a GEO file, compressed or not. Several
        files, as a list, a folder or a pattern with ``*``, are put side by side. A mapping from
        each group's name to its files also fills ``.obs["group"]``.
    samples
        A sample sheet, CLS file or GEO series matrix; a DataFrame, Series or dict; or a list of
        these. They are joined by sample name, and CLS by position.
    genes_in
        ``"rows"`` or ``"columns"``.
    id_column
        The column that names the rows of the expression table.
    value_column
        The column to take from each single sample's file, such as ``"TPM"``, or STAR's
        ``"unstranded"``, ``"forward"`` or ``"reverse"``.
    ignore_columns
        Columns of the expression table to leave out.
    sample_column
        The sample sheet's column of sample names.
    sheet, samples_sheet
        The workbook sheets that hold the values and the annotations.
    layer
        The layer of an h5ad file, or ``"raw"``, to read in place of ``.X``.
    separator, decimal
        The expression table's column separator and decimal mark.

    Returns
    -------
    AnnData
        Samples by genes, with the values unchanged, except that a sample's lanes are combined.
        ``.uns["dnapath_notes"]`` says what was inferred, and :func:`compare` passes that on.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import dnapath_widgets as dw
    >>> path = pathlib.Path(tempfile.mkdtemp(), "expression.csv")
    >>> _ = path.write_text("gene;X01;X02\\nTP53;7,5;8,25\\nEGFR;3;4,5\\n")
    >>> data = dw.read_expression(path, samples={"01": "tumour", "02": "normal"})
    >>> data.to_df()
        TP53  EGFR
    01  7.50   3.0
    02  8.25   4.5
    """
    _require_one_of("genes_in", genes_in, ("rows", "columns"))
    _require_one_of("decimal", decimal, (".", ","))
    ignored = [ignore_columns] if isinstance(ignore_columns, str) else ignore_columns
    layout = Layout(genes_in, id_column, ignored, decimal)
    sheet_sources = [] if samples is None else as_list(samples)
    annotations = [read_sheets(source, samples_sheet) for source in sheet_sources]
    found = find_files(files, sheet_sources)

    def table_in(file: File) -> Table:
        return _table_of_values(read_tables(file, sheet, separator))

    def share_in(other: Path, labels: Sequence[str]) -> float:
        if len(found) == 1 or (file := load(other)).kind == "h5ad":
            return 0
        table = table_in(file)
        names = {*table.header, *table.texts(0)}
        return sum(label in names for label in labels) / len(labels)

    sources = []
    for number, (path, group) in enumerate(found):
        file = load(path)
        if file.kind == "h5ad":
            sources.append(Source(read_h5ad(file, layer, genes_in), path, group))
            continue
        if layer is not None:
            raise InputError(f"{file.name} is not an h5ad file, so it has no layer '{layer}'.")
        table = table_in(file)
        annotations = [_apart_from(table, sheets) for sheets in annotations]
        context = Context(
            partial(listed_share, [each for sheets in annotations for each in sheets]),
            partial(share_in, found[number - 1][0]),
        )
        sources.append(Source(read_matrix(table, layout, context), path, group))

    matrix, headings = stack(sources, value_column)
    n_samples, n_genes = matrix.values.shape
    origin = sources[0].path.name if len(sources) == 1 else counted(len(sources), "file")
    notes = [f"Read {counted(n_genes, 'gene')} in {counted(n_samples, 'sample')} from {origin}."]
    notes += matrix.notes
    described = join_sheets(matrix.samples, headings, annotations, sample_column, notes)
    described = typed(described, notes)
    matrix.values.index = described.index
    dataset = _with_lanes_combined(Dataset(matrix.values, described, notes=tuple(notes)))
    return pack(dataset.values, dataset.samples, matrix.genes, dataset.notes)


def _with_lanes_combined(dataset: Dataset) -> Dataset:
    # If the scale or a label is in doubt, compare knows more, and combines the lanes or asks.
    with suppress(InputError):
        dataset = combine_lanes(dataset, "auto", lambda column: not announces(column, "about runs"))
    if SHEET_ROW not in dataset.samples or dataset.samples[SHEET_ROW].dropna().duplicated().any():
        return dataset
    names = repaired_names(dataset.samples.index.tolist(), cell_texts(dataset.samples[SHEET_ROW]))
    samples = dataset.samples.drop(columns=SHEET_ROW)
    return replace(dataset, values=dataset.values.set_axis(names), samples=samples)


def _require_one_of(keyword: str, value: str | None, choices: tuple[str, str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"{keyword} must be '{choices[0]}' or '{choices[1]}', not {value!r}.")


def _table_of_values(tables: list[Table]) -> Table:
    """Take the sheet with by far the most numbers, or ask."""
    if len(tables) == 1:
        return tables[0]

    def n_numbers(table: Table) -> float:
        cells = [cell for column in table.glimpse() for cell in column]
        share = sum(map(looks_numeric, cells)) / max(1, len(cells))
        return share * table.n_rows * len(table.header)

    sizes = [n_numbers(table) for table in tables]
    rivals = [table for table, size in zip(tables, sizes, strict=True) if size >= max(sizes) / 2]
    if len(rivals) > 1:
        raise InputError(
            f"Several sheets could hold the values: {listed(table.name for table in rivals)}. "
            "Choose one with sheet."
        )
    return rivals[0]


def _apart_from(values: Table, sheets: list[Sheet]) -> list[Sheet]:
    """Keep a workbook's sheet of values from passing for its sample sheet."""
    return [sheet for sheet in sheets if sheet.name != values.name] or sheets
