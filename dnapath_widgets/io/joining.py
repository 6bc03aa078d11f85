"""Attach sample sheets to the samples of the expression data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from ..errors import InputError
from ..wording import counted, listed
from .headings import announces, distinct, position_among, simplified
from .labels import cell_texts, text_index
from .lanes import merged_annotations
from .sample_names import SHEET_ROW, is_damaged_copy, match_names
from .sample_sheets import Sheet

_SUBJECT = re.compile(r"(patient|subject|donor|case)(id)?")
# A column that names this share of the best one's samples could be the key as well.
_RIVAL_SHARE = 0.8


@dataclass(frozen=True)
class _Link:
    """A way to join: each sample's entry, or None, in one column of a sheet."""

    sheet: Sheet
    column: str
    entries: list[str | None]
    n_exact: int

    @property
    def strength(self) -> tuple[int, int, bool]:
        distinct_entries = len(set(self.entries) - {None})
        return distinct_entries, self.n_exact, announces(self.column, "identifier")

    @property
    def is_row_number(self) -> bool:
        if announces(self.column, "row numbers"):
            return all(map(str.isdecimal, filter(None, self.entries)))
        cells = self.sheet.cells[self.column].tolist()
        counts = cells == [str(number + 1) for number in range(len(cells))]
        return counts and not (announces(self.column, "identifier") or self.names_samples)

    @property
    def names_samples(self) -> bool:
        return announces(self.column, "specimen") or simplified(self.column) in ("id", "name")

    def rows(self) -> pd.DataFrame:
        """Give each sample's first row, or NaN."""
        cells = self.sheet.cells.set_index(self.column, drop=False)
        return cells[~cells.index.duplicated()].reindex(self.entries).reset_index(drop=True)


