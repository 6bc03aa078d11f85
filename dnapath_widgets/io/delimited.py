"""Find the table among the titles, comments and empty rows of delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from statistics import median_low
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from ..errors import InputError
from .files import CELLS_PER_BYTE, parsing, require_few_enough
from .headings import announces
from .numbers import NotANumberError, looks_numeric, numeric_share, parse_numbers
from .table import Table

_BATCH_ROWS = 1000
_BATCH_CELLS = 500_000
_THREADS = 4

SEPARATORS = ("\t", ",", ";", "|", " ")

_BLANK = re.compile(r'[-=\s,;|"]*|```\w*')
_COMMENT_MARKS = ("#", "!", "^", '"#', '"!', '"^')
_GCT_VERSION = re.compile(r'"?#1[.,][23]\W*')
_SAMPLE_CHARACTERS = 10_000


@dataclass(frozen=True)
class TextTable(Table):
    """Each of the `lines` has one cell for each heading."""

    lines: list[str]

    @property
    def n_rows(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        return split(self.lines[index], self.separator)

    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        if not indices:
            return []
        count = max(indices) + 1
        # One flat list spares the garbage collector a list for each row.
        cells: list[str] = []
        for line in self.lines:
            row = self._leading(line, count) if '"' in line else line.split(self.separator, count)
            cells += row[:count]
        return [list(map(str.strip, cells[index::count])) for index in indices]

    def numbers(self, columns: Sequence[int], decimal: str, key: int) -> NDArray[np.float64]:
        array = np.empty((self.n_rows, len(columns)), order="F")
        step = max(_BATCH_ROWS, _BATCH_CELLS // len(self.header))

        def fill(start: int) -> None:
            lines = self.lines[start : start + step]
            try:
                array[start : start + step] = self._parse(lines, columns, decimal)
            except NotANumberError as error:
                position, offset = divmod(error.args[0], len(lines))
                raise self._not_a_number(start + offset, columns[position], key) from None

        with parsing(self.name), ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(fill, range(0, self.n_rows, step)))
        return array

    def without_first(self, n_rows: int) -> Self:
        return replace(self, lines=self.lines[n_rows:])

    def headless(self, header: list[str]) -> Self:
        return replace(self, header=header, lines=[join(self.header, self.separator), *self.lines])

    def _leading(self, line: str, count: int) -> list[str]:
        """Give at least `count` cells of a row with quotes, without splitting all the others."""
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


def parse_delimited(lines: list[str], name: str, separator: str | None = None) -> TextTable:
    """Split lines into a preamble, a header and rows of equal width."""
    lines = [line for line in lines if line[:1].isalnum() or not _BLANK.fullmatch(line)]
    # A GCT file's second line gives its size, and may be as wide as a small table.
    first = 2 if lines and _GCT_VERSION.fullmatch(lines[0]) else 0
    content = [line for line in lines[first:] if not line.startswith(_COMMENT_MARKS)]
    if not content:
        raise InputError(f"{name} holds no table: it has only comments or empty rows.")
    separator = separator or _sniff(content, name)
    if separator == " ":
        lines = [re.sub("  +", " ", line.strip()) for line in lines]
    with parsing(name):
        lines = list(_one_line_a_row(lines, separator, name))
        start, header = _find_header(lines, first, separator)
        plausible = CELLS_PER_BYTE * sum(map(len, lines))
        require_few_enough(name, len(lines) - start - 1, len(header), plausible)
        body = _body(lines[start + 1 :], len(header), separator, name)
        preamble = [split(line, separator) for line in lines[:start]]
        table = TextTable(name, header, body, separator=separator, preamble=preamble)
        return _without_empty_columns(table)


def _spread(lines: list[str]) -> list[str]:
    """Pick a few lines evenly, the first among them; the longer they are, the fewer."""
    count = min(20, max(3, _SAMPLE_CHARACTERS // len(lines[len(lines) // 2])))
    return lines[:: max(1, len(lines) // count)]


def _opening(line: str) -> str:
    """Shorten a long line, closing a quotation that the cut leaves open."""
    opening = line[:_SAMPLE_CHARACTERS]
    return f'{opening}"' if opening != line and opening.count('"') % 2 else opening


def _sniff(lines: list[str], name: str) -> str:
    sample = [_opening(line).strip() for line in _spread(lines)]
    # Cells hold every other separator, as in TP53|7157, but never a tab.
    if all("\t" in line for line in sample):
        return "\t"
    from clevercsv import Sniffer

    dialect = Sniffer().sniff("\n".join(sample), delimiters=SEPARATORS)
    if dialect is None:
        raise InputError(f"It is unclear what separates the columns of {name}. Give separator.")
    return dialect.delimiter or "\t"


def _one_line_a_row(lines: list[str], separator: str, name: str) -> Iterator[str]:
    """Rejoin rows whose quoted cells hold line breaks."""
    remaining = iter(lines)
    for line in remaining:
        if '"' not in line or line.count('"') % 2 == 0 or line.startswith(("#", "!")):
            yield line
            continue
        rest = (f"{text}\n" for text in chain([line], remaining))
        try:
            cells = next(csv.reader(rest, delimiter=separator, strict=True))
        except csv.Error as error:
            raise InputError(
                f"In {name}, a quotation mark is never closed in the row that begins "
                f"'{line[:40]}'. Close or remove it."
            ) from error
        yield join([cell.replace("\n", " ") for cell in cells], separator)


def _extent(cells: list[str]) -> int:
    """Count the cells up to the last that is filled."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _find_header(lines: list[str], first: int, separator: str) -> tuple[int, list[str]]:
    """Give the header's line and its headings: the first line about as wide as the later rows."""
    content = [i for i in range(first, len(lines)) if not lines[i].startswith(_COMMENT_MARKS)]
    later = _spread([lines[i] for i in content[len(content) // 2 :]])
    typical = [split(line, separator) for line in later]
    extents = Counter(map(_extent, typical))
    width = max(extents, key=lambda extent: (extents[extent], -extent))
    enough = min((median_low(map(_filled, typical)) + 1) / 2, width - 1)
    numeric = [i for i, cell in enumerate(typical[0]) if looks_numeric(cell)]

    def numbers_in(cells: list[str]) -> float:
        return numeric_share(cells[i] for i in numeric if i < len(cells))

    def opens_like_header(cells: list[str]) -> bool:
        return announces(cells[0], "identifier")

    for index, following in zip(content, [*content[1:], content[-1]], strict=True):
        cells, below = split(lines[index], separator), split(lines[following], separator)
        if len(cells) == width - 1 and all(cells):
            # R leaves out the heading of the row names; a title has the real header below it.
            if not opens_like_header(below) and numbers_in(below) != 0:
                return index, ["", *cells]
        elif _extent(cells) >= width and _filled(cells) >= enough:
            above = split(lines[index - 1], separator) if index > first else [""]
            commented_out = above[0].startswith("#") and _extent(above) == width
            is_data = numbers_in(cells) == 1 and not opens_like_header(cells)
            if commented_out and is_data and numbers_in(above) < 1:
                return index - 1, [above[0].lstrip("# "), *above[1:width]]
            outdone = below[0] and _extent(below) == width and opens_like_header(below)
            if (cells[0] and opens_like_header(cells)) or not outdone or numbers_in(below) == 1:
                return index, cells
    return content[0], split(lines[content[0]], separator)


def _body(lines: list[str], width: int, separator: str, name: str) -> list[str]:
    """Drop comments and the notes below the table, and bring every row to the header's width."""
    lines = [line for line in lines if not line.startswith(("# ", "##", "!", '"# ', '"!'))]
    while width > 1 and lines and _is_footnote(split(lines[-1], separator)):
        lines.pop()
    for index, line in enumerate(lines):
        if line.count(separator) == width - 1 and ('"' not in line or _is_plain(line, separator)):
            continue
        cells = split(line, separator)
        if _extent(cells) > width:
            raise InputError(
                f"In {name}, the row that begins '{line[:40]}' has {_extent(cells)} cells, and "
                f"the header has {width}. Correct the row, or give separator."
            )
        lines[index] = join(cells[:width] + [""] * (width - len(cells)), separator)
    return lines


def _is_plain(line: str, separator: str) -> bool:
    """Tell that a line's quotes hide no separator, and follow no padding."""
    quoted = separator + line[: line.rfind('"') + 1]
    return separator not in "".join(quoted.split('"')[1::2]) and f'{separator} "' not in quoted


def _is_footnote(cells: list[str]) -> bool:
    return _filled(cells) == 1 and (" " in "".join(cells) or cells[0].startswith("#"))


def _without_empty_columns(table: TextTable) -> TextTable:
    empty = {index for index, heading in enumerate(table.header) if not heading}
    for row in map(table.row, range(table.n_rows)):
        if not (empty := {index for index in empty if not row[index]}):
            break
    if not empty:
        return table
    kept = [index for index in range(len(table.header)) if index not in empty]
    rows = (split(line, table.separator) for line in table.lines)
    lines = [join([row[index] for index in kept], table.separator) for row in rows]
    return replace(table, header=[table.header[index] for index in kept], lines=lines)
