"""A user's own table of equivalent identifiers: probes to genes, or one species to another."""

import re
from collections.abc import Mapping
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd

from ..errors import InputError
from ..io.files import FilePath, load
from ..io.headings import announces, simplified
from ..io.labels import cell_texts, with_named_index
from ..io.numbers import NO_VALUE
from ..io.tabular import read_tables
from ..wording import listed
from .identifiers import gene_info, is_gene_info, plain

GeneMapping: TypeAlias = FilePath | Mapping[Any, Any] | pd.Series | pd.DataFrame

_ORTHOLOGUE = re.compile(r"(human|mouse|rat|ortholog(ue)?)(gene)?(symbol|name|stableid|id)?")


def read_mapping(path: FilePath) -> pd.DataFrame:
    """Read a table of equivalent gene identifiers, as ``compare``'s ``mapping`` does with a path.

    Parameters
    ----------
    path
        Any table with two columns of identifiers, a ``.chip`` file, a GEO platform table, NCBI's
        ``gene_info`` or HGNC's complete set.

    Returns
    -------
    DataFrame
        The columns that hold identifiers, as text.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import dnapath_widgets as dw
    >>> path = pathlib.Path(tempfile.mkdtemp(), "array.chip")
    >>> _ = path.write_text("Probe Set ID\\tGene Symbol\\tGene Title\\n1939_at\\tTP53\\tp53\\n")
    >>> dw.read_mapping(path).to_numpy().tolist()
    [['1939_at', 'TP53']]
    """
    table = read_tables(load(path))[0]
    if is_gene_info(table):
        return gene_info(table).drop(columns="aliases").reset_index(drop=True)
    if not any(announces(cell, "identifier") or _names_genes(cell) for cell in table.header):
        table = table.headless([""] * len(table.header))
    genes = table.frame(_identifier_columns(table.header, table.name))
    if "hgnc_id" in genes and "status" in table.header:
        approved = [status == "Approved" for status in table.texts(table.header.index("status"))]
        return genes[approved].reset_index(drop=True)
    return genes


def translations(mapping: GeneMapping, genes: list[str]) -> list[dict[str, str]]:
    """Give, for each of a mapping's other columns, what it calls the data's genes.

    The column that holds most of `genes` is the key. A gene that leads to several names is
    ambiguous, and is left out of that column's dictionary.
    """
    columns = [cell_texts(cells) for _, cells in _as_table(mapping).items()]
    keys = {gene: plain(gene) for gene in genes}
    plain_columns = [list(map(plain, column)) for column in columns]
    overlaps = [len(set(column).intersection(keys.values())) for column in plain_columns]
    if not any(overlaps):
        raise InputError(
            f"The mapping lists none of the data's genes: the data have {listed(genes[:3])}, and "
            f"the mapping has {listed(columns[0][:3])}. Use the table for this platform."
        )
    key = overlaps.index(max(overlaps))
    found = []
    for column in columns[:key] + columns[key + 1 :]:
        names: dict[str, str] = {}
        for its_key, name in zip(plain_columns[key], column, strict=True):
            if name.lower() not in NO_VALUE:
                ambiguous = names.get(its_key, name) != name or "///" in name
                names[its_key] = "" if ambiguous else name
        found.append({gene: names[keys[gene]] for gene in genes if names.get(keys[gene])})
    return found


def _as_table(mapping: GeneMapping) -> pd.DataFrame:
    if isinstance(mapping, str | PathLike):
        mapping = read_mapping(mapping)
    elif isinstance(mapping, Mapping | pd.Series):
        mapping = pd.DataFrame(list(mapping.items()), dtype=object)
    if not isinstance(mapping, pd.DataFrame) or mapping.empty:
        raise InputError(
            "mapping must be a file, a dict, a Series or a DataFrame that pairs the data's "
            "identifiers with genes, and not be empty."
        )
    if mapping.shape[1] == 1 or mapping.index.name or mapping.index.dtype.kind != "i":
        mapping = with_named_index(mapping)
    columns = _identifier_columns(mapping.columns.tolist(), "mapping")
    return mapping.iloc[:, columns].reset_index(drop=True)


def _names_genes(heading: object) -> bool:
    return announces(heading, "gene") or _ORTHOLOGUE.fullmatch(simplified(heading)) is not None


def _identifier_columns(header: list[str], name: str) -> list[int]:
    """Take the first column and those headed like genes, or else the first two."""
    if len(header) < 2:
        raise InputError(f"{name} needs two columns: the data's identifiers, and their genes.")
    return [0, *([i for i in range(1, len(header)) if _names_genes(header[i])] or [1])]
