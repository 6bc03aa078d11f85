"""The samples that are compared, and their values on a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..data.values import prepare_values
from .annotations import unpack_annotated
from .cohort import Cohort, choose_cohort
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
    continuous = settings.method.takes_continuous
    cohort = choose_cohort(samples, groups=groups, allow_continuous=continuous, **roles)
    values, value_notes = prepare_values(
        dataset.values.loc[cohort.names],
        scale=shared["scale"],
        impute=shared["impute"],
        centre_samples=shared["centre_samples"],
        groups=cohort.membership.idxmax(axis=1),
    )
    cohort = cohort.keep(values.index)
    notes = (*dataset.notes, *cohort.notes, *cohort.design_notes(), *value_notes)
    return Study(cohort, values.loc[cohort.names], dataset.symbols, notes)
