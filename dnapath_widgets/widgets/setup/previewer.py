"""Describes the set-up's data, away from the thread that answers the page."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pandas as pd

from ...errors import InputError
from ...io.dataset import NOTES_KEY, unpack
from ...pl.pca_figure import Components, pca_spec, principal_components
from ...pl.text import cell_text
from ...prepare.values import prepare_values
from ...wording import counted, listed
from ..preview import Preview
from ..recipes import Recipe

CORNER = (3, 5)  # Samples and genes.


class Previewer:
    """Remembers the last data's components, which other groups only recolour."""

    def __init__(self) -> None:
        self._components = lru_cache(maxsize=1)(_components)

    def describe(
        self,
        data: Recipe,
        labels: pd.Series,
        groups: Sequence[str],
        options: dict[str, Any],
        notes: Sequence[str] | None = None,
    ) -> Preview:
        """Use the `notes` of the plan; or without one, those of the reader and of the values."""
        table, pca = data.value, {}
        components, own = self._components(data, **options)
        if components is not None:
            pca = pca_spec(components, labels, groups)
        if notes is None:
            notes = [*map(str, table.uns.get(NOTES_KEY, ())), *own]
        described = f"The samples are described by {listed(table.obs.columns, 12)}."
        corner = table[: CORNER[0], : CORNER[1]]
        values = (corner.to_memory() if corner.isbacked else corner).to_df().T
        if (values.mod(1).eq(0) & values.abs().lt(1e9)).all(axis=None):  # Counts.
            values = values.astype(int)
        return Preview(
            f"{counted(table.n_obs, 'sample')}, {counted(table.n_vars, 'gene')}",
            [*[described] * bool(len(table.obs.columns)), *notes],
            [["Gene", *values.columns], *([*map(cell_text, row)] for row in values.itertuples())],
            pca,
        )


def _components(data: Recipe, **options: Any) -> tuple[Components | None, Sequence[str]]:
    with suppress(InputError):  # The check of the set-up reports it.
        values, notes = prepare_values(unpack(data.value).values, **options)
        return principal_components(values), notes
    return None, ()
