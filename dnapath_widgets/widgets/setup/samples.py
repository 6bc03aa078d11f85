"""The samples' annotations as the set-up offers them."""

import pandas as pd

from ...analysis.annotations import levels_of
from ...io.column_types import tidied
from ...io.labels import as_text
from ..recipes import as_code


def tidy(column: pd.Series) -> pd.Series:
    """Read a column as `compare` does."""
    return tidied(column, [])


def group_sizes(labels: pd.Series) -> dict[str, int]:
    """Count the samples of each level, as `compare` spells and orders them."""
    counts = labels.dropna().astype(object).map(as_text).value_counts()
    return {level: int(counts[level]) for level in levels_of(labels)}


def named_columns(samples: pd.DataFrame) -> list[str]:
    return [name for name in samples if isinstance(name, str)]


def numeric_columns(samples: pd.DataFrame) -> list[str]:
    return [name for name in named_columns(samples) if tidy(samples[name]).dtype.kind in "fiu"]


def spellings(column: pd.Series, levels: list[str]) -> list[str]:
    """Return what ``astype(str)`` makes of the values with these labels, for use in code."""
    labels = tidy(column).astype(object).map(as_text, na_action="ignore")
    return sorted(set(column.astype(str)[labels.isin(levels)]))


def numbers_code(column: pd.Series) -> str:
    """Write the expression that gives the numbers that `tidy` reads in a column of ``data``."""
    code = f"data.obs[{as_code(column.name)}]"
    if column.dtype.kind in "fiu":
        return code
    written, numbers = column.astype(str), tidy(column)
    odd = written.notna() & (pd.to_numeric(written, errors="coerce") != numbers)
    plain = dict(sorted(zip(written[odd], numbers[odd].astype(str), strict=True)))
    return f"{code}.astype(str).replace({as_code(plain)}).astype(float)"
