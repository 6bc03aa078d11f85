"""A plotly figure that offers no upload, since it may show patients' data."""

from typing import Any

import plotly.graph_objects as go

from .spec import CONFIG


class Figure(go.Figure):
    def show(self, *args: Any, **keywords: Any) -> None:
        super().show(*args, **_configured(keywords))

    def to_html(self, *args: Any, **keywords: Any) -> str:
        return super().to_html(*args, **_configured(keywords))

    def write_html(self, *args: Any, **keywords: Any) -> None:
        super().write_html(*args, **_configured(keywords))

    def _ipython_display_(self) -> None:
        self.show()


def _configured(keywords: dict[str, Any]) -> dict[str, Any]:
    return keywords | {"config": CONFIG | (keywords.get("config") or {})}
