"""Read sample sheets, CLS files and GEO's sample descriptions."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..wording import counted, listed
from .files import File, FilePath, load
from .geo import geo_samples
from .labels import announces, as_text, distinct
from .numbers import NO_LABEL, NO_VALUE, NotANumberError, decimal_mark, numeric_share, parse_numbers
from .tabular import read_tables, with_named_index

SampleSheet: TypeAlias = FilePath | pd.DataFrame | pd.Series | Mapping[Any, Any]

_CLS_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*(\d+[ \t]+\d+[ \t]+1\s+#|#numeric\s)")
_GENOTYPE = re.compile(r"((\w)\2)+")


@dataclass(frozen=True)
class Sheet:
    """Samples' annotations as text. A CLS file's rows belong to samples `by_position`."""

    name: str
    cells: pd.DataFrame
    by_position: bool = False


def read_sheets(source: SampleSheet, sheet: str | None = None) -> list[Sheet]:
    """Read a sample sheet. A workbook gives one candidate for each of its sheets."""
    if isinstance(source, Mapping):
        source = pd.Series(source, dtype=object)
    if isinstance(source, pd.Series):
        source = source.to_frame("group" if source.name is None else source.name)
    if isinstance(source, pd.DataFrame):
        frame = with_named_index(source).astype(object)
        cells = frame.map(as_text).mask(frame.isna(), "")
        return [Sheet("the sample table", cells.set_axis(distinct(map(as_text, cells)), axis=1))]

    file = load(source)
    if file.name.lower().endswith(".cls") or _CLS_OPENING.match(file.content):
        return [Sheet(file.name, _read_cls(file), by_position=True)]
    sheets = []
    for table in read_tables(file, sheet):
        from_geo = geo_samples(table)
        cells = table.frame() if from_geo is None else from_geo.reset_index(names="accession")
        sheets.append(Sheet(table.name, cells))
    return sheets


def _read_cls(file: File) -> pd.DataFrame:
    lines = [line.strip() for line in file.lines() if line.strip()]
    if lines and lines[0].lower() == "#numeric":
        traits = re.findall(r"#(.*)\n([^#]*)", "\n".join(lines[1:]))
        columns = {name.strip(): values.split() for name, values in traits}
        if len({len(values) for values in columns.values()}) == 1:
            return pd.DataFrame(columns, dtype=object)
    if len(lines) < 3 or not lines[0].split()[0].isdecimal() or not lines[1].startswith("#"):
        raise InputError(
            f"{file.name} is not a CLS file: that has a line such as '6 2 1', then '#' and the "
            "classes' names, then a label for each sample."
        )
    classes, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
    seen = list(dict.fromkeys(labels))
    if len(labels) != int(lines[0].split()[0]) or len(seen) > len(classes):
        raise InputError(
            f"{file.name} declares {lines[0].split()[0]} samples in {listed(classes)}, but has "
            f"{len(labels)} labels: {listed(seen)}. Correct its first two lines."
        )
    if set(seen) <= set(classes):
        return pd.DataFrame({"group": labels}, dtype=object)
    # GSEA's rule: the label that appears first is the first class, even if it is 1 and not 0.
    names = dict(zip(seen, classes, strict=False))
    return pd.DataFrame({"group": [names[label] for label in labels]}, dtype=object)


def typed(annotations: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Turn columns of text into numbers or categories, with NaN for what is missing."""
    columns = {
        heading: _typed_column(cells, notes) if _is_text(cells) else cells
        for heading, cells in annotations.items()
    }
    return pd.DataFrame(columns, index=annotations.index)


def _is_text(cells: pd.Series) -> bool:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return False
    return all(isinstance(cell, str) for cell in cells.dropna())


def _typed_column(cells: pd.Series, notes: list[str]) -> pd.Series:
    texts = [" ".join(cell.split()) for cell in cells.astype(object).where(cells.notna(), "")]
    texts = ["" if text.lower() in NO_LABEL else text for text in texts]
    is_code = announces(cells.name, "identifier") or any(re.match(r"0\d", text) for text in texts)
    # In a column of doses, "none" is a level and not a gap.
    has_words = any(text.isalpha() and text.lower() in NO_VALUE for text in texts)
    if not is_code and not has_words and numeric_share(texts) == 1:
        try:
            decimal = decimal_mark([texts], "\t", f"the column '{cells.name}'")
            numbers = pd.Series(parse_numbers(pa.array(texts), decimal), cells.index)
        except (NotANumberError, InputError):
            pass  # Dates and ambiguous numbers stay as they were written.
        else:
            whole = (numbers % 1 == 0).all() and numbers.abs().max() < 2**53
            return numbers.astype("int64") if whole else numbers
    if not is_code:
        texts = _with_one_spelling(texts, str(cells.name), notes)
    return pd.Series([text or None for text in texts], cells.index, dtype="category")


def _with_one_spelling(labels: list[str], heading: str, notes: list[str]) -> list[str]:
    """Give labels that differ only in case their commonest spelling, except genotypes like Aa."""

    def key(label: str) -> str:
        return unicodedata.normalize("NFKC", label).casefold().rstrip(".") or label

    uses = Counter(labels)
    usual: dict[str, str] = {}
    for label in sorted(uses, key=lambda label: (-uses[label], label)):
        if not _GENOTYPE.fullmatch(key(label)):
            usual.setdefault(key(label), label)
    spelling = {label: usual.get(key(label), label) for label in uses}
    changes = [f"'{old}' as '{new}'" for old, new in sorted(spelling.items()) if old != new]
    if changes:
        notes.append(
            f"Read {counted(len(changes), 'label')} of '{heading}' in another spelling: "
            f"{', '.join(changes)}."
        )
    return [spelling[label] for label in labels]
