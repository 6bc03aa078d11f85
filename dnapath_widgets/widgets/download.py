"""Hands the result to the browser, since a dashboard forgets it when its page is closed."""

from pathlib import Path
from tempfile import TemporaryDirectory

import traitlets as t

from .parts import View, script, stylesheet
from .state import State


class Download(View):
    """A button that saves the result as a ``.dnapath`` file. It hides while there is none."""

    _esm = script("download")
    _css = stylesheet()
    actions = ("send_file",)

    filename = t.Unicode().tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-download")
        self.follow(self._name_file, "result")

    def send_file(self, request: str) -> None:
        """Answer one view's request; the widget may be on screen more than once."""
        if self.state.result is not None:
            with TemporaryDirectory() as folder:
                path = Path(folder) / "result.dnapath"
                self.state.result.save(path)
                self.send({"request": request}, [path.read_bytes()])

    def _name_file(self) -> None:
        result = self.state.result
        self.filename = "" if result is None else "_vs_".join(result.groups)[:100] + ".dnapath"
