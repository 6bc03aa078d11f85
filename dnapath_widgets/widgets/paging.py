"""Searches, sorts and pages a table in the kernel, so that only one page reaches the browser."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def containing(table: pd.DataFrame, columns: Sequence[str], text: str) -> Mask:
    """Mark the rows that have every word of `text` in one of the columns, in any case."""
    found = np.ones(len(table), dtype=bool)
    for word in text.casefold().split():
        found &= np.logical_or.reduce([_holds(table[column], word) for column in columns])
    return found


def _holds(column: pd.Series, word: str) -> Mask:
    values = column.astype("category").cat
    matches = [word in str(value).casefold() for value in values.categories]
    # A missing value has the code -1, and so takes the last entry.
    return np.array([*matches, False])[values.codes]


@dataclass
class Pager:
    """A window of `size` rows on the `rows` of a table, which are positions in it."""

    size: int = 10
    page: int = 0
    rows: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, dtype=np.intp))

    @property
    def start(self) -> int:
        return self.page * self.size

    @property
    def visible(self) -> NDArray[np.intp]:
        return self.rows[self.start : self.start + self.size]

    def arrange(self, keep: Mask, by: pd.Series | None, descending: bool) -> None:
        """Keep some rows and sort them. Ties keep their order, and missing values go last."""
        self.rows, self.page = np.flatnonzero(keep), 0
        if by is not None:
            values = _sortable(by)[self.rows]
            self.rows = self.rows[np.argsort(-values if descending else values, kind="stable")]

    def turn_to(self, page: int) -> None:
        self.page = max(0, min(page, (len(self.rows) - 1) // self.size))

    def find(self, marked: Mask) -> int | None:
        """Return how far down the first marked row is, if any is kept."""
        places = np.flatnonzero(marked[self.rows])
        return int(places[0]) if len(places) else None


def _sortable(column: pd.Series) -> NDArray[Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy()
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float, na_value=np.nan)
    return pd.factorize(column.astype(str).str.casefold(), sort=True)[0]
