"""Read text, workbooks and Parquet alike as tables."""

import io
import re
import zipfile
from functools import reduce

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..wording import listed
from .delimited import SEPARATORS, parse_delimited
from .files import ZIP_ERRORS, File, parsing, require_few_enough
from .labels import as_text
from .table import Table, position_among

# A sheet is held as a full rectangle, out to its furthest stray cell.
_MAX_SHEET_CELLS = 50_000_000
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def read_tables(file: File, sheet: str | None = None, separator: str | None = None) -> list[Table]:
    """Give a file's table or, for a workbook, those of `sheet` or of all sheets with content."""
    if separator is not None and separator not in SEPARATORS:
        raise InputError(f"separator must be a tab or one of {listed(SEPARATORS[1:])}.")
    if file.kind == "workbook":
        return _read_workbook(file, sheet)
    if sheet is not None:
        raise InputError(f"{file.name} is not a workbook, so it has no sheet '{sheet}'.")
    if file.kind == "parquet":
        return [_read_parquet(file)]
    return [parse_delimited(file.lines(), file.name, separator)]


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Make the index the first column, unless it only numbers the rows."""
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return frame
    names = [name or "" for name in frame.index.names]
    return frame.reset_index(names=names, allow_duplicates=True)


def _read_workbook(file: File, sheet: str | None) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    with parsing(file.name, CalamineError, *ZIP_ERRORS):
        _require_small_sheets(file)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        names = workbook.sheet_names
        if sheet is not None:
            names = [names[position_among(names, sheet, f"{file.name} has no sheet")]]
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in names
        }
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
    return " ".join(cell.replace('"', "").split()) if isinstance(cell, str) else as_text(cell)


def _require_small_sheets(file: File) -> None:
    if not file.content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        for part in archive.namelist():
            with archive.open(part) as stream:
                corner = _DIMENSION.search(stream.read(4096))
            if corner:
                columns = reduce(lambda number, letter: 26 * number + letter - 64, corner[1], 0)
                require_few_enough(file.name, int(corner[2]), columns, _MAX_SHEET_CELLS)


def _read_parquet(file: File) -> Table:
    from pyarrow.csv import write_csv
    from pyarrow.parquet import ParquetFile

    with parsing(file.name, pa.ArrowException, OSError):
        parquet = ParquetFile(pa.BufferReader(file.content))
        require_few_enough(file.name, parquet.metadata.num_rows, parquet.metadata.num_columns)
        frame = with_named_index(parquet.read().to_pandas())
        columns = [pa.Array.from_pandas(cells.to_numpy()) for _, cells in frame.items()]
        text = io.BytesIO()
        write_csv(pa.table(columns, names=[as_text(name) for name in frame.columns]), text)
    return parse_delimited(text.getvalue().decode().split("\n"), file.name, ",")
