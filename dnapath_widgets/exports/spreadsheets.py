"""Tables as CSV text and as an Excel workbook, in which no name becomes a formula."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from ..errors import InputError
from ..results.result import Result
from ..results.storage import replacing
from .glossary import glossary
from .methods_text import about
from .tables import choose_edges, flat_tables

ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the heading.
LONGEST_TEXT = 32_767
EDGE_BUDGET = 50_000
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_PAGE_WIDTH = 120


def csv_text(table: pd.DataFrame) -> str:
    """Write a table as CSV, with its index if that has a name.

    Text is quoted, and gets an apostrophe in front if a spreadsheet would run it as a formula.

    Examples
    --------
    >>> print(csv_text(pd.DataFrame({"gene": ["SEPT2", "=1+1"], "score": [-0.5, None]})), end="")
    "gene","score"
    "SEPT2",-0.5
    "'=1+1",
    """
    return csv_bytes(table.reset_index() if any(table.index.names) else table).decode()


def csv_bytes(table: pd.DataFrame, *, header: bool = True) -> bytes:
    import pyarrow as pa
    from pyarrow import csv

    columns = [
        pa.array(column) if is_numeric_dtype(column) else _inert(column)
        for _, column in table.items()
    ]
    file = BytesIO()
    named = pa.table(columns, names=_inert(table.columns).to_pylist())
    csv.write_csv(named, file, csv.WriteOptions(include_header=header))
    return file.getvalue()


def _inert(texts: pd.Series | pd.Index) -> Any:
    import pyarrow as pa
    from pyarrow import compute

    codes, distinct = pd.factorize(texts)
    strings = pa.array([str(text) for text in distinct], pa.string())
    inert = compute.replace_substring_regex(strings, _FORMULA, r"'\1")
    return inert.take(pa.array(codes, mask=codes < 0))


def write_workbook(result: Result, path: Path) -> None:
    from xlsxwriter import Workbook

    edges, tables = choose_edges(result, EDGE_BUDGET), flat_tables(result)
    tables = {name: tables.pop(name) for name in ("pathways", "genes")} | {
        "edges": edges.table,
        **{name: table for name, table in tables.items() if len(table)},
    }
    tables["columns"] = glossary(result, tables)
    titles = {name: name.replace("_", " ").capitalize() for name in tables}
    if not edges.complete:
        titles["edges"] = "Strongest edges"
    # In memory, since temporary files would leave the findings in a folder that others share.
    with replacing(path) as file:
        book = Workbook(file, {"in_memory": True, "use_zip64": True})
        _add_about(book, about(result, edges.statement))
        for name, table in tables.items():
            starts = range(0, max(len(table), 1), ROWS_PER_SHEET)
            for number, start in enumerate(starts, 1):
                part = f" ({number} of {len(starts)})" if len(starts) > 1 else ""
                _add_table(book, titles[name] + part, table.iloc[start : start + ROWS_PER_SHEET])
        book.close()


def _add_about(book: Any, sections: Mapping[str, list[str]]) -> None:
    sheet, row = book.add_worksheet("About"), 0
    bold = book.add_format({"bold": True, "valign": "top"})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 14)
    sheet.set_column(1, 1, _PAGE_WIDTH)
    for heading, paragraphs in sections.items():
        sheet.write_string(row, 0, heading, bold)
        for paragraph in paragraphs:
            sheet.write_string(row, 1, _fitting(paragraph), wrapped)
            row += 1
        row += 1


def _add_table(book: Any, title: str, table: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True, "bottom": 1})
    # Without the text format, Excel makes a date of SEPT2 as soon as its cell is edited.
    text = book.add_format({"num_format": "@"})
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    for at, (name, column) in enumerate(table.items()):
        sheet.write_string(0, at, str(name), bold)
        rows = np.flatnonzero(column.notna()) + 1
        cells = zip(rows.tolist(), column.dropna().tolist(), strict=True)
        width = 10
        if is_bool_dtype(column):
            for row, value in cells:
                sheet.write_boolean(row, at, value)
        elif is_numeric_dtype(column):
            for row, value in cells:
                if abs(value) == np.inf:
                    sheet.write_string(row, at, str(value))
                else:
                    sheet.write_number(row, at, value)
        else:
            for row, value in cells:
                sheet.write_string(row, at, _fitting(str(value)), text)
            width = min(max((len(str(value)) for value in column.unique()), default=0), 70)
        sheet.set_column(at, at, max(width + 1, len(str(name)) + 4))


def _fitting(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"The text that starts {text[:40]!r} is longer than the {LONGEST_TEXT:,} characters "
            "that Excel holds in a cell. Export to a folder of CSV files instead."
        )
    return text
