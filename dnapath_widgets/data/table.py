"""Rows of text cells under a header: what every tabular file is read into."""

import csv
import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import listed
from .files import parsing
from .labels import distinct, simplified
from .numbers import NotANumberError, parse_numbers

_BATCH_ROWS = 1000
_BATCH_CELLS = 500_000
_THREADS = 4


@dataclass(frozen=True)
class Table:
    """Rows stay text until a column is asked for, so that ``01005`` can be a name or a number.

    Attributes
    ----------
    name
        What messages call the table: its file, and its sheet if there are several.
    header
        One heading for each column; blank where the file has none.
    lines
        The rows below the header, each with one cell for each heading.
    preamble
        The rows above the header.
    """

    name: str
    header: list[str]
    lines: list[str]
    separator: str
    preamble: list[list[str]] = field(default_factory=list)

    def row(self, index: int) -> list[str]:
        """Give one row's cells."""
        return split(self.lines[index], self.separator)

    def texts(self, index: int) -> list[str]:
        """Give one column's cells."""
        return [self._leading(line, index + 1)[index].strip() for line in self.lines]

    def glimpse(self) -> list[tuple[str, ...]]:
        """Give each column's cells from an even spread of rows, a few thousand cells in all."""
        count = min(len(self.lines), 500, max(7, 4000 // len(self.header)))
        rows = [self.row(index) for index in np.linspace(0, len(self.lines) - 1, count, dtype=int)]
        return list(zip(*rows, strict=True))

    def frame(self, columns: Sequence[int] | None = None) -> pd.DataFrame:
        """Give some columns, or all, as a DataFrame of text with distinct headings."""
        names = distinct(self.header)
        chosen = range(len(names)) if columns is None else columns
        count = max(chosen, default=-1) + 1
        rows = [self._leading(line, count)[:count] for line in self.lines] if count else []
        texts = {names[index]: [row[index].strip() for row in rows] for index in chosen}
        return pd.DataFrame(texts, index=range(len(self.lines)), dtype=object)

    def numbers(self, columns: Sequence[int], decimal: str, key: int) -> NDArray[np.float64]:
        """Parse some columns, rows by columns. An error names the row by its cell in `key`."""
        array = np.empty((len(self.lines), len(columns)), order="F")
        step = max(_BATCH_ROWS, _BATCH_CELLS // len(self.header))

        def fill(start: int) -> None:
            lines = self.lines[start : start + step]
            try:
                array[start : start + step] = self._parse(lines, columns, decimal)
            except NotANumberError as error:
                position, offset = divmod(error.args[0], len(lines))
                row, column = self.row(start + offset), columns[position]
                raise InputError(
                    f"In {self.name}, row '{row[key]}' has '{row[column]}' in column "
                    f"'{self.header[column]}', which is not a number. Correct it, write NA if it "
                    "is missing, or name the column in ignore_columns."
                ) from None

        with parsing(self.name, pa.ArrowInvalid), ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(fill, range(0, len(self.lines), step)))
        return array

    def headless(self, header: list[str]) -> "Table":
        """Put the header back as the first row, for a file that has none, under a new `header`."""
        return replace(self, header=header, lines=[join(self.header, self.separator), *self.lines])

    def position(self, heading: str, keyword: str) -> int:
        """Find the column that the user named in `keyword`."""
        return position_among(self.header, heading, f"{keyword}: {self.name} has no column")

    def _leading(self, line: str, count: int) -> list[str]:
        """Give at least a row's first `count` cells, without splitting all the others."""
        if '"' not in line:
            return line.split(self.separator, count)
        quoted = line.rfind('"') + 1
        unquoted = self.separator.join(line[quoted:].split(self.separator, count)[:count])
        return split(line[:quoted] + unquoted, self.separator)

    def _parse(self, lines: list[str], columns: Sequence[int], decimal: str) -> NDArray[np.float64]:
        content = "\n".join([*lines, ""]).encode()
        names = [str(index) for index in range(len(self.header))]
        wanted = [names[index] for index in columns]

        def read(kind: pa.DataType) -> pa.RecordBatch:
            return pyarrow.csv.read_csv(
                pa.BufferReader(content),
                pyarrow.csv.ReadOptions(
                    column_names=names, block_size=len(content), use_threads=False
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted,
                    column_types=dict.fromkeys(wanted, kind),
                    decimal_point=decimal,
                ),
            ).to_batches()[0]

        try:
            return read(pa.float64()).to_tensor(null_to_nan=True, row_major=False).to_numpy()
        except pa.ArrowInvalid:
            # Grouped thousands, unusual words for a gap and mistakes take the slower way.
            cells = pa.concat_arrays(read(pa.string()).columns)
            return parse_numbers(cells, decimal).reshape(len(columns), -1).T


def split(line: str, separator: str) -> list[str]:
    """Give a line's cells, trimmed."""
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != " "))
    return [cell.strip() for cell in cells]


def join(cells: Sequence[str], separator: str) -> str:
    """Write cells as a line, quoted where they need it."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="").writerow(cells)
    return line.getvalue()


def position_among(names: Sequence[str], wanted: str, complaint: str) -> int:
    """Find a name as it is or, failing that, whatever its case and punctuation."""
    if wanted in names:
        return names.index(wanted)
    simple = [simplified(name) for name in names]
    if simplified(wanted) not in simple:
        raise InputError(f"{complaint} '{wanted}'. There are {listed(dict.fromkeys(names), 12)}.")
    return simple.index(simplified(wanted))
