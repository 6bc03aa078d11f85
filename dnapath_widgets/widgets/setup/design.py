"""The study's design: covariates, broad factors, pairs and strata."""

from typing import Any

import ipywidgets as w
import pandas as pd

from ..parts import show
from .controls import Checklist, ColumnMenu, Hint, Section, gene_lists, on_value
from .loading import NotReadyError
from .samples import named_columns

COMPONENTS, GENES = "Leading components", "The score of some genes"


class DesignSection(Section):
    def __init__(self) -> None:
        self.covariates = Checklist(label="Adjust for")
        self.adjust_for = ColumnMenu("Also for", "Nothing")
        self.adjust_for.offer([COMPONENTS, GENES])
        self.components = w.BoundedIntText(1, min=1, max=1000, description="Components")
        self.markers = w.Textarea(description="Markers", placeholder="Cycle: MKI67 TOP2A", rows=3)
        self.paired_by = ColumnMenu("Paired by", "Nothing")
        self.strata = ColumnMenu("Strata", "Nothing")
        rows = [
            Hint("Adjust for these, such as batch or age, before comparing:"),
            self.covariates,
            self.adjust_for,
            self.components,
            self.markers,
            Hint("A broad factor in the values themselves, such as proliferation."),
            self.paired_by,
            Hint("The subjects, if each gave one sample to every group."),
            self.strata,
            Hint("Samples are permuted only within these, such as centres."),
        ]
        super().__init__("", rows)
        self.count_edits(self.covariates, self.paired_by, self.strata)
        self.count_edits(self.adjust_for, self.components, self.markers)
        on_value(self.adjust_for, self._show_choice)

    def offer(self, samples: pd.DataFrame) -> None:
        columns = named_columns(samples)
        self.covariates.items = [{"name": name} for name in columns]
        self.covariates.value = [name for name in self.covariates.value if name in columns]
        self.paired_by.offer(columns)
        self.strata.offer(columns)

    def keywords(self) -> dict[str, Any]:
        given = {name: getattr(self, name).value for name in ("covariates", "paired_by", "strata")}
        given["adjust_for"] = self._broad_factors()
        return {name: value for name, value in given.items() if value}

    def _show_choice(self) -> None:
        show(self.components, self.adjust_for.value == COMPONENTS)
        show(self.markers, self.adjust_for.value == GENES)

    def _broad_factors(self) -> int | dict[str, list[str]] | None:
        if self.adjust_for.value != GENES:
            return self.components.value if self.adjust_for.value else None
        if not (lists := gene_lists(self.markers.value, "My markers")):
            raise NotReadyError("Paste the genes whose score to adjust for.")
        return lists
