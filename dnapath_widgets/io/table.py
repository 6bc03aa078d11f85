"""Cells under a header: what every tabular file is read into."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from .headings import distinct, position_among


@dataclass(frozen=True)
class Table(ABC):
    """Cells are text until numbers are asked for, so that ``01005`` can be a name or a number.

    Attributes
    ----------
    name
        What messages call the table: its file, and its sheet if there are several.
    header
        One heading for each column; blank where the file has none.
    separator
        What stands between cells, which says something about the decimal mark.
    preamble
        The rows above the header.
    """

    name: str
    header: list[str]
    separator: str = field(default=",", kw_only=True)
    preamble: list[list[str]] = field(default_factory=list, kw_only=True)

    @property
    @abstractmethod
    def n_rows(self) -> int:
        """The number of rows below the header."""

    @abstractmethod
    def row(self, index: int) -> list[str]:
        """Give one row's cells."""

    @abstractmethod
    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        """Give some columns' cells."""

    @abstractmethod
    def numbers(self, columns: Sequence[int], decimal: str, key: int) -> NDArray[np.float64]:
        """Parse some columns, rows by columns. An error names the row by its cell in `key`."""

    @abstractmethod
    def without_first(self, n_rows: int) -> Self:
        """Leave out the first rows."""

    @abstractmethod
    def headless(self, header: list[str]) -> Self:
        """Put the header back as the first row, for a file that has none, under a new `header`."""

    def texts(self, index: int) -> list[str]:
        """Give one column's cells."""
        return self.columns([index])[0]

    def glimpse(self) -> list[tuple[str, ...]]:
        """Give each column's cells from an even spread of rows, a few thousand cells in all."""
        count = min(self.n_rows, 500, max(7, 4000 // len(self.header)))
        rows = [self.row(index) for index in np.linspace(0, self.n_rows - 1, count, dtype=int)]
        return list(zip(*rows, strict=True))

    def frame(self, columns: Sequence[int] | None = None) -> pd.DataFrame:
        """Give some columns, or all, as a DataFrame of text with distinct headings."""
        names = distinct(self.header)
        chosen = range(len(names)) if columns is None else columns
        texts = dict(zip([names[index] for index in chosen], self.columns(chosen), strict=True))
        return pd.DataFrame(texts, index=range(self.n_rows), dtype=object)

    def position(self, heading: str, keyword: str) -> int:
        """Find the column that the user named in `keyword`."""
        return position_among(self.header, heading, f"{keyword}: {self.name} has no column")

    def _not_a_number(self, index: int, column: int, key: int) -> InputError:
        row = self.row(index)
        return InputError(
            f"In {self.name}, row '{row[key]:.60}' has '{row[column]:.60}' in column "
            f"'{self.header[column]:.60}', which is not a number. Correct it, write NA if it is "
            "missing, or name the column in ignore_columns."
        )
