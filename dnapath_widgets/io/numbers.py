"""Numbers as people write them: decimal commas, grouped thousands, and words for a gap."""

import re
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..errors import InputError

# "None", "null" and "-" are left out: they are real treatments, genotypes and marker states.
NO_LABEL = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "<na>", "---"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]", "[discrepancy]"}
)
NO_VALUE = NO_LABEL | {"null", "none", "-", "--", "–", "—", ".", "?", "nd", "n.d.", "missing"}

_SPACES = " '’\u202f\u2009"
_LOOSE = re.compile(
    rf"[<>]?[-+−–]?([.,]?\d[\d.,{_SPACES}]*(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE
)
_STRICT = r"^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
_GROUPED = {mark: re.compile(rf"[-+−–]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+") for mark in ".,"}
_OTHER_MARK = {".": ",", ",": "."}
# Among this many decimals with their zeros trimmed, some would not have exactly three places.
_CONVINCING = 50


class NotANumberError(ValueError):
    """The cell at ``args[0]`` holds no number."""


def looks_numeric(cell: str) -> bool:
    """Tell whether a cell is a number in any of the usual spellings, or a bound like <0.1."""
    return _LOOSE.fullmatch(cell) is not None


def numeric_share(cells: Iterable[str]) -> float:
    """Give the share of numbers among the cells that are not gaps; NaN if all are gaps."""
    filled = [cell for cell in cells if cell.lower() not in NO_VALUE]
    return sum(map(looks_numeric, filled)) / len(filled) if filled else np.nan


def decimal_mark(columns: Iterable[Iterable[str]], separator: str, name: str) -> str:
    """Tell from some of each column's cells whether the decimal mark is a point or a comma."""
    numbers = [list(filter(looks_numeric, cells)) for cells in columns]
    votes, undecided = {".": 0, ",": 0}, []
    for cell in chain.from_iterable(numbers):
        if (last := max(cell.rfind("."), cell.rfind(","))) < 0:
            continue
        mark = cell[last]
        if not _GROUPED[mark].fullmatch(cell):
            votes[mark] += 1
        elif cell.count(mark) > 1:
            votes[_OTHER_MARK[mark]] += 1
        else:
            undecided.append(cell)
    if any(votes.values()) or not undecided:
        return max(votes, key=votes.__getitem__)

    mark = undecided[0][-4]
    # Every marked cell is like 1.234. Beside cells like 56, they may well be counts.
    beside_whole = [
        cell
        for cells in numbers
        if any(mark in cell for cell in cells)
        for cell in cells
        if cell.isdecimal() and cell.strip("0")
    ]
    if any(len(cell) > 3 for cell in beside_whole) or (mark, separator) == (".", ","):
        return mark
    convincing = len(undecided) >= _CONVINCING
    if beside_whole and convincing:
        return _OTHER_MARK[mark]
    if not beside_whole and (mark == "." or separator == ";" or (convincing and separator != ",")):
        return mark
    raise InputError(
        f"In {name}, '{undecided[0]}' may be a fraction or a number in the thousands. Say which "
        "mark is the decimal one, with decimal='.' or decimal=','."
    )


def parse_numbers(cells: pa.Array, decimal: str) -> NDArray[np.float64]:
    """Convert text cells, with NaN for gaps, or raise :class:`NotANumberError`."""
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    cells = pc.if_else(pc.is_in(cells, pa.array(NO_VALUE, cells.type)), None, cells)
    grouping = f"[{_OTHER_MARK[decimal]}{_SPACES}]"
    cells = pc.replace_substring_regex(cells, rf"{grouping}(\d{{3}})\b", r"\1")
    cells = pc.replace_substring_regex(pc.replace_substring(cells, decimal, "."), "[−–]", "-")
    wrong = pc.index(pc.match_substring_regex(cells, _STRICT), False).as_py()
    if wrong >= 0:
        raise NotANumberError(wrong)
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
