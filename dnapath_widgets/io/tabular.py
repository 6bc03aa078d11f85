"""Read text, workbooks and Parquet alike as tables."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import listed
from .delimited import SEPARATORS, parse_delimited
from .files import CELLS_PER_BYTE, File, parsing, require_few_enough, require_within
from .headings import position_among
from .labels import as_text, cell_texts, with_named_index
from .numbers import NotANumberError, parse_numbers
from .table import Table


def read_tables(file: File, sheet: str | None = None, separator: str | None = None) -> list[Table]:
    """Give a file's table or, for a workbook, those of `sheet` or of all sheets with content."""
    if separator is not None and separator not in SEPARATORS:
        raise InputError(f"separator must be a tab or one of {listed(SEPARATORS[1:])}.")
    if file.kind == "workbook":
        return _read_workbook(file, sheet)
    if sheet is not None:
        raise InputError(f"{file.name} is not a workbook, so it has no sheet '{sheet}'.")
    if file.kind == "h5ad":
        raise InputError(f"{file.name} is an HDF5 file. Only expression data can be read from one.")
    if file.kind == "parquet":
        return [read_parquet(file)]
    return [parse_delimited(file.lines(), file.name, separator)]


def _read_workbook(file: File, sheet: str | None) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    def rows_of(name: str) -> list[list[Any]]:
        # A sheet is held as a full rectangle, out to its furthest stray cell.
        try:
            page = workbook.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            if "Cell limit" not in str(error):
                raise
            raise InputError(
                f"Sheet '{name}' of {file.name} spans too many cells ({error}). Delete what lies "
                "outside the table."
            ) from error
        require_few_enough(file.name, page.height, page.width, CELLS_PER_BYTE * len(file.content))
        return page.to_python()

    with parsing(file.name):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        names = workbook.sheet_names
        if sheet is not None:
            names = [names[position_among(names, sheet, f"{file.name} has no sheet")]]
        sheets = {name: rows_of(name) for name in names}
    sheets = {name: rows for name, rows in sheets.items() if len(rows) > 1 and len(rows[0]) > 1}
    if not sheets:
        raise InputError(f"{file.name} holds no table in {listed(names)}.")
    return [
        parse_delimited(
            ["\t".join(map(_cell_text, row)) for row in rows],
            file.name if len(sheets) == 1 else f"{file.name} (sheet {name})",
            "\t",
        )
        for name, rows in sheets.items()
    ]


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return " ".join(cell.replace('"', "").split())
    return str(cell).removesuffix(".0")


@dataclass(frozen=True)
class ParquetTable(Table):
    """The `cells` keep the types that the file gave them."""

    cells: pd.DataFrame

    @property
    def n_rows(self) -> int:
        return len(self.cells)

    def row(self, index: int) -> list[str]:
        return cell_texts(self.cells.iloc[index])

    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        return [cell_texts(self.cells.iloc[:, index]) for index in indices]

    def numbers(self, columns: Sequence[int], decimal: str, key: int) -> NDArray[np.float64]:
        chosen = self.cells.take(columns, axis=1)
        for position, dtype in enumerate(chosen.dtypes):
            if dtype.kind not in "fiu":
                texts = pa.array(self.texts(columns[position]))
                try:
                    chosen.isetitem(position, parse_numbers(texts, decimal))
                except NotANumberError as error:
                    raise self._not_a_number(error.args[0], columns[position], key) from None
        return chosen.to_numpy(dtype=float, na_value=np.nan)

    def without_first(self, n_rows: int) -> Self:
        return replace(self, cells=self.cells.iloc[n_rows:])

    def headless(self, header: list[str]) -> Self:
        """A Parquet file's header is never data, so only its headings change."""
        return replace(self, header=header)


def read_parquet(file: File) -> ParquetTable:
    """Read a file's columns, with pandas' index in front."""
    from pyarrow.parquet import ParquetFile

    with parsing(file.name):
        layout = ParquetFile(pa.BufferReader(file.content))
        n_rows, n_columns = layout.metadata.num_rows, layout.metadata.num_columns
        require_few_enough(file.name, n_rows, n_columns)
        groups = map(layout.metadata.row_group, range(layout.num_row_groups))
        size = max(n_rows * n_columns, sum(group.total_byte_size for group in groups))
        require_within(size, file.name, file.limit)
        # A text that many rows repeat is stored once, and stays so until its length is known.
        texts = [column.path for column in layout.schema if column.physical_type == "BYTE_ARRAY"]
        stored = ParquetFile(pa.BufferReader(file.content), read_dictionary=texts).read()
        require_within(n_rows * sum(map(_longest_text, stored.columns)), file.name, file.limit)
        if not stored.num_columns or any(map(pa.types.is_nested, stored.schema.types)):
            raise InputError(f"{file.name} holds no plain table. Save one value in each cell.")
        cells = with_named_index(stored.to_pandas())
    return ParquetTable(file.name, [as_text(heading) for heading in cells.columns], cells)


def _longest_text(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return 0
    texts = (text for chunk in column.chunks for text in chunk.dictionary.to_pylist())
    return max(map(len, texts), default=0)
