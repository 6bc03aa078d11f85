"""Controls built from `Option` records."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from inspect import signature
from typing import Any

import ipywidgets as w

from ...core.options import Option
from ..parts import box, discard
from .controls import Hint, Section

LABELS = {None: "auto", "\t": "tab", " ": "space", ",": "comma", ";": "semicolon", ".": "point"}


def options_of(function: Callable[..., Any], helps: Mapping[str, str]) -> list[Option]:
    """Describe some of a function's numeric keywords. Their limits are for it to check."""
    defaults = {name: signature(function).parameters[name].default for name in helps}
    return [Option(k, type(v), v, helps[k], minimum=0) for k, v in defaults.items()]


class OptionSection(Section):
    """One control for each option on offer.

    Attributes
    ----------
    controls
        By the option's name.
    """

    children: Sequence[w.Widget]

    def __init__(self, options: Iterable[Option] = (), *, while_typing: bool = True) -> None:
        super().__init__("", [])
        self._while_typing = while_typing
        self._options: tuple[Option, ...] = ()
        self.controls: dict[str, w.Widget] = {}
        self.offer(options)

    def offer(self, options: Iterable[Option]) -> None:
        if (options := tuple(options)) == self._options:
            return
        old, self._options = self.children, options
        self.controls = {option.name: _control(option, self._while_typing) for option in options}
        self.children = [box([self.controls[o.name], Hint(o.help)], "dp-option") for o in options]
        self.count_edits(*self.controls.values())
        for row in old:
            discard(row)

    def keywords(self) -> dict[str, Any]:
        """Return the values that differ from their defaults."""
        values = {option: _value(option, self.controls[option.name]) for option in self._options}
        return {option.name: value for option, value in values.items() if value != option.default}


def _control(option: Option, while_typing: bool) -> w.Widget:
    if option.choices or option.kind is bool:
        choices = list(option.choices or (False, True))
        if option.default not in choices:
            choices.insert(0, option.default)
        labels = [(LABELS.get(c, str(c).lower()), c) for c in choices]
        return w.Dropdown(
            options=labels, index=choices.index(option.default), description=option.name
        )
    # Text, since a number box can be neither empty nor infinite.
    default = "auto" if option.default is None else str(option.default)
    return w.Text(placeholder=default, description=option.name, continuous_update=while_typing)


def _value(option: Option, control: w.Widget) -> Any:
    value = control.value
    if isinstance(control, w.Text):
        value = value.strip() or option.default
        if option.kind is str:
            return value
        with suppress(TypeError, ValueError):  # `check` says what it expected instead.
            value = option.kind(value)
    return option.check(value)
