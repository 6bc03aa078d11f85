"""The small pieces that the set-up's sections are made of."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import ipywidgets as w
import traitlets as t
from anywidget import AnyWidget

from ..parts import script


class Hint(w.HTML):
    """A line of explanation, never read as markup."""

    def __init__(self, text: str = "") -> None:
        super().__init__(escape(text), _dom_classes=("dp-hint",))

    def say(self, text: str) -> None:
        self.value = escape(text)


class Checklist(AnyWidget):
    """Boxes to tick. Each of the `items` has a ``name``, and may have a ``note`` and a ``colour``.

    Unlike the descriptions of ipywidgets' boxes, its names are never typeset as mathematics.
    """

    _esm = script("checklist")

    label = t.Unicode().tag(sync=True)
    items = t.List(t.Dict()).tag(sync=True)
    value = t.List(t.Unicode()).tag(sync=True)


class Section(w.Box):
    """One step of the set-up. Its `edits` go up whenever its `keywords` may have changed."""

    edits = t.Int()

    def __init__(self, title: str, children: Iterable[w.Widget]) -> None:
        heading = [w.HTML(f"<h2>{escape(title)}</h2>")] if title else []
        super().__init__([*heading, *children], _dom_classes=("dp-section",))

    def keywords(self) -> dict[str, Any]:
        """Return its share of the arguments of `compare`."""
        raise NotImplementedError

    def count_edits(self, *controls: w.Widget) -> None:
        for control in controls:
            control.observe(self._edited, "value")

    def _edited(self, _: object) -> None:
        self.edits += 1


def on_value(control: w.Widget, callback: Callable[[], None]) -> None:
    """Call back now, and whenever the control's value changes."""
    control.observe(lambda _: callback(), "value")
    callback()
