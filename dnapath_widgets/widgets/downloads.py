"""The menu of exports. A dashboard forgets all when its page is closed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory
from threading import Thread

import traitlets as t

from ..results.result import Result, write
from .assets import script, stylesheet
from .code import script_of
from .sending import Sender
from .state import State

FORMATS = {
    ".dnapath": ("Result file", "Opens here again. It holds the samples' names and values."),
    ".html": ("Interactive report", "One page that opens offline, with methods and citations."),
    ".xlsx": ("Excel workbook", "The tables, with what their columns mean."),
    ".zip": ("CSV files", "Every table and every edge, in one archive."),
    ".graphml": ("Network for Cytoscape", "The selected pathway, as GraphML."),
    ".py": ("Python script", "The code that reproduces what is on screen."),
}


class Export(Sender):
    """A menu that downloads the result in any of its formats. It hides while there is none.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    _esm = script("export")
    _css = stylesheet()
    actions = ("send_file",)

    formats = t.List(t.List(t.Unicode())).tag(sync=True)
    unsaved = t.Bool(False).tag(sync=True)  # The dashboard then asks before its page is closed.

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-export")
        self.follow(self._offer, "result", "origin")

    def send_file(self, request: str, suffix: str) -> Thread | None:
        result, pathway = self.state.result, self.state.pathway
        if result is None or suffix not in FORMATS:
            return None
        name, text = "_vs_".join(result.groups), script_of(self.state)
        if suffix == ".graphml" and pathway is not None:
            name, result = pathway, result.subset([pathway])
        writers: dict[str, Callable[[Path], object]] = {
            ".dnapath": partial(self._save, result),
            ".zip": partial(_write_archive, result),
            ".py": lambda path: path.write_text(text, encoding="utf-8"),
        }
        return self.hand_over(request, name, suffix, writers.get(suffix, result.export))

    def _save(self, result: Result, path: Path) -> None:
        write(result, path)  # A failure must leave no copy of a visitor's data on the server.
        if result is self.state.result:
            self.unsaved = False

    def _offer(self) -> None:
        origin = self.state.own_origin
        self.unsaved = origin is not None and not origin.from_file
        offered = {} if self.state.result is None else FORMATS
        self.formats = [[suffix, *words] for suffix, words in offered.items()]


def _write_archive(result: Result, path: Path) -> None:
    with TemporaryDirectory(dir=path.parent) as folder:
        result.export(folder)
        make_archive(str(path.with_suffix("")), "zip", folder)
