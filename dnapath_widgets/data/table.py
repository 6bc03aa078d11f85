"""A rectangle of text cells under a header: what every tabular file is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..wording import listed
from .labels import distinct, simplified

TEXT = pa.large_string()


@dataclass(frozen=True)
class Table:
    """Cells are kept as text, so that ``01005`` stays a name until something needs a number.

    Attributes
    ----------
    name
        What messages call the table: its file, and its sheet if there are several.
    header
        One heading for each column; blank where the file has none.
    cells
        All the cells, column after column; null where empty.
    preamble
        The rows above the header.
    """

    name: str
    header: list[str]
    cells: pa.Array
    preamble: list[list[str]] = field(default_factory=list)
    separator: str = "\t"

    @classmethod
    def from_columns(cls, name: str, header: list[str], columns: Iterable[pa.Array]) -> "Table":
        """Make a table of equally long arrays of any type."""
        return cls(name, header, pa.concat_arrays([column.cast(TEXT) for column in columns]))

    @property
    def n_rows(self) -> int:
        """The number of rows below the header."""
        return len(self.cells) // len(self.header)

    def column(self, index: int) -> pa.Array:
        """Give one column's cells, without copying."""
        return self.cells.slice(index * self.n_rows, self.n_rows)

    def texts(self, index: int) -> list[str]:
        """Give one column's cells, trimmed, and blank where empty."""
        return _trimmed(self.column(index))

    def row(self, index: int) -> list[str]:
        """Give one row's cells, trimmed, and blank where empty."""
        return _trimmed(self.cells.take(np.arange(index, len(self.cells), self.n_rows)))

    def glimpse(self, n_cells: int = 10_000) -> list[list[str]]:
        """Give each column's cells from an even spread of rows, about `n_cells` in all."""
        n_rows = min(self.n_rows, max(7, n_cells // len(self.header)))
        rows = np.linspace(0, self.n_rows - 1, n_rows).astype(int)
        starts = np.arange(len(self.header))[:, None] * self.n_rows
        cells = _trimmed(self.cells.take((starts + rows).ravel()))
        return [cells[i * n_rows : (i + 1) * n_rows] for i in range(len(self.header))]

    def frame(self, columns: Sequence[int] | None = None) -> pd.DataFrame:
        """Give some columns, or all, as a DataFrame of text with distinct headings."""
        names = distinct(self.header)
        chosen = range(len(names)) if columns is None else columns
        texts = {names[index]: self.texts(index) for index in chosen}
        return pd.DataFrame(texts, index=range(self.n_rows), dtype=object)

    def without_first_rows(self, count: int) -> "Table":
        """Drop rows from the top."""
        columns = [self.column(index)[count:] for index in range(len(self.header))]
        return replace(self, cells=pa.concat_arrays(columns))

    def headless(self, header: list[str]) -> "Table":
        """Put the header back as the first row, for a file that has none, under a new `header`."""
        parts = []
        for index, cell in enumerate(self.header):
            parts += [pa.array([cell or None], TEXT), self.column(index)]
        return replace(self, header=header, cells=pa.concat_arrays(parts))

    def position(self, heading: str, keyword: str) -> int:
        """Find the column that the user named in `keyword`."""
        return position_among(self.header, heading, f"{keyword}: {self.name} has no column")


def position_among(names: Sequence[str], wanted: str, complaint: str) -> int:
    """Find a name as it is or, failing that, whatever its case and punctuation."""
    if wanted in names:
        return names.index(wanted)
    simple = [simplified(name) for name in names]
    if simplified(wanted) not in simple:
        raise InputError(f"{complaint} '{wanted}'. There are {listed(names, 12)}.")
    return simple.index(simplified(wanted))


def _trimmed(cells: pa.Array) -> list[str]:
    return pc.utf8_trim_whitespace(cells).fill_null("").to_pylist()
