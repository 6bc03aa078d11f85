"""Names of genes, samples and groups, as text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


def as_text(label: object) -> str:
    """Write a label as trimmed text. A whole number loses the ``.0`` that a float column adds."""
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label).strip()


def text_index(labels: Iterable[object]) -> pd.Index:
    """Make an index of text labels."""
    labels = labels.tolist() if isinstance(labels, pd.Index) else labels
    texts = [label.strip() if type(label) is str else as_text(label) for label in labels]
    return pd.Index(texts, dtype=object)


def cell_texts(cells: pd.Series) -> list[str]:
    """Write cells as text, and those that are missing as blanks."""
    return ["" if gap else as_text(cell) for cell, gap in zip(cells, cells.isna(), strict=True)]


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Make the index the first column, unless it only numbers the rows."""
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return frame
    names = [name or "" for name in frame.index.names]
    return frame.reset_index(names=names, allow_duplicates=True)
