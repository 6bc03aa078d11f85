"""Find the table among the titles, comments and empty rows of delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from statistics import median_low

import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from .files import parsing, require_few_enough
from .labels import announces
from .numbers import looks_numeric, numeric_share
from .table import TEXT, Table

SEPARATORS = ("\t", ",", ";", "|", " ")

_BLANK = re.compile(r'[\s,;|"]*')
_COMMENT = re.compile(r'"?[#!^]')
_GCT_VERSION = re.compile(r'"?#1[.,][23]\W*')
_SAMPLE_CHARACTERS = 30_000


def parse_delimited(lines: list[str], name: str, separator: str | None = None) -> Table:
    """Split lines into a preamble, a header and a rectangle of cells."""
    lines = [line for line in lines if not _BLANK.fullmatch(line)]
    # A GCT file's second line gives its size, and may be as wide as a small table.
    first = 2 if lines and _GCT_VERSION.fullmatch(lines[0]) else 0
    content = [line for line in lines[first:] if not _COMMENT.match(line)]
    if not content:
        raise InputError(f"{name} holds no table: it has only comments or empty rows.")
    splitter = _Splitter(separator or _sniff(content, name))
    with parsing(name, csv.Error, pa.ArrowInvalid):
        if any(line.count('"') % 2 for line in content if '"' in line):
            lines = list(splitter.rejoined(lines, name))
            content = [line for line in lines[first:] if not _COMMENT.match(line)]
        typical = [splitter.split(line) for line in _spread(content[len(content) // 2 :])]
        start, header = _find_header(lines, first, typical, splitter)
        body = _body(lines[start + 1 :], len(header), splitter, name)
        require_few_enough(name, len(body), len(header))
        columns = _columns(body, len(header), splitter.separator)
        preamble = [splitter.split(line) for line in lines[:start]]
    used = [i for i, cells in enumerate(columns) if header[i] or cells.null_count < len(cells)]
    chunks = [pa.array([], TEXT), *(chunk for i in used for chunk in columns[i].chunks)]
    header = [header[i] for i in used]
    return Table(name, header, pa.concat_arrays(chunks), preamble, splitter.separator)


class _Splitter:
    """Between lines and their cells."""

    def __init__(self, separator: str) -> None:
        self.separator = separator

    def split(self, line: str) -> list[str]:
        cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        return [cell.strip() for cell in cells]

    def join(self, cells: list[str]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator, lineterminator="").writerow(cells)
        return line.getvalue()

    def rejoined(self, lines: list[str], name: str) -> Iterator[str]:
        """Put rows whose quoted cells hold line breaks on one line each."""
        remaining = iter(lines)
        for line in remaining:
            if line.count('"') % 2 == 0 or line.startswith(("#", "!")):
                yield line
                continue
            continued = (f"{text} " for text in chain([line], remaining))
            trimmed = (text.removesuffix(" ") if '" ' in text[-2:] else text for text in continued)
            try:
                yield self.join(next(csv.reader(trimmed, delimiter=self.separator, strict=True)))
            except csv.Error as error:
                raise InputError(
                    f"In {name}, a quotation mark is never closed in the row that begins "
                    f"'{line[:40]}'. Close or remove it."
                ) from error


def _spread(lines: list[str]) -> list[str]:
    """Pick a few lines evenly, the first among them; the longer they are, the fewer."""
    count = min(20, max(2, _SAMPLE_CHARACTERS // len(lines[len(lines) // 2])))
    return lines[:: max(1, len(lines) // count)]


def _sniff(lines: list[str], name: str) -> str:
    from clevercsv import Sniffer

    sample = "\n".join(line[: 10 * _SAMPLE_CHARACTERS] for line in _spread(lines))
    dialect = Sniffer().sniff(sample, delimiters=list(SEPARATORS))
    if dialect is None:
        raise InputError(f"It is unclear what separates the columns of {name}. Give separator.")
    return dialect.delimiter or "\t"


def _extent(cells: list[str]) -> int:
    """Count the cells up to the last that is filled."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _find_header(
    lines: list[str], first: int, typical: list[list[str]], splitter: _Splitter
) -> tuple[int, list[str]]:
    """Give the header's line and its headings, one for each column."""
    extents = Counter(map(_extent, typical))
    width = max(extents, key=lambda extent: (extents[extent], extent))
    filled = median_low(map(_filled, typical))
    numeric = [i for i, cell in enumerate(typical[0]) if looks_numeric(cell)]

    def is_data(cells: list[str]) -> bool:
        return numeric_share(cells[i] for i in numeric if i < len(cells)) != 0

    candidates = [i for i in range(first, len(lines)) if not _COMMENT.match(lines[i])]
    for index, following in zip(candidates, [*candidates[1:], candidates[-1]], strict=True):
        cells, below = splitter.split(lines[index]), splitter.split(lines[following])
        if len(cells) == width - 1 and all(cells):
            # R leaves out the heading of the row names. A title is followed by the real header.
            if not announces(below[0], "identifier") and (not numeric or is_data(below)):
                return index, ["", *cells]
        elif _extent(cells) >= width and _filled(cells) >= min(filled / 2 + 0.5, width - 1):
            above = splitter.split(lines[index - 1]) if index > first else [""]
            commented_out = above[0].startswith("#") and _extent(above) == width
            if commented_out and numeric and is_data(cells) and not is_data(above):
                return index - 1, [above[0].lstrip("# "), *above[1:]]
            is_title = announces(below[0], "identifier") and not announces(cells[0], "identifier")
            if not (is_title and below[0] and _extent(below) == width):
                return index, cells
    return candidates[0], splitter.split(lines[candidates[0]])


def _body(lines: list[str], width: int, splitter: _Splitter, name: str) -> list[str]:
    """Drop comments and the notes below the table, and bring every row to the header's width."""
    separator = splitter.separator
    lines = [line for line in lines if not line.startswith(("# ", "##", "!", '"# ', '"!'))]
    while width > 1 and lines and _is_footnote(splitter.split(lines[-1])):
        lines.pop()
    for index, line in enumerate(lines):
        if line.count(separator) == width - 1 and not ('"' in line and f'{separator} "' in line):
            continue
        cells = splitter.split(line)
        if _extent(cells) > width:
            raise InputError(
                f"In {name}, the row that begins '{line[:40]}' has {_extent(cells)} cells, and "
                f"the header has {width}. Correct the row, or give separator."
            )
        lines[index] = splitter.join(cells[:width] + [""] * (width - len(cells)))
    return lines


def _is_footnote(cells: list[str]) -> bool:
    return _filled(cells) == 1 and (" " in "".join(cells) or cells[0].startswith("#"))


def _columns(body: list[str], width: int, separator: str) -> list[pa.ChunkedArray]:
    if not body:
        return [pa.chunked_array([], TEXT)] * width
    names = [str(index) for index in range(width)]
    # Each block makes one chunk for every column, so wide tables need large blocks.
    block_size = min(2**30, max(2**22, 500 * max(map(len, body))))
    return pyarrow.csv.read_csv(
        pa.BufferReader("\n".join([*body, ""]).encode()),
        pyarrow.csv.ReadOptions(column_names=names, block_size=block_size),
        pyarrow.csv.ParseOptions(delimiter=separator),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, TEXT),
            null_values=["", "NA"],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    ).columns
