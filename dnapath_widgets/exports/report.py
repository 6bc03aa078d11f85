"""One HTML file that shows a result offline."""

from html import escape
from pathlib import Path

from ..results.result import Result
from ..results.storage import replacing
from .methods_text import about


def write_report(result: Result, path: Path) -> None:
    sections = "".join(
        f"<h2>{heading}</h2>" + "".join(f"<p>{escape(line)}</p>" for line in lines)
        for heading, lines in about(result).items()
    )
    page = f'<!doctype html><meta charset="utf-8">{sections}{result.pathways.to_html()}'
    with replacing(path) as file:
        file.write(page.encode())
