"""The samples that are compared, and their values on a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..data.values import prepare_values
from ..errors import InputError
from .annotations import unpack_annotated
from .cohort import Cohort, choose_cohort
from .independence import check_copies, check_sources, require_no_cells
from .roles import settle_roles
from .settings import Settings

if TYPE_CHECKING:
    from anndata import AnnData


@dataclass(frozen=True, eq=False)
class Study:
    """`values` has a row for each sample of the `cohort`, in its order."""

    cohort: Cohort
    values: pd.DataFrame
    symbols: pd.Series | None
    notes: tuple[str, ...]


def prepare_study(
    data: "AnnData | pd.DataFrame",
    roles: dict[str, Any],
    groups: Sequence[Any] | None,
    settings: Settings,
) -> Study:
    """`roles` holds the keywords that name columns, such as ``groupby``."""
    shared = settings.shared
    dataset, samples = unpack_annotated(data, roles.values())
    notes = list(dataset.notes)
    dataset, roles = settle_roles(
        replace(dataset, samples=samples, notes=()), roles, groups, shared["scale"]
    )
    continuous = settings.method.takes_continuous
    try:
        cohort = choose_cohort(dataset.samples, groups=groups, allow_continuous=continuous, **roles)
    except InputError as error:
        # Combined lanes and unknown labels may be why a group is too small.
        raise InputError(" ".join([str(error), *dataset.notes])) from None
    if shared["align"]:
        cohort = cohort.without_unmatched()
    notes += dataset.notes
    values = dataset.values.loc[cohort.names]
    if not shared["independent"]:
        require_no_cells(values)
        notes += check_sources(cohort, dataset.samples)
    values, value_notes = prepare_values(
        values,
        scale=shared["scale"],
        impute=shared["impute"],
        centre_samples=shared["centre_samples"],
        groups=cohort.membership.idxmax(axis=1),
        covariates=cohort.covariates,
    )
    cohort = cohort.keep(values.index)
    values = values.loc[cohort.names]
    notes += [*cohort.notes, *cohort.design_notes(), *value_notes]
    if not shared["independent"]:
        notes += check_copies(cohort, values)
    return Study(cohort, values, dataset.symbols, tuple(notes))
