"""The step that divides the samples into groups."""

from typing import Any

import ipywidgets as w
import pandas as pd

from ...analysis.annotations import look_up
from ...analysis.cohort import MAX_GROUPS
from ...errors import InputError
from ...io.labels import as_text
from ...pl.colours import group_colours
from ...prepare.covariates import MIN_GROUP_SIZE
from ...wording import counted
from ..recipes import Recipe, values_of
from .controls import Checklist, Section, show_only
from .groupings import Continuous, Cut, Grouping, Probabilities, Survival
from .loading import NotReadyError
from .samples import group_sizes, named_columns, numeric_columns, tidy


class GroupSection(Section):
    """A column of labels, or a `Grouping`; and the groups to compare, in the order of ticking.

    Attributes
    ----------
    labels
        Each sample's group, or its likeliest.
    """

    def __init__(self, preferred: str | None) -> None:
        self._preferred, self._offering = preferred, False
        self._data: Recipe | None = None
        self._sizes: dict[str, int] = {}
        self._groupby: Any = NotReadyError("Choose the data first.")
        self.labels = pd.Series(dtype=object)
        self.cut, self.survival, self.probabilities = Cut(), Survival(), Probabilities()
        self.continuous = Continuous()
        self._groupings: dict[str, Grouping] = {
            "A cut of a number…": self.cut,
            "Long and short survival…": self.survival,
            "A number, uncut…": self.continuous,
            "Group probabilities…": self.probabilities,
        }
        self.column = w.Dropdown(description="Column", tooltip="What divides the samples")
        self.groups = Checklist(label="Groups to compare")
        super().__init__("Groups", [self.column, *self._groupings.values(), self.groups])
        self.column.observe(self._divide, "value")
        self.groups.observe(self._colour_groups, "value")
        for grouping in self._groupings.values():
            grouping.observe(self._divide, "edits")
        self.count_edits(self.groups)

    @property
    def chosen(self) -> list[str]:
        if self.column.value is self.probabilities:
            return list(self.probabilities.columns.value)
        return [group for group in self.groups.value if group in self._sizes]

    def offer(self, data: Recipe | None) -> None:
        """Take other data, or none, and keep the choices that still apply."""
        self._data, self._offering = data, True
        try:
            if data is not None:
                self._list_columns(data.value.obs)
        finally:
            self._offering = False
        self.column.disabled = data is None
        self._divide()

    def keywords(self) -> dict[str, Any]:
        if isinstance(self._groupby, InputError):
            raise type(self._groupby)(str(self._groupby))
        if self.column.value is self.continuous:
            return {"groupby": self._groupby}
        if len(self.chosen) < 2:
            raise InputError("Tick two or more groups to compare.")
        return {"groupby": self._groupby, "groups": self.chosen}

    def _list_columns(self, samples: pd.DataFrame) -> None:
        first = [self._preferred] if self._preferred in named_columns(samples) else []
        names = list(dict.fromkeys([*first, *_grouping_columns(samples)]))
        others = self._groupings if numeric_columns(samples) else {}
        previous = self.column.value
        self.column.options = [*((name, name) for name in names), *others.items()]
        if previous in (*names, *others.values()):
            self.column.value = previous
        else:
            self.column.index = 0 if names else None
        for grouping in self._groupings.values():
            grouping.offer(samples)

    def _divide(self, _: object = None) -> None:
        if self._offering:
            return
        show_only(self.column.value if self._data else None, self._groupings.values())
        try:
            self._groupby, labels = self._find_labels()
        except InputError as error:
            self._groupby, labels = error, pd.Series(dtype=object)
        sizes = {} if self.column.value is self.probabilities else group_sizes(labels)
        self.labels = labels.dropna().astype(object).map(as_text)
        previous, self._sizes = self._sizes, sizes
        if list(sizes) != list(previous):
            large = [group for group, size in sizes.items() if size >= MIN_GROUP_SIZE]
            self.groups.value = large if len(large) <= MAX_GROUPS else large[:2]
        self._colour_groups()
        self.edits += 1

    def _find_labels(self) -> tuple[Any, pd.Series]:
        if self._data is None:
            raise NotReadyError("Choose the data first.")
        choice, samples = self.column.value, self._data.value.obs
        if choice is None:
            if samples.columns.empty:
                raise NotReadyError("Add a sample sheet that says which group each sample is in.")
            raise InputError(
                f"No column of these data divides the samples into groups of {MIN_GROUP_SIZE} or "
                "more. Add a sample sheet with one that does."
            )
        groupby = choice.groupby(self._data) if isinstance(choice, Grouping) else choice
        if choice is self.continuous:
            return groupby, pd.Series(dtype=object)
        if isinstance(groupby, list):
            return groupby, samples[groupby].apply(tidy).dropna().idxmax(axis=1)
        return groupby, look_up(values_of(groupby), samples, "groupby")

    def _colour_groups(self, _: object = None) -> None:
        colours = group_colours(self.chosen)
        self.groups.items = [
            {"name": group, "note": counted(size, "sample"), "colour": colours.get(group)}
            for group, size in self._sizes.items()
        ]


def _grouping_columns(samples: pd.DataFrame) -> list[str]:
    """Return the columns with two groups that are large enough, the likeliest first.

    A column with more groups than samples to a group tends to name subjects or batches.
    """
    found = {c: group_sizes(look_up(c, samples, "groupby")) for c in named_columns(samples)}
    numeric = numeric_columns(samples)
    usable = [
        name
        for name, sizes in found.items()
        if sum(size >= MIN_GROUP_SIZE for size in sizes.values()) >= 2
        and (len(sizes) <= MAX_GROUPS or name not in numeric)
    ]
    most = min(MAX_GROUPS, len(samples) ** 0.5)
    return sorted(usable, key=lambda name: len(found[name]) > most)
