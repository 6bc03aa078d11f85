"""A result as an Excel workbook, in which every name is a text cell."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from ..errors import InputError
from ..results.drafts import write_whole
from ..results.result import Result
from .methods_text import about
from .tables import choose_edges, flat_tables, glossary

ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the heading.
LONGEST_TEXT = 32_767
EDGE_BUDGET = 50_000
_PAGE_WIDTH = 120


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
    file = BytesIO()
    book = Workbook(file, {"in_memory": True, "use_zip64": True})
    _add_about(book, about(result, edges.statement))
    for name, table in tables.items():
        starts = range(0, max(len(table), 1), ROWS_PER_SHEET)
        for number, start in enumerate(starts, 1):
            part = f" ({number} of {len(starts)})" if len(starts) > 1 else ""
            _add_table(book, titles[name] + part, table.iloc[start : start + ROWS_PER_SHEET])
    book.close()
    write_whole(path, file.getvalue())


def is_our_workbook(file: IO[bytes]) -> bool:
    """The first cells of an export are its summary and its methods, which name this package."""
    with ZipFile(file) as book, book.open("xl/sharedStrings.xml") as texts:
        start = texts.read(4 * LONGEST_TEXT)
    return b">Summary<" in start.partition(b"</si>")[0] and b" in dnapath_widgets " in start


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
            _write_text(sheet, row, 1, paragraph, wrapped)
            row += 1
        row += 1


def _add_table(book: Any, title: str, table: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True, "bottom": 1})
    # Without the text format, Excel makes a date of SEPT2 as soon as its cell is edited.
    text = book.add_format({"num_format": "@"})
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    for at, (name, column) in enumerate(table.items()):
        _write_text(sheet, 0, at, str(name), bold)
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
                _write_text(sheet, row, at, str(value), text)
            width = min(max((len(str(value)) for value in column.unique()), default=0), 70)
        sheet.set_column(at, at, max(width + 1, len(str(name)) + 4))


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"The text that starts {text[:40]!r} is longer than the {LONGEST_TEXT:,} characters "
            "that Excel holds in a cell. Export to a folder of CSV files instead."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for XML of its own, and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
