"""A user's own table of equivalent identifiers: probes to genes, or one species to another."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd

from ..errors import InputError
from ..wording import listed
from .identifiers import plain
from .labels import as_text

GeneMapping: TypeAlias = str | PathLike[str] | Mapping[Any, Any] | pd.Series | pd.DataFrame

_NO_GENE = {"", "-", "--", "---", "NA", "N/A", "NULL", "NAN", "NONE", "<NA>"}


def translations(mapping: GeneMapping, genes: list[str]) -> list[dict[str, str]]:
    """Give, for each of a mapping's other columns, what it calls the data's genes.

    The column that holds most of `genes` is the key. A gene that leads to several names is
    ambiguous, and is left out of that column's dictionary.
    """
    table = _as_table(mapping).map(as_text)
    keys = {gene: plain(gene) for gene in genes}
    plain_columns = [table.iloc[:, i].map(plain) for i in range(table.shape[1])]
    overlaps = [len(set(column).intersection(keys.values())) for column in plain_columns]
    if not any(overlaps):
        raise InputError(
            f"The mapping lists none of the data's genes: the data have {listed(genes[:3])}, and "
            f"the mapping has {listed(table.iloc[:3, 0])}. Use the table for this platform."
        )
    key = overlaps.index(max(overlaps))
    found = []
    for other in (i for i in range(table.shape[1]) if i != key):
        pairs = pd.DataFrame({"key": plain_columns[key], "name": table.iloc[:, other]})
        pairs = pairs[~pairs["name"].str.upper().isin(_NO_GENE)].drop_duplicates()
        pairs = pairs.drop_duplicates("key", keep=False)
        pairs = pairs[~pairs["name"].str.contains("///", regex=False)]
        names = dict(zip(pairs["key"], pairs["name"], strict=True))
        found.append({gene: names[keys[gene]] for gene in genes if keys[gene] in names})
    return found


def _as_table(mapping: GeneMapping) -> pd.DataFrame:
    if isinstance(mapping, Mapping | pd.Series):
        mapping = pd.DataFrame(list(mapping.items()), dtype=object)
    if not isinstance(mapping, pd.DataFrame) or mapping.empty:
        raise InputError(
            "mapping must be a file, a dict, a Series or a DataFrame that pairs the data's "
            "identifiers with genes, and not be empty."
        )
    return mapping.reset_index(drop=mapping.shape[1] > 1)
