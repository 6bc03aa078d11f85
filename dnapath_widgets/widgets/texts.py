"""The parts that speak in sentences."""

import traitlets as t

from ..pl.marks import caveats
from .assets import script, stylesheet
from .parts import View
from .state import State


class Paragraphs(View):
    """Lines of text, never read as markup."""

    _esm = script("paragraphs")
    _css = stylesheet("texts")

    title = t.Unicode().tag(sync=True)
    lines = t.List(t.Unicode()).tag(sync=True)


class Summary(Paragraphs):
    """The headline, which says what was found.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-summary")
        self.follow(self._write, "result")

    def _write(self) -> None:
        result = self.state.result
        self.lines = [] if result is None else [result.summary()]


class BackgroundSummary(Paragraphs):
    """How many random gene sets are rewired too, and the factors behind a broad difference.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-panel", "dp-background")
        self.title = "Background"
        self.follow(self._write, "result")

    def _write(self) -> None:
        if (result := self.state.result) is None:
            self.lines = []
        elif (background := result.background) is None:
            self.lines = ["This result has no background. Run it again with background=True."]
        else:
            self.lines = background.summary().splitlines()


class Notes(Paragraphs):
    """What was compared and how, all that was done to the input, and what to cite.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-panel", "dp-notes")
        self.title = "Notes"
        self.follow(self._write, "result")

    def _write(self) -> None:
        result = self.state.result
        if result is None:
            self.lines = []
            return
        legend = result.legend
        method = f"Method: {legend.method}, with {legend.association}."
        self.lines = [
            f"{method} Pathways: {legend.pathway_source}.",
            *caveats(result),
            *result.notes,
            legend.citation,
        ]


class DataPreview(View):
    """The size of the set-up's data, their first values, and what was detected about them.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    _esm = script("preview")
    _css = stylesheet("texts")
    late = ("content",)

    content = t.Dict().tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-panel", "dp-detected")
        self.follow(self._write, "preview")

    def _write(self) -> None:
        preview = self.state.preview
        names = () if preview is None else ("size", "notes", "corner")
        self.content = {name: getattr(preview, name) for name in names}


class Alert(View):
    """What last went wrong, or that Python has stopped. It takes no room while all is well.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    _esm = script("alert")
    _css = stylesheet("texts")
    actions = ("dismiss",)

    message = t.Unicode().tag(sync=True)

    def __init__(self, state: State) -> None:
        super().__init__(state, "dp-alert")
        self.follow(lambda: self.set_trait("message", state.error), "error")

    def dismiss(self) -> None:
        self.state.error = ""
