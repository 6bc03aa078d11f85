"""Read the samples' annotations as the numbers or labels that they stand for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..wording import counted, listed
from .headings import announces, simplified
from .labels import as_text, cell_texts
from .numbers import NO_LABEL, NotANumberError, decimal_mark, looks_numeric, parse_numbers
from .sample_names import SHEET_ROW

_BOUND = re.compile(
    r"(?:[<>]=?|[≤≥]|over|under) ?(.+)|(.+?) ?(?:\+|(?:or|and) (?:older|over|above))", re.IGNORECASE
)
_WITH_UNIT = re.compile(
    r"(.*[\d+]) ?(?:(y)(?:ears?|rs?)?(?: old)?|(mo)(?:nths?)?|(w)(?:eeks?|ks?)|(d)ays?|(%|kg|cm))",
    re.IGNORECASE,
)
_MOST_CODES, _SAMPLES_PER_CODE = 12, 3

_UNKNOWN = re.compile(
    r"unk(nown)?|undetermined|unspecified|unavailable|missing|no ?data|tbd|n\.?[ad]|n/d|nat|\?+|\.+"
    r"|not ?(available|applicable|reported|known|done|determined|tested|evaluated|assessed"
    r"|specified|recorded|collected|provided|performed|measured|stated|allowed to collect)|-+"
)
_GENOTYPE = re.compile(r"(([^\W\d])\2)+")
# High-fat and Western diets, type 2 diabetes, Alzheimer's disease: ND is then the control.
_OPPOSITE_OF_ND = re.compile(r"(HF\w*|[A-Z][A-Z\d]{0,3}D|T[12]DM?|DM)\b")


def typed(annotations: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Turn a file's columns of text into numbers or categories, with NaN for what is missing.

    Among labels, words such as "unknown" are left for :func:`tidied`, since they can be asked for.
    """
    columns = {
        heading: _typed_column(cells, notes) if _is_text(cells) else cells
        for heading, cells in annotations.items()
    }
    return pd.DataFrame(columns, index=annotations.index)


def tidied(
    column: pd.Series, notes: list[str], *, keep: Collection[str] = (), numbers: bool = True
) -> pd.Series:
    """Give a column NaN for its gaps, one spelling for each label, and numbers for measurements.

    Labels in `keep` stay as they are, and so do numbers in text unless `numbers` is true.
    """
    own = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    if own.dtype.kind in "biufmM":
        return column
    texts = _texts(column)
    keep = set(keep) & set(texts)
    unknown = unknown_labels(set(texts)) - keep
    if numbers and not keep:
        # A few plain numbers in text are codes, as they are in a Categorical.
        wanted = _are_measurements(texts[~texts.isin(unknown)]) or len(unknown - {""}) > 0
        if wanted and (parsed := _as_numbers(texts, notes)) is not None:
            return parsed
    _note_unknown(texts, unknown, notes)
    labels = _respelled(texts.mask(texts.isin(unknown), ""), notes, keep)
    if labels.tolist() == cell_texts(column):
        return column.mask(labels == "")
    order = [_text(as_text(level)) for level in own] if own is not column else sorted(set(labels))
    present = set(labels) - {""}
    levels = [level for level in dict.fromkeys(order) if level in present]
    return labels.mask(labels == "").astype(pd.CategoricalDtype(levels))


def stray_words(column: pd.Series) -> list[str]:
    """Give the cells that keep a tidied column of measurements from being numbers."""
    if column.dtype.kind != "O" or _is_code(column.name, ()):
        return []
    texts = _texts(column.dropna())
    is_number = texts.map(looks_numeric).astype(bool)
    if is_number.mean() > 0.5 and _are_measurements(texts[is_number]):
        strays = texts[~is_number] if not is_number.all() else texts[texts.str.contains(r"\D")]
        return [] if _is_code(column.name, set(texts)) else sorted(set(strays))
    return []


def _is_text(cells: pd.Series) -> bool:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return False
    return all(isinstance(cell, str) for cell in cells.dropna().tolist())


def _text(cell: str) -> str:
    return " ".join(cell.split())


def _texts(column: pd.Series) -> pd.Series:
    return pd.Series(map(_text, cell_texts(column)), column.index, object, column.name)


def _typed_column(cells: pd.Series, notes: list[str]) -> pd.Series:
    texts = _texts(cells)
    texts = texts.mask(texts.str.lower().isin(NO_LABEL), "")
    unknown = unknown_labels(set(texts))
    measured = _are_measurements(texts[~texts.isin(unknown)])
    wanted = measured or not any(re.search(r"[^\W\d]", word) for word in unknown)
    if wanted and (numbers := _as_numbers(texts, notes)) is not None:
        return numbers
    if not _is_code(cells.name, set(texts)):
        texts = _respelled(texts, notes)
    return texts.mask(texts == "").astype("category")


def _is_code(heading: object, levels: Collection[str]) -> bool:
    if announces(heading, "amount") and len(levels) > _MOST_CODES:
        return False
    named = any(announces(heading, role) for role in ("identifier", "subject"))
    named = (named and not announces(heading, "row numbers")) or heading == SHEET_ROW
    return named or any(re.match(r"0\d|\d{16}", level) for level in levels)


