"""The samples that are compared, and their values on a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import InputError
from ..io.dataset import Dataset
from ..io.headings import announces, distinct
from ..io.labels import as_text
from ..io.lanes import combine_lanes, samples_of_lanes
from ..io.sample_names import SHEET_ROW
from ..prepare.values import prepare_values
from .annotations import as_columns, entries_in, look_up, settled, unpack_annotated
from .cohort import Cohort, choose_cohort
from .independence import check_copies, check_sources, require_no_cells
from .request import Request

if TYPE_CHECKING:
    from anndata import AnnData


@dataclass(frozen=True, eq=False)
class Study:
    """`values` has a row for each sample of the `cohort`, in its order."""

    cohort: Cohort
    values: pd.DataFrame
    annotations: pd.DataFrame
    symbols: pd.Series | None
    notes: tuple[str, ...]


def prepare_study(data: "AnnData | pd.DataFrame", request: Request) -> Study:
    roles, groups = request.roles, request.groups
    dataset, samples = unpack_annotated(data, roles.values())
    notes = list(dataset.notes)
    dataset, roles = settle_roles(
        replace(dataset, samples=samples, notes=()), roles, groups, request.scale
    )
    continuous = request.method.takes_continuous
    try:
        cohort = choose_cohort(dataset.samples, groups=groups, allow_continuous=continuous, **roles)
    except InputError as error:
        # Combined lanes and unknown labels may be why a group is too small.
        raise InputError(" ".join([str(error), *dataset.notes])) from None
    if request.align:
        cohort = cohort.without_unmatched()
    notes += dataset.notes
    values = dataset.values.loc[cohort.names]
    if not request.independent:
        require_no_cells(values)
        notes += check_sources(cohort, dataset.samples)
    values, value_notes = prepare_values(
        values,
        scale=request.scale,
        impute=request.impute,
        centre_samples=request.centre_samples,
        groups=cohort.membership.idxmax(axis=1),
        covariates=cohort.covariates,
    )
    cohort = cohort.keep(values.index)
    values = values.loc[cohort.names]
    notes += [*cohort.notes, *cohort.design_notes(), *value_notes]
    if not request.independent:
        notes += check_copies(cohort, values)
    return Study(cohort, values, dataset.samples.loc[cohort.names], dataset.symbols, tuple(notes))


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
