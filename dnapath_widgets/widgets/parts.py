"""What all of the explorer's widgets share: their assets, their link to a state, their end."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cached_property
from importlib.resources import files
from typing import Any, ClassVar

import ipywidgets as w
from anywidget import AnyWidget

from .state import State


def script(name: str) -> str:
    """Return a widget's module. It cannot import files, so the shared helpers go before it."""
    return _read("dom.js") + _read(f"{name}.js")


def stylesheet(*names: str) -> str:
    return "".join(_read(f"{name}.css") for name in ("base", *names))


def _read(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


def discard(widget: w.Widget) -> None:
    """Close a widget together with all that it holds, each of which is a widget too."""
    held = [getattr(widget, name, None) for name in ("layout", "style")]
    for inner in (*getattr(widget, "children", ()), *filter(None, held)):
        discard(inner)
    widget.close()


class Part(w.DOMWidget):
    """A widget that follows a state until it is closed."""

    state: State

    @cached_property
    def _on_close(self) -> ExitStack:
        return ExitStack()

    def follow(self, callback: Callable[[], None], *names: str) -> None:
        self._on_close.callback(self.state.watch(callback, *names))

    def close(self) -> None:
        self._on_close.close()
        super().close()


class Group(Part, w.Box):
    """A part that is made of other widgets, and closes them with itself."""

    def __init__(self, state: State, children: Iterable[w.Widget], *classes: str) -> None:
        super().__init__(children=tuple(children), _dom_classes=("dp", *classes))
        self.state = state
        self._on_close.callback(discard, self.layout)
        self._on_close.callback(self._discard_children)

    def _discard_children(self) -> None:
        for child in self.children:
            discard(child)


class View(Part, AnyWidget):
    """A part that a script draws. The script may call the methods named in `actions`."""

    actions: ClassVar[tuple[str, ...]] = ()

    def __init__(self, state: State, *classes: str) -> None:
        super().__init__(_dom_classes=("dp", *classes))
        self.state = state
        self._on_close.callback(discard, self.layout)
        self.on_msg(self._receive)

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("action") in self.actions:
            with self.state.acting():
                getattr(self, message["action"])(*message["arguments"])


def box(children: Iterable[w.Widget], *classes: str) -> w.Box:
    return w.Box(tuple(children), _dom_classes=classes)


def set_class(widget: w.DOMWidget, name: str, present: bool) -> None:
    (widget.add_class if present else widget.remove_class)(name)
