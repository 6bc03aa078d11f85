"""The set-up's steps: data, groups, pathways and measure."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import ipywidgets as w
import pandas as pd

from ...analysis.cohort import MAX_GROUPS, MIN_GROUP_SIZE
from ...analysis.settings import DEFAULT_MEASURE, DEFAULT_METHOD, own_options
from ...core.measures import MEASURES
from ...core.options import Option
from ...data.pathways import Pathways
from ...errors import InputError
from ...methods import METHODS
from ...pl.colours import group_colours
from ...wording import counted
from .controls import Checklist, Hint, Section, on_value
from .sources import group_sizes, grouping_columns

if TYPE_CHECKING:
    from anndata import AnnData


class DataSection(Section):
    def __init__(self, offered: Mapping[str, "AnnData"]) -> None:
        self._offered = offered
        self.menu = w.Dropdown(options=list(offered), description="Data set")
        self._size = Hint()
        super().__init__("Data", [self.menu, self._size])
        on_value(self.menu, self._describe)
        self.count_edits(self.menu)

    @property
    def data(self) -> "AnnData":
        return self._offered[self.menu.value]

    def keywords(self) -> dict[str, Any]:
        return {"data": self.data}

    def _describe(self) -> None:
        n_samples, n_genes = self.data.shape
        self._size.say(f"{counted(n_samples, 'sample')}, {counted(n_genes, 'gene')}")


class GroupSection(Section):
    def __init__(self) -> None:
        self._samples = pd.DataFrame()
        self._sizes: dict[str, int] = {}
        self.column = w.Dropdown(description="Column", tooltip="What divides the samples")
        self.groups = Checklist(label="Groups to compare")
        super().__init__("Groups", [self.column, self.groups])
        self.column.observe(self._list_groups, "value")
        self.groups.observe(self._colour_groups, "value")
        self.count_edits(self.column, self.groups)

    def offer(self, samples: pd.DataFrame, preferred: str | None) -> None:
        self.column.options = []
        self._samples = samples
        first = [preferred] if preferred is not None and preferred in samples else []
        self.column.options = list(dict.fromkeys([*first, *grouping_columns(samples)]))
        self.column.index = 0 if self.column.options else None

    def keywords(self) -> dict[str, Any]:
        if self.column.value is None:
            raise InputError(
                f"No column of these data divides the samples into groups of {MIN_GROUP_SIZE} or "
                "more. Add one that does, such as from a sample sheet."
            )
        if len(self._chosen) < 2:
            raise InputError("Tick two or more groups to compare.")
        return {"groupby": self.column.value, "groups": self._chosen}

    @property
    def _chosen(self) -> list[str]:
        return [group for group in self._sizes if group in self.groups.value]

    def _list_groups(self, change: Any) -> None:
        self._sizes = {} if change.new is None else group_sizes(self._samples, change.new)
        large = [group for group, size in self._sizes.items() if size >= MIN_GROUP_SIZE]
        self.groups.value = large if len(large) <= MAX_GROUPS else large[:2]
        self._colour_groups()

    def _colour_groups(self, _: object = None) -> None:
        colours = group_colours(self._chosen)
        self.groups.items = [
            {"name": group, "note": counted(size, "sample"), "colour": colours.get(group)}
            for group, size in self._sizes.items()
        ]


class PathwaySection(Section):
    def __init__(self, offered: Mapping[str, Pathways | None]) -> None:
        self._offered = offered
        self.menu = w.Dropdown(options=list(offered), description="From")
        self.search = w.Text(
            description="Search",
            placeholder="Words in their names",
            tooltip="Test only the pathways with these words in their names",
        )
        self._count = Hint()
        super().__init__("Pathways", [self.menu, self.search, self._count])
        on_value(self.menu, self._narrow)
        on_value(self.search, self._narrow)
        self.count_edits(self.menu, self.search)

    def keywords(self) -> dict[str, Any]:
        if self._chosen is not None and not self._chosen:
            raise InputError(f"No pathway's name has “{self.search.value}”. Try fewer words.")
        return {"pathways": self._chosen}

    def _narrow(self) -> None:
        collection, text = self._offered[self.menu.value], self.search.value.strip()
        self.search.disabled = collection is None
        self._chosen = collection.search(text) if collection and text else collection
        if collection is None or self._chosen is None:
            self._count.say("Suits a panel of genes, not a whole genome.")
        else:
            some = f"{len(self._chosen):,} of " if text else ""
            self._count.say(some + counted(len(collection), "pathway"))


class MeasureSection(Section):
    def __init__(self) -> None:
        methods = [(method.label, name) for name, method in METHODS.items()]
        measures = [(m.label[:1].upper() + m.label[1:], name) for name, m in MEASURES.items()]
        self.method = w.Dropdown(options=methods, value=DEFAULT_METHOD, description="Method")
        self.measure = w.Dropdown(options=measures, value=DEFAULT_MEASURE, description="Measure")
        self._meaning = Hint()
        super().__init__("Network", [self.method, self.measure, self._meaning])
        on_value(self.method, self._explain)
        on_value(self.measure, self._explain)
        self.count_edits(self.method, self.measure)

    @property
    def options(self) -> tuple[Option, ...]:
        """The options that only the chosen method and measure have."""
        method = METHODS[self.method.value]
        return own_options(method, MEASURES[self.measure.value] if method.takes_measure else None)

    def keywords(self) -> dict[str, Any]:
        takes_measure = METHODS[self.method.value].takes_measure
        return {
            "method": self.method.value,
            "measure": self.measure.value if takes_measure else None,
        }

    def _explain(self) -> None:
        method = METHODS[self.method.value]
        self.method.tooltip = method.summary
        self.measure.layout.display = None if method.takes_measure else "none"
        self._meaning.say(
            (MEASURES[self.measure.value] if method.takes_measure else method).summary
        )
