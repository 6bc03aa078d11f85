"""Names of genes, samples and columns, as text."""

import re
from collections.abc import Iterable

import pandas as pd


def as_text(label: object) -> str:
    """Write a label as trimmed text. A whole number loses the ``.0`` that a float column adds."""
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    return str(label).strip()


def text_index(labels: Iterable[object]) -> pd.Index:
    """Make an index of text labels."""
    return pd.Index([as_text(label) for label in labels], dtype=object)


def simplified(heading: object) -> str:
    """Reduce a heading to lower-case letters and digits: ``Gene Symbol`` gives ``genesymbol``."""
    return re.sub(r"[\W_]", "", str(heading).casefold())


def is_symbol_heading(heading: object) -> bool:
    """Tell whether a column's heading announces current gene symbols."""
    pattern = r"(gene|hugo|hgnc|mgi|prgene|approved)?symbols?|(external)?(gene|feature)names?"
    return re.fullmatch(pattern, simplified(heading)) is not None