def _are_measurements(texts: pd.Series) -> bool:
    """Tell many different values from a few codes, or from batches numbered 1, 2, 3, ..."""
    uses = Counter(texts.tolist())
    if len(uses) <= max(3, min(_MOST_CODES, len(texts) / _SAMPLES_PER_CODE)):
        return False
    numbering = set(uses) <= set(map(str, range(len(uses) + 1)))
    return not (numbering and len(texts) >= 2 * len(uses)) or announces(texts.name, "amount")


def _as_numbers(texts: pd.Series, notes: list[str]) -> pd.Series | None:
    """Read numbers beside words for a gap and, among measurements, bounds and one unit."""
    levels = set(texts)
    if _is_code(texts.name, levels):
        return None
    unknown = unknown_labels(levels)
    written = {level: level for level in levels - unknown}
    bounds = {}
    if _are_measurements(texts[~texts.isin(unknown)]):
        if "dose" not in simplified(texts.name):
            unknown |= {level for level in levels if level.lower() in ("none", "null")}
        written = _without_unit(levels - unknown)
        bounds = {k: m[1] or m[2] for k, cell in written.items() if (m := _BOUND.fullmatch(cell))}
        # Scores such as 0, 1+, 2+ and 3+ are labels.
        if len(bounds) > len(written) / 2:
            return None
    cells = [(written | bounds).get(level, "") for level in sorted(levels)]
    if not written or not all(map(looks_numeric, filter(None, cells))):
        return None
    try:
        parsed = parse_numbers(pa.array(cells), decimal_mark([cells], "\t", "the column"))
    except (NotANumberError, InputError):
        return None  # Dates and ambiguous numbers stay as they were written.
    _note_unknown(texts, unknown, notes)
    if bounds:
        count = counted(int(texts.isin(bounds).sum()), "value")
        notes.append(f"Read {count} of '{texts.name}' at the bound: {listed(sorted(bounds))}.")
    numbers = texts.map(dict(zip(sorted(levels), parsed, strict=True))).astype(float)
    whole = (numbers % 1 == 0).all() and numbers.abs().max() < 2**53
    return numbers.astype("int64") if whole else numbers


def _without_unit(levels: set[str]) -> dict[str, str]:
    found = {level: match for level in levels if (match := _WITH_UNIT.fullmatch(level))}
    units = {match[match.lastindex or 0].lower() for match in found.values()}
    return {k: found[k][1] if k in found and len(units) == 1 else k for k in levels}


def _note_unknown(texts: pd.Series, unknown: set[str], notes: list[str]) -> None:
    if words := sorted(unknown - {""}):
        count = counted(int(texts.isin(words).sum()), "value")
        notes.append(f"Read {count} of '{texts.name}' as missing: {listed(words)}.")


def _respelled(texts: pd.Series, notes: list[str], keep: Collection[str] = ()) -> pd.Series:
    spelling = usual_spellings(Counter(texts.tolist()), keep)
    changes = [f"'{old}' as '{new}'" for old, new in sorted(spelling.items()) if old != new]
    if changes:
        notes.append(
            f"Read {counted(len(changes), 'label')} of '{texts.name}' in another spelling: "
            f"{', '.join(changes)}."
        )
    return texts.map(spelling)


def unknown_labels(labels: Collection[str]) -> set[str]:
    """Pick the labels that stand for a gap. A dash or ND may be a level, by its company."""
    keys = {label: _key(label) for label in labels}
    unknown = {
        label
        for label, key in keys.items()
        if label.lower() in NO_LABEL or _UNKNOWN.fullmatch(key.strip("[]()'") or "?")
    }
    others = {label: key for label, key in keys.items() if label not in unknown}
    real = {"-", "nd"} if len(set(others.values())) == 1 else set()
    if any(re.fullmatch(r"\d?\++|\+/?-|-/?\+", key) for key in others.values()):
        real |= {"-"} if "-" in keys.values() else {"--"}
    if {"+-", "-+"} & set(others.values()):
        real.add("--")
    if any(map(_OPPOSITE_OF_ND.match, others)):
        real.add("nd")
    return {label for label in unknown if keys[label] not in real}


def usual_spellings(uses: Mapping[str, int], keep: Collection[str] = ()) -> dict[str, str]:
    """Give each label its commonest spelling. Genotypes like Aa, and those in `keep`, stay."""
    usual: dict[str, str] = {}
    for label in sorted(uses, key=lambda label: (label not in keep, -uses[label], label)):
        if not _GENOTYPE.fullmatch(_key(label)):
            usual.setdefault(_key(label), label)
    return {label: label if label in keep else usual.get(_key(label), label) for label in uses}


def _key(label: str) -> str:
    text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", label).casefold())
    text = re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d]{2})", " ", text)
    return re.sub(r"^(\d+)\.0$", r"\1", text).rstrip(".") or label
