"""A table that sends one page at a time to the browser."""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import traitlets as t

from ..results.contents import SIGNIFICANCE
from .columns import Column, cell_text
from .paging import Mask, Pager, containing
from .parts import View, script, stylesheet
from .state import State


@dataclass(frozen=True, eq=False)
class Listing:
    """What a table lists. `scope` says how it was narrowed, such as to one gene's edges."""

    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    columns: list[Column] = field(default_factory=list)
    scope: str = ""


class Table(View):
    """The base of the tables. Each says what it lists, and which trait of the state it selects.

    Attributes
    ----------
    page
        What is on screen.
    """

    _esm = script("table")
    _css = stylesheet("table")
    actions = ("search", "sort", "turn", "select", "step", "fit", "widen")

    title: ClassVar[str]
    prompt: ClassVar[str]
    selects: ClassVar[str]
    key_columns: ClassVar[tuple[str, ...]]
    searched: ClassVar[tuple[str, ...]]
    listed_by: ClassVar[tuple[str, ...]]
    marked_by: ClassVar[tuple[str, ...]]

    page = t.Dict(read_only=True).tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-panel", "dp-table", f"dp-{self.title.lower()}")
        self._listing, self._pager = Listing(), Pager()
        self._text, self._sorted_by, self._descending = "", "", False
        self._source: list[Any] | None = None
        self.follow(self._refresh, *dict.fromkeys((*self.listed_by, *self.marked_by)))

    @property
    def rows(self) -> pd.DataFrame:
        """The rows of all pages, as they are searched and sorted."""
        return self._listing.rows.iloc[self._pager.rows]

    def search(self, text: str) -> None:
        """Keep the rows that hold every word of the text."""
        self._text = text
        self._arrange()
        self._show()

    def sort(self, column: str | None, descending: bool = False) -> None:
        """Sort by a column of `rows`, or with None, by significance."""
        self._sorted_by, self._descending = column or "", descending
        self._arrange()
        self._show()

    def turn(self, pages: int) -> None:
        """Go some pages on, or back."""
        self._pager.turn_to(self._pager.page + pages)
        self._show()

    def select(self, key: Any) -> None:
        """Select a row by its pathway, gene or pair of genes."""
        setattr(self.state, self.selects, key)

    def step(self, rows: int) -> None:
        """Move the selection down or up. If it is not on this page, take the page's first row."""
        pager = self._pager
        if len(pager.rows):
            place = pager.find(self._marked())
            here = place is not None and place // pager.size == pager.page
            target = place + rows if place is not None and here else pager.start
            row = pager.rows[np.clip(target, 0, len(pager.rows) - 1)]
            self.select(self._keys(self._listing.rows.iloc[[row]])[0])

    def fit(self, size: int) -> None:
        """Set the number of rows on a page, and keep the selection or the first row in view."""
        pager = self._pager
        place = pager.find(self._marked()) if len(pager.rows) else None
        anchor = place if place is not None and place // pager.size == pager.page else pager.start
        pager.size = int(np.clip(size, 1, 200))
        pager.turn_to(anchor // pager.size)
        self._show()

    def widen(self) -> None:
        """Lift the scope."""
        self.state.gene = None

    def _list(self) -> Listing:
        raise NotImplementedError

    def _marked(self) -> Mask:
        raise NotImplementedError

    def _matching(self, text: str) -> Mask:
        return containing(self._listing.rows, self.searched, text)

    def _refresh(self) -> None:
        source = [getattr(self.state, name) for name in self.listed_by]
        if source != self._source:
            self._source, self._listing, self._text = source, self._list(), ""
            self._arrange()
        if self._listing.columns and (marked := self._marked()).any():
            if self._pager.find(marked) is None:
                self._text = ""
                self._arrange()
            if not marked[self._pager.visible].any():
                self._pager.turn_to((self._pager.find(marked) or 0) // self._pager.size)
        self._show()

    def _arrange(self) -> None:
        rows = self._listing.rows
        keep = self._matching(self._text) if len(rows) else np.empty(0, dtype=bool)
        self._pager.arrange(keep, rows.get(self._sorted_by), self._descending)

    def _keys(self, rows: pd.DataFrame) -> list[Any]:
        keys = rows[list(self.key_columns)].to_numpy().tolist()
        return [key if len(key) > 1 else key[0] for key in keys]

    def _visible_rows(self) -> list[dict[str, Any]]:
        visible = self._pager.visible
        if not len(visible):
            return []
        rows = self._listing.rows.iloc[visible]
        cells = rows[[column.name for column in self._listing.columns]].itertuples(index=False)
        marks, found = self._marked()[visible].tolist(), (rows["padj"] <= SIGNIFICANCE).tolist()
        return [
            {"key": key, "cells": list(map(cell_text, row)), "selected": mark, "significant": sure}
            for key, row, mark, sure in zip(self._keys(rows), cells, marks, found, strict=True)
        ]

    def _show(self) -> None:
        nothing = "Nothing matches. Try fewer letters." if self._text else "Nothing to list yet."
        page = {
            "title": self.title,
            "prompt": self.prompt,
            "scope": self._listing.scope,
            "columns": [asdict(column) for column in self._listing.columns],
            "rows": self._visible_rows(),
            "start": self._pager.start,
            "total": len(self._pager.rows),
            "search": self._text,
            "sortedBy": self._sorted_by,
            "descending": self._descending,
            "empty": nothing,
        }
        self.set_trait("page", page)
