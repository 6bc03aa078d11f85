"""The step that says how each group's network is estimated."""

from typing import Any

import ipywidgets as w

from ...analysis.request import DEFAULT_MEASURE, DEFAULT_METHOD, own_options
from ...core.measures import MEASURES
from ...core.options import Option
from ...errors import InputError
from ...methods import METHODS
from ...wording import listed
from ..parts import show
from .controls import Hint, Section, on_value


class MethodSection(Section):
    def __init__(self) -> None:
        methods = [(method.label, name) for name, method in METHODS.items()]
        measures = [(m.label[:1].upper() + m.label[1:], name) for name, m in MEASURES.items()]
        self.method = w.Dropdown(options=methods, value=DEFAULT_METHOD, description="Method")
        self.measure = w.Dropdown(options=measures, value=DEFAULT_MEASURE, description="Measure")
        self._meaning = Hint()
        super().__init__("Network", [self.method, self.measure, self._meaning])
        on_value(self.method, self._explain)
        on_value(self.measure, self._explain)
        self.count_edits(self.method, self.measure)

    @property
    def options(self) -> tuple[Option, ...]:
        """The options that only the chosen method and measure have."""
        method = METHODS[self.method.value]
        return own_options(method, MEASURES[self.measure.value] if method.takes_measure else None)

    def keywords(self) -> dict[str, Any]:
        keywords = {"method": self.method.value}
        if METHODS[self.method.value].takes_measure:
            keywords["measure"] = self.measure.value
        return keywords

    def require_continuous(self) -> None:
        if not METHODS[self.method.value].takes_continuous:
            able = [method.label for method in METHODS.values() if method.takes_continuous]
            raise InputError(f"Only {listed(able)} can follow a number. Choose it, or cut that.")

    def _explain(self) -> None:
        method = METHODS[self.method.value]
        self.method.tooltip = method.summary
        show(self.measure, method.takes_measure)
        self._meaning.say(
            (MEASURES[self.measure.value] if method.takes_measure else method).summary
        )
