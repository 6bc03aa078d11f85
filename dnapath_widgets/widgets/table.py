"""A table that sends one page at a time to the browser."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Thread
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import traitlets as t

from ..pl.marks import marks
from ..pl.text import cell_text, heading_of
from ..results.columns import Column, described, registered, shown
from ..results.result import Result
from .assets import script, stylesheet
from .filters import Filter
from .paging import Mask, Pager, containing
from .sending import Sender
from .state import State


@dataclass(frozen=True, eq=False)
class Listing:
    """What a table lists: `rows` of the registry's `table`, less the columns in `without`.

    `scope` says how it was narrowed, such as to one gene's edges.
    """

    table: str = ""
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    scope: str = ""
    without: tuple[str, ...] = ()


class Table(Sender):
    """The base of the tables. Each says what it lists, and which trait of the state it selects.

    Attributes
    ----------
    page
        What is on screen.
    """

    _esm = script("table")
    _css = stylesheet("table")
    actions = ("search", "sort", "turn", "select", "step", "fit", "widen", "limit", "send_file")

    title: ClassVar[str]
    prompt: ClassVar[str] = "Search"
    nothing: ClassVar[str] = "Nothing to list yet."
    selects: ClassVar[str | None] = None
    key_columns: ClassVar[tuple[str, ...]]
    searched: ClassVar[tuple[str, ...]]
    listed_by: ClassVar[tuple[str, ...]]
    marked_by: ClassVar[tuple[str, ...]]
    filtered_by: ClassVar[str | None] = None

    page = t.Dict(read_only=True).tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(
            state, "dp-panel", "dp-table", f"dp-{self.title.lower().replace(' ', '-')}"
        )
        self._listing, self._pager = Listing(), Pager()
        self._columns: list[Column] = []
        self._text, self._sorted_by, self._descending = "", "", False
        self._source: list[Any] | None = None
        self._filter, self._kept = Filter(), np.empty(0, dtype=bool)
        names = filter(None, (*self.listed_by, *self.marked_by, self.filtered_by))
        self.follow(self._refresh, *dict.fromkeys(names))

    @property
    def rows(self) -> pd.DataFrame:
        """The rows of all pages, as they are filtered, searched and sorted."""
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
        if self.selects:
            setattr(self.state, self.selects, key)

    def limit(self, fields: dict[str, Any]) -> None:
        """Set the state's filter for this kind of table, from the fields of a `Filter`."""
        if self.filtered_by:
            setattr(self.state, self.filtered_by, Filter(**fields))

    def send_file(self, request: str) -> Thread:
        """Download `rows` as CSV, under the headings on screen and with the identifiers."""
        headings = {column.name: column.label for column in self._columns}
        headings |= {name: name for name in self.key_columns if name not in headings}
        rows = self.rows[list(headings)].set_axis(list(headings.values()), axis=1)

        def write(path: Path) -> None:
            from ..exports.spreadsheets import csv_text

            path.write_text(csv_text(rows), encoding="utf-8-sig", newline="")

        return self.hand_over(request, f"{self.title} {self._listing.scope}".strip(), ".csv", write)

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

    def _list(self, result: Result) -> Listing:
        raise NotImplementedError

    def _among(self, column: str, names: Iterable[str | None] | None) -> Mask:
        """Mark the rows that have one of the names, or with None, all."""
        values = self._listing.rows[column]
        return np.ones(len(values), bool) if names is None else np.array(values.isin(names))

    def _marked(self) -> Mask:
        chosen = [getattr(self.state, self.selects)] if self.selects else []
        return self._among(self.key_columns[0], chosen)

    def _passing(self, result: Result, kept: Filter) -> Mask:
        return kept.within_limits(self._listing.rows)

    def _matching(self, text: str) -> Mask:
        return containing(self._listing.rows, self.searched, text)

    def _refresh(self) -> None:
        source = [getattr(self.state, name) for name in self.listed_by]
        result, relisted = self.state.result, source != self._source
        kept = getattr(self.state, self.filtered_by) if self.filtered_by else self._filter
        if relisted:
            # Emptied first, so that a failure leaves no rows of another pathway on screen.
            self._source, self._listing, self._text = source, Listing(), ""
            self._columns = []
            with self.state.acting():
                if result is not None:
                    self._relist(result)
        if relisted or kept != self._filter:
            self._filter, self._kept = kept, np.empty(0, dtype=bool)
            if result is not None and len(self._listing.rows):
                self._kept = self._passing(result, kept)
            self._arrange()
        if len(self._kept) and (marked := self._marked() & self._kept).any():
            if self._pager.find(marked) is None:
                self._text = ""
                self._arrange()
            if not marked[self._pager.visible].any():
                self._pager.turn_to((self._pager.find(marked) or 0) // self._pager.size)
        self._show()

    def _relist(self, result: Result) -> None:
        listing = self._list(result)
        if listing.table:
            pair = self.state.pair if "pair" in self.listed_by else None
            columns = described(listing.table, listing.rows, result.legend, result.groups, pair)
            self._columns = shown(columns, listing.without)
        self._listing = listing

    def _headings(self) -> list[dict[str, Any]]:
        """table.css says which columns give way when a table is narrow."""
        detail = self.state.detail if "pair" in self.listed_by else None
        colours = (
            dict(zip(("before", "after"), detail.colours.values(), strict=True)) if detail else {}
        )
        table, result = self._listing.table, self.state.result
        known = {c.name for c, _ in registered(table, result.groups)} if table and result else ()
        return [
            heading_of(column)
            | {"colour": colours.get(column.name), "own": column.name not in known}
            for column in self._columns
        ]

    def _remark(self) -> str:
        return ""

    def _arrange(self) -> None:
        rows = self._listing.rows
        keep = self._kept & self._matching(self._text) if len(rows) else self._kept
        self._pager.arrange(keep, rows.get(self._sorted_by), self._descending)

    def _keys(self, rows: pd.DataFrame) -> list[Any]:
        keys = rows[list(self.key_columns)].to_numpy().tolist()
        return [key if len(key) > 1 else key[0] for key in keys]

    def _visible_rows(self) -> list[dict[str, Any]]:
        visible = self._pager.visible
        if not len(visible):
            return []
        rows = self._listing.rows.iloc[visible]
        cells = rows[[column.name for column in self._columns]].itertuples(index=False)
        chosen, found = self._marked()[visible].tolist(), marks(rows).tolist()
        return [
            {"key": key, "cells": list(map(cell_text, row)), "selected": selected, "mark": mark}
            for key, row, selected, mark in zip(self._keys(rows), cells, chosen, found, strict=True)
        ]

    def _show(self) -> None:
        nothing = "No row passes the filter. Loosen it." if len(self._kept) else self.nothing
        page = {
            "title": self.title,
            "prompt": self.prompt,
            "scope": self._listing.scope,
            "columns": self._headings(),
            "rows": self._visible_rows(),
            "start": self._pager.start,
            "total": len(self._pager.rows),
            "search": self._text,
            "sortedBy": self._sorted_by,
            "descending": self._descending,
            "empty": "Nothing matches. Try fewer letters." if self._text else nothing,
            "filter": asdict(self._filter) if self.filtered_by else None,
            "limit": "max_fdr" if "fdr" in self._listing.rows else "max_padj",
            "remark": self._remark(),
            "hasExpression": "de_pvalue" in self._listing.rows,
        }
        self.set_trait("page", page)
