"""Checks that the parts of a result from a file fit together, as `StoredResult` describes."""

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from .columns import Kind, registered
from .contents import StoredResult, count_edges

_INFERRED = {"count": "integer", "flag": "boolean"}
_PLAIN = ("string", "floating", "integer", "boolean", "empty")
_TABLES = ("pathways", "genes", "edges", "edge_sets", "skipped", "measured", "samples")
_OF_A_BACKGROUND = ("all_genes", "random_sets", "factors")
# A method or a design may add columns of its own to these.
_EXTENDED = ("genes", "edges", "samples")


class MisfitError(ValueError):
    """Says which part of a result is not as it should be."""


def check_consistency(contents: StoredResult) -> None:
    _check_columns(contents)
    _check_labels(contents)
    _check_blocks(contents)
    samples, expression = contents.samples, contents.expression
    _require(samples["group"].isin(contents.groups).all(), "its samples are of other groups")
    _require(
        expression.shape == (len(samples), len(contents.measured)) and expression.dtype.kind == "f",
        "its expression values do not match its samples and genes",
    )
    _require(
        set(contents.details) <= set(contents.pathways.index), "its details are of other pathways"
    )


def _check_columns(contents: StoredResult) -> None:
    of_background = [name for name in _OF_A_BACKGROUND if len(getattr(contents, name).columns)]
    for name in (*_TABLES, *of_background):
        table, whose = getattr(contents, name), f"its table of {name}"
        known = {column.name: column for column, _ in registered(name, contents.groups)}
        _require(table.columns.is_unique, f"{whose} repeats a column")
        for column in known.values():
            _require(
                column.name in table or not column.stored or column.optional,
                f"{whose} has no column '{column.name}'",
            )
        for heading, values in table.items():
            entry = known.get(heading)
            allowed = entry.stored if entry else name in _EXTENDED and isinstance(heading, str)
            _require(allowed, f"{whose} has a stray column '{heading}'")
            _require(
                _holds(values, entry.kind if entry else None),
                f"{whose} has wrong values in '{heading}'",
            )
    info = contents.pathway_info
    _require(list(info) == ["id", "url", "merged"], "its table of pathway_info has other columns")
    lists = all(isinstance(n, np.ndarray) and {*map(type, n)} <= {str} for n in info["merged"])
    for heading in info:
        fits = lists if heading == "merged" else _holds(info[heading], None)
        _require(fits, f"its table of pathway_info has wrong values in '{heading}'")


def _check_labels(contents: StoredResult) -> None:
    labels = {"pathways": "pathway", "skipped": "pathway", "measured": "gene", "samples": "sample"}
    if len(contents.all_genes.columns):
        labels["all_genes"] = "gene"
    for name, label in labels.items():
        index = getattr(contents, name).index
        _require(
            index.name == label and index.is_unique and _holds(index, "name"),
            f"its table of {name} does not name each {label} once",
        )
    _require(
        contents.pathway_info.index.equals(contents.pathways.index),
        "its tables of pathways list different ones",
    )


def _check_blocks(contents: StoredResult) -> None:
    genes, sizes = contents.genes, contents.pathways["n_genes"].to_numpy()
    _require(
        ((sizes >= 2) & (sizes <= len(genes))).all()
        and sizes.sum() == len(genes)
        and np.array_equal(contents.pathways.index.repeat(sizes), genes["pathway"]),
        "its genes do not match its pathways",
    )
    _require(count_edges(sizes).sum() == len(contents.edges), "its edges do not match its genes")
    pathways, members = genes["pathway"].to_numpy(), genes["gene"].to_numpy()
    _require(set(members) == set(contents.measured.index), "its genes are not those measured")
    _require(
        ((members[:-1] < members[1:]) | (pathways[:-1] != pathways[1:])).all(),
        "its genes are out of order",
    )


def _holds(values: pd.Series | pd.Index, kind: Kind | None) -> bool:
    """Tell if the values are of a kind. Without one, as in a method's own column, any will do."""
    if values.empty:
        return True
    if kind in (None, "label"):
        return infer_dtype(values) in _PLAIN
    if kind not in ("number", "probability"):
        inferred = infer_dtype(values, skipna=False)
        return inferred == _INFERRED.get(kind, "string") and not values.hasnans
    if values.dtype.kind not in "fiu":
        return False
    return kind == "number" or not ((values < 0) | (values > 1)).any()


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise MisfitError(otherwise)
