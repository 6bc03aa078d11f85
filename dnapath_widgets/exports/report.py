"""One HTML file that shows a result offline. The page's own parts are in ``page/``."""

import gzip
import json
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import IO

from ..results.drafts import write_whole
from ..results.result import Result
from .methods_text import about
from .report_data import report_data, report_limits, top_gene_table

PAGE = Path(__file__).parent / "page"


def write_report(result: Result, path: Path) -> None:
    from jinja2 import Environment, FileSystemLoader

    data = report_data(result)
    template = Environment(loader=FileSystemLoader(PAGE), autoescape=True).get_template("page.html")
    page = template.render(
        title=" and ".join(result.groups),
        summary=result.summary(),
        sections=about(result, *report_limits(result, data)),
        top_genes=top_gene_table(result),
        data=_packed(json.dumps(data, separators=(",", ":"), allow_nan=False)),
        plotly=_packed_plotly(),
    )
    write_whole(path, page.encode())


def is_our_report(file: IO[bytes]) -> bool:
    start = file.read(1000)
    return b"default-src 'none'" in start and b"<title>dnapath: " in start


@cache
def _packed_plotly() -> str:
    from plotly.offline import get_plotlyjs

    return _packed(get_plotlyjs())


def _packed(text: str) -> str:
    """Compress to a size that can be emailed, in letters that cannot be taken for markup."""
    return b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
