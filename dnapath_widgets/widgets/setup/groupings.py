"""The ways to divide samples that need more than a column of labels."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from math import inf, isfinite
from typing import Any

import ipywidgets as w
import pandas as pd

from ...analysis.survival import cox_models, split_by_survival
from ...errors import InputError
from ..recipes import Recipe, as_code, make
from .controls import Checklist, ColumnMenu, Hint, Section, fold
from .loading import NotReadyError
from .options import OptionSection, options_of
from .samples import group_sizes, named_columns, numbers_code, numeric_columns, spellings, tidy


class Grouping(Section):
    def __init__(self, children: Iterable[w.Widget]) -> None:
        super().__init__("", children)

    def offer(self, samples: pd.DataFrame) -> None:
        raise NotImplementedError

    def groupby(self, data: Recipe) -> Any:
        """Return the argument of `compare`."""
        raise NotImplementedError


class Cut(Grouping):
    def __init__(self) -> None:
        self.column = ColumnMenu("Number", None, "The column to cut")
        self.cuts = w.Text(
            description="Cut at",
            placeholder="The median",
            tooltip="One value, or several with spaces between them",
        )
        super().__init__([self.column, self.cuts])
        self.count_edits(self.column, self.cuts)

    def offer(self, samples: pd.DataFrame) -> None:
        self.column.offer([name for name in numeric_columns(samples) if samples[name].count()])

    def groupby(self, data: Recipe) -> Recipe:
        if (name := self.column.value) is None:
            raise InputError("No column of these samples holds numbers to cut.")
        numbers = tidy(data.value.obs[name])
        if numbers.dtype.kind not in "fiu":
            raise InputError(f"The chosen samples have too few numbers in '{name}' to cut.")
        cuts = _numbers(self.cuts.value) or numbers.dropna().agg(["median"]).dropna().tolist()
        if not cuts:
            raise InputError(f"None of the chosen samples has a value of '{name}'.")
        words = [f"{cut:.12g}" for cut in cuts]
        between = [f"{low} < {name} ≤ {high}" for low, high in pairwise(words)]
        labels = [f"{name} ≤ {words[0]}", *between, f"{name} > {words[-1]}"]
        bins = [-inf, *map(float, cuts), inf]
        source = numbers_code(data.value.obs[name])
        code = f"pd.cut({source}, {as_code(bins)}, labels={as_code(labels)})"
        steps = (*data.statements, "import pandas as pd", f"groups = {code}")
        return Recipe(pd.cut(numbers, bins, labels=labels), "groups", steps)


class Survival(Grouping):
    def __init__(self) -> None:
        self._samples = pd.DataFrame()
        self.time = ColumnMenu("Time", "Choose…", "The length of follow-up")
        self.event = ColumnMenu("Status", "Choose…", "Whether follow-up ended in the event")
        self.level = ColumnMenu("Event is", "Choose…", "The status of those who had the event")
        share = {"share": "The share of the patients at each extreme."}
        self.share = OptionSection(options_of(split_by_survival, share))
        self.cutoffs = w.Text(description="Cut at", placeholder="Two times, in place of share")
        self._hint = Hint()
        folded = fold({"Where to split": w.VBox([self.share, self.cutoffs])})
        super().__init__([self.time, self.event, self.level, folded, self._hint])
        self.event.observe(self._list_levels, "value")
        self.count_edits(self.time, self.event, self.level, self.share, self.cutoffs)

    def offer(self, samples: pd.DataFrame) -> None:
        self._samples = samples
        self.time.offer(numeric_columns(samples))
        self.event.offer(
            [name for name in named_columns(samples) if 0 < tidy(samples[name]).nunique() < 6]
        )
        self._list_levels()

    def groupby(self, data: Recipe) -> Recipe:
        self._hint.say("")
        keywords = self._follow_up(data) | self.share.keywords()
        if cutoffs := _numbers(self.cutoffs.value):
            keywords["cutoffs"] = [cutoffs[0], cutoffs[-1]]
        groups = make("groups", split_by_survival, data, **keywords)
        early, late = groups.value.attrs["cutoffs"]
        self._hint.say(f"Short: the event by {early:g}. Long: beyond {late:g}.")
        return groups

    def cox_models(self, data: Recipe, scale: str) -> Callable[[list[str]], pd.DataFrame]:
        time, event = self._follow_up(data).values()
        return partial(cox_models, data.value, time=time, event=event.value, scale=scale)

    def _follow_up(self, data: Recipe) -> dict[str, Any]:
        time, name, level = self.time.value, self.event.value, self.level.value
        if None in (time, name, level):
            raise NotReadyError("Choose the columns of time and status, and what marks an event.")
        status = data.value.obs[name]
        marks = spellings(status, [level])
        known = spellings(status, list(group_sizes(tidy(status))))
        happened = {spelling: spelling in marks for spelling in known}
        code = f"data.obs[{as_code(name)}].astype(str).map({as_code(happened)})"
        event = data.then(status.astype(str).map(happened), code, "event")
        return {"time": time, "event": event}

    def _list_levels(self, _: object = None) -> None:
        name = self.event.value
        levels = list(group_sizes(tidy(self._samples[name]))) if name in self._samples else []
        self.level.offer(levels)
        # Any other coding is the user's to explain: in R's, 1 stands for censored.
        if levels in (["0", "1"], ["False", "True"]):
            self.level.value = levels[1]


class Continuous(Grouping):
    def __init__(self) -> None:
        self.column = ColumnMenu("Number", None, "The column that the network follows")
        super().__init__([self.column, Hint("The network changes smoothly along it.")])
        self.count_edits(self.column)

    def offer(self, samples: pd.DataFrame) -> None:
        self.column.offer(numeric_columns(samples))

    def groupby(self, data: Recipe) -> str:
        return self.column.value


class Probabilities(Grouping):
    def __init__(self) -> None:
        self.columns = Checklist(label="Columns of probabilities")
        hint = Hint("One column for each group. In each sample they add up to 1.")
        super().__init__([hint, self.columns])
        self.count_edits(self.columns)

    def offer(self, samples: pd.DataFrame) -> None:
        names = [c for c in numeric_columns(samples) if _are_shares(tidy(samples[c]))]
        self.columns.items = [{"name": name} for name in names]
        self.columns.value = [name for name in self.columns.value if name in names]

    def groupby(self, data: Recipe) -> list[str]:
        if len(self.columns.items) < 2:
            raise InputError("These samples do not have two columns of numbers from 0 to 1.")
        if len(self.columns.value) < 2:
            raise NotReadyError("Tick two or more columns of probabilities.")
        return list(self.columns.value)


def _are_shares(numbers: pd.Series) -> bool:
    return bool(numbers.dropna().between(0, 1).all())


def _numbers(text: str) -> list[float]:
    """Read numbers with spaces between them. A bare comma, perhaps a decimal mark, is refused."""
    try:
        numbers = sorted({float(word) for word in re.split(r"[,;]?\s+", text.strip()) if word})
    except ValueError:
        numbers = [inf]
    if not all(map(isfinite, numbers)):
        raise InputError(f"“{text}” is not a list of numbers. Write them as in 18 40.5 65.")
    return numbers
