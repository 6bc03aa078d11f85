"""Finds what a keyword says about each sample, and puts labels into words."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from ..data.dataset import Dataset, unpack
from ..data.labels import as_text
from ..errors import InputError
from ..wording import listed

if TYPE_CHECKING:
    from anndata import AnnData

Column: TypeAlias = str | pd.Series
Columns: TypeAlias = Column | Sequence[Column] | pd.DataFrame


def as_columns(columns: Columns | None) -> list[Column]:
    if isinstance(columns, pd.DataFrame):
        return [column for _, column in columns.items()]
    if isinstance(columns, list | tuple):
        return list(columns)
    return [] if columns is None else [columns]


def unpack_annotated(
    data: "AnnData | pd.DataFrame", roles: Iterable[Columns | None]
) -> tuple[Dataset, pd.DataFrame]:
    """Return the data and their annotations, which a DataFrame may carry among its columns."""
    if isinstance(data, pd.DataFrame):
        names = [name for role in roles for name in as_columns(role) if isinstance(name, str)]
        annotations = data.columns.isin(names)
        if annotations.any():
            dataset = unpack(data.loc[:, ~annotations])
            return dataset, data.loc[:, annotations].set_axis(dataset.values.index)
    dataset = unpack(data)
    return dataset, dataset.samples


def look_up(column: Column, samples: pd.DataFrame, keyword: str) -> pd.Series:
    """Return a column of `samples`, or a Series matched to them by name."""
    if isinstance(column, pd.Series):
        return _matched(column, samples.index, keyword)
    if not isinstance(column, str):
        raise InputError(
            f"{keyword} must be a column's name or a pandas Series indexed by sample name, "
            f"not {type(column).__name__}."
        )
    if column not in samples.columns:
        if samples.columns.empty:
            remedy = "They have no annotations: add a sample sheet, or pass a Series"
        else:
            remedy = f"The columns are {listed(samples.columns, 30)}"
        raise InputError(f"The samples have no column '{column}' for {keyword}. {remedy}.")
    return _without_blanks(samples[column])


def _matched(column: pd.Series, names: pd.Index, keyword: str) -> pd.Series:
    column = column.set_axis(column.index.astype(str))
    if column.index.has_duplicates:
        repeated = column.index[column.index.duplicated()].unique()
        raise InputError(f"{keyword} names samples more than once: {listed(repeated)}.")
    if not names.isin(column.index).any():
        raise InputError(
            f"{keyword} is matched to the samples by name, but it has {listed(column.index, 3)} "
            f"and the data have {listed(names, 3)}. Index it by sample name, and check that "
            "the data have samples in rows."
        )
    name = keyword if column.name is None else str(column.name)
    return _without_blanks(column.reindex(names).rename(name))


def _without_blanks(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    return column.mask(column.astype(str).str.strip() == "")


def levels_of(column: pd.Series) -> list[str]:
    """Return a column's labels in their own order, which is never that of the samples."""
    present = column.dropna().astype("category").cat.remove_unused_categories()
    return list(dict.fromkeys(map(as_text, present.cat.categories)))
