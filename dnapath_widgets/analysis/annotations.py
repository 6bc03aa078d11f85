"""Finds what a keyword says about each sample, and puts labels into words."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from ..errors import InputError
from ..io.column_types import stray_words, tidied
from ..io.dataset import Dataset, unpack
from ..io.headings import announces
from ..io.labels import as_text, text_index
from ..io.lanes import merged_annotations, samples_of_lanes
from ..io.sample_names import match_names
from ..wording import counted, listed

if TYPE_CHECKING:
    from anndata import AnnData

Column: TypeAlias = str | pd.Series
Columns: TypeAlias = Column | Sequence[Column] | pd.DataFrame

_SETTLED = "dnapath_settled"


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


def look_up(
    column: Column,
    samples: pd.DataFrame,
    keyword: str,
    notes: list[str] | None = None,
    keep: Collection[str] = (),
) -> pd.Series:
    """Return a column of `samples`, or a Series matched to them by name, with its labels tidied.

    What was done is added to `notes`. Labels in `keep` are taken as they are written.
    """
    notes = [] if notes is None else notes
    if isinstance(column, pd.Series) and column.attrs.get(_SETTLED):
        return column.reindex(samples.index)
    found = _find(column, samples, keyword, notes)
    found = tidied(found, notes, keep=keep, numbers=keyword not in ("paired_by", "strata"))
    if keyword == "covariates" and (strays := stray_words(found)):
        raise InputError(
            f"The covariate '{found.name}' holds numbers, but {listed(strays)} cannot be read as "
            "such. Write plain numbers there, or NA for what is not known."
        )
    return found


def settled(column: pd.Series) -> pd.Series:
    """Mark a column that has been looked up, so that a label that was asked for stays."""
    column = column.copy()
    column.attrs[_SETTLED] = True
    return column


def entries_in(column: pd.Series, names: pd.Index) -> pd.Series:
    """Return each sample's name in the index of `column`, found as in a sample sheet."""
    found = match_names(names.tolist(), text_index(column.index))
    return pd.Series([found.get(name) for name in names], names, object)


def _find(column: Column, samples: pd.DataFrame, keyword: str, notes: list[str]) -> pd.Series:
    if isinstance(column, pd.Series):
        return _matched(column, samples.index, keyword, notes)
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
    return samples[column]


def _matched(column: pd.Series, names: pd.Index, keyword: str, notes: list[str]) -> pd.Series:
    name = keyword if column.name is None else str(column.name)
    # Positions 0, 1, 2, ... would give samples 1, 2, 3, ... their neighbours' labels.
    by_position = column.index.dtype.kind == "i" and set(column.index) == set(range(len(column)))
    column = column.set_axis(text_index(column.index)).rename(name)
    if column.index.has_duplicates:
        repeated = column.index[column.index.duplicated()].unique()
        raise InputError(f"{keyword} names samples more than once: {listed(repeated)}.")
    known = names.isin(column.index)
    if not known.all() and samples_of_lanes(pd.DataFrame(index=names)) is None:
        column = _by_sample(column, keyword)
    entries = entries_in(column, names).dropna()
    if entries.empty or (by_position and not known.all() and "0" not in names):
        raise InputError(
            f"{keyword} is matched to the samples by name, but it has {listed(column.index, 3)} "
            f"and the data have {listed(names, 3)}. Index it by sample name, and check that "
            "the data have samples in rows."
        )
    if len(loose := entries[entries != entries.index]):
        notes.append(
            f"{keyword} has {counted(len(loose), 'sample')} under another name, such as "
            f"'{loose.iloc[0]}' for '{loose.index[0]}'."
        )
    return column.loc[entries].set_axis(entries.index).reindex(names)


def _by_sample(column: pd.Series, keyword: str) -> pd.Series:
    """Reach samples whose lanes are already combined, from a Series with a row for each lane."""
    owners = samples_of_lanes(pd.DataFrame(index=column.index))
    if owners is None:
        return column
    merged, disputes = merged_annotations(column.to_frame(), owners)
    if disputes and (keyword == "groupby" or not announces(column.name, "about runs")):
        raise InputError(
            f"{keyword} gives different values to the lanes of {listed(disputes[column.name])}. "
            "Give each sample one."
        )
    return merged[column.name]


def levels_of(column: pd.Series) -> list[str]:
    """Return a column's labels in their own order, which is never that of the samples."""
    present = column.dropna().astype("category").cat.remove_unused_categories()
    return list(dict.fromkeys(map(as_text, present.cat.categories)))
