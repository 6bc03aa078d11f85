"""Settles what the keywords that name columns, such as groupby, say about each sample."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ..data.dataset import Dataset
from ..data.headings import announces, distinct
from ..data.labels import as_text
from ..data.lanes import combine_lanes, samples_of_lanes
from ..data.sample_names import SHEET_ROW
from .annotations import as_columns, entries_in, look_up, settled


def settle_roles(
    dataset: Dataset, roles: dict[str, Any], groups: Sequence[Any] | None, scale: str
) -> tuple[Dataset, dict[str, Any]]:
    """Return the data with each sample's lanes combined, and the roles as tidied Series."""
    named = [groups] if isinstance(groups, str) else () if groups is None else groups
    samples, notes = dataset.samples.copy(), list(dataset.notes)
    keywords, columns = [], []
    for keyword, role in roles.items():
        keep = list(map(as_text, named)) if keyword == "groupby" else []
        for column in as_columns(role) if keyword in ("groupby", "covariates") else [role]:
            if column is not None:
                keywords.append(keyword)
                columns.append(look_up(column, dataset.samples, keyword, notes, keep))
    if isinstance(roles["groupby"], pd.Series) and SHEET_ROW not in samples:
        samples[SHEET_ROW] = entries_in(roles["groupby"], samples.index)
    dataset = replace(dataset, samples=samples, notes=tuple(dict.fromkeys(notes)))
    if samples_of_lanes(samples) is not None:
        dataset, columns = _without_lanes(dataset, keywords, columns, scale)

    found: dict[str, Any] = {"groupby": [], "covariates": []}
    for keyword, column in zip(keywords, map(settled, columns), strict=True):
        found[keyword] = [*found[keyword], column] if keyword in found else column
    return dataset, found


def _without_lanes(
    dataset: Dataset, keywords: list[str], columns: list[pd.Series], scale: str
) -> tuple[Dataset, list[pd.Series]]:
    headings = distinct(str(column.name) for column in columns)
    samples = dataset.samples.assign(**dict(zip(headings, columns, strict=True)))
    must_agree = [
        heading
        for heading, keyword in zip(headings, keywords, strict=True)
        if keyword == "groupby" or not announces(heading, "about runs")
    ]
    dataset = combine_lanes(replace(dataset, samples=samples), scale, must_agree.__contains__)
    pairs = zip(headings, columns, strict=True)
    return dataset, [dataset.samples[heading].rename(column.name) for heading, column in pairs]
