"""The small pieces that the set-up's sections are made of."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as w
import traitlets as t
from anywidget import AnyWidget

from ...errors import InputError
from ..assets import script
from ..parts import show


class Hint(w.HTML):
    """A line of explanation, never read as markup."""

    def __init__(self, text: str = "") -> None:
        super().__init__(escape(text), _dom_classes=("dp-hint",))

    def say(self, text: str) -> None:
        self.value = escape(text)


class Checklist(AnyWidget):
    """Boxes to tick. Each of the `items` has a ``name``, and may have a ``note`` and a ``colour``.

    Its `value` is in the order of ticking.

    Unlike the descriptions of ipywidgets' boxes, its names are never typeset as mathematics.
    """

    _esm = script("checklist")

    label = t.Unicode().tag(sync=True)
    items = t.List(t.Dict()).tag(sync=True)
    value = t.List(t.Unicode()).tag(sync=True)


class ColumnMenu(w.Dropdown):
    """A menu of names, after a `blank` entry whose value is None, if it has one."""

    value: Any

    def __init__(self, description: str, blank: str | None, tooltip: str | None = None) -> None:
        super().__init__(description=description, tooltip=tooltip)
        self._blank = [(blank, None)] if blank else []

    def offer(self, names: Sequence[str]) -> None:
        """List other names, and keep the choice if it is among them."""
        previous = self.value
        self.options = [*self._blank, *((name, name) for name in names)]
        if previous in names:
            self.value = previous
        else:
            self.index = 0 if self.options else None


class Section(w.Box):
    """One step of the set-up. Its `edits` go up whenever its `keywords` may have changed."""

    edits = t.Int()

    def __init__(self, title: str, children: Iterable[w.Widget]) -> None:
        heading = [w.HTML(f"<h2>{escape(title)}</h2>")] if title else []
        super().__init__([*heading, *children], _dom_classes=("dp-section",))

    def keywords(self) -> dict[str, Any]:
        """Return its share of the arguments of `compare`."""
        raise NotImplementedError

    @property
    def in_use(self) -> bool:
        """Whether anything in it departs from the defaults, if only by a mistake."""
        try:
            return bool(self.keywords())
        except InputError:
            return True

    def count_edits(self, *controls: w.Widget) -> None:
        for control in controls:
            control.observe(self._edited, "edits" if isinstance(control, Section) else "value")

    def _edited(self, _: object) -> None:
        self.edits += 1


def fold(parts: Mapping[str, w.Widget]) -> w.Accordion:
    return w.Accordion(list(parts.values()), titles=list(parts))


def show_only(shown: object, among: Iterable[w.Box]) -> None:
    for widget in among:
        show(widget, bool(widget.children) and widget is shown)


def named_lists(text: str, unnamed: str) -> dict[str, str]:
    """Split text at the lines that start with a name and a colon.

    Examples
    --------
    >>> named_lists("HGNC:11998\\nRepair: BRCA1\\nATM", "Mine")
    {'Mine': 'HGNC:11998', 'Repair': 'BRCA1\\nATM'}
    """
    lists: dict[str, str] = {}
    name = unnamed
    for line in text.splitlines():
        # An identifier may hold a colon too, but then digits follow it at once.
        if heading := re.match(r"\s*(\S.*?)\s*:(?!\d)", line):
            name, line = heading[1], line[heading.end() :]
        if line.strip():
            lists[name] = f"{lists.get(name, '')}\n{line.strip()}".strip()
    return lists


def gene_lists(text: str, unnamed: str) -> dict[str, list[str]]:
    """Split `named_lists` into their genes."""
    lists = named_lists(text, unnamed)
    return {name: re.findall(r"[^\s,;]+", genes) for name, genes in lists.items()}


def on_value(control: w.Widget, callback: Callable[[], None]) -> None:
    """Call back now, and whenever the control's value changes."""
    control.observe(lambda _: callback(), "value")
    callback()
