"""The data sets and the collections of pathways that the set-up offers."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...analysis.annotations import as_text, levels_of, look_up
from ...analysis.cohort import MAX_GROUPS, MIN_GROUP_SIZE
from ...data.dataset import pack, unpack
from ...data.example import example
from ...data.pathways import Pathways, as_pathways
from ...data.reactome import reactome
from ...errors import InputError

if TYPE_CHECKING:
    from anndata import AnnData


def data_sets(data: "AnnData | pd.DataFrame | None", groupby: str | None) -> dict[str, "AnnData"]:
    own = {} if data is None else {"Your data": _annotated(data, groupby)}
    offered = own | {"Example: leukaemia": example()}
    if groupby is not None:
        look_up(groupby, next(iter(offered.values())).obs, "groupby")
    return offered


def collections(pathways: Mapping[str, Iterable[Any]] | None) -> dict[str, Pathways | None]:
    own = {} if pathways is None else {"Your pathways": as_pathways(pathways)}
    bundled = reactome()
    return {**own, bundled.source: bundled, "All genes as one network": None}


def group_sizes(samples: pd.DataFrame, column: str) -> dict[str, int]:
    """Count the samples of each level, as `compare` spells and orders them."""
    labels = look_up(column, samples, "groupby")
    counts = labels.dropna().astype(object).map(as_text).value_counts()
    return {level: int(counts[level]) for level in levels_of(labels)}


def grouping_columns(samples: pd.DataFrame) -> list[str]:
    """Return the columns with two groups that are large enough, those with few levels first."""
    found = {name: group_sizes(samples, name) for name in samples if isinstance(name, str)}
    usable = [
        name
        for name, sizes in found.items()
        if sum(size >= MIN_GROUP_SIZE for size in sizes.values()) >= 2
        and (len(sizes) <= MAX_GROUPS or not pd.api.types.is_numeric_dtype(samples[name]))
    ]
    return sorted(usable, key=lambda name: len(found[name]) > MAX_GROUPS)


def _annotated(data: "AnnData | pd.DataFrame", groupby: str | None) -> "AnnData":
    from anndata import AnnData

    if isinstance(data, AnnData):
        return data
    if not isinstance(data, pd.DataFrame):
        raise InputError(
            "explore takes an AnnData, a samples-by-genes DataFrame or a Result, "
            f"not a {type(data).__name__}."
        )
    describes = [name == groupby or _is_annotation(column) for name, column in data.items()]
    genes = data.loc[:, [not annotation for annotation in describes]]
    return pack(unpack(genes).values, data.loc[:, describes].rename(columns=str))


def _is_annotation(column: pd.Series) -> bool:
    """Tell labels from a gene with a stray word among its numbers, which is an error."""
    if column.dtype.kind in "fiu":
        return False
    if column.dtype.kind in "bM" or isinstance(column.dtype, pd.CategoricalDtype):
        return True
    return bool(pd.to_numeric(column, errors="coerce").notna().mean() < 0.5)