def listed_share(sheets: Sequence[Sheet], labels: Sequence[str]) -> float:
    """Give the share of labels that the best of the sheets has as sample names."""
    if any(sheet.by_position and len(sheet.cells) == len(labels) for sheet in sheets):
        return 1
    spread = labels[:: len(labels) // 300 + 1]
    name_lists = {
        frozenset(names)
        for sheet in sheets
        if not sheet.by_position
        for names in (sheet.cells.columns, *sheet.cells.to_numpy().T.tolist())
    }
    counts = (len(set(match_names(spread, names).values())) for names in name_lists)
    return max(counts, default=0) / max(1, len(spread))


def join_sheets(
    samples: pd.DataFrame,
    headings: list[str],
    sources: list[list[Sheet]],
    sample_column: str | None,
    notes: list[str],
) -> pd.DataFrame:
    """Add the columns of each source's best sheet to `samples`, and repair damaged names.

    `headings` are second names for the samples: a per-sample file has its own and its column's.
    """
    names = samples.index.tolist()
    links = []
    for sheets in sources:
        if sheets[0].by_position:
            samples = _with_columns(samples, _by_position(sheets[0], len(samples)), notes)
            notes.append(
                f"The labels in {sheets[0].name} were given to the samples in order, starting "
                f"with '{sheets[0].cells.iloc[0, 0]}' for '{names[0]}'."
            )
        else:
            link = _best_link(_links(_keys(sheets, names, sample_column), [names, headings]), names)
            if sample_column is None and link.is_row_number:
                _require_no_numbered_names(link, names)
            links.append(link)
    links.sort(key=lambda link: link.strength, reverse=True)
    for direct in links:
        link = _through_subjects(direct, samples)
        samples = _with_columns(samples, _rows(link, names, notes), notes)
        shared = len(list(filter(None, link.entries))) > link.strength[0]
        if shared and link is direct and SHEET_ROW not in samples:
            samples[SHEET_ROW] = [entry or "" for entry in link.entries]
    if links:
        samples.index = repaired_names(names, links[0].entries)
    return samples


def _by_position(sheet: Sheet, n_samples: int) -> pd.DataFrame:
    if len(sheet.cells) != n_samples:
        raise InputError(
            f"{sheet.name} has {counted(len(sheet.cells), 'label')}, and the data have "
            f"{counted(n_samples, 'sample')}. It needs one label for each, in the same order."
        )
    return sheet.cells


def _keys(
    sheets: list[Sheet], names: list[str], sample_column: str | None
) -> Iterator[tuple[Sheet, str]]:
    """Yield each column that might name the samples, with its sheet."""
    if sample_column is None:
        readings = (reading for sheet in sheets for reading in _readings(sheet, names))
        yield from ((reading, column) for reading in readings for column in reading.cells)
        return
    for sheet in [sheet for sheet in sheets if sample_column in sheet.cells] or sheets:
        columns = sheet.cells.columns.tolist()
        complaint = f"sample_column: {sheet.name} has no column"
        yield sheet, columns[position_among(columns, sample_column, complaint)]


def _links(keys: Iterator[tuple[Sheet, str]], namings: list[list[str]]) -> list[_Link]:
    """Link each column that may compete to the samples, under the naming that suits it best."""
    links, most_entries = [], 0
    for sheet, column in keys:
        entries = set(sheet.cells[column].tolist())
        if len(entries) < most_entries / 2:
            continue
        ways = []
        for names in namings[: 1 if namings[0] == namings[1] else 2]:
            found = match_names(names, entries)
            n_exact = sum(name == entry for name, entry in found.items())
            ways.append(_Link(sheet, column, [found.get(name) for name in names], n_exact))
        links.append(max(ways, key=lambda link: link.strength))
        most_entries = max(most_entries, links[-1].strength[0])
    return links


def _best_link(links: list[_Link], names: list[str]) -> _Link:
    """Take the column that names the most samples, or ask if another joins them differently."""
    links = sorted(links, key=lambda link: link.strength, reverse=True)
    links = [link for link in links if link.strength[0] >= links[0].strength[0] / 2]
    keys = [link for link in links if not link.is_row_number]
    # Patients' numbers may only happen to match, so they must name as many samples as any column.
    complete = [link.column for link in keys if link.strength[0] == links[0].strength[0]]
    if any(link.names_samples for link in keys) or any(
        announces(column, role) for column in complete for role in ("sample", "subject")
    ):
        links = keys
    best, *others = links
    for rival in others:
        if not (best.is_row_number or rival.strength[0] >= _RIVAL_SHARE * best.strength[0]):
            continue
        if rival.sheet is best.sheet:
            if rival.sheet.cells[rival.column].replace("", None).dropna().is_unique:
                both = f"The columns '{best.column}' and '{rival.column}' of {best.sheet.name}"
                _require_agreement(best, rival, names, both, "sample_column")
        elif rival.sheet.name != best.sheet.name:
            both = f"{best.sheet.name} and {rival.sheet.name}"
            _require_agreement(best, rival, names, both, "samples_sheet")
    return best


def _require_agreement(one: _Link, other: _Link, names: list[str], both: str, keyword: str) -> None:
    first, second = one.rows(), other.rows()
    shared = [c for c in first if c in second and not announces(c, "row numbers")]
    first, second = first[shared], second[shared]
    differ = ((first != second) & first.notna() & second.notna()).any(axis=1)
    if differ.any():
        raise InputError(
            f"{both} both name the samples, and disagree about "
            f"{listed(pd.Index(names)[differ], 4)}. Say which to use, with {keyword}."
        )


def _require_no_numbered_names(link: _Link, names: list[str]) -> None:
    """Keep samples 1, 2, ... from row numbers, if the sheet calls them S1, S2, ... out of order."""
    for column, cells in link.sheet.cells.items():
        if not (announces(column, "specimen") or announces(column, "identifier")):
            continue
        numbers = cells.str.extract(r"^\D*0*(\d+)$", expand=False).dropna()
        rows = link.sheet.cells.loc[numbers.index, link.column].str.lstrip("0")
        if numbers.is_unique and numbers.isin(link.entries).mean() > 0.5 and any(numbers != rows):
            raise InputError(
                f"The samples {listed(names, 3)} match only the row numbers of {link.sheet.name}, "
                f"and its column '{column}' numbers them differently. Use that column's names in "
                f"the data, or sample_column='{link.column}' if the row numbers are right."
            )


def _readings(sheet: Sheet, names: list[str]) -> Iterator[Sheet]:
    """Yield the sheet as it is and, if its header names samples, the other ways to read it."""
    yield sheet
    header = sheet.cells.columns.tolist()
    named = set(match_names(names, header).values())
    if not named:
        return
    grid = pd.DataFrame([header, *sheet.cells.to_numpy().tolist()], dtype=object)
    if len(named) > 1:
        yield Sheet(sheet.name, grid.T.iloc[1:].set_axis(distinct(grid[0]), axis=1))
    elif not any(announces(heading, "about samples") for heading in set(header) - named):
        other = "group" if len(header) == 2 else ""
        headings = distinct("sample" if cell in named else other for cell in header)
        yield Sheet(sheet.name, grid.set_axis(headings, axis=1))


def _through_subjects(link: _Link, samples: pd.DataFrame) -> _Link:
    """Reach a table of patients through the patient column that an earlier sheet supplied."""
    for column, cells in link.sheet.cells.items():
        if _SUBJECT.fullmatch(simplified(column)) and column in samples and cells.is_unique:
            subjects = cell_texts(samples[column])
            found = match_names(list(dict.fromkeys(filter(None, subjects))), cells)
            entries = [found.get(subject) for subject in subjects]
            indirect = _Link(link.sheet, column, entries, len(entries))
            return max(indirect, link, key=lambda candidate: candidate.strength)
    return link


def _rows(link: _Link, names: list[str], notes: list[str]) -> pd.DataFrame:
    sheet, used = link.sheet, set(link.entries) - {None}
    if not used:
        raise InputError(
            f"{sheet.name} names none of the samples. The data have {listed(names, 4)}; its "
            f"column '{link.column}' has {listed(sheet.cells[link.column], 4)}. Use the same "
            "names in both."
        )
    rows = sheet.cells[sheet.cells[link.column].isin(used)]
    rows = rows.set_index(link.column, drop=_SUBJECT.fullmatch(simplified(link.column)) is None)
    if not rows.index.is_unique:
        rows, disputes = merged_annotations(rows, rows.index)
        for column, disputed in disputes.items():
            if not (announces(column, "about runs") or announces(column, "row numbers")):
                raise InputError(
                    f"{sheet.name} has rows that disagree about {listed(disputed)}, in "
                    f"'{column}'. Keep one row for each."
                )
    pairs = list(zip(names, link.entries, strict=True))
    notes.append(f"The samples were joined to the column '{link.column}' of {sheet.name}.")
    if loose := [(name, entry) for name, entry in pairs if entry not in (name, None)]:
        notes.append(
            f"It has {counted(len(loose), 'sample')} under another name, such as '{loose[0][1]}' "
            f"for '{loose[0][0]}'."
        )
    if shared := [entry for entry, uses in Counter(link.entries).items() if entry and uses > 1]:
        notes.append(f"Several columns of the data share its row for {listed(shared)}.")
    if absent := [name for name, entry in pairs if entry is None]:
        notes.append(f"{sheet.name} lacks {counted(len(absent), 'sample')}: {listed(absent)}.")
    if unused := sorted(set(sheet.cells[link.column]) - used - {""}):
        notes.append(
            f"{sheet.name} has {counted(len(unused), 'row')} without values: {listed(unused)}."
        )
    return rows.reindex(link.entries, fill_value="")


def _with_columns(samples: pd.DataFrame, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Add columns. A sheet may correct the data's own annotations, so its columns keep the name."""
    rows = rows.set_axis(samples.index)
    same = [c for c in rows if c in samples and rows[c].tolist() == samples[c].tolist()]
    displaced = {c: f"{c} (earlier)" for c in rows if c in samples and c not in same}
    notes += [f"The sheet's '{c}' replaces another, now '{name}'." for c, name in displaced.items()]
    joined = pd.concat([samples.rename(columns=displaced), rows.drop(columns=same)], axis=1)
    return joined.set_axis(distinct(joined.columns), axis=1)


def repaired_names(names: list[str], entries: Sequence[str | None]) -> pd.Index:
    """Prefer the sheet's name for a sample, unless it is shared or is itself the damaged one."""
    uses = Counter(entries)
    repaired = text_index(
        entry if entry and uses[entry] == 1 and not is_damaged_copy(entry, name) else name
        for name, entry in zip(names, entries, strict=True)
    )
    return repaired if repaired.is_unique else text_index(names)
