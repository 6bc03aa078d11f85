"""What all of the explorer's widgets share: their link to a state, and their end."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cached_property
from typing import Any, ClassVar

import ipywidgets as w
from anywidget import AnyWidget

from .state import State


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

    @cached_property
    def _watches(self) -> dict[tuple[Callable[[], None], tuple[str, ...]], Any]:
        """What it follows, each with the function that stops that, or with None while it rests."""
        return {}

    def follow(self, callback: Callable[[], None], *names: str) -> None:
        """Watch the state as `State.watch` does, until this widget is closed.

        Parameters
        ----------
        callback
            Called without arguments, now and after each change.
        *names
            The traits of the state to watch.
        """
        self._watches[callback, names] = self.state.watch(callback, *names)

    def set_awake(self, awake: bool) -> None:
        """Stop following the state, as a hidden part may, or catch up with it."""
        for (callback, names), stop in list(self._watches.items()):
            if awake and stop is None:
                self.follow(callback, *names)
            elif not awake and stop is not None:
                self._watches[callback, names] = stop()
        for child in getattr(self, "children", ()):
            if isinstance(child, Part):
                child.set_awake(awake)

    def close(self) -> None:
        self.set_awake(False)
        self._on_close.close()
        super().close()


class Group(Part, w.Box):
    """A part that is made of other widgets, and closes them with itself.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    children
        The widgets that it holds.
    *classes
        CSS classes for its box.
    """

    def __init__(self, state: State, children: Iterable[w.Widget], *classes: str) -> None:
        super().__init__(children=tuple(children), _dom_classes=("dp", *classes))
        self.state = state
        self._on_close.callback(discard, self.layout)
        self._on_close.callback(self._discard_children)

    def _discard_children(self) -> None:
        for child in self.children:
            discard(child)


class View(Part, AnyWidget):
    """A part that a script draws. The script may call the methods named in `actions`.

    `late` are the traits that other threads may set while the page is loading.
    """

    actions: ClassVar[tuple[str, ...]] = ()
    late: ClassVar[tuple[str, ...]] = ()

    def __init__(self, state: State, *classes: str) -> None:
        super().__init__(_dom_classes=("dp", *classes))
        self.state = state
        self._on_close.callback(discard, self.layout)
        self.on_msg(self._receive)

    def catch_up(self) -> None:
        """Send the `late` traits again: a page that is still loading misses updates."""
        self.send_state(self.late)

    def _receive(self, _: object, message: dict[str, Any], buffers: list[Any]) -> None:
        if message.get("action") in (*self.actions, "catch_up"):
            reply = {"request": message.get("request"), "failed": True}
            with self.state.acting():
                answer = getattr(self, message["action"])(*message["arguments"], *buffers)
                reply |= {"failed": False, "answer": answer}
            if reply["request"] is not None:
                self.send(reply)


def box(children: Iterable[w.Widget], *classes: str) -> w.Box:
    return w.Box(tuple(children), _dom_classes=classes)


def show(widget: w.DOMWidget, shown: bool) -> None:
    widget.layout.display = None if shown else "none"


def set_class(widget: w.DOMWidget, name: str, present: bool) -> None:
    (widget.add_class if present else widget.remove_class)(name)
