"""The samples' annotations as the set-up offers them, and the choice of a subset."""

import re
from typing import Any

import ipywidgets as w
import pandas as pd

from ...analysis.annotations import levels_of, look_up
from ...data.labels import as_text
from ...errors import InputError
from ...wording import counted, listed
from ..recipes import Made, source
from .controls import Checklist, ColumnMenu, Hint, Section

MOST_LEVELS = 200


def group_sizes(labels: pd.Series) -> dict[str, int]:
    """Count the samples of each level, as `compare` spells and orders them."""
    counts = labels.dropna().astype(object).map(as_text).value_counts()
    return {level: int(counts[level]) for level in levels_of(labels)}


def named_columns(samples: pd.DataFrame) -> list[str]:
    return [name for name in samples if isinstance(name, str)]


def numeric_columns(samples: pd.DataFrame) -> list[str]:
    return [name for name in named_columns(samples) if samples[name].dtype.kind in "fiu"]


def spellings(column: pd.Series, levels: list[str]) -> list[str]:
    """Return what ``astype(str)`` makes of the values with these labels, for use in code."""
    present = column.dropna()
    return sorted(set(present.astype(str)[present.astype(object).map(as_text).isin(levels)]))


class SubsetSection(Section):
    """Keeps the samples with the ticked values, in any number of columns, less some by name."""

    def __init__(self) -> None:
        self._samples = pd.DataFrame()
        self._kept: dict[str, list[str]] = {}
        self.column = ColumnMenu("Only by", "Nothing", "Keep only some values of this column")
        self.levels = Checklist(label="Values to keep")
        self.without = w.Text(
            description="Without", placeholder="Sample names, with commas", continuous_update=False
        )
        self._hint = Hint()
        super().__init__("", [self.column, self.levels, self.without, self._hint])
        self.column.observe(self._list_levels, "value")
        self.levels.observe(self._remember, "value")
        self.count_edits(self.without)

    def offer(self, samples: pd.DataFrame) -> None:
        self._samples, self._kept = samples, {}
        self.column.offer([])
        self.column.offer(
            [c for c in named_columns(samples) if samples[c].nunique() <= MOST_LEVELS]
        )
        self.without.value = ""

    def apply(self, data: Made) -> Made:
        for name, levels in self._kept.items():
            kept = spellings(self._samples[name], levels)
            data = data.then(
                data.value[data.value.obs[name].astype(str).isin(kept).to_numpy()],
                f"data[data.obs[{source(name)}].astype(str).isin({source(kept)})]",
            )
        if names := list(filter(None, map(str.strip, re.split("[,;]", self.without.value)))):
            if unknown := [name for name in names if name not in self._samples.index]:
                raise InputError(f"There is no sample {listed(unknown)} to leave out.")
            data = data.then(
                data.value[~data.value.obs_names.isin(names)],
                f"data[~data.obs_names.isin({source(names)})]",
            )
        count, total = data.value.n_obs, len(self._samples)
        reason = f", by {listed(self._kept)}" if self._kept else ""
        self._hint.say(f"{count:,} of {counted(total, 'sample')}{reason}")
        if not count:
            raise InputError("No sample is left. Tick more values under “Choose samples”.")
        return data

    def _list_levels(self, change: Any) -> None:
        name = change.new
        sizes = {} if name is None else group_sizes(look_up(name, self._samples, "the subset"))
        self.levels.items = [{"name": k, "note": counted(n, "sample")} for k, n in sizes.items()]
        self.levels.value = self._kept.get(name, list(sizes))
        if name is None and self._kept:
            self._kept = {}
            self.edits += 1

    def _remember(self, change: Any) -> None:
        before = dict(self._kept)
        if len(change.new) < len(self.levels.items):
            self._kept[self.column.value] = change.new
        else:
            self._kept.pop(self.column.value, None)
        if self._kept != before:
            self.edits += 1
