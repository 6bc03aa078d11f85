"""The rarer choices: the study's design, and controls built from `Option` records."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as w
import pandas as pd

from ...core.options import Option
from ..parts import box, discard
from .controls import Checklist, Hint, Section


class DesignSection(Section):
    def __init__(self) -> None:
        self.covariates = Checklist(label="Adjust for")
        self.paired_by = w.Dropdown(description="Paired by")
        self.strata = w.Dropdown(description="Strata")
        rows = [
            Hint("Adjust for these, such as batch or age, before comparing:"),
            self.covariates,
            self.paired_by,
            Hint("The subjects, if each gave one sample to every group."),
            self.strata,
            Hint("Samples are relabelled only within these, such as centres."),
        ]
        super().__init__("", rows)
        self.count_edits(self.covariates, self.paired_by, self.strata)

    def offer(self, samples: pd.DataFrame) -> None:
        columns = [name for name in samples if isinstance(name, str)]
        self.covariates.items, self.covariates.value = [{"name": name} for name in columns], []
        for menu in (self.paired_by, self.strata):
            menu.options = [("Nothing", None), *((name, name) for name in columns)]
            menu.index = 0

    def keywords(self) -> dict[str, Any]:
        return {
            "covariates": self.covariates.value or None,
            "paired_by": self.paired_by.value,
            "strata": self.strata.value,
        }


class OptionSection(Section):
    """One control for each option on offer.

    Attributes
    ----------
    controls
        By the option's name.
    """

    children: Sequence[w.Widget]

    def __init__(self, options: Iterable[Option] = ()) -> None:
        super().__init__("", [])
        self._options: tuple[Option, ...] = ()
        self.controls: dict[str, w.Widget] = {}
        self.offer(options)

    def offer(self, options: Iterable[Option]) -> None:
        if (options := tuple(options)) == self._options:
            return
        old, self._options = self.children, options
        self.controls = {option.name: _control(option) for option in options}
        self.children = [box([self.controls[o.name], Hint(o.help)], "dp-option") for o in options]
        self.count_edits(*self.controls.values())
        for row in old:
            discard(row)

    def keywords(self) -> dict[str, Any]:
        return {option.name: _value(option, self.controls[option.name]) for option in self._options}


def _control(option: Option) -> w.Widget:
    if option.choices or option.kind is bool:
        choices = list(option.choices or (False, True))
        if option.default not in choices:
            choices.insert(0, option.default)
        labels = [("auto" if c is None else str(c).lower(), c) for c in choices]
        return w.Dropdown(
            options=labels, index=choices.index(option.default), description=option.name
        )
    # Text, since a number box can be neither empty nor infinite.
    default = "auto" if option.default is None else str(option.default)
    return w.Text(placeholder=default, description=option.name)


def _value(option: Option, control: w.Widget) -> Any:
    value = control.value
    if isinstance(control, w.Text):
        value = value.strip() or option.default
        with suppress(TypeError, ValueError):  # `check` says what it expected instead.
            value = option.kind(value)
    return option.check(value)
