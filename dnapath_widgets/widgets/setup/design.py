"""The study's design: covariates, pairs and strata."""

from typing import Any

import pandas as pd

from .controls import Checklist, ColumnMenu, Hint, Section
from .samples import named_columns


class DesignSection(Section):
    def __init__(self) -> None:
        self.covariates = Checklist(label="Adjust for")
        self.paired_by = ColumnMenu("Paired by", "Nothing")
        self.strata = ColumnMenu("Strata", "Nothing")
        rows = [
            Hint("Adjust for these, such as batch or age, before comparing:"),
            self.covariates,
            self.paired_by,
            Hint("The subjects, if each gave one sample to every group."),
            self.strata,
            Hint("Samples are permuted only within these, such as centres."),
        ]
        super().__init__("", rows)
        self.count_edits(self.covariates, self.paired_by, self.strata)

    def offer(self, samples: pd.DataFrame) -> None:
        columns = named_columns(samples)
        self.covariates.items = [{"name": name} for name in columns]
        self.covariates.value = [name for name in self.covariates.value if name in columns]
        self.paired_by.offer(columns)
        self.strata.offer(columns)

    def keywords(self) -> dict[str, Any]:
        given = {name: getattr(self, name).value for name in ("covariates", "paired_by", "strata")}
        return {name: value for name, value in given.items() if value}
