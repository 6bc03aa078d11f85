"""Read sample sheets, CLS files and GEO's sample descriptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from .files import FilePath, load
from .geo import geo_samples
from .gsea import is_cls, read_cls
from .headings import distinct
from .labels import as_text, with_named_index
from .tabular import read_tables

SampleSheet: TypeAlias = FilePath | pd.DataFrame | pd.Series | Mapping[Any, Any]


@dataclass(frozen=True)
class Sheet:
    """Samples' annotations as text. A CLS file's rows belong to samples `by_position`."""

    name: str
    cells: pd.DataFrame
    by_position: bool = False


def read_sheets(source: SampleSheet, sheet: str | None = None) -> list[Sheet]:
    """Read a sample sheet. A workbook gives one candidate for each of its sheets."""
    if isinstance(source, Mapping):
        source = pd.Series(source, dtype=object)
    if isinstance(source, pd.Series):
        source = source.to_frame("group" if source.name is None else source.name)
    if isinstance(source, pd.DataFrame):
        frame = with_named_index(source).astype(object)
        cells = frame.map(as_text).mask(frame.isna(), "")
        return [Sheet("the sample table", cells.set_axis(distinct(map(as_text, cells)), axis=1))]

    file = load(source)
    if is_cls(file):
        return [Sheet(file.name, read_cls(file), by_position=True)]
    sheets = []
    for table in read_tables(file, sheet):
        from_geo = geo_samples(table)
        cells = table.frame() if from_geo is None else from_geo.reset_index(names="accession")
        sheets.append(Sheet(table.name, cells))
    return sheets
